"""Renders the gallery's stills and the docs' picture of the studio: `studio_pictures.py [BRAZIER]`.

Run it after changing the built-in scenes, and build again to take the stills in.
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from studio_driver import Studio, open_chromium, settle

ROOT = Path(__file__).resolve().parents[1]
GALLERY = ROOT / "src" / "studio" / "page" / "gallery"


def render_stills(program: str, folder: Path) -> None:
    GALLERY.mkdir(exist_ok=True)
    for old in GALLERY.glob("*.jpg"):
        old.unlink()
    for line in subprocess.check_output([program, "scenes"], text=True).splitlines():
        name = line.split()[0]
        command = f"render {name} --frames 12 --size 800x450 --quiet -o still.png"
        subprocess.run([program, *command.split()], cwd=folder, check=True)
        still = Image.open(folder / "still.png").convert("RGB").reduce(2)
        still.save(GALLERY / f"{name}.jpg", quality=85, optimize=True)


def photograph(program: str, folder: Path) -> None:
    browser = open_chromium(1440, 810)
    with Studio(program, "campfire", "--frames", "1-24", folder=folder) as studio:
        try:
            browser.get(studio.url)
            settle(browser)
            browser.find_element("id", "picture").send_keys("c" + "." * 15)
            browser.find_element("css selector", ".field input").click()
            settle(browser)
            picture = Image.open(io.BytesIO(browser.get_screenshot_as_png())).convert("RGB")
        finally:
            browser.quit()
    picture.save(ROOT / "docs" / "pictures" / "studio.jpg", quality=88, subsampling=0)


def main() -> None:
    program = str(Path(sys.argv[1] if len(sys.argv) > 1 else "build/brazier").resolve())
    with tempfile.TemporaryDirectory() as folder:
        render_stills(program, Path(folder))
        photograph(program, Path(folder))


if __name__ == "__main__":
    main()
