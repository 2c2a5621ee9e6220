"""The studio's guards, pictures and renders, through the requests that its page makes."""

import io
import os
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from helpers import SANITIZED, contents, listing, png, rejected, run, write_ply
from studio_helpers import SCENE, Refused, picture, same, studio, until


def test_it_listens_on_loopback_alone_and_wants_its_token_host_and_origin():
    with studio() as session, studio() as other:
        home, port = session.address.path, session.address.port
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}/", session.url)
        tables = Path("/proc/net").glob("tcp*")
        rows = [line.split() for table in tables for line in table.read_text().splitlines()]
        listeners = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{port:04X}")]
        assert listeners == [f"0100007F:{port:04X}"]

        def status(path=f"{home}api/state", body="{}", method="POST", **headers):
            return session.fetch(method, path, body, headers)[0]

        assert status() == status(Origin=f"http://127.0.0.1:{port}") == 200
        assert status(home, None, "GET", Host=f"localhost:{port}") == 200
        for path in ("/", "/api/state", home[:-2] + "/", f"{other.address.path}api/state"):
            assert status(path) == status(path, None, "GET") == 403
        for host in (f"elsewhere.invalid:{port}", f"127.0.0.1:{port}.invalid", "127.0.0.1", ""):
            assert status(Host=host) == 403
        for origin in ("null", "http://elsewhere.invalid", f"http://{other.address.netloc}"):
            assert status(Origin=origin) == 403
        assert status(f"{home}../scene.yaml", None, "GET") == 404
        assert status(f"{home}api/save", None, "GET") == 404
        assert status(body=None, **{"Content-Length": "65537"}) == 413
        with pytest.raises(OSError):
            status(body=iter([b" " * 70000, b"{}"]))  # in chunks, with no length given
        assert status(body="[") == status(f"{home}api/absent") == 400
        for fields in ({}, {"frame": 1, "size": [5000, 1]}, {"frame": 0, "size": [8, 8]}):
            with pytest.raises(Refused):
                session.call("picture", **fields)
        rejected(f"studio scene.yaml --port {port}", f"cannot listen on port {port}", status=1)


def test_bad_starts_are_refused():
    Path("bad.yaml").write_text("camera: {fov: 900}")
    rejected("studio bad.yaml", "bad.yaml:1:15")
    rejected("studio campfir", "did you mean 'campfire'")
    rejected("studio", "needs a scene")
    rejected("studio fire.yaml --port 70000", "--port")


def test_it_keeps_to_its_folders():
    for folder in ("work", "work-private", "out"):
        os.mkdir(folder)
    for path in ("work/own.ply", "work/take.0001.ply", "work-private/secret.ply"):
        write_ply(path, x=[0], y=0, z=0.6, radius=0.2)
    Path("work/scene.yaml").write_text(SCENE)
    secret = os.path.abspath("work-private/secret.ply")
    os.symlink(secret, "work/take.0002.ply")
    os.symlink("../work-private", "work/door")
    os.symlink("../work-private", "out/door")
    os.symlink("../fire.yaml", "work/linked.yaml")
    os.symlink("../work-private/absent", "out/broken")
    before = listing()
    with studio("work/scene.yaml", "-o", "out") as session:
        session.edit("layers.cloud", {"method": "import", "file": "own.ply"})
        for key in ("layers.cloud.file", "layers.main.style.file", "plate.file", "camera.file"):
            for name in (secret, "../work-private/secret.ply", "door/secret.ply", "take.####.ply"):
                with pytest.raises(Refused, match="is outside"):
                    session.edit(key, name)
        for name in ("../a.png", "door/a.png", "new/../../a.png", "broken/a.png", secret + ".png"):
            with pytest.raises(Refused, match="is outside|No such file"):
                session.call("render", output=name, frames="1", quality="draft")
        for name in ("../a.yaml", "door/a.yaml", "linked.yaml", ".profile"):
            for request in ("save", "open"):
                with pytest.raises(Refused):
                    session.call(request, name=name)
        Path("work/scene.yaml").write_text(f"layers: {{a: {{method: import, file: {secret}}}}}")
        assert "is outside" in session.call("state")["fileProblem"]
    rejected("studio work/scene.yaml", "is outside")
    assert listing() == before


