"""The studio edits, saves and reloads a scene's text."""

import copy
import json
import os
import random
import re
from pathlib import Path

import pytest
from helpers import SANITIZED, png, run, write_ply
from studio_helpers import SCENE, Refused, picture, same, saved, studio, tree


def test_an_edit_changes_only_its_own_words():
    with studio() as session:
        session.edit("frames", 120)
        session.edit("camera.eye", [1.5, -3, 0.6])
        session.edit("camera.fov", 25)
        session.edit("film.exposure", -1)
        session.edit("layers.main.shade.core", 0.2)
        session.edit("layers.sparks", {"method": "ember-flow", "births": {"mean": 9}})
        session.edit("air.resolution")
        assert Path("scene.yaml").read_text() == SCENE
        assert not session.call("save")["edited"]
    assert (
        Path("scene.yaml").read_text()
        == """\
# A small fire.
size: [96, 64]
frames: 120               # a quarter of a second
film: {exposure: -1}
camera:
  eye: [1.5, -3, 0.6]     # from the front
  # The middle of the flames.
  look_at: [0, 0, 0.6]
  fov: 25
air: {}
layers:
  # The flames themselves.
  main: {method: flame-flow, detail: 0.3, shade: {core: 0.2}}  # coarse
  sparks:
    method: ember-flow
    births: {mean: 9}
# The end.
"""
    )


AWKWARD = """\
%YAML 1.1
---   # note 1: température, 炎
"camera":    # note 2
    eye:
    - 0      # note 3
    - -3
    - 0.6
    fov: {keys: {0: 30,   # note 4
                 1: 20}}
air:
film: {   # note 5
  exposure: 1,   # note 6
  glow: 0.1,
}
layers:
    "a # b.c":
        method: flame-flow   # note 7
        shade:
            ramp:
                - [900, 0, 0, 0]   # note 8
                # note 9
                - [1400, 1, 0.2, 0]
    炎: {method: flame-flow}
seed: 3 # note 10"""

LAYER_CHOICES = {
    ("fuel",): ["0.5", "2"],
    ("shade", "core"): ["0.1", {"keys": {"0": "0", "1.5": "1"}, "ease": "step"}],
    ("shade", "ramp"): [[["1", "0", "0", "0"]], [["1", "0", "0", "0"], ["2", "1", "1", "1"]]],
    ("shade",): [{"core": "0.3", "contrast": "1"}],
}
CHOICES = {
    ("seed",): ["1", "22222"],
    ("camera", "eye"): [["1", "2", "3"], {"keys": {"0": ["1", "1", "1"]}}],
    ("camera", "fov"): ["40", {"keys": {"0": "1", "1": "2"}}],
    ("camera",): [{"fov": "10"}],
    ("air", "vortex", "speed"): ["1"],
    ("film", "exposure"): ["-1"],
    ("film", "glow"): ["0.25"],
    ("layers", 'new: "one"'): [{"method": "ember-tree"}],
} | {
    ("layers", name, *keys): values
    for name in ("a # b.c", "炎")
    for keys, values in LAYER_CHOICES.items()
}


def changed(scene, path, value):
    scene = node = copy.deepcopy(scene)
    for key in path[:-1]:
        if not isinstance(node.get(key), dict):
            if value is None:
                return scene
            node[key] = {}
        node = node[key]
    node.pop(path[-1], None) if value is None else node.update({path[-1]: value})
    return scene


@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")]
)
def test_random_edits_mean_what_they_say_and_keep_every_comment(encoding, newline):
    chance = random.Random(encoding)
    with studio(text=AWKWARD.replace("\n", newline).encode(encoding)) as session:
        for _ in range(2 if SANITIZED else 8):
            expected = tree(AWKWARD)
            for _ in range(15):
                path = chance.choice(list(CHOICES))
                value = chance.choice([*CHOICES[path], None])
                change = {"path": path, "value": value and json.dumps(value, ensure_ascii=False)}
                expected = changed(expected, path, value)
                assert session.call("edit", changes=[change])["tree"] == expected
            session.call("save")
            text = Path("scene.yaml").read_bytes().decode()
            assert tree(text) == expected
            assert {int(n) for n in re.findall(r"# note (\d+)", text)} == set(range(1, 11))
            assert set(re.findall(r"\r\n|\r|\n", text)) == {newline}
            while session.call("undo")["canUndo"]:
                pass


