"""Running again: what is skipped, what is redone, and what is left behind."""

import fcntl
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from foreign import slow, write_ball
from helpers import BRAZIER, contents, listing, run, stats, write_ply


def counts(arguments):
    found = stats(arguments)
    return found["frames_rendered"], found["frames_skipped"]


@slow
def test_only_stale_frames_are_rendered_again():
    for frame in range(1, 4):
        write_ply(f"p.{frame}.ply", x=[0.1 * frame], y=0, z=0.6, radius=0.5)
    Path("s.yaml").write_text("size: [32, 24]\nlayers: {a: {method: import, file: 'p.#.ply'}}")
    render = "render s.yaml -o f/#.png"
    assert counts(f"{render} --frames 1-2") == (2, 0)
    written = os.stat("f/1.png")
    os.utime("p.1.ply", (0, 0))
    assert counts(f"{render} --threads 1 --set frames=3") == (1, 2)
    assert os.stat("f/1.png").st_ino == written.st_ino

    before = os.stat("p.2.ply")
    write_ply("p.2.ply", x=[-0.2], y=0, z=0.6, radius=0.5)
    os.utime("p.2.ply", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(render) == (1, 2)
    Path("f/3.png").write_bytes(contents("f/1.png")[0])
    assert counts(render) == (1, 2)
    for change in [
        "--quality draft",
        "--set 'camera.fov={keys: {0: 30, 1: 40}}'",
        "--set 'camera.fov={keys: {0: 30, 1: 50}}'",
        "--set layers.a.shade.extinction=3",
        "--set output.depth=16",
        "--set output.background=[1,0,0]",
    ]:
        assert counts(f"{render} {change}") == (3, 0), change
        run(render)


def test_another_build_renders_again():
    write_ball()
    run("render ball.yaml -o a.png")
    Path("other").write_bytes(Path(BRAZIER).read_bytes() + b"\0")
    Path("other").chmod(0o755)
    assert stats("render ball.yaml -o a.png", program="./other")["frames_rendered"] == 1


@pytest.mark.parametrize(
    "command",
    [f"render -o a.{end}" for end in "png tif exr mp4 webm".split()] + ["export -o a.ply"],
)
def test_a_damaged_file_is_made_again(command):
    write_ball()
    command, name = f"{command} ball.yaml", command.split()[-1]
    run(command)
    whole = Path(name).read_bytes()
    assert counts(command) == (0, 1)
    for damaged in [
        whole[:-40] + bytes([whole[-40] ^ 1]) + whole[-39:],
        whole[: len(whole) * 3 // 4],
    ]:
        Path(name).write_bytes(damaged)
        assert counts(command) == (1, 0)
        assert Path(name).read_bytes() == whole


def test_videos_are_made_from_finished_frames():
    def render(folder):
        outputs = " ".join(f"-o {folder}/{name}" for name in ["#.png", "a.mp4", "a.mov", "b.png"])
        return f"render fire.yaml --cache c --set output.flipbook.columns=2 {outputs}"

    run(render("unbroken"))
    run(f"{render('parts')} --keep kept --stills-only --frames 1-3")
    assert len(contents("parts/*")) == 3
    assert counts(f"{render('parts')} --keep kept") == (1, 3)
    assert contents("parts/*") == contents("unbroken/*")
    assert counts(render("parts")) == (0, 4)


def test_only_dead_drafts_are_cleared():
    write_ball()
    dead, live = (Path(f".brazier-{digit * 16}.part") for digit in "01")
    dead.write_text("half a frame")
    with live.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        run("render ball.yaml -o a.png")
    assert live.exists() and not dead.exists()


@slow
def test_processes_share_a_cache_and_a_folder():
    command = "render fire.yaml --quiet --cache {0}/c -o {0}/#.exr -o {0}/a.mp4"
    run(command.format("alone"))
    arguments = [BRAZIER, *shlex.split(command.format("shared"))]
    assert [job.wait() for job in [subprocess.Popen(arguments) for _ in range(3)]] == [0, 0, 0]
    assert contents("shared/**/*.*") == contents("alone/**/*.*")
    assert not [name for name in listing() if name.endswith(".part")]


@slow
def test_a_bake_goes_on_from_a_checkpoint():
    scene = "fire.yaml --set 'layers.e={method: ember-flow}'"
    run(f"bake {scene} --cache whole --frames 1-27")
    run(f"bake {scene} --cache parts --frames 1-14")
    assert "after frame 12" in run(f"bake {scene} --cache parts --frames 1-27").stderr
    assert contents("parts/*/*") == contents("whole/*/*")

    newest = next(Path("parts").glob("*/0.state"))
    newest.write_bytes(newest.read_bytes()[:-1] + b"?")
    newest.with_name("0026.frame").unlink()
    said = run(f"bake {scene} --cache parts --frames 1-27").stderr
    assert "0.state is damaged" in said and "after frame 12" in said
    assert contents("parts/*/*.frame") == contents("whole/*/*.frame")


@pytest.mark.parametrize("scene", ["ember-lattice", "ember-tree", "flame-fractal", "smoke-cooling"])
def test_other_methods_go_on_from_a_checkpoint(scene):
    run(f"bake {scene} --cache whole --frames 12-13")
    (last,) = Path("whole").glob("*/0013.frame")
    expected = last.read_bytes()
    last.unlink()
    assert "after frame 12" in run(f"bake {scene} --cache whole --frames 13").stderr
    assert last.read_bytes() == expected
