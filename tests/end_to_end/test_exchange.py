"""Particles, voxels and cameras, to and from other programs."""

import base64
import json
from pathlib import Path

import numpy as np
import pytest
from foreign import prt, slow
from helpers import linear, rejected, run, write_ply

POINTS = np.array([[0.25, -0.5, 0.5], [-0.5, 0.25, 1], [0, 0, 0.25]])
RADII = np.array([[0.25], [0.125], [0.5]])
SPEEDS = np.array([[4, 0, 2], [0, 8, 1], [-2, 1, 4]])
TO_Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # times rows of points


def exported(name, data, keys=""):
    """The columns of a particle file, as an export gives them back."""
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    Path("s.yaml").write_text(f"layers: {{a: {{method: import, file: {name}, {keys}}}}}")
    run("export s.yaml -o out.ply")
    header, body = Path("out.ply").read_bytes().split(b"end_header\n")
    names = [line.split()[2] for line in header.decode().splitlines() if line.startswith("prop")]
    return np.frombuffer(body, [(name, "<f4") for name in names])


def columns(table, names):
    return np.column_stack([table[name] for name in names.split()])


@pytest.mark.parametrize("kind", ["f2", "f4", "f8"])
def test_prt_channels_units_and_axes(kind):
    plain = {"Density": RADII, "Position": POINTS, "Radius": RADII, "Velocity": SPEEDS}
    turned = {
        "Position": 8 * POINTS @ TO_Y_UP,
        "Radius": 8 * RADII,
        "Velocity": 8 * SPEEDS @ TO_Y_UP,
    }
    for data, keys in [
        (prt(plain, kind), ""),
        (prt(turned, kind, unit_m=0.125, axes=1), ""),
        (prt({**turned, "Radius": 16 * RADII}, kind), "scale: 0.125, up: y, size: diameter"),
    ]:
        found = columns(exported("p.prt", data, keys), "x y z radius vx vy vz")
        assert np.array_equal(found, np.hstack([POINTS, RADII, SPEEDS]))


def test_a_bad_prt_is_named():
    good = prt({"Position": POINTS})
    for data, fragment in [
        (good[:-6], "cut short"),
        (good[:70], "header"),
        (good[:48] + b"\xff" * 8 + good[56:], "did not finish"),
        (good[:48] + (10**7).to_bytes(8, "little") + good[56:], "shorter"),
        (prt({"Position": [[0, np.nan, 0]]}), "particle 1 of 1: y is NaN"),
        (prt({"Velocity": POINTS}), "no channel 'x'"),
    ]:
        Path("p.prt").write_bytes(data)
        rejected("render p.prt -o a.png", "p.prt", fragment)


def test_turning_the_axes_turns_a_stretched_sphere():
    shape = np.array([[0.5, 0, 0], [0.1, 0.2, 0], [-0.3, 0.15, 0.1]])
    names = "shape_xx shape_yx shape_yy shape_zx shape_zy shape_zz"
    text = f"x y z {names}\n0 0 0 " + " ".join(map(str, shape[np.tril_indices(3)]))
    turned = np.zeros((3, 3))
    turned[np.tril_indices(3)] = columns(exported("p.csv", text, "up: y, scale: 2"), names)[0]
    assert np.allclose(turned @ turned.T, 4 * TO_Y_UP @ shape @ shape.T @ TO_Y_UP.T, atol=1e-6)


@pytest.mark.parametrize(
    "data",
    [
        "# radius x y z\n0.25 1.5 -2 3\n# the end",
        "x,y,z,radius\n1.5,-2,3,0.25\n",
        "\ufeffMy points,,,\r\n\r\n"
        '"Note"," X ",Y,Z,Diameter,\r\n"a, ""b""\nc",1.5,-2,3,.5,\r\n,,,,\r\n',
        "sep=;\nx;y;z;pscale\r1,5;\u22122;3;2,5E-01",
        "X (mm)\tY (mm)\tZ [mm]\tradius\n1500\t-2000\t3000\t250\n".encode("utf-16"),
        "float32 Position[0],float32 Position[1],float32 Position[2],float16 Radius\n1.5,-2,3,0.25",
        '# ParaView\n"radius","Points:0","Points:1","Points:2"\n"0,25","1,5",-2,3\n',
    ],
)
def test_csv_as_people_save_it(data):
    assert columns(exported("p.csv", data), "x y z radius").tolist() == [[1.5, -2, 3, 0.25]]


def test_csv_colours_are_codes_or_linear():
    for row, red in [("128,255,0", 0.21586), ("0.5,2,0", 0.5)]:
        table = exported("p.csv", f"x,y,z,r,g,b\n0,0,0,{row}")
        assert table["red"] == pytest.approx([red], abs=1e-4)


@pytest.mark.parametrize(
    "text, fragment",
    [
        ("a,b,c,d\n1,2,3,4", "p.csv:1: no row of headings"),
        ("x,y,w\n1,2,3", "no column 'z'"),
        ("x,y,z\n1,5,2,3", "p.csv:2: 4 values under 3 headings"),
        ("x,y,z\n\n1,,3", "p.csv:3: y is empty"),
        ("x,y,z\n#N/A,2,3", "p.csv:2: x '#N/A' is not a number"),
        ('x,y,z\n1,2,"3', "quote"),
        ('x,y,z\n1,2,"1,450"', "decimals or thousands"),
        ("x;y;z\n0,5;2;1.450", "thousands separators"),
        ("x,y,z,size\n1,2,3,4", "radius or a diameter"),
        ("x,y,z,r\n1,2,3,4", "radius or a red"),
        ("x,y,z,Temp (°C)\n1,2,3,4", "must be in K"),
        ("x (ft),y,z\n1,2,3", "'ft'"),
    ],
)
@slow
def test_a_doubtful_csv_is_refused(text, fragment):
    Path("p.csv").write_text(text)
    rejected("render p.csv -o a.png", fragment)


