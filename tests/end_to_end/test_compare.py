"""What `brazier compare` takes, how it fits it together, and the files that it writes."""

import shlex
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from compare_helpers import by_frame, compare, flat, measures, rows, save, slow, video
from helpers import BRAZIER, contents, listing, png, rejected, run, srgb

SMALL = "--size 48x32 --frames 1-2"


def codes_seen(clip):
    return np.round(255 * srgb(np.array(by_frame("luminance", clip)))).tolist()


def encode(name, codes, fps):
    save(name, flat(codes))
    command = f"ffmpeg -v error -r {fps} -i {name}.%d.png -c:v ffv1 -pix_fmt bgr0 {name}.mkv"
    subprocess.run(command.split(), check=True)


def test_layouts_put_each_clip_in_its_place():
    for name, code in zip("abcd", (40, 70, 90, 200), strict=True):
        save(name, flat([code] * 3, (65, 81)))
    compare("a.#.png b.#.png c.#.png d.#.png --layout grid,row --layout wipe,difference --fps 30")

    def cells(name, y=70, x=32):
        frames, rate = video(f"out/{name}.mp4")
        assert (len(frames), rate) == (3, "30/1")
        return frames[0, y::81, x::65, 1]

    assert np.abs(cells("comparison") - [[40, 70], [90, 200]]).max() < 4
    assert np.abs(cells("row") - [[40, 70, 90, 200]]).max() < 4
    assert np.abs(cells("wipe", x=16) - [[40, 40], [40, 0]]).max() < 6
    assert np.abs(cells("wipe", x=50) - [[70, 90], [200, 0]]).max() < 6
    assert np.abs(cells("difference") - [[40, 70, 90, 200], [0, 120, 200, 255]]).max() < 4
    assert (png("out/contact-sheet.png")[50::81, 30::65, 0].T == [40, 70, 90, 200]).all()


def test_footage_is_fitted_by_the_stated_rules():
    save("wide", flat(range(10, 100, 10), (64, 24)), first=1001)
    encode("quick", range(10, 210, 10), 48)
    encode("slow", (50, 100, 150), 12)
    found = compare("quick.mkv slow.mkv wide.####.png quick.1.png --fps 24")
    assert codes_seen("quick.mkv") == [10, 30, 50, 70, 90, 110]
    assert codes_seen("slow.mkv") == [50, 50, 100, 100, 150, 150]
    assert codes_seen("quick.1.png") == [10] * 6
    quick, slow, wide, still = (row["fitting"] for row in found["tables/inputs"])
    assert quick == "retimed from 48 frames a second; cut from 10 frames to 6" and still is None
    assert "scaled from 64x24, with black bars" in wide and "starts at its file 1001" in wide
    # The middle half of its panel, in the sheet's third row and last column.
    panel = png("out/contact-sheet.png")[48:72, 161:192, 0]
    assert (panel[6:18] == 60).all() and not panel[18:].any()
    rejected("compare quick.mkv slow.mkv --frames 1-13 -o new", "slow.mkv lasts 12 frames at 48")


@slow
def test_scenes_share_a_camera_a_seed_and_a_clock_unless_told_otherwise():
    layers = "layers: {main: {method: flame-ballistic, population: 500}}\n"
    Path("a.yaml").write_text(layers + "frames: 3\nseed: 4\n")
    Path("b.yaml").write_text(
        layers + "frames: 12\nfps: 48\nspeed: 0.5\ncamera: {fov: {keys: {0: 50, 1: 20}}}"
    )
    command = "a.yaml b.yaml --size 48x32 --reference a.yaml"
    assert compare(command)["measures"][1]["psnr_db"] == np.inf
    assert len(by_frame("frame", "b.yaml")) == 3
    for own in ("camera", "seed", "clock"):
        assert compare(f"{command} --own {own}")["measures"][1]["psnr_db"] < 50


def test_varied_clips_equal_their_own_renders():
    """They share one simulation, which must not show."""
    flags = f"{SMALL} --set layers.main.population=900"
    run(
        f"render flame-ballistic {flags} --set 'camera.eye=[1, -2, 1]' --quality draft -o own.#.png"
    )
    varied = "--vary 'camera.eye=[0, -3, 1], [1, -2, 1]' --vary quality=good,draft"
    found = compare(f"flame-ballistic {flags} {varied} --reference own.#.png --stats stats.json")
    assert [clip["psnr_db"] == np.inf for clip in found["measures"][:2]] == [False, False]
    assert found["measures"][3]["clip"] == "camera.eye=[1, -2, 1], quality=draft"
    assert found["measures"][3]["psnr_db"] == np.inf
    assert '"frames_simulated": 2' in Path("stats.json").read_text()


LABELS = ["=1+1 é", "火焰 <b>&amp;", '[50%_a] "$x$", \\ | --#']


