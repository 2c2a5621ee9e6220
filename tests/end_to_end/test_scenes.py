"""Scene files and the command line."""

import subprocess
from pathlib import Path

import pytest
from helpers import BRAZIER, FIRE, ROOT, SANITIZED, contents, png, rejected, run, write_ply

LAYER = "layers:\n  a:\n    method: flame-flow\n"


@pytest.mark.parametrize(
    "text, place, fragment",
    [
        ("camera:\n  fvo: 30\n", "2:3", "did you mean 'fov'"),
        ("fov: 30\n", "1:1", "did you mean 'camera.fov'"),
        ("layres: {}\n", "1:1", "did you mean 'layers'"),
        ("fps: 24\nfps: 25\n", "2:1", "repeated"),
        ("fps: 2,5\n", "1:6", "with a point"),
        ("camera: {fov: 2,5}\n", "1:17", "with a point"),
        ("camera: {eye: [0, -2,5, 1]}\n", "1:15", "with a point"),
        ("camera: {fov: 200}\n", "1:15", "must be from"),
        ("camera: {fov:20}\n", "1:10", "needs a space"),
        ("camera: 3\n", "1:9", "holds keys"),
        ("fps: .nan\n", "1:6", "needs a number"),
        ("fps: nan\n", "1:6", "needs a number"),
        ("fps:\n", "1:1", "no value"),
        ("frames: 2.5\n", "1:9", "whole number"),
        ("version: 2\n", "1:10", "version"),
        ("size: [100000, 100000]\n", "1:8", "16384"),
        ("output: {depth: 12}\n", "1:17", "8, 16 or 32"),
        ("camera: {eye: [1, 2, 3], look_at: [1, 2, 3]}\n", "1:35", "looks at itself"),
        ("camera:\n\tfov: 3\n", "2:1", "not tabs"),
        ("```yaml\nfps: 3\n```\n", "1:1", "Markdown"),
        ("fps:\u00a03\nseed: 2\n", "2:5", "no-break space"),
        ("fps: &a 24\nseed: *a\n", "2:7", "aliases"),
        ("fps: " + "[" * 20000, "1:21", "nested"),
        ("fps: 24\n---\nfps: 25\n", "3:1", "one scene"),
        ("# nothing\n", "1:1", "empty"),
        ("#" * 2000000, "1:1", "limit"),
        ("layers: {a: {method: flame-flo}}\n", "1:22", "did you mean 'flame-flow'"),
        ("layers: {a: {metod: import}}\n", "1:14", "did you mean 'method'"),
        ("layers: {a: {method: import}}\n", "1:10", "needs a 'file'"),
        ("layers: [{method: import}]\n", "1:9", "by name"),
        (LAYER + "    swirll: 1\n", "4:5", "did you mean 'swirl'"),
        (LAYER + "    shade: {model: fire}\n", "4:20", "ramp|flame"),
        (LAYER + "    shade: {ramp: [[2, 0, 0, 0], [1, 0, 0, 0]]}\n", "4:34", "rising"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_scene_names_its_place(text, place, fragment):
    Path("bad.yaml").write_text(text)
    rejected("render bad.yaml -o out/a.####.png", f"bad.yaml:{place}: ", fragment)


def test_a_scene_in_a_legacy_encoding_is_named():
    Path("bad.yaml").write_bytes("fps: 24\n# 30° wide\n".encode("latin-1"))
    rejected("render bad.yaml -o a.png", "bad.yaml:2:5: ", "UTF-8")


@pytest.mark.parametrize(
    "arguments, fragment",
    [
        ("", "no command"),
        ("rendr", "did you mean 'render'"),
        ("render", "needs a scene"),
        ("render fire.yaml", "needs an output"),
        ("render campfir -o a.mp4", "did you mean 'campfire'"),
        ("render none.yaml -o a.mp4", "none.yaml: No such file"),
        ("render fire.yaml -o a.jpg", ".png"),
        ("render fire.yaml -o a.png", "####"),
        ("render fire.yaml -o a.mp4 --frames 0", "frame 1 is the first"),
        ("render fire.yaml -o a.mp4 --frames 9-3", "--frames"),
        ("render fire.yaml -o a.mp4 --frames 1-9x0", "--frames"),
        ("render fire.yaml -o a.mp4 --size 100", "--size"),
        ("render fire.yaml -o a.mp4 --threads 0", "--threads"),
        ("render fire.yaml -o a.mp4 --quality best", "draft|good|final"),
        ("render fire.yaml -o a.mp4 --lanes mmx", "mmx"),
        ("render fire.yaml -o a.mp4 --qualty good", "did you mean --quality"),
        ("render fire.yaml -o a.mp4 --set camera.fov", "KEY=VALUE"),
        ("render fire.yaml -o a.mp4 --set camera.fvo=3", "did you mean 'fov'"),
        ("render fire.yaml -o a.mp4 --set layers.man.fuel=2", "no layer 'man'"),
        ("render fire.yaml -o a.mp4 --set output.background=transparent", "no alpha"),
        ("render fire.yaml -o a.#.png --set output.depth=32", "at most 16"),
        ("bake fire.yaml", "--cache"),
    ],
)
def test_a_bad_command_line_is_explained(arguments, fragment):
    rejected(arguments, fragment)


def test_scenes_load_however_they_were_saved():
    write_ply("é.ply", x=[0], y=0, z=0.6, radius=0.3)
    text = "# 30° wide\nsize: [32, 24]\nlayers:\n  a: {method: import, file: é.ply}\n"
    forms = [
        text.encode(),
        text.encode("utf-8-sig"),
        text.replace("\n", "\r\n").encode(),
        text.replace("\n", "\r").encode(),
        ("\ufeff" + text).encode("utf-16-be"),
        text.replace("\n", "\r\n").encode("utf-16"),
        f"---\n{text}---\n".encode(),
    ]
    for index, form in enumerate(forms):
        Path("scene.yaml").write_bytes(form)
        run(f"render scene.yaml -o {index}.png")
    assert png("0.png").max() > 100
    assert len(set(contents("*.png"))) == 1


def test_set_equals_editing_the_file_and_paths_follow_their_source():
    Path("shot").mkdir()
    write_ply("shot/p.ply", x=[0], y=0, z=0.6, radius=0.3)
    layers = "size: [32, 24]\nlayers: {a: {method: import, file: p.ply}}\n"
    Path("shot/a.yaml").write_text(layers + "camera: {eye: [1, -2, 1], fov: 20}\n")
    Path("shot/b.yaml").write_text(layers + "camera: {eye: [1, -2, 1]}\n")
    run("render shot/a.yaml -o 1.png")
    run("render shot/b.yaml -o 2.png --set camera.fov=20 --set layers.a.file=shot/p.ply")
    run("render shot/b.yaml -o 3.png --set 'camera={fov: 20}'")
    run("render shot/b.yaml -o other.png")
    assert len(set(contents("?.png"))) == 1
    assert contents("other.png") != contents("1.png")


def test_every_built_in_scene_is_listed_and_prints_itself():
    names = [line.split()[0] for line in run("scenes").stdout.splitlines()]
    assert sorted(names) == sorted(path.stem for path in (ROOT / "scenes").glob("*.yaml"))
    for name in names:
        assert run(f"scenes {name}").stdout == (ROOT / "scenes" / f"{name}.yaml").read_text()


@pytest.mark.skipif(SANITIZED, reason="a full-size fire is slow under the sanitizers")
def test_the_installed_flame_is_burning_at_frame_one():
    build = Path(BRAZIER).parent
    install = ["meson", "install", "--no-rebuild", "-C", build, "--destdir", Path.cwd()]
    subprocess.run(install, check=True, capture_output=True)
    Path("flame-flow").mkdir()  # a folder of the same name does not hide the scene
    camera = "--set 'camera={eye: [0, -4.2, 0.95], look_at: [0, 0, 0.73], fov: 23}'"
    run(
        f"render flame-flow --frames 1 --size 480x270 {camera} -o a.png",
        program="usr/local/bin/brazier",
    )
    lit = png("a.png")[..., 0] > 25
    metres_per_px = 1.709 / 270
    assert lit.mean() > 0.05
    assert 0.9 < lit.any(axis=1).sum() * metres_per_px < 1.6
    assert 0.45 < lit.any(axis=0).sum() * metres_per_px < 0.8


def test_the_key_reference_is_current():
    assert run("keys").stdout == (ROOT / "docs" / "keys.md").read_text()


def test_an_unstable_lattice_is_an_error():
    Path("fire.yaml").write_text(
        FIRE.replace("0.3}", "0.6, courant: 2, eddy_viscosity: 0, wind: [30, 0, 0]}", 1)
    )
    rejected("render fire.yaml -o a.mp4 -o a.#.png", "unstable", status=1)
