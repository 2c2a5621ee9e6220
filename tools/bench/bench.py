#!/usr/bin/python3
"""Times all of Brazier through its command line, and prints the tables of docs/performance.md.

It needs Debian's time, blender, python3-openvdb, python3-tifffile, libplb-dev, libeigen3-dev and
libtinyxml-dev. OSPRAY names the prefix of `micromamba create -p PREFIX -c conda-forge ospray`, and
LBMPY a Python that has had `pip install lbmpy py-cpuinfo`.
"""

import argparse
import contextlib
import subprocess
import tempfile

from comparing import compare, studies
from files import exchange, formats
from measure import ROOT
from peers import blender, lattice, ospray
from scaling import hard_clouds, scaling
from survey import cameras, lanes, memory, scenes, styles, threads

ALL = [blender, ospray, lattice, threads, scenes, cameras, styles, lanes, scaling, hard_clouds]
ALL += [formats, exchange, compare, studies, memory]
PARTS = {part.__name__: part for part in ALL}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"by default all of: {' '.join(PARTS)}"
    )
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - set(PARTS):
        parser.error(f"no such part: {' '.join(unknown)}")
    subprocess.run([ROOT / "brazier", "--version"], check=True)  # builds it
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            PARTS[name]()


if __name__ == "__main__":
    main()