def test_exported_particles_render_again():
    scene = (
        "fire.yaml --set 'layers.a b={method: ember-cubic}' --set film.exposure=-1"
        " --set 'camera.fov={keys: {0: 30, 1: 60}}'"
    )
    run(f"export {scene} --frames 2-3 -o out/p.##.ply --cache c")
    expected = linear(f"{scene} --frames 3 --cache c")
    assert expected.max() > 0.5
    assert np.abs(linear("out/p.ply.yaml --frames 3") - expected).max() < 0.01
    rejected("render fire.yaml -o p.#.ply", "brazier export")


def test_voxels_match_the_closed_form():
    vdb = pytest.importorskip("pyopenvdb")
    write_ply("p.ply", x=[1], y=-2, z=3, radius=0.5, density=2, temperature=1800, vx=1, vy=2, vz=3)
    result = run("export p.ply --set output.voxel=0.05 -o a.vdb -o b.vdb", status=None)
    if "made without" in result.stderr:
        pytest.skip("built without OpenVDB")
    assert Path("a.vdb").read_bytes() == Path("b.vdb").read_bytes()
    grids = {grid.name: grid for grid in vdb.readAll("a.vdb")[0]}

    def sample(name, point):
        index = grids[name].transform.worldToIndexCellCentered(point)
        return grids[name].getConstAccessor().getValue(index)

    for offset in [0, 0.1, 0.25, 0.45, 0.5]:
        expected = 2 * (1 - 3 * (2 * offset) ** 2 + 2 * (2 * offset) ** 3)
        assert sample("density", (1 + offset, -2, 3)) == pytest.approx(expected, abs=1e-4)
        assert sample("density", (1, -2, 3 - offset)) == pytest.approx(expected, abs=1e-4)
    assert sample("temperature", (1.2, -2, 3)) == pytest.approx(1800)
    assert sample("velocity", (1.2, -2, 3)) == pytest.approx((1, 2, 3))
    assert sample("flame", (1, -2, 3)) == 1

    run("export p.ply --set output.voxel=1 -o coarse.vdb")
    mass = sum(voxel.value for voxel in vdb.read("coarse.vdb", "density").citerOnValues())
    assert mass == pytest.approx(2 * 4 * np.pi / 15 * 0.5**3, rel=0.15)
    rejected("export p.ply --set output.voxel=1e-5 -o fine.vdb", "output.voxel")


def rotation(axis, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.array([[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]])
    return np.roll(matrix, "xyz".index(axis), axis=(0, 1))


def check_marker(arguments, eye, turn, fov):
    """A small sphere lands where a y-up camera that looks along its -z would see it."""
    marker = np.array([0.3, 0.2, 0.5])
    write_ply("p.ply", x=marker[:1], y=marker[1], z=marker[2], radius=0.15)
    Path("s.yaml").write_text("size: [120, 90]\nlayers: {a: {method: import, file: p.ply}}")
    alpha = linear(f"s.yaml {arguments}")[..., 3]
    found = [(alpha * (place + 0.5)).sum() / alpha.sum() for place in np.indices(alpha.shape)]
    x, y, z = turn.T @ (marker @ TO_Y_UP - eye)
    focal = 45 / np.tan(np.radians(fov / 2))
    assert found == pytest.approx([45 + focal * y / z, 60 - focal * x / z], abs=0.2)


def test_a_chan_camera():
    Path("c.chan").write_bytes(b"1 0 0 9 0 0 0 30\r\n\r\n2\t1\t1,5\t4\t-10\t15\t25\t40\r\n")
    x, y, z = rotation("x", -10), rotation("y", 15), rotation("z", 25)
    check_marker("--frames 2 --set camera.file=c.chan", [1, 1.5, 4], y @ x @ z, 40)
    keys = "'camera={file: c.chan, file_order: xyz, file_scale: 0.8}'"
    check_marker(f"--frames 2 --set {keys}", [0.8, 1.2, 3.2], z @ y @ x, 40)
    Path("c.chan").write_text("1 0 0 9 0 0 0\n2 0 0 9 0 0\n")
    rejected("render s.yaml --set camera.file=c.chan -o a.png", "c.chan:2", "6 values")


def test_a_gltf_camera_on_a_moving_parent():
    numbers = np.array([0, 1, 0, 0, 3, 2, 0, 5], "<f4").tobytes()
    half = np.radians(10)
    gltf = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "rig", "children": [1], "rotation": [0, np.sin(half), 0, np.cos(half)]},
            {"name": "lens", "camera": 0, "translation": [0, 0.5, 1]},
        ],
        "cameras": [
            {"type": "perspective", "perspective": {"yfov": 0.7, "aspectRatio": 1.5, "znear": 0.1}}
        ],
        "buffers": [
            {
                "byteLength": 32,
                "uri": "data:application/octet-stream;base64," + base64.b64encode(numbers).decode(),
            }
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 32}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "animations": [
            {
                "samplers": [{"input": 0, "output": 1}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
            }
        ],
    }
    Path("c.gltf").write_text(json.dumps(gltf))
    turn = rotation("y", 20)
    eye = [1, 0, 4] + turn @ [0, 0.5, 1]
    check_marker("--frames 13 --set camera.file=c.gltf", eye, turn, np.degrees(0.7))