def test_the_saved_file_renders_the_viewports_picture():
    with studio("--set", "layers.main={fuel: 2}", "--size", "96x64") as session:
        before = picture(session, 3, quality="good")
        session.edit("camera.eye", {"keys": {"0": [1, -2, 1], "0.2": [2, -2, 0]}})
        session.edit("layers.sparks", {"method": "ember-flow"})
        session.edit("film.exposure", -1)
        shown = picture(session, 3, quality="good")
        session.call("save")
    run("render scene.yaml --frames 3 -o out.png")
    assert saved()["layers"]["main"] == {"method": "flame-flow", "detail": "0.3", "fuel": "2"}
    assert shown.max() > 100 and not same(shown, before)
    assert same(shown, png("out.png"))


@pytest.mark.parametrize(
    "key, value, words",
    [
        ("camera.fov", 500, "must be from"),
        ("camera.fov", "2,5", "write decimals with a point"),
        ("camera.fov", "30, near: 1", "needs a number"),
        ("camera.fov", "30\nseed: 2", "needs a number"),
        ("layers.main.style.file", "absent.png", "No such file"),
    ],
)
def test_a_bad_value_is_explained_and_changes_nothing(key, value, words):
    with studio() as session:
        with pytest.raises(Refused, match=words):
            session.edit(key, value)
        state = session.call("state")
        assert state["tree"] == tree(SCENE) and not state["canUndo"]


def test_a_drag_is_undone_as_one():
    with studio() as session:
        for fov in (31, 32, 33):
            session.edit("camera.fov", fov, gesture="first")
        session.edit("camera.fov", 40, gesture="second")
        assert session.call("undo")["tree"]["camera"]["fov"] == "33"
        state = session.call("undo")
        assert state["tree"] == tree(SCENE) and not state["edited"] and not state["canUndo"]
        assert session.call("undo", redo=True)["tree"]["camera"]["fov"] == "33"


def test_an_edit_made_outside_is_reloaded_and_never_overwritten():
    outside = SCENE.replace("frames: 6", "frames: 9") + "seed: 5  # mine\n"
    with studio() as session:
        session.edit("camera.fov", 20)
        Path("scene.yaml").write_text(outside)
        session.call("save")  # with no look at the state in between
        assert saved() == changed(tree(outside), ("camera", "fov"), "20")
        assert "# mine" in Path("scene.yaml").read_text()

        session.edit("seed", 6)
        clashing = Path("scene.yaml").read_text().replace("seed: 5", "seed: 7")
        Path("scene.yaml").write_text(clashing)
        with pytest.raises(Refused, match="edited outside"):
            session.call("save")
        assert Path("scene.yaml").read_text() == clashing
        assert session.call("state")["tree"]["seed"] == "7"
        assert session.call("undo")["tree"]["seed"] == "6"

        for broken in ("camera: {fov: oops}", "", "layers: ["):
            Path("scene.yaml").write_text(broken)
            state = session.call("state")
            assert "scene.yaml:" in state["fileProblem"] and state["tree"]["seed"] == "6"
            with pytest.raises(Refused, match="cannot be loaded"):
                session.call("save")
            assert Path("scene.yaml").read_text() == broken
        session.call("save", name="rescued.yaml")
        assert saved("rescued.yaml")["seed"] == "6"


def test_saving_keeps_a_link_and_the_files_permissions():
    Path("real.yaml").write_text(SCENE)
    os.chmod("real.yaml", 0o600)
    os.symlink("real.yaml", "link.yaml")
    with studio("link.yaml") as session:
        session.edit("seed", 2)
        session.call("save")
    assert saved("real.yaml")["seed"] == "2" and os.path.islink("link.yaml")
    assert os.stat("real.yaml").st_mode & 0o777 == 0o600


def test_a_built_in_scene_never_replaces_a_file():
    Path("ember-tree.yaml").write_text("mine")
    with studio() as session:
        state = session.call("open", name="ember-tree", builtin=True)
        assert state["name"] == "ember-tree-2.yaml" and not state["hasFile"]
        with pytest.raises(Refused, match="exists"):
            session.call("save", name="ember-tree.yaml")
        session.call("save")
    assert Path("ember-tree-2.yaml").read_text() == run("scenes ember-tree").stdout
    assert Path("ember-tree.yaml").read_text() == "mine"
    assert Path("scene.yaml").read_text() == SCENE


def test_a_particle_file_is_framed_as_on_the_command_line():
    os.mkdir("takes")
    for frame in (4, 5):
        write_ply(f"takes/a b.{frame:04}.ply", x=[0, 1, frame], y=0, z=[0, 2, 1], radius=0.6)
    with studio("takes/a b.####.ply", "--size", "96x64") as session:
        assert session.call("save")["frames"] == [4, 5]
        shown = picture(session, 5, quality="good")
    run("render 'takes/a b.####.ply' --size 96x64 --frames 5 -o direct.png")
    run("render 'takes/a b.yaml' --frames 5 -o saved.png")
    assert shown.any() and same(shown, png("direct.png")) and same(shown, png("saved.png"))
