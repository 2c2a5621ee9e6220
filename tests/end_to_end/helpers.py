import json
import os
import shlex
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BRAZIER = os.environ.get("BRAZIER", str(ROOT / "build" / "brazier"))
SANITIZED = "BRAZIER_SANITIZED" in os.environ

FIRE = """\
size: [96, 64]
frames: 4
air: {resolution: 0.3}
layers:
  main: {method: flame-flow, detail: 0.3}
"""


def run(arguments, status=0, program=BRAZIER, **options):
    result = subprocess.run(
        [program, *shlex.split(arguments)], capture_output=True, text=True, timeout=240, **options
    )
    assert status in (None, result.returncode), result.stderr
    return result


def stats(arguments, **options):
    run(f"{arguments} --stats stats.json", **options)
    return json.loads(Path("stats.json").read_text())


def listing():
    return sorted(str(path) for path in Path().rglob("*"))


def rejected(arguments, *fragments, status=2, **options):
    """The command fails, says each fragment, and writes nothing."""
    before = listing()
    message = run(arguments, status, **options).stderr
    for fragment in fragments:
        assert fragment in message
    assert listing() == before


def contents(pattern):
    return [path.read_bytes() for path in sorted(Path().glob(pattern))]


def png(path):
    return np.asarray(Image.open(path)).astype(int)


def linear(arguments, **options):
    run(f"render {arguments} -o linear.tif --set output.depth=32", **options)
    return tifffile.imread("linear.tif").astype(float)


def srgb(light):
    light = np.clip(light, 0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


PLY_TYPES = {
    "i1": "char", "u1": "uchar", "i2": "short", "u2": "uint16",
    "i4": "int32", "u4": "uint", "f4": "float", "f8": "double",
}  # fmt: skip


def ply(columns, encoding="binary_little_endian", kind="f4", newline="\n"):
    """The bytes of a PLY file whose vertices have these named columns."""
    table = np.column_stack(np.broadcast_arrays(*columns.values()))
    lines = ["ply", f"format {encoding} 1.0", f"element vertex {len(table)}"]
    lines += [f"property {PLY_TYPES[kind]} {name}" for name in columns] + ["end_header"]
    if encoding == "ascii":
        lines += [" ".join(repr(value) for value in row) for row in table.astype(kind).tolist()]
        body = b""
    else:
        body = table.astype((">" if "big" in encoding else "<") + kind).tobytes()
    return "".join(line + newline for line in lines).encode() + body


def write_ply(path, **columns):
    Path(path).write_bytes(ply(columns))
