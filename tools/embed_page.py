"""Writes the studio's page as C source: `embed_page.py OUT.c FOLDER`."""

import sys
from pathlib import Path

TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".jpg": "image/jpeg",
}


def main() -> None:
    output, folder = Path(sys.argv[1]), Path(sys.argv[2]).resolve()
    files = sorted(path for path in folder.rglob("[!.]*") if path.suffix in TYPES)
    rows = ""
    for path in files:
        data = path.read_bytes()
        text = "".join(f"\\{byte:o}" for byte in data)
        rows += (
            f'{{"{path.relative_to(folder)}", "{TYPES[path.suffix]}", "{text}", {len(data)}}},\n'
        )
    output.write_text(
        f'#include "studio/page.h"\nconst PageFile PAGE_FILES[] = {{\n{rows}{{0}}}};\n'
    )
    # The folders are listed too, so that a new file is noticed.
    sources = sorted({*files, *(path.parent for path in files)})
    names = " ".join(str(path).replace(" ", "\\ ") for path in sources)
    output.with_suffix(".d").write_text(f"{output}: {names}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
