"""The three studies, run small. No time is judged, only how the results hang together."""

import numpy as np
import pytest
from compare_helpers import measures, slow, video
from helpers import png, rejected, run

SMALL = "--size 48x64 --set air.resolution=0.25 -o out"


def column(table, key):
    return [row[key] for row in table]


@slow
def test_the_ember_study():
    populations = "--sequential 1-2 --concurrent 100-300x200 --repeats 2"
    run(f"study embers {populations} --draw --frames 1-50 {SMALL}")
    found = measures("out")
    memory = {(row["method"], row["count"]): row for row in found["tables/memory"]}
    assert list(memory["ember-lattice", "thesis"].values())[2:] == [18, 8000, 18]
    # Two sets of 19 populations and a velocity, at 11 by 11 by 21 nodes.
    ruled = memory["ember-lattice", "its rule, on our variables"]
    assert ruled["common_bytes"] == pytest.approx(41 * 2541 * 4, rel=0.01)
    assert memory["ember-lattice", "real bytes"]["ember_bytes"] > ruled["ember_bytes"]

    thesis, listing, _, real = found["tables/overtaking"]
    assert (thesis["tree"], thesis["cubic"], listing["tree"]) == (160, 191, 7725)
    measured = {(point["series"], point["x"]): point["y"] for point in found["charts/memory"]}
    for (method, population), kilobytes in measured.items():
        if method == "ember-cubic" and not 0.8 < population / real["cubic"] < 1.2:
            assert (measured["ember-lattice", population] < kilobytes) == (
                population > real["cubic"]
            )

    # A tree's ember lives from 100 to 399 steps, and the longest of hundreds nearly that.
    for name, lives in (("sequential", [(100, 399), (200, 798)]), ("concurrent", [(360, 399)] * 2)):
        runs = found[f"{name}-runs"]
        assert column(runs, "repeats") == [2] * 8 and min(column(runs, "mean_steps")) > 10
        for row, (least, most) in zip(runs[2:4], lives, strict=True):
            assert row["method"] == "ember-tree" and least <= row["mean_steps"] <= most
    totals = [
        sum(column(found["tables/concurrent"], f"{m}_ms"))
        for m in ("lattice", "tree", "cubic", "flow")
    ]
    ranking = found["tables/ranking"]
    assert column(ranking, "concurrent_time") == list(1 + np.argsort(np.argsort(totals)))
    assert column(ranking, "thesis_looks") == [1, 2, 3, None] and "looks" not in ranking[0]
    verdicts = column(found["tables/conclusions"], "verdict")
    assert verdicts[:2] + verdicts[4:] == ["agrees", "differs", "agrees", "agrees", "not tested"]
    frames, rate = video("out/comparison.mp4")
    assert (frames.shape, rate) == ((50, 64, 4 * 48, 3), "50/1")


@slow
def test_the_flame_study():
    flags = f"--particles 4096 --repeats 1 --frames 1-2 {SMALL}"
    run(f"study flames {flags} --device cpu")
    found = measures("out")
    (steps,) = found["tables/step-time"]
    assert (steps["particles"], steps["paper_sequential"], steps["gpu"]) == (4096, 0.9, None)
    assert column(found["tables/style-rate"], "style") == [
        "points",
        "lines",
        "triangles",
        "sprites",
    ]
    assert min(column(found["tables/style-rate"], "all_threads")) > 0
    assert column(found["tables/tree"], "particles") == pytest.approx([256, 1024, 4096], rel=0.1)
    assert max(column(found["tables/tree"], "greatest_gap")) <= 1
    assert found["tables/conclusions"][0]["verdict"] == "not tested"
    for prefix, count in (("styles-", 4), ("textures-", 5), ("", 4)):
        panels = np.split(png(f"out/{prefix}contact-sheet.png"), count)
        assert len({panel[40:50].tobytes() for panel in panels}) == count
        assert all(panel[40:50].max() > 10 for panel in panels)


@slow
def test_the_smoke_study():
    run(f"study smoke --frames 1 {SMALL.replace('48x64', '96x128')}")
    table = measures("out")["tables/distances"]
    assert column(table, "distance_m") == [10, 100, 500, 1000] * 2
    assert column(table, "method") == ["smoke-cooling"] * 4 + ["smoke-flow"] * 4
    for near, middle, far, farthest in (table[:4], table[4:]):
        assert near["change_percent"] == 0 and farthest["change_percent"] != 0
        assert 12 < middle["opacity_px"] / far["opacity_px"] < 30  # 25, but for its blur
    assert video("out/zoomed-comparison.mp4")[0].shape == (1, 2 * 128, 4 * 96, 3)


@pytest.mark.parametrize(
    "arguments, fragment",
    [
        ("-o out", "embers|flames|smoke"),
        ("sparks -o out", "embers|flames|smoke"),
        ("embers", "needs one folder"),
        ("embers --sequential 9-3 -o out", "MIN-MAXxSTEP"),
        ("embers --concurrent 1-5000 -o out", "up to 1000 populations"),
        ("embers --set sead=2 -o out", "did you mean 'seed'"),
        ("smoke --draw -o out", "--draw is for the study of embers"),
        ("flames --particles 100 -o out", "start at 4096"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(arguments, fragment):
    rejected(f"study {arguments}", fragment)
