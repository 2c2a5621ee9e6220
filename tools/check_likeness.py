#!/usr/bin/env python3
"""Checks compare's PSNR, SSIM and FLIP against scikit-image and NVIDIA's flip-evaluator.

Needs `pip install scikit-image flip-evaluator pillow`. BRAZIER names the program to check.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import flip_evaluator
import numpy as np
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

BRAZIER = os.environ.get("BRAZIER", str(Path(__file__).resolve().parents[1] / "brazier"))
LIMITS = {"psnr_db": 0.01, "ssim": 0.001, "flip": 0.002}


def render(scene: str, *flags: str) -> Any:
    command = [BRAZIER, "render", scene, "--frames", "1", "--size", "641x359", "-o", "frame.png"]
    subprocess.run([*command, "--quiet", *flags], check=True)
    return np.asarray(Image.open("frame.png").convert("RGB"))


def pairs() -> dict[str, tuple[Any, Any]]:
    random = np.random.default_rng(1)
    noise = random.integers(0, 256, (2, 131, 197, 3), dtype=np.uint8)
    flame, sky = render("flame-fractal"), render("smoke-cooling")
    grain = np.clip(flame + random.normal(0, 3, flame.shape), 0, 255).astype(np.uint8)
    return {
        "draft and good": (flame, render("flame-fractal", "--quality", "draft")),
        "two flames": (flame, render("flame-ballistic")),
        "two kinds of ember": (render("ember-tree"), render("ember-cubic")),
        "two smokes": (sky, render("smoke-cooling", "--set", "seed=2")),
        "flame and sky": (flame, sky),
        "grain": (flame, grain),
        "one code brighter": (sky, np.minimum(sky, 254) + 1),
        "black and white": (0 * sky, 0 * sky + 255),
        "noise": (noise[0], noise[1]),
        "7 by 9 pixels": (noise[0, :9, :7], noise[1, :9, :7]),
    }


def ours(reference: Any, tested: Any) -> Any:
    Image.fromarray(reference).save("reference.png")
    Image.fromarray(tested).save("tested.png")
    command = [BRAZIER, "compare", "tested.png", "--reference", "reference.png", "-o", "out"]
    subprocess.run([*command, "--quiet"], check=True)
    return json.loads(Path("out/measures.json").read_text())["measures"][0]


def theirs(reference: Any, tested: Any) -> dict[str, float]:
    codes = [np.ascontiguousarray(image, np.float32) / 255 for image in (reference, tested)]
    with np.errstate(divide="ignore"):
        psnr_db = peak_signal_noise_ratio(reference, tested)
    return {
        "psnr_db": psnr_db,
        "ssim": structural_similarity(reference, tested, channel_axis=2),
        # Its own mean is summed in 32 bits, which is off by 0.001 on a large, even error.
        "flip": flip_evaluator.evaluate(*codes, "LDR", applyMagma=False)[0].mean(dtype=float),
    }


def main() -> int:
    worst = dict.fromkeys(LIMITS, 0.0)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, images in pairs().items():
            measured, truth = ours(*images), theirs(*images)
            print(f"{name:20}", *(f"{k} {measured[k]:.6f} / {truth[k]:.6f} " for k in LIMITS))
            for key in LIMITS:
                if measured[key] != truth[key]:
                    worst[key] = max(worst[key], abs(measured[key] - truth[key]))
    print("greatest gaps:", *(f"{key} {gap:.1e}" for key, gap in worst.items()))
    return any(worst[key] > LIMITS[key] for key in LIMITS)


if __name__ == "__main__":
    sys.exit(main())
