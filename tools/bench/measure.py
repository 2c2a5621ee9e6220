"""Runs Brazier as a user would, and prints Markdown tables."""

import json
import os
import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BRAZIER = str(ROOT / "build" / "brazier")


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float
    stats: Any

    def each(self, *stages: str) -> float:
        """CPU seconds a frame in these stages, or in all."""
        seconds = self.stats["cpu_seconds"]
        frames = self.stats["frames_rendered"] or self.stats["frames_simulated"]
        return float(sum(seconds[stage] for stage in stages or seconds) / frames)


def run(arguments: str, stats: bool = True) -> Cost:
    """Empties the folder `out` first, as finished frames would be skipped."""
    shutil.rmtree("out", ignore_errors=True)
    # A child of this process would start with the peak memory of its parent.
    command = ["/usr/bin/time", "-f", "%U %S %M", "-o", "time.txt", BRAZIER]
    command += [*shlex.split(arguments), "--quiet", *(["--stats", "stats.json"] * stats)]
    began = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall_s = time.monotonic() - began
    user_s, system_s, peak_kib = map(float, Path("time.txt").read_text().split())
    found = json.loads(Path("stats.json").read_text()) if stats else None
    return Cost(wall_s, user_s + system_s, peak_kib * 1.024e-3, found)


def render(arguments: str, threads: int = 1) -> Cost:
    return run(f"render {arguments} --threads {threads} --device cpu -o out/####.png")


def fresh_seed() -> int:
    seed = int.from_bytes(os.urandom(2))
    print(f"\nSeed {seed}.")
    return seed


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|---|{'--:|' * (len(names) - 1)}")


def row(*cells: object) -> None:
    words = [f"{cell:.3g}" if isinstance(cell, float) and cell < 999 else cell for cell in cells]
    print(
        "|",
        " | ".join(f"{word:,.0f}" if isinstance(word, float) else str(word) for word in words),
        "|",
        flush=True,
    )
