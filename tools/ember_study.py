#!/usr/bin/python3
"""Runs the ember study, and writes docs/ember-study.md and its pictures from the report.

Run it on a quiet machine. BRAZIER names the program to run.
"""

import os
import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
BRAZIER = os.environ.get("BRAZIER", str(ROOT / "brazier"))
PICTURES = ROOT / "docs" / "pictures" / "ember-study"
SECTIONS = ["Ranking and conclusions", "Ember paths", "Memory", "Time"]


def processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def keep_charts(text: str, folder: Path) -> str:
    for name in re.findall(r"\]\(charts/(.*?)\)", text):
        shutil.copy(folder / "charts" / name, PICTURES / name)
    return text.replace("](charts/", "](pictures/ember-study/")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([BRAZIER, "study", "embers", "-o", folder], check=True)
        opening, *rest = re.split(r"^## (.*)\n", (folder / "report.md").read_text(), flags=re.M)
        sections = dict(zip(rest[::2], rest[1::2], strict=True))
        # The report ends with the cost of the whole run, which goes last here too.
        sections[SECTIONS[0]], mark, cost = sections[SECTIONS[0]].partition("\n| Brazier |")
        shutil.rmtree(PICTURES, ignore_errors=True)
        PICTURES.mkdir()
        Image.open(folder / "long-exposure.png").save(PICTURES / "paths.jpg", quality=90)
        body = "".join(f"## {name}\n{sections[name].rstrip()}\n\n" for name in SECTIONS)
        (ROOT / "docs" / "ember-study.md").write_text(
            "# The ember study\n\n"
            f"{opening.strip().splitlines()[-1]}\n\n"
            "![One second of each method's embers](pictures/ember-study/paths.jpg)\n\n"
            "This page is part of the report of `brazier study embers -o DIR`, which also has the "
            "video. [compare.md](compare.md) defines the measures. `tools/ember_study.py` wrote "
            f"the page, on {os.cpu_count()} cores ({processor()}).\n\n"
            f"{keep_charts(body, folder)}## The run\n{mark}{cost}"
        )


if __name__ == "__main__":
    main()
