"""Plates, holdouts, and the passes of a lit scene."""

from pathlib import Path

import numpy as np
import pytest
import tifffile
from foreign import call, exr, slow, write_ball
from helpers import linear, png, rejected, run, stats
from PIL import Image

WALL = "v -9 0 -9\nv 0 0 -9\nv 0 0 9\nv -9 0 9\nf 1 2 3 4\n"


def test_a_plate_shows_through_unchanged():
    write_ball()
    plates = np.random.default_rng(1).integers(0, 256, (3, 60, 90, 3), np.uint8)
    for frame in [1, 2]:
        Image.fromarray(plates[frame]).save(f"plate.{frame}.png")
    light = linear("ball.yaml")
    render = "render ball.yaml --set plate.file=plate.#.png -o a.#.png -o a.#.exr"
    run(f"{render} --frames 1-2")
    empty = light[..., 3] == 0
    for frame in [1, 2]:
        assert np.array_equal(png(f"a.{frame}.png")[empty], plates[frame][empty])
    assert np.allclose(exr("a.1.exr")[0]["A"], light[..., 3], atol=1e-3)

    Image.fromarray(plates[0]).save("plate.2.png")
    assert stats(f"{render} --frames 1-2")["frames_rendered"] == 1
    rejected(f"{render} --frames 1-4", "frames 3-4", "missing")

    behind = np.random.default_rng(2).random((60, 90, 3), np.float32) * 4
    tifffile.imwrite("plate.tif", behind, photometric="rgb")
    expected = light[..., :3] + (1 - light[..., 3:]) * behind
    assert np.allclose(linear("ball.yaml --set plate.file=plate.tif"), expected, atol=1e-5)


def test_holdouts_cut_the_fire_at_their_depth():
    write_ball()
    whole, front = linear("ball.yaml"), linear("ball.yaml --set camera.far=3")
    assert np.abs(whole - front)[:, :43].max() > 0.1
    depth = np.zeros((60, 90), np.float32)
    depth[:, :45] = 3
    tifffile.imwrite("z.tif", depth)
    call(
        "oiiotool",
        "z.tif",
        "--ch",
        "R=1.0,G=1.0,B=1.0",
        "z.tif",
        "--chnames",
        "Z",
        "--chappend",
        "-o",
        "z.exr",
    )
    Path("wall.obj").write_text(WALL)
    for keys in [
        "plate.depth=z.tif",
        "plate.depth=z.exr",
        "'objects.wall={shape: mesh, file: wall.obj, up: z, holdout: yes}'",
    ]:
        held = linear(f"ball.yaml --set {keys}")
        assert np.abs(held - front)[:, :43].max() < 0.02, keys
        assert np.abs(held - whole)[:, 47:].max() < 0.02, keys
    run("render ball.yaml -o z.png")
    rejected("render ball.yaml --set plate.depth=z.png -o a.png", "floats")


@slow
def test_light_passes_add_up_in_a_lit_scene():
    keys = (
        "--set 'layers.smoke={method: smoke-flow}' --set 'objects.ground={shape: ground}'"
        " --set 'camera={motion_blur: yes, eye: [0, -4, 1]}' --set film.haze=1"
        " --set 'output={depth: 32, passes: [emission, scatter, surface, depth, distortion]}'"
    )
    run(f"render fire.yaml --frames 1 {keys} -o a.exr")
    found, _ = exr("a.exr")
    parts = [found[f"{name}.R"] for name in ["emission", "scatter", "surface"]]
    assert all(part.max() > 0 for part in parts)
    assert np.abs(sum(parts) - found["R"]).sum() < 0.02 * found["R"].sum()
    assert np.median(found["Z"][parts[0] > 0.3]) == pytest.approx(4, abs=0.3)
    assert found["distortion.X"].any()
