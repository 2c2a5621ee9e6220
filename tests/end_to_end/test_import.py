"""PLY files and sequences."""

from pathlib import Path

import numpy as np
import pytest
from helpers import PLY_TYPES, contents, linear, listing, ply, png, rejected, run, stats, write_ply

CLOUD = {"x": [10, 40, 90, 70], "y": [5, 100, 30, 60], "z": [20, 0, 80, 120], "radius": 15}
SMALL = "--size 64x48"


def picture(data, extra=""):
    Path("p.ply").write_bytes(data)
    return linear(f"p.ply {SMALL} {extra}")


def test_every_encoding_type_and_line_ending_gives_one_picture():
    expected = picture(ply(CLOUD))
    assert expected[..., 0].max() > 0.3
    for index, kind in enumerate(PLY_TYPES):
        for offset, encoding in enumerate(["ascii", "binary_little_endian", "binary_big_endian"]):
            newline = ["\n", "\r\n", "\r"][(index + offset) % 3]
            assert np.array_equal(picture(ply(CLOUD, encoding, kind, newline)), expected)


def test_order_case_and_other_elements_do_not_matter():
    expected = picture(ply(CLOUD))
    shuffled = {"NX": np.nan, "Z": CLOUD["z"], "PScale": 15, "X": CLOUD["x"], "y": CLOUD["y"]}
    assert np.array_equal(picture(ply(shuffled)), expected)

    faces = b"comment a\nobj_info b\nelement face 2\nproperty list uchar int vertex_indices\n"
    binary = ply(CLOUD).replace(b"element vertex", faces + b"element vertex")
    binary = binary.replace(b"end_header\n", b"end_header\n" + b"\x01\x07\0\0\0" + b"\0") + b"\n"
    assert np.array_equal(picture(binary), expected)

    header, body = ply(CLOUD, "ascii").split(b"end_header\n")
    text = header + b"property list uchar float uv\n" + faces + b"END_HEADER \n"
    text += body.replace(b"\n", b"\t2 0.5 0.5 \n\n") + b"3 0 1 2\n0"
    assert np.array_equal(picture(b"\xef\xbb\xbf" + text), expected)


def test_negative_integers_keep_their_sign():
    cloud = {**CLOUD, "x": [-10, -40, 90, 70]}
    for kind in ["i1", "i2", "i4"]:
        assert np.array_equal(picture(ply(cloud, "binary_big_endian", kind)), picture(ply(cloud)))


def test_a_cloud_far_from_the_origin_keeps_its_shape():
    near = {name: np.array(values) / 1000 for name, values in CLOUD.items()}
    far = {**near, "x": near["x"] + 4e6, "y": near["y"] - 7e8}
    assert np.abs(picture(ply(far, kind="f8")) - picture(ply(near, kind="f8"))).max() < 1e-3


@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
@pytest.mark.parametrize("shape", [(1, 1, 1), (1, 1, 0), (0, 1, 1), (0, 0, 1), (0, 0, 0)])
def test_bare_points_are_framed_and_visible(scale, shape):
    points = np.random.default_rng(1).random((300, 3)) * shape * scale
    write_ply("p.ply", x=points[:, 0], y=points[:, 1], z=points[:, 2])
    said = run("render p.ply --size 160x120 -o p.png").stderr
    assert "300 points" in said and "no radius" in said and "no temperature" in said
    lit = png("p.png").max(axis=2) > 40
    assert max(lit.any(axis=0).mean(), lit.any(axis=1).mean()) > 0.35
    assert not (lit[0].any() or lit[-1].any() or lit[:, 0].any() or lit[:, -1].any())


def test_byte_colours_are_srgb():
    centre = picture(ply({**CLOUD, "red": 255, "green": 128, "blue": 0}, kind="u1")).sum((0, 1))
    assert centre[:3] / centre[3] == pytest.approx([1, 0.2159, 0], abs=1e-3)


def test_no_particles_is_an_empty_frame():
    assert not picture(ply({"x": [], "y": [], "z": []})).any()


TEXT = ply(CLOUD, "ascii")


@pytest.mark.parametrize(
    "data, fragment",
    [
        (b"", "p.ply:1: not a PLY"),
        (b"solid cube\n", "p.ply:1: not a PLY"),
        (TEXT[:40], "p.ply:4: the header has no end_header"),
        (ply(CLOUD)[:-5], "p.ply:3: the file is shorter"),
        (TEXT[:-12], "p.ply:12: vertex 4 of 4"),
        (TEXT.replace(b"vertex 4", b"vertex 3"), "p.ply:12: the file is longer"),
        (ply(CLOUD).replace(b"vertex 4", b"vertex 3"), "longer"),
        (TEXT.replace(b"vertex 4", b"vertex 99999999"), "shorter"),
        (TEXT.replace(b"vertex 4", b"vertex 4000000000000"), "limit"),
        (TEXT.replace(b"vertex 4", b"vertex -4"), "p.ply:3"),
        (TEXT.replace(b"float z", b"float w"), "no property 'z'"),
        (TEXT.replace(b"float z", b"float X"), "repeated"),
        (TEXT.replace(b"float z", b"flaot z"), "p.ply:6: unknown property type"),
        (TEXT.replace(b"40.0", b"40,5"), "p.ply:10: vertex 2 of 4: x is '40,5'"),
        (TEXT.replace(b"90.0", b"nan"), "p.ply:11: vertex 3 of 4: x is NaN"),
        (ply({**CLOUD, "density": [1, np.inf, 1, 1]}), "vertex 2 of 4: density is infinite"),
        (ply({**CLOUD, "radius": [1, 1, 1, -1]}), "vertex 4 of 4: radius is negative"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_place(data, fragment):
    Path("p.ply").write_bytes(data)
    rejected("render p.ply -o out/p.png", fragment)


def write_sequence(frames):
    for frame in frames:
        write_ply(f"p.{frame:04}.ply", x=[0, frame % 10], y=0, z=[0, 1])


def test_a_sequence_keeps_its_numbers_and_one_camera():
    write_sequence(range(1001, 1005))
    assert stats(f"render p.####.ply {SMALL} -o all/%04d.png")["frames_rendered"] == 4
    run(f"render p.%04d.ply {SMALL} --frames 1003 -o one.png")
    assert contents("all/1003.png") == contents("one.png")
    assert len(set(contents("all/*.png"))) == 4


def test_a_sequence_may_start_at_zero():
    write_sequence(range(2))
    run(f"render p.####.ply {SMALL} -o #.png")
    assert {"0.png", "1.png"} <= set(listing())


def test_a_gap_or_a_bad_frame_stops_the_run_before_it_starts():
    write_sequence([1, 2, 4, 5])
    rejected("render p.####.ply -o out/#.png", "p.0003.ply", "missing")
    Path("p.0003.ply").write_bytes(TEXT.replace(b"90.0", b"nan"))
    rejected("render p.####.ply -o out/#.png", "p.0003.ply:11")
    rejected("render q.####.ply -o out/#.png", "no file matches")
    rejected("render q.ply -o q.png", "q.ply: No such file")
    assert stats(f"render p.####.ply {SMALL} --frames 4-5 -o #.png")["frames_rendered"] == 2
