#!/usr/bin/python3
"""Renders the pictures in docs/pictures again. Needs python3-pil."""

import shlex
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw

ROOT = Path(__file__).resolve().parent.parent
BRAZIER = ROOT / "brazier"
# The film scenes, and a frame that shows each.
GALLERY = {
    "campfire": 14,
    "candle": 6,
    "torch": 14,
    "pool-fire": 8,
    "fireball": 54,
    "flamethrower": 6,
    "burning-mesh": 100,
    "smoke-column": 4,
    "sparks": 12,
}
METHODS = {
    "flames": ["flame-flow", "flame-fractal", "flame-ballistic", "flame-gaussian"],
    "embers": ["ember-flow", "ember-lattice", "ember-tree", "ember-cubic"],
    "smoke": ["smoke-flow", "smoke-cooling"],
}
STYLES = ["volume", "streaks", "points", "lines", "triangles", "sprites", "crossed"]
TEXTURES = ["soft", "disc", "ring", "star", "flame", "smoke"]


def picture(command: str) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "picture.png"
        subprocess.run([BRAZIER, *shlex.split(command), "-o", path, "--quiet"], check=True)
        return Image.open(path).convert("RGB")


def save_strip(name: str, panels: list[tuple[str, str]]) -> None:
    """Each panel is a label and a command."""
    images = [picture(command) for _, command in panels]
    width, height = images[0].size
    strip = Image.new("RGB", (width * len(images), height))
    for index, ((label, _), image) in enumerate(zip(panels, images, strict=True)):
        strip.paste(image, (index * width, 0))
        ImageDraw.Draw(strip).text((index * width + 10, 8), label, fill=(200, 200, 200))
    strip.save(ROOT / "docs" / "pictures" / f"{name}.jpg", quality=90, subsampling=0)


def save_gallery() -> None:
    sheet = Image.new("RGB", (1920, 1080))
    for index, (scene, frame) in enumerate(GALLERY.items()):
        image = picture(f"render {scene} --frames {frame}")
        corner = (index % 3 * 640, index // 3 * 360)
        sheet.paste(image.reduce(3), corner)
        ImageDraw.Draw(sheet).text((corner[0] + 10, corner[1] + 8), scene, fill=(200, 200, 200))
    sheet.save(ROOT / "docs" / "pictures" / "gallery.jpg", quality=90, subsampling=0)


def main() -> None:
    (ROOT / "docs" / "pictures").mkdir(exist_ok=True)
    save_gallery()
    for name, scenes in METHODS.items():
        save_strip(
            name, [(scene, f"render {scene} --size 400x640 --frames 20") for scene in scenes]
        )

    few = "render flame-gaussian --size 230x400 --frames 20 --set layers.main.births.mean=150"
    few += " --set layers.main.size=0.05 --set layers.main.shade.extinction=20"
    few += " --set 'layers.main.style={opacity: 1, width: 10, texture: soft}' --set layers.main"
    save_strip("styles", [(style, f"{few}.draw={style}") for style in STYLES])
    save_strip("textures", [(name, f"{few}.style.texture={name}") for name in TEXTURES])
    save_strip("paths", [("", "paths ember-tree --count 30 --size 1280x900")])


if __name__ == "__main__":
    main()
