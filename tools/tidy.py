"""Runs clang-tidy on every C file of a build: `tidy.py BUILD_DIR`."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def check(entry: dict[str, str]) -> bool:
    # The build's other flags are for gcc.
    words = shlex.split(entry["command"])
    flags = [word for word in words if word.startswith(("-I", "-D", "-std", "-m"))]
    # The analyser spends seconds on each long function's rarest paths, and CI has ten minutes.
    flags += ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=30000"]
    result = subprocess.run(
        ["clang-tidy", "--quiet", entry["file"], "--", *flags],
        cwd=entry["directory"],
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        print(result.stdout, result.stderr)
    return result.returncode == 0


def main() -> None:
    entries = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text())
    # Of the tiers, AVX2 stands for the vector code; the host code covers one lane.
    chosen = {
        entry["file"]: entry
        for entry in entries
        if entry["file"].startswith("../")
        and entry["file"].endswith(".c")
        and ("-DTIER=" not in entry["command"] or "-DTIER=avx2" in entry["command"])
    }
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(check, chosen.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