def test_labels_stay_text():
    save("a", flat([0, 0], (300, 40)))
    labels = " ".join(f"--label {shlex.quote(label)}" for label in LABELS)
    result = run(f"compare a.#.png a.#.png a.#.png {labels} --reference 1 -o out")
    assert "no installed font" not in result.stderr
    assert [row["clip"] for row in measures("out")["measures"]] == LABELS
    for path in ("measures.csv", "frames.csv", "tables/cost.csv"):
        assert [row["clip"] for row in rows(f"out/{path}")][:3] == ["'=1+1 é", *LABELS[1:]]
    words = [
        text.text for text in ElementTree.parse("out/charts/change.svg").iterfind(".//{*}text")
    ]
    printed = subprocess.check_output(["pdftotext", "out/charts/change.pdf", "-"], text=True)
    for text in [*LABELS, "Time (s)", "Change (% of full scale)"]:
        assert text in words and text.replace(" ", "") in printed.replace(" ", "")
    latex = Path("out/tables/cost.tex").read_text()
    assert r"火焰 \textless{}b\textgreater{}\&amp; &" in latex
    assert (
        r"{[}50\%\_a] \texttt{" + r'"}\$x\$\texttt{"}, \textbackslash{} \textbar{} -{}-\#' in latex
    )
    markdown = Path("out/tables/cost.md").read_text().splitlines()
    assert len({line.replace("\\|", "").count("|") for line in markdown}) == 1
    frame = video("out/comparison.mp4")[0][0]
    assert all(frame[:20, left + 5 : left + 40].max() > 150 for left in (0, 300, 600))
    assert frame[25:, 5:290].max() < 20


@slow
def test_the_report_s_command_reproduces_it():
    label = shlex.quote("it's $HOME; `x` *")
    command = compare(f"ember-tree ember-cubic {SMALL} --label {label}")["command"]
    first = contents("out/frames.csv") + contents("out/comparison.mp4")
    Path("out").rename("first")
    subprocess.run(["sh", "-c", command.replace("brazier", shlex.quote(BRAZIER), 1)], check=True)
    assert contents("out/frames.csv") + contents("out/comparison.mp4") == first


def test_a_new_report_replaces_the_old_one_and_nothing_else():
    command = f"compare ember-tree ember-cubic {SMALL} -o out"
    run(f"{command} --reference 1")
    Path("out/tables/mine.tex").write_text("mine")
    run(command)
    assert Path("out/tables/mine.tex").exists() and not list(Path().rglob("*psnr*"))
    Path("out/tables/cost.tex").write_text("edited")
    rejected(command, "out/tables/cost.tex has been changed", "--force")
    run(f"{command} --force")
    for name in ("measures.csv", "comparison.mp4", "charts/time.svg"):
        theirs = Path(f"{name[0:3]}/{name}")
        theirs.parent.mkdir(parents=True)
        theirs.write_text("mine")
        rejected(f"{command[:-3]}{name[0:3]}", str(theirs))
        assert theirs.read_text() == "mine"


def test_a_failure_or_an_interrupt_leaves_the_old_report():
    save("a", flat([1, 2, 3]))
    run("compare a.#.png a.#.png -o out")
    before = listing(), contents("out/*.*")
    Path("a.3.png").write_bytes(Path("a.3.png").read_bytes()[:40])
    rejected("compare a.#.png a.1.png -o out", "a.3.png")
    command = "compare ember-tree ember-cubic --size 64x64 --frames 1-1000000 -o out --quiet"
    with subprocess.Popen([BRAZIER, *command.split()]) as child:
        while not list(Path("out").glob("*.part")) and child.poll() is None:
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
    assert child.returncode == 130 and (listing(), contents("out/*.*")) == before


@pytest.mark.parametrize(
    "arguments, fragment",
    [
        ("ember-tree -o out", "two or more"),
        ("ember-tree ember-cubic", "needs one folder"),
        ("ember-tree ember-cubic -o out.mp4", "writes a folder"),
        ("ember-tree ember-cubic -o fire.yaml", "is a file"),
        ("ember-tree ember-cubik -o out", "did you mean 'ember-cubic'"),
        ("ember-tree gone.mp4 -o out", "gone.mp4"),
        ("ember-tree gap.#.png -o out", "gap."),
        ("ember-tree ember-cubic --set layers.main.turn=3 -o out", "ember-cubic: "),
        ("ember-tree ember-cubic --vary seed=1,2 -o out", "takes one scene"),
        ("ember-tree --vary seed=1,,2 -o out", "a value is empty"),
        ("ember-tree --vary sead=1,2 -o out", "did you mean 'seed'"),
        ("ember-tree --vary quality=good,best -o out", "not 'best'"),
        ("ember-tree --vary seed=1,2,3,4,5 --vary fps=1,2,3,4 -o out", "limit of 16"),
        ("ember-tree --vary seed=2,3 --reference 2 -o out", "could be clip 2 or clip 1"),
        ("ember-tree ember-cubic --reference 3 -o out", "the clips are 1 to 2"),
        ("ember-tree ember-cubic --label a --label b --label c -o out", "'c' has no clip"),
        ("ember-tree ember-cubic --layout stack -o out", "not 'stack'"),
        ("ember-tree ember-cubic --fps 23,976 -o out", "not '23,976'"),
        ("ember-tree ember-cubic --size 9000x10 -o out", "limit of 16384"),
        ("ember-tree ember-cubic --frames 0-3 -o out", "frame 1 is the first"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(arguments, fragment):
    save("gap", flat([1, 2, 3]))
    Path("gap.2.png").unlink()
    rejected(f"compare {arguments}", fragment)
