"""Where the bundled files are, and where the user's own are kept."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
SAMPLES = _ROOT / "samples"


def is_bundled(path: Path) -> bool:
    return path.is_relative_to(SAMPLES) or path.is_relative_to(ASSETS)


def user_folder() -> Path:
    """Settings, voices, recovered work and the log. PMVIZ_HOME overrides the system's place."""
    import platformdirs

    return Path(os.environ.get("PMVIZ_HOME") or platformdirs.user_data_dir("pmviz", False))
