"""Other programs' files: writing ours to read, and reading ours back."""

import json
import re
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from helpers import SANITIZED, write_ply

slow = pytest.mark.skipif(SANITIZED, reason="slow under the sanitizers")


def call(*command):
    return subprocess.run(command, check=True, capture_output=True).stdout


def decode(path, *options):
    alpha = ["-c:v", "libvpx-vp9"] if path.endswith(".webm") else []
    command = ["-i", path, "-fps_mode", "passthrough", *options, "-f", "rawvideo", "-"]
    return call("ffmpeg", "-v", "error", *alpha, *command)


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    return json.loads(call(*command))["streams"][0]


def video_frames(path):
    """As floats of 8-bit RGBA."""
    stream = probe(path)
    codes = np.frombuffer(decode(path, "-pix_fmt", "rgba"), np.uint8)
    return codes.reshape(-1, stream["height"], stream["width"], 4).astype(float)


def exr(path):
    """Its channels by name, and its header as text."""
    options = ["--compression", "none", "-d", "float", "-o", "exr.tif"]
    header = call("oiiotool", "--info", "-v", path, *options).decode()
    names = re.findall(r"([^ ,(]+)(?: \(\w+\))?(?:,|$)", re.search("channel list: (.*)", header)[1])
    return dict(zip(names, np.moveaxis(tifffile.imread("exr.tif"), 2, 0), strict=True)), header


def prt(channels, kind="f4", unit_m=None, axes=None):
    """The bytes of a Krakatoa file. Each channel has a row for each particle."""
    chunks = b""
    for name, code, value in [("LengthUnitInMeters", "d", unit_m), ("CoordSys", "i", axes)]:
        if value is not None:
            data = f"\0{name}\0".encode() + struct.pack(f"<i{code}", {"d": 5, "i": 1}[code], value)
            chunks += b"Meta" + struct.pack("<i", len(data)) + data
    chunks += b"Stop\0\0\0\0" if chunks else b""
    table = np.hstack([np.array(rows, float) for rows in channels.values()]).astype(f"<{kind}")
    name = b"Extensible Particle Format"
    head = struct.pack("<i32siq", 56 + len(chunks), name, 2 if chunks else 1, len(table))
    fields, offset = struct.pack("<3i", 4, len(channels), 44), 0
    for title, rows in channels.items():
        code = ["i2", "i4", "i8", "f2", "f4", "f8"].index(kind)
        fields += struct.pack("<32s3i", title.encode(), code, len(rows[0]), offset)
        offset += len(rows[0]) * table.itemsize
    return b"\xc0PRT\r\n\x1a\n" + head + chunks + fields + zlib.compress(table.tobytes())


def write_ball():
    """Two soft spheres in ball.yaml, which need no simulation."""
    write_ply("ball.ply", x=[0, 0.5], y=0, z=[0.6, 0.9], radius=0.5, temperature=[1300, 1700])
    Path("ball.yaml").write_text("size: [90, 60]\nlayers: {a: {method: import, file: ball.ply}}")
