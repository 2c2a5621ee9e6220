"""Every built-in scene, draw style, camera distance, instruction set and thread count."""

import subprocess

from measure import BRAZIER, fresh_seed, heading, render, row, run

SIZES = ["640x360", "1920x1080", "3840x2160"]
STYLES = ["volume", "streaks", "points", "lines", "triangles", "sprites", "crossed"]
EYES = {
    "usual": "[0.3,-2.9,1.45]",
    "close": "[0.1,-0.9,0.7]",
    "inside": "[0,-0.1,0.55]",
    "far": "[3,-40,8]",
}


def scenes() -> None:
    """Dearest first."""
    listing = subprocess.check_output([BRAZIER, "scenes"], text=True)
    seed, rows = fresh_seed(), []
    for name in (line.split()[0] for line in listing.splitlines()):
        scene = f"{name} --set seed={seed} --cache cache"
        # The second bake goes on from the first one's checkpoint.
        first, second = (
            run(f"bake {scene} --threads 1 --frames {span}") for span in ["1-12", "13-36"]
        )
        simulate_s = second.each("simulate")
        warm_up_s = max(12 * (first.each("simulate") - simulate_s), 0.0)
        costs = [render(f"{scene} --size {size} --frames 20-36x8") for size in SIZES]
        seconds = [cost.each("tree", "march", "film", "encode") for cost in costs]
        count = f"{costs[1].stats['max_particles']:,}"
        rows.append(
            (
                simulate_s + seconds[1],
                f"`{name}`",
                count,
                f"{warm_up_s:.1f}",
                *(f"{s:.3f}" for s in [simulate_s, *seconds]),
                costs[1].peak_mb,
            )
        )
    heading("Scene", "Particles", "Warm-up", "Simulate", "360p", "1080p", "4K", "MB at 1080p")
    for cells in sorted(rows, reverse=True):
        row(*cells[1:])


def styles() -> None:
    scene = f"flame-ballistic --frames 1-3 --set seed={fresh_seed()}"
    scene += " --set layers.main.population=262144"
    heading("262,144 particles as", "360p", "1080p", "4K")
    for style in STYLES:
        costs = [render(f"{scene} --set layers.main.draw={style} --size {size}") for size in SIZES]
        row(f"`{style}`", *(cost.each("tree", "march") for cost in costs))


def cameras() -> None:
    seed = fresh_seed()
    heading("Tree and march, with the camera", *EYES)
    for name in ["flame-flow", "campfire"]:
        scene = f"{name} --set seed={seed} --cache cache --frames 1-2"
        costs = [render(f"{scene} --set camera.eye={eye}") for eye in EYES.values()]
        row(f"`{name}`", *(cost.each("tree", "march") for cost in costs))


def lanes() -> None:
    heading("`flame-flow` with the lanes", "Simulate", "Tree and march")
    for name in ["avx512", "avx2", "baseline"]:
        probe = [
            BRAZIER,
            "bake",
            "ember-tree",
            "--frames",
            "1",
            "--cache",
            "cache",
            "--lanes",
            name,
        ]
        if subprocess.run(probe, check=False, capture_output=True).returncode:
            row(f"`{name}`", "cannot run here", "")
            continue
        cost = render(f"flame-flow --frames 1-24 --lanes {name}")
        row(f"`{name}`", cost.each("simulate"), cost.each("tree", "march"))


def threads() -> None:
    heading("48 frames to PNG", "One thread, by the clock", "Two", "Speed-up", "Serial share")
    for name in ["flame-flow", "campfire"]:
        one, two = (render(f"{name} --frames 1-48", count) for count in [1, 2])
        # The lattice is cut up by the number of threads, so its serial part needs many to show.
        serial_s = render(f"{name} --frames 1-48", 16).stats["serial_seconds"]
        row(
            f"`{name}`",
            one.wall_s,
            two.wall_s,
            one.wall_s / two.wall_s,
            f"{serial_s / one.cpu_s:.1%}",
        )


def memory() -> None:
    heading("`flame-flow` to MP4 and TIFF, on two threads", "Peak MB")
    for frames in [100, 1000]:
        flags = f"--frames 1-{frames} --threads 2 --device cpu -o out/a.mp4 -o out/####.tif"
        row(f"{frames:,} frames", run(f"render flame-flow {flags}").peak_mb)
