"""What `compare` costs beyond its renders, and how long the studies take."""

from measure import heading, row, run

CASES = [
    ("flame-flow flame-fractal", "960x540", 24),
    ("flame-ballistic flame-gaussian", "1920x1080", 24),
    ("ember-tree ember-cubic", "960x540", 250),
]


def compare() -> None:
    """The scenes' own videos have as many pixels as the comparison's, so they are one encode."""
    heading("Clips", "Frames", "Renders and encode", "`compare`, against that", "With a reference")
    for scenes, size, frames in CASES:
        flags = f"--size {size} --frames 1-{frames}"
        alone_s = sum(run(f"render {scene} {flags} -o out/a.mp4").cpu_s for scene in scenes.split())
        command = f"compare {scenes} {flags} --own camera,seed,clock -o out"
        ratios = [
            run(f"{command} {more}", stats=False).cpu_s / alone_s for more in ["", "--reference 1"]
        ]
        row(f"`{scenes}`", f"{frames} of {size}", alone_s, *ratios)
    heading("Frames compared, at 160x120", "Peak MB")
    for frames in (100, 1000, 10000):
        flags = f"--size 160x120 --frames 1-{frames} --reference 1"
        row(
            f"{frames:,}",
            run(f"compare ember-tree ember-cubic {flags} -o out", stats=False).peak_mb,
        )


def studies() -> None:
    heading("Study", "Seconds by the clock", "CPU s")
    for name in ("embers", "flames", "smoke"):
        cost = run(f"study {name} -o out", stats=False)
        row(f"`{name}`", cost.wall_s, cost.cpu_s)
