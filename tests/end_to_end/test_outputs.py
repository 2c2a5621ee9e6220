"""Files, read back by other programs."""

import os
import pty
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from foreign import decode, probe, write_ball
from helpers import BRAZIER, contents, linear, listing, png, rejected, run, srgb, stats

EVERY_FORMAT = [f"a.{end}" for end in "png tif exr mp4 mov webm mkv gif".split()]


@pytest.fixture
def ball():
    write_ball()


def test_every_depth_holds_the_same_picture(ball):
    light = linear("ball.yaml")
    clip = "render ball.yaml --set film.tone=clip"
    run(f"{clip} -o a.tif -o a.png")
    run(f"{clip} -o b.tiff --set output.depth=8")
    run(f"{clip} -o b.PNG --set output.depth=16")
    codes = srgb(light[..., :3])
    with tifffile.TiffFile("a.tif") as file:
        assert file.pages[0].extrasamples == (1,)  # premultiplied
        sixteen = file.asarray()
    assert sixteen.dtype == np.uint16
    assert np.abs(sixteen[..., :3] - 65535 * codes).max() < 1
    assert np.abs(sixteen[..., 3] - 65535 * light[..., 3]).max() < 1
    wide = np.frombuffer(decode("b.PNG", "-pix_fmt", "rgb48be"), ">u2").reshape(60, 90, 3)
    assert np.array_equal(wide, sixteen[..., :3])
    assert np.abs(png("a.png") - 255 * codes).max() < 1
    assert np.array_equal(tifffile.imread("b.tiff")[..., :3], png("a.png"))
    assert not png("a.png")[light[..., 3] == 0].any()


def test_dither_keeps_the_mean_between_codes():
    Path("grey.yaml").write_text("{size: [64, 64], film: {tone: clip}}")
    run("render grey.yaml -o a.png --set output.background=[0.01,0,1]")
    assert png("a.png").mean((0, 1)) == pytest.approx([255 * srgb(0.01), 0, 255], abs=0.05)
    assert len(np.unique(png("a.png")[..., 0])) == 2


def test_a_background_shows_through(ball):
    light = linear("ball.yaml")
    over = linear("ball.yaml --set output.background=[0.1,0.2,0.3]")
    assert np.allclose(over, light[..., :3] + (1 - light[..., 3:]) * [0.1, 0.2, 0.3], atol=1e-6)
    assert np.allclose(linear("ball.yaml --set film.exposure=1"), light * [2, 2, 2, 1])


def test_a_transparent_png_over_black_is_the_opaque_one():
    run("render fire.yaml --frames 1 -o a.png")
    run("render fire.yaml --frames 1 -o b.png --set output.background=transparent")
    straight = png("b.png")
    assert np.abs(straight[..., :3] * straight[..., 3:] / 255 - png("a.png")).max() <= 2


def test_video_is_tagged_and_converted_as_bt709(ball):
    run("render ball.yaml --frames 1-24 -o a.mp4 -o a.##.png --set output.background=[0,0.3,0]")
    stream = probe("a.mp4")
    assert (stream["codec_name"], stream["pix_fmt"]) == ("h264", "yuv420p")
    assert (stream["avg_frame_rate"], stream["nb_read_frames"]) == ("24/1", "24")
    assert float(stream["duration"]) == pytest.approx(1, abs=1e-3)
    assert {stream[f"color_{key}"] for key in ["space", "transfer", "primaries"]} == {"bt709"}
    luma = np.frombuffer(decode("a.mp4"), np.uint8)[: 90 * 60].reshape(60, 90)
    expected = 16 + png("a.01.png") @ [0.2126, 0.7152, 0.0722] * 219 / 255
    assert np.abs(luma - expected).mean() < 1


def test_an_odd_size_plays_and_an_odd_name_is_a_name(ball):
    run("render ball.yaml --frames 1-3 --size 91x61 -o 'pipe:1 100%.mp4'")
    stream = probe("./pipe:1 100%.mp4")
    assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (92, 62, "3")


def test_only_our_own_files_are_overwritten(ball):
    for name in EVERY_FORMAT:
        Path(name).write_text("precious")
        rejected(f"render ball.yaml -o {name}", name, "--force")
        assert Path(name).read_text() == "precious"
        run(f"render ball.yaml -o {name} --force")
        run(f"render ball.yaml -o {name} --size 80x60")
    rejected("render ball.yaml -o b.png --stats ball.yaml", "--force")


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_a_failed_write_leaves_the_old_file(ball, name):
    run(f"render ball.yaml -o {name}")
    before = contents(name)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    rejected(f"render ball.yaml --size 300x200 -o {name}", name, status=1, preexec_fn=limit)
    assert contents(name) == before


def test_an_interrupt_leaves_whole_frames_and_no_video():
    arguments = "render fire.yaml --frames 1-100000 -o a.mp4 -o f/######.png --quiet"
    process = subprocess.Popen([BRAZIER, *arguments.split()], stderr=subprocess.DEVNULL)
    while process.poll() is None and not Path("f/000003.png").exists():
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    for name in set(listing()) - {"f", "fire.yaml"}:
        assert png(name).shape == (64, 96, 3)


def test_statistics_add_up():
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    found = stats("render fire.yaml --frames 1-40 --size 320x180 -o a.mp4 --threads 2 --device cpu")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert (found["device"], found["threads"], found["frames_rendered"]) == ("cpu", 2, 40)
    assert found["max_particles"] > 500
    assert list(found["cpu_seconds"]) == ["read", "simulate", "tree", "march", "film", "encode"]
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    assert 0.6 * used < sum(found["cpu_seconds"].values()) < used + 0.02


def test_progress_suits_where_it_goes():
    log = run("render fire.yaml -o #.png")
    assert "frame 4 of 4" in log.stderr and "\033" not in log.stderr and not log.stdout
    assert not run("render fire.yaml -o #.png --quiet").stderr
    screen, terminal = pty.openpty()
    subprocess.run([BRAZIER, "render", "fire.yaml", "-o", "#.png"], stderr=terminal, check=True)
    assert b"\r\033[Kframe 4 of 4" in os.read(screen, 10000)
