import subprocess
import sys
from pathlib import Path


def test_random_use_breaks_nothing_and_the_app_exits_cleanly():
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-m", "tests.support.monkey", "1500", "0"],
        cwd=Path(__file__).parent.parent,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1500 actions" in done.stdout
