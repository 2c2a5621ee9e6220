"""Writes C source for the build: `embed.py scenes|fingerprint OUT.c FILE...`."""

import hashlib
import re
import sys
from pathlib import Path


def scenes(paths: list[Path]) -> str:
    """The built-in scenes, so that an installed program needs no other file."""
    rows = []
    for path in paths:
        text = ",".join(str(byte) for byte in path.read_bytes() + b"\0")
        rows.append(f'{{"{path.stem}", (const char *)(const unsigned char[]){{{text}}}}},\n')
    table = "".join(rows) + "{0}"
    return f'#include "scene/builtin.h"\nconst BuiltinScene BUILTIN_SCENES[] = {{\n{table}}};\n'


def fingerprint(paths: list[Path], output: Path) -> str:
    """A digest of the simulation's sources and all that they include, for cache keys.

    The catalogue brings in the rendering kernels too; leaving those out lets a cache outlive a
    change to the renderer.
    """
    root = Path(__file__).resolve().parent.parent
    pending = [path.resolve() for path in paths]
    found = set()
    while pending:
        path = pending.pop()
        if path in found or not path.is_file():
            continue
        found.add(path)
        if path.name != "catalogue.h":
            for name in re.findall(r'#include "(.+)"', path.read_text(encoding="utf-8")):
                pending += [root / "src" / name, root / "kernels" / name]
    digest = hashlib.sha256()
    for path in sorted(found):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    sources = " ".join(str(path).replace(" ", "\\ ") for path in sorted(found))
    output.with_suffix(".d").write_text(f"{output}: {sources}\n", encoding="utf-8")
    return f'const char SIMULATION_FINGERPRINT[] = "{digest.hexdigest()}";\n'


def main() -> None:
    kind, output, paths = sys.argv[1], Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]]
    output.write_text(scenes(paths) if kind == "scenes" else fingerprint(paths, output))


if __name__ == "__main__":
    main()
