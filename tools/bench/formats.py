"""What a 1080p RGBA frame of campfire costs in each format, and how soon the program starts."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BRAZIER = os.environ.get("BRAZIER", str(Path(__file__).resolve().parents[2] / "build/brazier"))
FRAMES = 4
CLEAR = "--set output.background=transparent"
FORMATS = [
    ("PNG, RGBA (at most 0.1)", f"#.png {CLEAR}"),
    ("TIFF, 16-bit RGBA (at most 0.1)", "#.tif"),
    ("EXR, half RGBA (at most 0.2)", "#.exr"),
    ("H.264", "a.mp4"),
    ("H.265", "b.mp4 --set output.codec=h265"),
    ("ProRes 4444, with alpha", f"a.mov {CLEAR}"),
    ("VP9, with alpha", f"a.webm {CLEAR}"),
    ("FFV1, with alpha", f"a.mkv {CLEAR} --set output.depth=8"),
    ("GIF", "a.gif"),
]


def run(arguments: str, folder: str) -> float:
    began = time.monotonic()
    subprocess.run([BRAZIER, *arguments.split()], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(f"render campfire --frames 1-{FRAMES} -o source.#.exr --quiet", folder)
        for name, output in FORMATS:
            run(f"encode source.#.exr -o {output} --stats stats.json --quiet", folder)
            seconds = json.loads(Path(folder, "stats.json").read_text())["cpu_seconds"]["encode"]
            print(f"{name}: {seconds / FRAMES:.3f} CPU s a frame")
        start = statistics.median(run("--version", folder) for _ in range(11))
        print(f"--version (under 0.15): {start:.3f} s")


if __name__ == "__main__":
    main()
