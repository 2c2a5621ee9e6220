"""The figures of `brazier compare`, against other programs and closed forms."""

import json
from pathlib import Path

import numpy as np
import pytest
from compare_helpers import EMULATED, by_frame, compare, emulated, flat, rows, save, slow
from helpers import SANITIZED, contents, png, run, srgb, write_ply


def light(codes):
    codes = np.asarray(codes) / 255
    return np.where(codes <= 0.04045, codes / 12.92, ((codes + 0.055) / 1.055) ** 2.4)


def patterns():
    """A reference and three others, made with whole numbers alone. The size fits no tile."""
    y, x = np.mgrid[:101, :150]
    glow = np.clip(255 - ((x - 40) ** 2 + (y - 60) ** 2) // 5, 0, 255)
    reference = np.dstack([glow, glow**2 // 300, glow**3 // 200000])
    speck = reference.copy()
    speck[62:64, 63:66] = (0, 90, 255)
    hashed = np.dstack([(x * x * k + y * y * 31 + x * y * 7) % 256 for k in (3, 11, 17)])
    return reference, np.roll(reference, 2, axis=1), speck, hashed


# For those three, from scikit-image 0.26 (peak_signal_noise_ratio, and structural_similarity with
# channel_axis=2) and the mean of flip-evaluator 1.7's LDR map. tools/check_likeness.py runs both.
LIKENESS = [
    (33.767683, 0.973286, 0.060577),
    (37.968913, 0.997005, 0.002802),
    (5.21151, 0.001538, 0.949952),
]


@pytest.mark.parametrize("lanes", ["", "baseline", "scalar", "plain4", "plain16"])
def test_psnr_ssim_and_flip_agree_with_other_programs(lanes):
    flag = f"--lanes {lanes}" if lanes else ""
    save("p", patterns())
    result = run(f"compare p.2.png p.3.png p.4.png --reference p.1.png {flag} -o out", None)
    if "cannot run the lanes" in result.stderr:
        pytest.skip("this build lacks those lanes")
    found = json.loads(Path("out/measures.json").read_text())["measures"]
    for clip, (psnr_db, ssim, flip) in zip(found[:3], LIKENESS, strict=True):
        assert clip["psnr_db"] == pytest.approx(psnr_db, abs=1e-4)
        assert clip["ssim"] == pytest.approx(ssim, abs=1e-5)
        assert clip["flip"] == pytest.approx(flip, abs=2e-5)
    assert found[3]["psnr_db"] is None


def test_a_clip_s_psnr_pools_its_frames_and_the_worst_is_mapped():
    reference, shifted, speck, _ = patterns()
    save("a", [reference] * 3)
    save("b", [reference, speck, reference])
    found = compare("b.#.png a.#.png --reference 2")["measures"][0]
    assert by_frame("psnr_db", "b.#.png") == [np.inf, pytest.approx(LIKENESS[1][0]), np.inf]
    assert [row["psnr_db"] for row in rows("out/frames.csv")][0] == "inf"
    assert found["psnr_db"] == pytest.approx(LIKENESS[1][0] + 10 * np.log10(3))
    assert found["worst_flip"] == pytest.approx(3 * found["flip"])
    for name in ("worst", "mean"):
        errors = png(f"out/error-{name}.png")[30:101].sum(axis=2)
        y, x = np.unravel_index(errors.argmax(), errors.shape)
        assert abs(y + 30 - 62.5) < 3 and abs(x - 64) < 3 and not errors[:, 90:].any()


def test_a_scene_equals_its_own_frames_whatever_the_threads():
    flags = "--size 70x45 --frames 3-5"
    run(f"render flame-ballistic {flags} -o own.##.png")
    for threads in (1, 3):
        clips = "flame-ballistic flame-gaussian own.##.png --reference 3"
        found = compare(f"{clips} {flags} --threads {threads}", f"t{threads}")["measures"]
        assert (found[0]["psnr_db"], found[0]["ssim"], found[0]["flip"]) == (np.inf, 1, 0)
        assert found[1]["psnr_db"] < 40
    for name in ("frames.csv", "*.png", "*.mp4"):
        assert contents(f"t1/{name}") == contents(f"t3/{name}")


@pytest.mark.parametrize("count", [60, pytest.param(700, marks=slow)])
def test_flicker_and_change_of_a_known_sine(count):
    wave = 0.4 * (1 + 0.2 * np.sin(2 * np.pi * 2.3 * np.arange(count) / 30))
    codes = np.round(255 * srgb(wave))
    save("a", flat(codes, (8, 8)))
    save("b", flat([100], (8, 8)))
    found = compare("a.#.png b.1.png --fps 30")
    sine, still = found["measures"]
    assert sine["flicker_hz"] == pytest.approx(2.3, abs=0.02)
    assert sine["flicker_percent"] == pytest.approx(20 / np.sqrt(2), rel=0.03)
    assert sine["change_percent"] == pytest.approx(np.abs(np.diff(codes)).mean() / 2.55)
    assert by_frame("luminance", "a.#.png") == pytest.approx(light(codes), rel=1e-4)
    assert 0.84 * 20 < max(point["y"] for point in found["charts/flicker"]) < 20.3
    assert (still["flicker_hz"], still["change_percent"]) == (None, 0)
    assert len(found["charts/change"]) <= 2 * 600


def test_flame_height_passes_over_sparks_and_sky():
    frames = np.zeros((3, 200, 90, 3))
    frames[2] = (120, 170, 230)
    for frame, top in zip(frames, (150, 90, 120), strict=True):
        frame[top:, 35:55] = (250, 140, 20)
        frame[10:40, 44] = frame[50, 20:70] = (255, 200, 90)
    save("a", frames)
    save("b", np.zeros((3, 200, 90, 3)))
    compare("a.#.png b.#.png")
    assert by_frame("flame_height_px", "a.#.png") == [50, 110, 80]
    assert by_frame("flame_height_px", "b.#.png") == [None] * 3


@pytest.mark.parametrize(
    "camera",
    ["eye: [0, -4, 0.7]", "eye: [3, -2, 0], fov: 40", "eye: [0, -4, 2], projection: orthographic"],
)
def test_flame_height_is_in_the_scene_s_metres(camera):
    write_ply("column.ply", x=0, y=0, z=np.linspace(0, 1.1, 200), radius=0.03, temperature=1800)
    Path("column.yaml").write_text(
        f"camera: {{look_at: [0, 0, 0.7], {camera}}}\n"
        "layers: {main: {method: import, file: column.ply, shade: {extinction: 40}}}"
    )
    found = compare("column.yaml --vary seed=1,2 --size 100x300")["measures"][0]
    assert found["flame_height_m"] == pytest.approx(1.12, abs=0.015)


def test_exposures_keep_the_brightest_and_the_mean_light():
    frames = np.zeros((4, 60, 50, 3))
    for index, frame in enumerate(frames):
        frame[40:, 10 * index : 10 * index + 10] = (240, 120, 30)
    save("a", frames)
    compare("a.#.png a.1.png --fps 10 --exposure 0.3")
    assert (png("out/long-exposure.png")[30:, :50] == frames[:3].max(axis=0)[30:]).all()
    mean = 255 * srgb(light(frames).mean(axis=0))
    assert np.abs(png("out/mean-exposure.png")[30:, :50] - mean[30:]).max() < 0.51


def test_bunching_and_turns_of_known_paths():
    """Evenly spread embers on circles, and gathered ones with one corner in 25 frames."""
    ids = np.arange(1000)
    for frame in range(27):
        angle = np.radians(6 * frame)
        shuffled = np.roll(ids, 7 * frame)
        write_ply(
            f"circle.{frame + 1}.ply",
            x=np.cos(angle),
            y=np.sin(angle),
            z=shuffled / 999,
            id=shuffled,
        )
        gathered = np.where(ids < 500, ids / 499, 0.58 + 0.04 * (ids - 500) / 499)
        x, y = min(frame, 10) / 10, max(frame - 10, 0) / 10
        write_ply(f"corner.{frame + 1}.ply", x=x, y=y, z=gathered, id=ids)
    flags = "--size 16x16 --set layers.main.shade.model=ember --set layers.main.draw=points"
    circle, corner = compare(f"circle.#.ply corner.#.ply {flags}")["measures"]
    assert circle["bunching"] == pytest.approx(1, abs=0.03)
    assert corner["bunching"] == pytest.approx((0.5 + 0.5 * 0.096) / 0.098, rel=0.02)
    assert corner["bunching_height_m"] == pytest.approx(0.6, abs=0.04)
    keys = ("turn_degrees", "straight_percent", "cornering_percent")
    assert [circle[key] for key in keys] == pytest.approx([6, 0, 5], abs=0.01)
    assert [corner[key] for key in keys] == pytest.approx([90 / 25, 96, 100], abs=0.01)


def test_the_tree_turns_by_its_angle_and_the_cubic_bunches():
    found = compare("ember-tree ember-cubic --size 16x16 --frames 1-60")
    turns = {p["x"]: p["y"] for p in found["charts/ember-turns"] if p["series"] == "ember-tree"}
    assert turns[0] / 2 + turns[10] > 99.9 and 3 < turns[10] < 5
    tree, cubic = found["measures"]
    assert cubic["bunching"] > 1.4 * tree["bunching"] and tree["flame_height_m"] is None


@emulated
def test_a_gpu_s_particles_are_shared_and_measured_alike():
    clips = (
        "ember-tree --vary camera.fov=30,40 --size 16x16 --frames 1-3 --set layers.main.warm_up=1"
    )
    cpu = compare(f"{clips} --device cpu")["measures"]
    gpu = compare(f"{clips} --device cuda", program=str(EMULATED))["measures"]
    for ours, theirs in zip(cpu, gpu, strict=True):
        for key in ("max_particles", "bunching", "turn_degrees", "luminance"):
            assert theirs[key] == pytest.approx(ours[key], rel=0.02)


def test_costs_belong_to_their_clips_and_add_up():
    clips = "flame-ballistic --vary layers.main.population=100,40000 --stats stats.json"
    few, many = compare(f"{clips} --size 64x64 --frames 1-4")["measures"]
    assert (few["max_particles"], many["max_particles"]) == (100, 40000)
    # No particle's ten rows and its published frame fit in less.
    assert 100 < (many["memory_mb"] - few["memory_mb"]) * 1e6 / 39900 < 1000
    whole = json.loads(Path("stats.json").read_text())
    for stage in ("simulate", "tree", "march"):
        own = few[f"{stage}_s"] + many[f"{stage}_s"]
        assert own > 0 and own == pytest.approx(whole["cpu_seconds"][stage], abs=0.005)


@pytest.mark.skipif(SANITIZED, reason="sanitizers hold freed memory")
def test_memory_does_not_grow_with_length():
    clips = "ember-tree ember-cubic --size 96x64 --reference 1"
    short, long = (
        compare(f"{clips} --frames 1-{count}")["tables/run"][0]["peak_memory_mb"]
        for count in (100, 1500)
    )
    assert long < short + 6  # one picture a frame would be 34 MB