def test_the_panels_have_every_key():
    with studio() as session:
        schema, gallery = session.call("schema"), session.call("gallery")
    tables = [schema, *schema["collections"].values(), *schema["methods"].values()]
    keys = [row["key"] for table in tables for row in table["rows"]]
    assert sorted(keys) == sorted(re.findall(r"^\| `([^`]+)` \|", run("keys").stdout, re.M))
    names = [line.split()[0] for line in run("scenes").stdout.splitlines()]
    assert [scene["name"] for scene in gallery["builtins"]] == names
    assert gallery["files"] == ["fire.yaml", "scene.yaml"]


def test_only_a_change_to_the_simulation_simulates_again():
    with studio() as session:
        pictures = [picture(session, 4)]
        for key, value in [
            ("camera.eye", [2, -2, 1]),
            ("layers.main.shade.brightness", 5),
            ("layers.main.draw", "points"),
            ("layers.main.visible", "no"),
        ]:
            session.edit(key, value)
            pictures.append(picture(session, 4))
            assert not same(*pictures[-2:])
            picture(session, 2)
            state = session.call("state")
            assert (state["simulated"], state["held"]) == (4, [[1, 4]])
        assert not pictures[-1].any()
        assert session.edit("seed", 2)["held"] == []


def test_a_new_edit_cancels_stale_work_and_a_pin_keeps_its_fire():
    with studio() as session:
        first = picture(session, 2)
        session.call("pin", pinned=True)
        # Hours of work, which must hold up neither the next edit nor the end.
        session.edit("seed", 2)
        assert "pending" in session.call("picture", frame=900000, size=[96, 64])
        session.call("paths")
        session.edit("seed", 3)
        assert not same(picture(session, 2), first)
        assert same(picture(session, 2, pinned=True), first)
        assert "pending" in session.call("picture", frame=900000, size=[96, 64])


def test_frames_past_the_memory_limit_come_back_the_same():
    with studio("--memory", "1") as session:
        first = picture(session, 1)
        picture(session, 20)
        assert session.call("state")["held"][0][0] > 1
        assert same(picture(session, 1), first)


def test_objects_follow_their_edits_and_their_files():
    square = "v -{0} 0 0\nv {0} 0 0\nv {0} 1 0\nv -{0} 1 0\nf 1 2 3 4\n"
    Path("wall.obj").write_text(square.format(0.1))
    world = "objects: {ball: {shape: sphere}, wall: {shape: mesh, file: wall.obj}}\n"
    with studio(text=SCENE + world + "lights: {night: {kind: sky}}") as session:
        picture(session)
        session.edit("objects.ball.radius", 0.1)
        picture(session)
        Path("wall.obj").write_text(square.format(0.4))
        session.call("update")
        picture(session)
        session.edit("objects.ball.colour", [0, 0, 1])
        shown = picture(session)
        assert session.call("save")["simulated"] == 1
    run("render scene.yaml --frames 1 --quality draft -o one.png")
    assert same(shown, png("one.png"))


def test_a_loop_is_shown_as_it_is_rendered():
    with studio(
        text="size: [96, 64]\nlayers: {main: {method: flame-ballistic, population: 300}}"
    ) as session:
        plain = picture(session, 2)
        assert session.edit("output.loop", 5)["frames"] == [1, 5]
        looped = picture(session, 2)
        session.call("save")
    run("render scene.yaml --frames 2 --quality draft -o two.png")
    assert same(looped, png("two.png")) and not same(looped, plain)


def test_a_baked_cache_spares_the_simulation():
    Path("scene.yaml").write_text(SCENE)
    run("render scene.yaml --cache baked --frames 5 --quality draft -o five.png")
    with studio("--cache", "baked") as session:
        assert same(picture(session, 5), png("five.png"))
        assert session.call("state")["simulated"] <= 1  # frame 1, which it starts on


