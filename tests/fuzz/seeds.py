"""Writes a first corpus for each parser into the folder that is named."""

import shutil
import sys
from pathlib import Path

from foreign import prt
from helpers import ROOT, ply, run

corpus = Path(sys.argv[1])
names = "x y z radius vx red shape_xx shape_yx shape_yy shape_zx shape_zy shape_zz layer"
cloud = {name: [0, 1] for name in names.split()}
notes = b"comment brazier_layer 1 15 0.1\nelement face 0\nproperty list uchar int v\nend_header"
table = 'Title\r\n"X (mm)";Y;float32 Position[2];size;r;g;b\r\n1,5;"2";3e0;1;255;0;0\r\n;;\r\n'
seeds = {
    "ply": [ply(cloud, "ascii").replace(b"end_header", notes), ply(cloud), ply(cloud, kind="u1")],
    "prt": [
        prt({"Position": [[0, 1, 2]], "Density": [[1]]}),
        prt({"Position": [[0, 1, 2]], "Color": [[1, 1, 0]]}, "f2", unit_m=0.01, axes=1),
    ],
    "csv": [b"x,y,z,layer\n1,2,3,0\n", b"1 2 3\n", table.encode(), table.encode("utf-16")],
    "chan": [b"# a\n1 0 1 2 0 90 0 30\n2\t0,5 1 2 0 0 0 31\r\n"],
    "scene": [path.read_bytes() for path in (ROOT / "scenes").glob("*.yaml")]
    + [b"camera: {fov: {keys: {0: 1, 2: 3}, ease: step}}\noutput: {passes: [depth]}"],
}
run(f"bake ember-cubic --frames 1 --cache '{corpus}/baked'")
seeds["cache"] = [path.read_bytes() for path in corpus.glob("baked/*/*")]
shutil.rmtree(corpus / "baked")
for parser, files in seeds.items():
    (corpus / parser).mkdir(parents=True, exist_ok=True)
    for index, data in enumerate(files):
        (corpus / parser / f"seed-{index}").write_bytes(data)
