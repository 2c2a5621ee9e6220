"""Brazier beside Blender, OSPRay, lbmpy and Palabos, each on one thread in one run."""

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from clouds import plume, write_cloud
from measure import ROOT, heading, render, row, run

HERE = Path(__file__).resolve().parent
BLENDER_CAMERA = "--set 'camera={eye: [0, -4.2, 0.95], look_at: [0, 0, 0.73], fov: 23}'"
# Count, radius, and the cheapest rates at which OSPRay's two routes reach 40 dB against themselves.
PLUMES = [(20_000, 0.03, 0.4, 0.23), (200_000, 0.014, 0.35, 0.38)]


def last_json(command: list[str]) -> Any:
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return json.loads([line for line in lines if line.startswith("{")][-1])


def blender() -> None:
    script = ["-P", str(HERE / "campfire_blender.py"), "--", "--out", "blender"]
    script += ["--domain-res", "128", "--frames", "40", "--resolution", "1920x1080"]
    peer = last_json(["blender", "-b", "--factory-startup", "-t", "1", *script])
    bake_s, render_s = peer["bake_steady_cpu_s_per_frame"], peer["render_cpu_s"]["40"]
    heading(
        "A 1080p frame", "CPU s", "Times less", "Simulate", "Tree and march", "Film", "PNG", "MB"
    )
    row("Blender", bake_s + render_s, "", bake_s, render_s, "", "", "")
    for scene in ["flame-flow", "campfire"]:
        ours = render(f"{scene} {BLENDER_CAMERA}")
        stages = [
            ours.each("simulate"),
            ours.each("tree", "march"),
            ours.each("film"),
            ours.each("encode"),
        ]
        row(f"`{scene}`", ours.each(), (bake_s + render_s) / ours.each(), *stages, ours.peak_mb)


def decibels_against_final() -> float:
    pictures = []
    for quality in ["good", "final"]:
        run(f"render cloud.yaml --quality {quality} --set output.depth=32 -o out/a.tif")
        pictures.append(tifffile.imread("out/a.tif").astype(float))
    light = np.clip([picture[pictures[1][..., 3] > 0.01][:, :3] for picture in pictures], 0, 1)
    codes = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return float(-10 * np.log10(np.mean((codes[0] - codes[1]) ** 2)))


def ospray() -> None:
    prefix = os.environ.get("OSPRAY", "/usr")
    flags = "-O3 -march=native -mprefer-vector-width=512 -fopenmp-simd -fno-math-errno"
    flags += " -fno-trapping-math -ffp-contract=fast -o ospray_spheres"
    paths = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]
    source = str(HERE / "ospray_spheres.c")
    subprocess.run(["gcc", *flags.split(), source, *paths, "-lospray", "-lm"], check=True)
    heading(
        "Spheres",
        "Our tree and march",
        "Against `final`",
        "OSPRay's particle volume",
        "Voxelised first",
    )
    for count, radius, particle_rate, voxel_rate in PLUMES:
        write_cloud(plume(count, radius))
        ours = min(render("cloud.yaml --frames 1-4").each("tree", "march") for _ in range(3))
        cells = []
        for route in [f"{particle_rate}", f"{voxel_rate} --grid 256"]:
            view = f"cloud.ply peer.pfm 1920 1080 0 -2.8 0.58 0 0 0.58 30 {route} --repeat 3"
            peer = last_json(["./ospray_spheres", *view.split()])
            seconds = peer["voxelise_s"] + peer["commit_s"] + peer["render_s"]
            cells.append(f"{seconds:.2f} ({seconds / ours:.3g} times)")
        row(f"{count:,}", ours, f"{decibels_against_final():.0f} dB", *cells)


def lattice() -> None:
    flags = "-std=gnu++11 -O3 -march=native -ffast-math -DNDEBUG -DPLB_USE_POSIX -w -o palabos"
    flags += " -I/usr/include/palabos -I/usr/include/eigen3 -lplb -ltinyxml"
    subprocess.run(["g++", HERE / "palabos_bench.cpp", *flags.split()], check=True)
    core = str(min(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, str(ROOT / "build/tests/gpu_check"), "lattice"]
    report = subprocess.run(command, check=False, capture_output=True, text=True).stdout
    heading("Lattice", "Ours", "lbmpy", "Palabos")
    for size, ours in re.findall(r"lattice of (\S+) .*: (\d+) million", report):
        sides = size.split("x")
        lbmpy = last_json(
            [os.environ.get("LBMPY", "python3"), str(HERE / "lattice_lbmpy.py"), *sides]
        )
        rates = [lbmpy["mlups"], last_json(["./palabos", *sides, "30"])["mlups_best"]]
        cells = [f"{rate:.0f} (ours is {int(ours) / rate:.2f} times)" for rate in rates]
        row(size, ours, f"{cells[0]}, {lbmpy['kernel']}", cells[1])
