"""EXR, video, alpha, `encode`, loops and flipbooks, read back by other programs."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from foreign import call, decode, exr, probe, slow, video_frames, write_ball
from helpers import contents, linear, png, rejected, run, srgb, write_ply

CLEAR = "--set output.background=transparent"
# From the ACES specification, with Bradford's adaptation.
TO_ACESCG = [[0.6131, 0.3395, 0.0474], [0.0702, 0.9164, 0.0135], [0.0206, 0.1096, 0.8698]]


def stack(channels, names, prefix=""):
    return np.stack([channels[prefix + name] for name in names], axis=2)


def over_black(straight):
    return straight[..., :3] * straight[..., 3:] / 255


def frames(pattern):
    return np.stack([png(path) for path in sorted(Path().glob(pattern))])


def test_exr_holds_the_linear_picture():
    write_ball()
    light = linear("ball.yaml -o float.exr")
    channels, header = exr("float.exr")
    assert np.array_equal(stack(channels, "RGBA"), light)
    assert "float openexr" in header and "chromaticities: 0.64, 0.33, 0.3, 0.6" in header
    run("render ball.yaml -o half.exr")
    channels, header = exr("half.exr")
    assert np.array_equal(stack(channels, "RGBA"), light.astype(np.float16))
    assert "half openexr" in header
    run("render ball.yaml -o aces.exr --set output.colour_space=acescg")
    channels, header = exr("aces.exr")
    assert np.allclose(stack(channels, "RGB"), light[..., :3] @ np.transpose(TO_ACESCG), atol=2e-3)
    assert "chromaticities: 0.713, 0.293" in header
    rejected("render ball.yaml -o a.exr --set output.depth=8", "at least 16 bits")


def test_a_half_never_overflows():
    write_ball()
    run("render ball.yaml -o a.exr --set 'layers.a.shade.ramp=[[0, 1e7, 1e-6, 1]]'")
    channels, _ = exr("a.exr")
    assert channels["R"].max() == 65504 and 0 < channels["G"].max() < 1e-6


def test_passes_have_their_names_and_meanings():
    write_ply("a.ply", x=[-0.4], y=0, z=0.6, radius=0.3, temperature=1500, vx=2.4, vy=0, vz=0)
    write_ply("b.ply", x=[0.4], y=1, z=0.6, radius=0.3, temperature=1800)
    Path("s.yaml").write_text(
        "size: [96, 64]\n"
        "layers: {a: {method: import, file: a.ply}, b: {method: import, file: b.ply}}"
        "\noutput: {depth: 32, passes: [emission, scatter, surface, depth, temperature, motion,"
        " distortion, layers]}"
    )
    run("render s.yaml -o s.exr")
    found, _ = exr("s.exr")
    beauty = stack(found, "RGB")
    for parts in [("emission.", "scatter.", "surface."), ("layer_a.", "layer_b.")]:
        assert np.allclose(sum(stack(found, "RGB", part) for part in parts), beauty, atol=1e-3)
    assert not found["layer_a.R"][:, 48:].any() and not found["layer_b.R"][:, :48].any()
    pixels_per_m = 32 / np.tan(np.radians(15)) / 3
    a, b = (32, 48 - 16), (32, 48 + 12)
    assert (found["Z"][a], found["Z"][b]) == pytest.approx((3, 4), abs=0.1)
    assert (found["temperature.Y"][a], found["temperature.Y"][b]) == pytest.approx(
        (1500, 1800), 0.01
    )
    assert found["motion.X"][a] == pytest.approx(2.4 / 24 * pixels_per_m, rel=0.1)
    assert abs(found["motion.Y"][a]) < 0.05 and abs(found["motion.X"][b]) < 0.4
    assert {"distortion.X", "distortion.Y"} <= set(found)


def test_a_streak_has_its_own_depth():
    write_ply("a.ply", x=[0], y=1, z=0.6, radius=0.1, temperature=1500)
    streaks = "--set layers.a.draw=streaks --set output.passes=[depth]"
    Path("s.yaml").write_text("size: [480, 270]\nlayers: {a: {method: import, file: a.ply}}")
    run(f"render s.yaml {streaks} -o s.exr")
    assert exr("s.exr")[0]["Z"][135, 240] == pytest.approx(4, abs=0.1)


def test_every_video_shows_the_frames():
    fire = "render fire.yaml --size 321x181 --frames 1-3 --cache c"
    run(f"{fire} -o #.png -o a.mp4 -o a.mov -o a.webm -o a.mkv -o a.gif")
    run(f"{fire} -o b.mp4 --set output.codec=h265")
    run(f"{fire} {CLEAR} -o c.mov -o c.webm -o c.mkv")
    expected = frames("?.png")
    flame = expected.max(axis=3) > 40
    for name, codec, pixels in [
        ("a.mp4", "h264", "yuv420p"), ("b.mp4", "hevc", "yuv420p10"), ("a.gif", "gif", "bgra"),
        ("a.mov", "prores", "yuv444p"), ("a.webm", "vp9", "yuv420p"), ("a.mkv", "ffv1", "bgr0"),
        ("c.mov", "prores", "yuva444p"), ("c.webm", "vp9", "yuv420p"), ("c.mkv", "ffv1", "bgra"),
    ]:  # fmt: skip
        stream = probe(name)
        assert stream["codec_name"] == codec and stream["pix_fmt"].startswith(pixels)
        assert "yuv" not in pixels or stream["color_space"] == "bt709"
        decoded = video_frames(name)[:, :181, :321]
        difference = over_black(decoded) - expected
        assert np.abs(difference[flame].mean(axis=0)).max() < 3, name
        assert np.abs(difference).mean() < 1, name
        assert name != "a.mkv" or not difference.any()
        assert (decoded[:, :8, :8, 3] < 3).all() == name.startswith("c"), name


@pytest.mark.parametrize("output", ["a.mp4", "a.gif", "a.mov --set output.codec=h265"])
def test_alpha_is_refused_where_there_is_none(output):
    rejected(f"render fire.yaml {CLEAR} -o b.#.png -o {output}", "no alpha")


def test_a_gif_is_not_left_to_play_slowly():
    rejected("render fire.yaml -o a.gif --set fps=60", "at most 50")


@slow
def test_one_pixel_makes_a_video():
    write_ball()
    run("render ball.yaml --size 1x1 -o a.mp4 -o a.mov -o a.webm -o a.mkv -o a.gif")
    run("render ball.yaml --size 1x1 -o b.mp4 --set output.codec=h265")
    for name in Path().glob("[ab].*"):
        assert call("ffmpeg", "-v", "error", "-xerror", "-i", name, "-f", "rawvideo", "-")


def write_smoke(colour):
    write_ply("p.ply", x=[0], y=0, z=0.6, radius=0.8)
    ramp = f"[[0, {colour}, {colour}, {colour}]]"
    Path("s.yaml").write_text(
        f"size: [256, 256]\nfilm: {{tone: clip}}\n"
        f"layers: {{a: {{method: import, file: p.ply, shade: {{extinction: 2, ramp: {ramp}}}}}}}"
    )


def test_white_smoke_has_no_dark_fringe():
    write_smoke(1)
    run(f"render s.yaml {CLEAR} -o a.png -o a.webm -o a.mov")
    for straight in [png("a.png"), video_frames("a.webm")[0], video_frames("a.mov")[0]]:
        assert (over_black(straight) + 255 - straight[..., 3:]).min() > 250


@slow
def test_dark_smoke_does_not_band():
    write_smoke(0.004)
    truth = 16 + 219 * srgb(linear("s.yaml")[..., 0])
    run("render s.yaml --frames 1-2 -o a.mp4 -o a.webm")
    inside = truth.reshape(32, 8, 32, 8).min((1, 3)) > 18
    for name in ["a.mp4", "a.webm"]:
        luma = np.frombuffer(decode(name), np.uint8).reshape(2, -1)[1, : 256 * 256]
        assert (np.ptp(luma.reshape(32, 8, 32, 8), axis=(1, 3))[inside] == 0).mean() < 0.05
        drift = (luma.reshape(256, 256) - truth).reshape(32, 8, 32, 8).mean((1, 3))
        assert drift[inside].std() < 0.3


def test_encode_gives_what_a_render_does():
    run("render fire.yaml -o f.#.png -o f.#.tif -o f.#.exr -o direct.mp4 --cache c")
    run("render fire.yaml -o g.#.exr --set output.colour_space=acescg --cache c")
    run("encode f.#.png -o again.mp4")
    assert decode("again.mp4") == decode("direct.mp4")
    for source in ["f.#.tif", "f.#.exr", "g.#.exr"]:
        run(f"encode {source} -o a.mkv --fps 30 --set output.depth=8")
        assert probe("a.mkv")["avg_frame_rate"] == "30/1"
        decoded = video_frames("a.mkv")
        assert np.abs(over_black(decoded) - frames("f.?.png")).max() <= 3
        assert decoded[0, 0, 0, 3] == 0
    run("encode a.mkv --frames 2-3 -o back.#.png --set output.background=[0,0,1]")
    assert list(png("back.3.png")[0, 0]) == [0, 0, 255]


@pytest.mark.parametrize(
    "options",
    [
        "-d uint16 -o a.png",
        "-d uint8 --tile 16 16 -o a.tif",
        "-d uint16 --planarconfig separate -o a.tif",
        "-d half --compression piz --tile 16 16 -o a.exr",
        "-d half --compression dwaa:1 -o a.exr",
        "-d float --crop 40x40+5+0 --chnames V.Combined.R,V.Combined.G,V.Combined.B -o a.exr",
    ],
)
def test_other_programs_frames_are_read(options):
    fill = "--pattern fill:top=0.2,0.4,0.6:bottom=0.6,0.4,0.2 40x40 3"
    call("oiiotool", *fill.split(), *options.split())
    run(f"encode {options.split()[-1]} -o b.png --set film.tone=clip")
    rows = np.linspace([0.2, 0.4, 0.6], [0.6, 0.4, 0.2], 40)[:, None]
    expected = 255 * (srgb(rows) if "exr" in options else rows)
    assert np.abs(png("b.png") - expected)[:, 5:].max() < 2


def test_encode_names_gaps_and_damage():
    write_ball()
    run("render ball.yaml -o 01.png")
    for frame in [2, 4, 8]:
        shutil.copy("01.png", f"0{frame}.png")
    rejected("encode ##.png -o a.mp4", "frames 3, 5-7", "missing")
    rejected("encode ##.png --frames 1-2 -o ./##.png", "is the input")
    Path("02.png").write_bytes(contents("01.png")[0][:-400])
    rejected("encode ##.png --frames 1-2 -o a.mp4", "02.png")
    run("render ball.yaml --size 20x20 -o 02.png")
    rejected("encode ##.png --frames 1-2 -o a.mp4", "frame 2 is 20x20")


@pytest.mark.parametrize(
    "scene, length", [pytest.param("fire.yaml", 20, marks=slow), ("ember-cubic", 8)]
)
def test_a_loop_has_no_seam(scene, length):
    run(f"render {scene} --size 96x64 --set output.loop={length} -o f/##.png --cache c")
    loop = frames("f/*").astype(float)
    assert len(loop) == length
    steps = np.abs(loop - np.roll(loop, 1, axis=0)).mean((1, 2, 3))
    assert 0 < steps[0] <= steps[1:].max()
    light = loop.mean((1, 2, 3))
    assert light.min() > 0.4 * light.max()
    run(f"render {scene} --size 96x64 --set output.loop={length} -o 3.png --frames 3")
    assert contents("3.png") == contents("f/03.png")
    rejected(f"render {scene} --set output.loop=8 --frames 9 -o a.png", "frames 1-8")


def test_a_flipbook_holds_the_frames_and_their_motion():
    for frame in range(1, 6):
        write_ply(f"p.{frame}.ply", x=[0.1 * frame], y=0, z=0.6, radius=0.9, vx=2.4, vy=0, vz=-1.2)
    Path("s.yaml").write_text("size: [40, 30]\nlayers: {a: {method: import, file: 'p.#.ply'}}")
    book = "--set output.flipbook.columns=auto --set output.passes=motion"
    run(f"render s.yaml {CLEAR} {book} -o f.#.png -o f.#.exr -o 'a \"b\".png'")
    run("encode f.#.exr -o again.png")
    for name in ['a "b"', "again"]:
        about = json.loads(Path(f"{name}.json").read_text())
        atlas = png(about["image"])
        assert (about["columns"], about["rows"], about["frames"]) == (3, 2, 5)
        assert atlas.shape == (68, 132, 4) and not atlas[34:, 88:].any()
        for (x, y, width, height), frame in zip(
            about["rectangles"], frames("f.?.png"), strict=True
        ):
            cell = atlas[y - 2 : y + height + 2, x - 2 : x + width + 2]
            padded = np.pad(frame, [(2, 2), (2, 2), (0, 0)], "edge")
            assert np.abs(over_black(cell) - over_black(padded)).max() <= (name == "again") * 2
        shift = (png(about["motion"]["image"])[17, 24, :2] / 127.5 - 1) * about["motion"]["scale"]
        pixels_per_m = 15 / np.tan(np.radians(15)) / 3
        assert shift * [40, 30] == pytest.approx(pixels_per_m * np.array([0.1, 0.05]), rel=0.2)
    assert "no motion vectors" in run("encode f.#.png -o plain.png").stderr
    rejected(f"render s.yaml {book} --size 9000x9 -o big.png", "limit")
