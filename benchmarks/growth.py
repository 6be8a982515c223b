"""Time and memory at ten times each size: python -m benchmarks.growth [--seed N]. Linux only.

Each scene is opened from its file in a real window, in a process of its own. It is solved to the
end, and then stepped through. Memory is the most that the process ever held.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.inputs import hmm_scene, point_scene
from pmviz.session.scene_file import save_scene

MOST_STEPS = 300
EM = {"k": 8, "iterations": MOST_STEPS // 2, "tolerance": 0}
WORK = {
    "K-means, K = 8: points": lambda seed, n: point_scene(seed, "kmeans", n, k=8, start="random"),
    "GMM, K = 8, 300 steps: points": lambda seed, n: point_scene(seed, "gmm", n, **EM),
    "KNN, k = 5: points": lambda seed, n: point_scene(seed, "knn", n),
    "Parzen windows: points": lambda seed, n: point_scene(seed, "density", n),
    "Viterbi, 8 states: symbols": lambda seed, n: hmm_scene(seed, "viterbi", 8, n),
    "Baum–Welch, 8 states, 10 updates: symbols": lambda seed, n: hmm_scene(
        seed, "baum-welch", 8, n, iterations=10, tolerance=0
    ),
}
SIZES = (10_000, 100_000, 1_000_000)


def watch(path: Path) -> None:
    from pmviz.ui import app
    from pmviz.ui.settle import settle

    window = app.open_window(None, None, "en")
    app.share_time_with_workers(window)
    settle(window)
    start = time.perf_counter()
    window.files.open(path)
    settle(window)
    seconds = time.perf_counter() - start
    assert window.document.path == path and not window.document.solver.run.problem
    window.document.seek(0)
    for _ in range(MOST_STEPS):
        window.document.step(1)
        settle(window)
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(f"{seconds:.2f} s, {int(peak) / 1024:.0f} MB")
    window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--watch", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.watch:
        watch(arguments.watch)
        return
    print("| Work |", " | ".join(f"{n:,}" for n in SIZES), "|\n|---|--:|--:|--:|")
    for name, scene in WORK.items():
        cells = []
        for n in SIZES:
            with TemporaryDirectory() as home:
                save_scene(scene(arguments.seed, n), path := Path(home) / "scene.toml")
                command = [sys.executable, "-m", "benchmarks.growth", "--watch", str(path)]
                environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, "PMVIZ_HOME": home}
                cells.append(subprocess.check_output(command, env=environment, text=True).strip())
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
