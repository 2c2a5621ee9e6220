import csv
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import BRAZIER, SANITIZED, run
from PIL import Image

EMULATED = Path(BRAZIER).parent / "tests" / "brazier_emulated"
emulated = pytest.mark.skipif(not EMULATED.exists(), reason="the CUDA emulator is not built")
slow = pytest.mark.skipif(SANITIZED, reason="slow under the sanitizers")


def compare(arguments, folder="out", **options):
    run(f"compare {arguments} -o {folder}", **options)
    return measures(folder)


def measures(folder):
    return json.loads(Path(folder, "measures.json").read_text())


def rows(path):
    with open(path, newline="") as stream:
        return list(csv.DictReader(stream))


def by_frame(key, clip, folder="out"):
    frames = json.loads(Path(folder, "frames.json").read_text())
    return [row[key] for row in frames if row["clip"] == clip]


def save(name, pictures, first=1):
    """Writes name.1.png and so on."""
    for number, picture in enumerate(pictures, first):
        Image.fromarray(np.asarray(picture, np.uint8)).save(f"{name}.{number}.png")


def flat(codes, size=(32, 24)):
    """One even grey picture for each code."""
    return [np.full((size[1], size[0], 3), code) for code in codes]


def video(path):
    """Its frames as RGB, and its rate, as FFmpeg reads them."""
    probe = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", str(path)]
    stream = json.loads(subprocess.check_output(probe))["streams"][0]
    decode = ["ffmpeg", "-v", "error", "-i", str(path), "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    codes = np.frombuffer(subprocess.check_output(decode), np.uint8)
    frames = codes.reshape(-1, stream["height"], stream["width"], 3).astype(int)
    return frames, stream["avg_frame_rate"]
