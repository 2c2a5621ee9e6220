"""What each format costs to write or to read, and how soon the program starts."""

import statistics
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from clouds import NAMES, plume, write_cloud
from measure import heading, render, row, run

CLEAR = "--set output.background=transparent"
FORMATS = {
    "PNG, RGBA": f"#.png {CLEAR}",
    "TIFF, 16-bit RGBA": "#.tif",
    "EXR, half RGBA": "#.exr",
    "H.264": "a.mp4",
    "H.265": "a.mp4 --set output.codec=h265",
    "ProRes 4444, with alpha": f"a.mov {CLEAR}",
    "VP9, with alpha": f"a.webm {CLEAR}",
    "FFV1, with alpha": f"a.mkv {CLEAR} --set output.depth=8",
    "GIF": "a.gif",
    "Flipbook": "book.png",
}


def formats() -> None:
    heading("Encoding a 1080p frame of", "`flame-flow`", "`campfire`")
    scenes = ["flame-flow", "campfire"]
    for scene in scenes:
        run(f"render {scene} --frames 1-8 -o {scene}/#.exr")
    for name, output in FORMATS.items():
        row(
            name, *(run(f"encode {scene}/#.exr -o out/{output}").each("encode") for scene in scenes)
        )
    start_s = statistics.median(run("--version", stats=False).wall_s for _ in range(11))
    print(f"\n`brazier --version` takes {start_s:.3f} s.")


def write_prt(table: Any) -> None:
    channels = [
        (b"Position", 3, 0),
        (b"Radius", 1, 12),
        (b"Density", 1, 16),
        (b"Temperature", 1, 20),
    ]
    header = struct.pack(
        "<8si32siq", b"\xc0PRT\r\n\x1a\n", 56, b"Extensible Particle Format", 1, len(table)
    )
    header += struct.pack("<3i", 4, len(channels), 44)
    header += b"".join(struct.pack("<32s3i", name, 4, count, at) for name, count, at in channels)
    Path("cloud.prt").write_bytes(header + zlib.compress(table.tobytes(), 1))


def exchange() -> None:
    cloud = plume(1_000_000, 0.008)
    write_cloud(cloud)
    write_prt(cloud)
    np.savetxt("cloud.csv", cloud, "%.7g", ",", header=",".join(NAMES), comments="")
    heading("A million particles", "CPU s", "MB of file")
    for kind in ["ply", "prt", "csv"]:
        cost = render(f"cloud.yaml --size 64x36 --set layers.plume.file=cloud.{kind}")
        row(f"Read {kind.upper()}", cost.each("read"), Path(f"cloud.{kind}").stat().st_size / 1e6)
    for kind in ["ply", "vdb"]:
        cost = run(f"export cloud.yaml -o out/a.{kind}")
        row(
            f"Export {kind.upper()}",
            cost.each("encode"),
            Path(f"out/a.{kind}").stat().st_size / 1e6,
        )
