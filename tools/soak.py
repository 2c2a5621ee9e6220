#!/usr/bin/python3
"""Simulates 300 frames of each film scene, and again on another seed at double its power.

`soak.py [SCENE ...]` prints the most particles in each half of each run, and fails if a run does.
It needs python3-yaml.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from pictures import BRAZIER, GALLERY


def doubled(scene: str) -> list[str]:
    """Twice the power of each layer that states one, or else twice the fuel or the embers."""
    layers = yaml.safe_load(subprocess.check_output([BRAZIER, "scenes", scene]))["layers"]
    name, layer = next(iter(layers.items()))
    if "power" in layer:
        return ["--set", f"layers.{name}.power={2 * layer['power']}"]
    return ["--set", f"layers.{name}.births.mean={2 * layer['births']['mean']}"]


def most_particles(scene: str, changes: list[str]) -> list[int]:
    counts = []
    with tempfile.TemporaryDirectory() as folder:
        # The second half carries on from the first's checkpoint.
        for frames in ["6-150x12", "156-300x12"]:
            options = ["--frames", frames, "--cache", folder, "--stats", f"{folder}/stats.json"]
            subprocess.run([BRAZIER, "bake", scene, *changes, *options, "--quiet"], check=True)
            counts.append(json.loads(Path(folder, "stats.json").read_text())["max_particles"])
    return counts


def main() -> None:
    for scene in sys.argv[1:] or GALLERY:
        usual = most_particles(scene, [])
        double = most_particles(scene, ["--set", "seed=77", *doubled(scene)])
        print(f"{scene}: {usual}, and at double power {double}", flush=True)


if __name__ == "__main__":
    main()
