#!/usr/bin/python3
"""Times Brazier beside Blender and OSPRay in one run, and prints Markdown tables.

    tools/bench/bench.py [--ospray PREFIX] [blender] [ospray] [memory]

Blender is Debian's, with python3-openvdb. OSPRay is conda-forge's:
`micromamba create -p PREFIX -c conda-forge ospray`. All times are CPU seconds on one thread.
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from plume import write_plume

HERE = Path(__file__).resolve().parent
BRAZIER = str(HERE.parents[1] / "brazier")
BLENDER_CAMERA = "camera={eye: [0, -4.2, 0.95], look_at: [0, 0, 0.73], fov: 23}"
SCENES = [
    "flame-flow",
    "campfire",
    "candle",
    "torch",
    "pool-fire",
    "fireball",
    "flamethrower",
    "burning-mesh",
    "smoke-column",
    "sparks",
]
# Count, radius, and the cheapest rates at which OSPRay's two routes reach 40 dB against themselves.
PLUMES = [(20_000, 0.03, 0.4, 0.23), (200_000, 0.014, 0.35, 0.38)]
PLUME_SCENE = """\
camera: {eye: [0, -2.8, 0.58], look_at: [0, 0, 0.58], fov: 30}
layers:
  plume:
    method: import
    file: plume.ply
    shade:
      extinction: 2.7
      ramp: [[0, 0.1, 0, 0], [0.25, 0.8, 0.08, 0], [0.5, 1, 0.35, 0.02], [0.75, 1, 0.7, 0.15],
             [1, 1, 0.95, 0.6]]
"""


def last_json(command: list[str]) -> Any:
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return json.loads([line for line in lines if line.startswith("{")][-1])


def peak_megabytes(command: list[str]) -> float:
    _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, BRAZIER, command), 0)
    if status:
        raise RuntimeError("the render failed")
    return usage.ru_maxrss * 1024 / 1e6


def stage_seconds(*arguments: str) -> dict[str, float]:
    """On the CPU with one thread."""
    options = ["--threads", "1", "--device", "cpu", "--quiet", "--stats", "stats.json"]
    megabytes = peak_megabytes([BRAZIER, "render", *arguments, *options])
    return dict(json.loads(Path("stats.json").read_text())["cpu_seconds"], peak_mb=megabytes)


def against_blender() -> None:
    script = ["-P", str(HERE / "campfire_blender.py"), "--", "--out", "blender"]
    script += ["--domain-res", "128", "--frames", "40", "--resolution", "1920x1080"]
    peer = last_json(["blender", "-b", "--factory-startup", "-t", "1", *script])
    bake, render = peer["bake_steady_cpu_s_per_frame"], peer["render_cpu_s"]["40"]
    print("| A 1080p frame | CPU s | Of which | Peak memory |\n|---|---|---|---|")
    print(f"| Blender | {bake + render:.1f} | bake {bake:.1f}, render {render:.1f} | |")
    for scene in SCENES:
        # The two that have targets are whole clips from Blender's camera; the rest, a first second.
        whole = scene in SCENES[:2]
        frames = 120 if whole else 24
        camera = ["--set", BLENDER_CAMERA] if whole else []
        ours = stage_seconds(scene, *camera, "--frames", f"1-{frames}", "-o", f"{scene}/####.png")
        megabytes = ours.pop("peak_mb")
        each = sum(ours.values()) / frames
        stages = ", ".join(f"{stage} {seconds / frames:.3f}" for stage, seconds in ours.items())
        ratio = (bake + render) / each
        print(
            f"| `{scene}` | {each:.3f} ({ratio:.0f}x) | {stages} | {megabytes:.0f} MB |", flush=True
        )
    print()


def decibels_against_final() -> float:
    pictures = []
    for quality in ["good", "final"]:
        stage_seconds("plume.yaml", "--quality", quality, "--set", "output.depth=32", "-o", "p.tif")
        pictures.append(tifffile.imread("p.tif").astype(float))
    light = np.clip([picture[pictures[1][..., 3] > 0.01][:, :3] for picture in pictures], 0, 1)
    codes = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return float(-10 * np.log10(np.mean((codes[0] - codes[1]) ** 2)))


def against_ospray(prefix: Path) -> None:
    flags = "-O3 -march=native -mprefer-vector-width=512 -fopenmp-simd -fno-math-errno"
    flags += " -fno-trapping-math -ffp-contract=fast -o ospray_spheres"
    paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    source = str(HERE / "ospray_spheres.c")
    subprocess.run(["gcc", *flags.split(), source, *paths, "-lospray", "-lm"], check=True)
    Path("plume.yaml").write_text(PLUME_SCENE)
    print("| Spheres | Tree + march | Against `final` | OSPRay particles | OSPRay voxels |")
    print("|---|---|---|---|---|")
    for count, radius, particle_rate, voxel_rate in PLUMES:
        write_plume(count, radius, Path("plume.ply"))
        # The best of three, for both.
        patterns = [
            f"{count}/{attempt}/#.png" for attempt in range(3)
        ]  # a finished frame is skipped
        runs = [stage_seconds("plume.yaml", "--frames", "1-4", "-o", out) for out in patterns]
        ours = min(run["tree"] + run["march"] for run in runs) / 4
        cells = [f"{count:,}", f"{ours:.3f} s", f"{decibels_against_final():.0f} dB"]
        for route in [f"{particle_rate}", f"{voxel_rate} --grid 256"]:
            view = f"plume.ply peer.pfm 1920 1080 0 -2.8 0.58 0 0 0.58 30 {route} --repeat 3"
            peer = last_json(["./ospray_spheres", *view.split()])
            seconds = peer["voxelise_s"] + peer["commit_s"] + peer["render_s"]
            cells.append(f"{seconds:.2f} s ({seconds / ours:.1f}x)")
        print(f"| {' | '.join(cells)} |")
    print()


def memory() -> None:
    print("| `campfire` to MP4 and TIFF, two threads | Peak memory |\n|---|---|")
    for frames in [100, 1000]:
        command = [BRAZIER, "render", "campfire", "--frames", f"1-{frames}", "--threads", "2"]
        command += ["--device", "cpu", "-o", "fire.mp4", "-o", "fire/####.tif", "--quiet"]
        print(f"| {frames} frames | {peak_megabytes(command):.0f} MB |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["blender", "ospray", "memory"])
    parser.add_argument("--ospray", type=Path, default=Path("/usr"), metavar="PREFIX")
    options = parser.parse_args()
    prefix = options.ospray.resolve()
    parts = {"blender": against_blender, "ospray": lambda: against_ospray(prefix), "memory": memory}
    subprocess.run([BRAZIER, "--version"], check=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in options.parts:
            parts[part]()


if __name__ == "__main__":
    main()
