#!/usr/bin/env python3
"""Measures what `brazier compare` costs beyond its renders, and prints Markdown tables.

    tools/bench/compare_cost.py [cost] [memory] [studies]

The default is the first two. BRAZIER names the program to measure.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BRAZIER = os.environ.get("BRAZIER", str(Path(__file__).resolve().parents[2] / "brazier"))
CASES = [
    ("flame-flow flame-fractal", "960x540", 24),
    ("flame-ballistic flame-gaussian", "1920x1080", 24),
    ("ember-tree ember-cubic", "960x540", 250),
]


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def run(arguments: str) -> Cost:
    start = time.monotonic()
    child = subprocess.Popen([BRAZIER, *arguments.split(), "--quiet"])
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"brazier {arguments} failed")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 977)


def cost() -> None:
    """The scenes' own videos have as many pixels as the comparison's, so they are one encode."""
    print(
        "| Clips | Panels | Renders (CPU s) | Encode | Compare | With a reference | By the clock |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")
    for scenes, size, frames in CASES:
        flags = f"--size {size} --frames 1-{frames}"
        wall_s = cpu_s = encode_s = 0.0
        for scene in scenes.split():
            alone = run(f"render {scene} {flags} -o alone.mp4 --stats stats.json")
            wall_s, cpu_s = wall_s + alone.wall_s, cpu_s + alone.cpu_s
            encode_s += json.loads(Path("stats.json").read_text())["cpu_seconds"]["encode"]
        command = f"compare {scenes} {flags} --own camera,seed,clock -o out"
        plain, measured = run(command), run(f"{command} --reference 1")
        print(
            f"| {scenes} | {frames} of {size} | {cpu_s - encode_s:.1f} | {encode_s:.1f} "
            f"| {plain.cpu_s / cpu_s:.2f} times | {measured.cpu_s / cpu_s:.2f} times "
            f"| {plain.wall_s / wall_s:.2f} and {measured.wall_s / wall_s:.2f} times |"
        )


def memory() -> None:
    print("\n| Frames | Peak memory (MB) |\n|--:|--:|")
    for frames in (100, 1000, 10000):
        flags = f"--size 160x120 --frames 1-{frames} --reference 1"
        print(f"| {frames} | {run(f'compare ember-tree ember-cubic {flags} -o out').peak_mb:.0f} |")


def studies() -> None:
    print("\n| Study | By the clock (s) | CPU (s) |\n|---|--:|--:|")
    for name in ("embers", "flames", "smoke"):
        spent = run(f"study {name} -o {name}")
        print(f"| {name} | {spent.wall_s:.0f} | {spent.cpu_s:.0f} |")


def main() -> None:
    parts = {"cost": cost, "memory": memory, "studies": studies}
    chosen = sys.argv[1:] or ["cost", "memory"]
    if not set(chosen) <= set(parts):
        sys.exit(__doc__)
    subprocess.run([BRAZIER, "--version"], check=True)  # builds it, if that is the launcher
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in chosen:
            parts[name]()


if __name__ == "__main__":
    main()
