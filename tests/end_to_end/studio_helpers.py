import io
import sys
from pathlib import Path

import numpy as np
import yaml
from helpers import BRAZIER, ROOT, png

sys.path.append(str(ROOT / "tools"))
from studio_driver import Refused, Studio, open_chromium, resize, settle, until  # noqa: E402

__all__ = ["Refused", "open_chromium", "resize", "settle", "until"]

# Quick to simulate, and written with each kind of comment and layout.
SCENE = """\
# A small fire.
size: [96, 64]
frames: 6                 # a quarter of a second
camera:
  eye: [0, -3, 0.6]       # from the front
  # The middle of the flames.
  look_at: [0, 0, 0.6]
air: {resolution: 0.3}
layers:
  # The flames themselves.
  main: {method: flame-flow, detail: 0.3}  # coarse
# The end.
"""


def studio(*arguments, text=SCENE):
    """Opens scene.yaml with that text, unless there are arguments."""
    if not arguments or arguments[0].startswith("-"):
        Path("scene.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        arguments = ("scene.yaml", *arguments)
    return Studio(BRAZIER, *arguments)


def picture(session, frame=1, **fields):
    answer = session.result("picture", frame=frame, size=[96, 64], lossless=True, **fields)
    return png(io.BytesIO(answer["image"]))


def tree(text):
    """As another program reads it, with every scalar a string."""
    return yaml.load(text, yaml.BaseLoader)


def saved(path="scene.yaml"):
    return tree(Path(path).read_bytes())


def same(one, other):
    return np.array_equal(one, other)
