"""The published methods and the draw styles, through the command line."""

from pathlib import Path

import numpy as np
import pytest
from helpers import contents, linear, rejected, run, stats, write_ply
from PIL import Image

FEWER = {
    "flame-fractal": "births: {mean: 2000}",
    "flame-ballistic": "population: 500",
    "flame-gaussian": "births: {mean: 300}",
    "smoke-cooling": "size: [0.1, 0.3]",
    "ember-flow": "births: {mean: 100}",
    "ember-lattice": "warm_up: 1",
    "ember-tree": "population: 200",
    "ember-cubic": "population: 200",
}
STYLES = ["volume", "streaks", "points", "lines", "triangles", "sprites", "crossed"]


def write_scene(methods, extra=""):
    rows = [f"  {name}: {{method: {name}, {FEWER[name]}, {extra}}}\n" for name in methods]
    Path("s.yaml").write_text("size: [64, 48]\nframes: 1\nlayers:\n" + "".join(rows))


@pytest.mark.parametrize("method", FEWER)
def test_every_method_takes_every_style(method):
    pictures = set()
    for style in STYLES:
        write_scene([method], f"draw: {style}")
        picture = linear("s.yaml --cache c")
        assert np.isfinite(picture).all() and picture.min() >= 0 and picture[..., :3].max() > 0
        pictures.add(picture.tobytes())
    assert len(pictures) == len(STYLES)
    assert len(contents("c/*/*")) == 1


def test_all_methods_share_a_scene_and_a_cache():
    write_scene(FEWER)
    streamed = linear("s.yaml --frames 3 --threads 1")
    run("bake s.yaml --frames 1-3 --cache c")
    assert np.array_equal(linear("s.yaml --frames 3 --cache c --threads 3"), streamed)


@pytest.mark.parametrize("change", ["ember-tree.population=0", "flame-gaussian.births.mean=0"])
def test_zero_particles_is_an_empty_frame(change):
    write_scene([change.split(".")[0]])
    for _ in ["filling the cache", "reading it"]:
        assert not linear(f"s.yaml --set layers.{change} --cache c").any()


def test_counts_do_not_depend_on_the_frame_rate():
    slow = stats("bake flame-gaussian --cache c --frames 1-25")["max_particles"]
    fast = stats("bake flame-gaussian --cache c --frames 1-61 --set fps=60")["max_particles"]
    assert fast == pytest.approx(slow, rel=0.01)


@pytest.mark.parametrize("distance", [10, 100, 500, 1000])
def test_thinning_keeps_the_smoke_s_opacity(distance):
    fov = np.degrees(2 * np.arctan(16 / distance))
    camera = f"{{eye: [4, -{distance}, 11], look_at: [4, 0, 11], fov: {fov}}}"
    view = f"smoke-cooling --size 64x64 --set output.background=auto --set 'camera={camera}'"
    thinned, full = (
        np.array([linear(f"{view} --frames {frame} {change}")[..., 3] for frame in [1, 300, 600]])
        for change in ["", "--set layers.main.thinning.distance=0"]
    )
    assert thinned.sum() == pytest.approx(full.sum(), rel=0.05)
    assert np.array_equal(thinned, full) == (distance == 10)


SPRITE = """\
size: [40, 40]
camera: {eye: [0, -5, 0], look_at: [0, 0, 0], projection: orthographic, extent: 2}
layers:
  a: {method: import, file: p.ply, draw: sprites, shade: {model: colour},
      style: {file: t.png, blend: over}}
"""


def test_a_user_s_png_is_drawn_upright_with_its_alpha():
    write_ply("p.ply", x=[0], y=0, z=0, radius=1)
    Path("s.yaml").write_text(SPRITE)
    rejected("render s.yaml -o a.png", "t.png")
    texels = np.array([[[255, 0, 0, 255], [0, 128, 0, 255]], [[0, 0, 255, 51], [9, 9, 9, 0]]])
    Image.fromarray(texels.repeat(8, 0).repeat(8, 1).astype(np.uint8)).save("t.png")
    expected = [[[1, 0, 0, 1], [0, 0.2159, 0, 1]], [[0, 0, 0.2, 0.2], [0, 0, 0, 0]]]
    assert np.abs(linear("s.yaml")[10::20, 10::20] - expected).max() < 0.002

    Image.new("L", (30, 15), 102).save("t.png")  # Hou's Alpha1 is 1 - 0.4, with grain
    alpha = linear("s.yaml --set layers.a.style.alpha=darkness")[..., 3]
    assert alpha[12:28, 2:38].mean() == pytest.approx(0.6, abs=0.005)
    assert alpha[12:28, 2:38].std() > 0.002 and not alpha[:8].any()


def test_the_smoke_texture_changes_with_age():
    Path("s.yaml").write_text(SPRITE.replace("file: t.png", "texture: smoke"))
    pictures = []
    for spent in [0.39, 0.41, 1]:
        write_ply("p.ply", x=[0], y=0, z=0, radius=1, spent=spent)
        pictures.append(linear("s.yaml")[..., 3])
    assert np.abs(pictures[1] - pictures[0]).max() < 0.1
    assert np.abs(pictures[2] - pictures[0]).max() > 0.5


def test_an_orbit_is_the_camera_moved():
    write_ply("p.ply", x=[0.3, -0.4], y=[0.1, 0.5], z=0.6, radius=0.2)
    Path("s.yaml").write_text("size: [40, 30]\nlayers: {a: {method: import, file: p.ply}}")
    moved = linear("s.yaml --set camera.eye=[3,0,0.6]")
    assert np.abs(linear("s.yaml --set camera.orbit=90 --frames 25") - moved).max() < 1e-3
    assert np.abs(linear("s.yaml") - moved).max() > 0.1
    rejected("render s.yaml -o a.png --set 'camera={near: 3, far: 2}'", "less than camera.far")
