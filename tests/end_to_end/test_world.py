"""Meshes, keyframes and flame shading, as users write them."""

import base64
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from helpers import FIRE, contents, linear, rejected, run, stats

# A square, 1 m wide and 0.5 m tall, that faces the camera. OBJ and glTF have y up.
Z_UP = [(-0.5, 0, 0.5), (0.5, 0, 0.5), (0.5, 0, 1), (-0.5, 0, 1)]
Y_UP = [(x, z, -y) for x, y, z in Z_UP]
OBJ = "mtllib absent.mtl\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in Y_UP) + "f 1 2 3 4\n"
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
    + "".join(f"{x} {y} {z}\n" for x, y, z in Z_UP)
    + "4 0 1 2 3\n"
)


def gltf():
    data = struct.pack("<18f", *(n for corner in (0, 1, 2, 0, 2, 3) for n in Y_UP[corner]))
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "buffers": [{"byteLength": len(data), "uri": uri}],
        }
    )


def mesh_scene(name, text):
    Path(name).write_bytes(text.encode())
    Path("scene.yaml").write_text(
        "size: [64, 64]\nframes: 1\ncamera: {projection: orthographic, extent: 2}\n"
        "lights: {sun: {kind: sun, direction: [0, -1, 0], angle: 0}}\n"
        f"objects: {{thing: {{shape: mesh, file: {name}}}}}\n"
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.obj", OBJ),
        ("a.OBJ", OBJ.replace("\n", "\r\n")),
        ("a.obj", "\ufeff" + OBJ[18:]),
        ("a.ply", PLY),
        ("a.gltf", gltf()),
    ],
    ids=["obj", "crlf", "bom", "ply", "gltf"],
)
def test_a_mesh_stands_where_its_file_says(name, text):
    mesh_scene(name, text)
    picture = linear("scene.yaml")
    assert picture[..., 3].sum() * (2 / 64) ** 2 == pytest.approx(0.5, abs=0.01)
    assert picture[27, 32, :3] == pytest.approx(0.5, abs=0.01)  # half the sun's light


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.obj", "", "empty"),
        ("a.obj", "# nothing but a comment\nv 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "empty"),
        ("a.obj", OBJ.replace("3 4", "3 9"), "a.obj"),
        ("a.obj", OBJ.replace("v 0.5 1", "v nan 1"), "not a number"),
        ("a.gltf", gltf()[:150], "a.gltf"),
        ("a.ply", PLY[:-6], "face 1 of 1"),
        ("a.ply", PLY.replace("face 1", "face 900000000"), "a.ply"),
        ("a.stl", "solid", ".obj, .gltf, .glb or .ply"),
    ],
    ids=range(8),
)
def test_a_bad_mesh_is_refused_by_name(name, text, cause):
    mesh_scene(name, text)
    rejected("render scene.yaml -o out.png", name, cause)


def test_a_gltf_reads_buffers_in_its_own_folder_only():
    document = json.loads(gltf())
    buffer = document["buffers"][0]
    Path("inner").mkdir()
    Path("a.bin").write_bytes(base64.b64decode(buffer["uri"].split(",")[1]))
    buffer["uri"] = "../a.bin"
    mesh_scene("inner/a.gltf", json.dumps(document))
    rejected("render scene.yaml -o out.png", "a.bin")
    Path("a.bin").rename("inner/a.bin")
    buffer["uri"] = "a.bin"
    mesh_scene("inner/a.gltf", json.dumps(document))
    assert linear("scene.yaml")[27, 32, 3] == 1


def test_a_huge_mesh_is_refused_unread():
    mesh_scene("a.obj", OBJ)
    with open("a.obj", "r+b") as file:
        file.truncate(1 << 30)
    rejected("render scene.yaml -o out.png", "limit of 256 MB")