@pytest.mark.parametrize("plane, column, row", [("xy", 56, 16), ("xz", 56, 40), ("yz", 64, 40)])
def test_flat_views_and_their_cameras_put_a_point_where_it_is(plane, column, row):
    write_ply("dot.ply", x=[0.25], y=0.5, z=-0.25, radius=0.1, temperature=2000)
    with studio("dot.ply", "--set", "camera.orbit=90") as session:
        view = {"plane": plane, "centre": [0, 0, 0], "extent": 2}
        answer = session.result("picture", frame=7, size=[96, 64], view=view)
    light = png(io.BytesIO(answer["image"])).sum(axis=2)
    centre = [np.average(places, weights=light) + 0.5 for places in np.indices(light.shape)]
    assert centre == pytest.approx([row, column], abs=0.3)
    camera = answer["moment"]["camera"]
    seen = np.array(camera["axes"]) @ (np.array([0.25, 0.5, -0.25]) - camera["eye"])
    assert [48, 32] + 64 * camera["focal"] * seen[:2] == pytest.approx([column, row])


def test_the_guides_show_rising_air_and_the_command_lines_paths():
    with studio("--set", "layers.haze={method: smoke-flow, detail: 0.3}") as session:
        session.call("save")
        arrows = session.result("picture", frame=2, size=[8, 8], arrows=True)["arrows"]
        paths, of_smoke = session.result("paths")["paths"]
    assert of_smoke
    plane = np.reshape(arrows["planes"][1], (-1, 6))
    fastest = plane[plane[:, 5].argmax()]
    assert fastest[5] > 1 and abs(fastest[0]) < 0.3 and fastest[2] > 0.2
    run(f"paths scene.yaml --count {len(paths)} -o paths.csv")
    table = np.loadtxt("paths.csv", delimiter=",", skiprows=1)
    assert np.allclose([path[:3] for path in paths], table[table[:, 1] == 0, 2:], atol=1e-4)


def ended(session):
    return until(lambda: (job := session.call("state")["render"])["stage"] != "running" and job)


def test_a_render_writes_what_its_command_does_and_can_be_cancelled():
    with studio("-o", "it's $out") as session:
        session.edit("film.exposure", 1)
        session.call("save")
        order = {"output": "a b.##.png", "frames": "2-4x2", "quality": "draft"}
        session.call("render", **order)
        assert ended(session)["stage"] == "done"
        written = contents("*/*.png")
        for path in Path().glob("*/*.png"):
            path.unlink()
        words = shlex.split(session.call("command", **order)["command"])
        run(shlex.join(words[1:]))
        assert len(written) == 2 and contents("*/*.png") == written

        Path("it's $out/mine.png").write_text("not ours")
        session.call("render", output="mine.png", frames="1", quality="draft")
        assert ended(session)["stage"] == "failed"
        assert Path("it's $out/mine.png").read_text() == "not ours"

        session.call("render", output="long.mp4", frames="1-100000", quality="draft")
        until(lambda: session.call("state")["render"]["done"] >= 2)
        session.call("cancel")
        assert ended(session)["stage"] == "cancelled"
        assert not list(Path().glob("*/*.mp4")) and not list(Path().glob("*/.*.part"))
        assert picture(session).any()


@pytest.mark.skipif(SANITIZED, reason="the sanitizer keeps freed memory, and finds leaks itself")
def test_memory_is_flat_over_a_thousand_edits():
    with studio() as session:
        sizes = []
        for count in range(1000):
            key = "camera.fov" if count % 100 else "seed"
            session.edit(key, 20 + count % 50 if count % 100 else count)
            if count % 5 == 0:
                session.result("picture", frame=1, size=[16, 16])
                sizes.append(session.resident_mib())
    assert np.median(sizes[-40:]) - np.median(sizes[40:80]) < 4