def test_keyframes_give_the_picture_of_their_value():
    mesh_scene("a.ply", PLY)
    keyed = "--set 'objects.thing.centre={keys: {0.5: [1, 0, 0], 0: [0, 0, 0]}, ease: linear}'"
    plain = linear("scene.yaml --frames 4 --set objects.thing.centre=[0.25,0,0]")
    assert np.array_equal(linear(f"scene.yaml --frames 4 {keyed}"), plain)
    assert np.array_equal(linear(f"scene.yaml --frames 13 --set speed=0.25 {keyed}"), plain)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("seed: {keys: {0: 1}}", "takes no keyframes"),
        ("camera: {fov: {0: 20, 1: 30}}", "{keys:"),
        ("camera: {fov: {keys: {soon: 20}}}", "time in seconds"),
        ("camera: {fov: {keys: {1: 20, 1.0: 30}}}", "two keys at 1 s"),
        ("camera: {fov: {keys: {0: 20, 1: 300}}}", "must be from"),
        ("objects: {a: {radius: 1}}", "needs a 'shape'"),
        ("objects: {a: {shape: mesh}}", "`file`"),
        ("layers: {a: {method: flame-flow, emitter: {object: b}}}", "no object 'b'"),
        ("layers: {a: {method: flame-flow, emitter: {shape: mesh}}}", "emitter.object"),
        ("layers: {a: {method: smoke-flow, from: flame}}", "`flame-flow` layer"),
    ],
)
def test_a_fault_is_placed_and_named(line, cause):
    Path("scene.yaml").write_text(f"fps: 24\n{line}\n")
    rejected("render scene.yaml -o out.mp4", "scene.yaml:2:", cause)


def test_the_cache_follows_keyframes_and_colliders_only():
    Path("fire.yaml").write_text(FIRE + "objects: {a: {shape: box, centre: [0, 0, 0.6]}}\n")
    bake = "bake fire.yaml --cache cache --frames 1"
    run(bake)
    for change, simulated in [
        ("objects.a.colour=[1,0,0]", 0),
        ("lights.sun.kind=sun", 0),
        ("objects.a.centre={keys: {0: [0, 0, 0.6], 1: [1, 0, 0.6]}}", 1),
        ("objects.a.centre={keys: {0: [0, 0, 0.6], 2: [1, 0, 0.6]}}", 1),
    ]:
        assert stats(f"{bake} --set '{change}'")["frames_simulated"] == simulated
    assert len(contents("cache/*/0001.frame")) == 3


# Planck's law gives these ratios of green to red in linear Rec. 709, within its gamut.
@pytest.mark.parametrize(("kelvin", "green"), [(1000, 0.028), (1500, 0.15), (2500, 0.372)])
@pytest.mark.parametrize(("radius", "density"), [(0.2, 1), (0.03, 0.05)])
def test_imported_flame_is_visible_in_its_own_colour(kelvin, green, radius, density):
    names = ["x", "y", "z", "radius", "density", "temperature"]
    Path("a.ply").write_text(
        "ply\nformat ascii 1.0\nelement vertex 1\n"
        + "".join(f"property float {name}\n" for name in names)
        + f"end_header\n0 0 0.6 {radius} {density} {kelvin}\n"
    )
    Path("scene.yaml").write_text(
        "size: [256, 256]\nlayers: {a: {method: import, file: a.ply, shade: {model: flame}}}\n"
    )
    picture = linear("scene.yaml")
    assert picture[..., 0].max() > 0.2
    assert picture[..., 1].sum() / picture[..., 0].sum() == pytest.approx(green, abs=0.01)


def test_a_flame_casts_the_light_that_it_shows():
    """A white wall at a distance d is 1 / (pi d^2) as bright as the flame's picture sums to."""
    Path("fire.yaml").write_text(
        "size: [128, 128]\nframes: 1\nair: {resolution: 0.5}\n"
        "camera: {projection: orthographic, extent: 2, eye: [0, -3, 0.6], look_at: [0, 0, 0.6]}\n"
        "layers: {main: {method: flame-flow, detail: 0.6}}\n"
    )
    intensity = linear("fire.yaml --cache cache")[..., 0].sum() * (2 / 128) ** 2
    wall = "{shape: box, centre: [0, -10.5, 0.6], size: [1, 1, 1], colour: [1, 1, 1], collides: no}"
    behind = f"--set 'objects.wall={wall}' --set camera.look_at=[0,-10,0.6]"
    lit = linear(f"fire.yaml --cache cache {behind}")[64, 64, 0]
    assert lit * np.pi * 10**2 == pytest.approx(intensity, rel=0.2)
