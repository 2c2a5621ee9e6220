"""The same pixels whatever the threads, the range or the cache."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, contents, run, stats

FLOAT = "--set output.depth=32"


def test_threads_and_ranges_do_not_change_a_byte():
    larger = "--set air.resolution=0.45 --set layers.main.detail=0.5"  # several tasks a stage
    for threads in [1, 2, 7]:
        outputs = f"-o {threads}/#.tif -o {threads}.mp4"
        run(f"render fire.yaml {FLOAT} {larger} --threads {threads} {outputs}")
    assert contents("1/*") == contents("2/*") == contents("7/*")
    assert len(set(contents("*.mp4"))) == 1
    assert len(set(contents("1/*"))) == 4
    run(f"render fire.yaml {FLOAT} {larger} --frames 2-4x2 -o some/#.tif")
    assert contents("some/*") == contents("1/[24].tif")


def test_cached_and_streamed_pixels_are_the_same():
    run(f"render fire.yaml {FLOAT} -o streamed/#.tif")
    assert stats("bake fire.yaml --cache c --frames 2-3")["frames_simulated"] == 2
    assert stats(f"render fire.yaml {FLOAT} --cache c -o mixed/#.tif")["frames_simulated"] == 2
    assert stats(f"render fire.yaml {FLOAT} --cache c -o cached/#.tif")["frames_simulated"] == 0
    assert contents("streamed/*") == contents("mixed/*") == contents("cached/*")
    baked = stats("bake fire.yaml --cache c")
    assert baked["frames_skipped"] == len(contents("c/*/*")) == 4
    assert max(map(len, contents("c/*/*"))) < 30 * baked["max_particles"]


@pytest.mark.parametrize(
    "change, simulated",
    [
        ("--set camera.fov=20 --set layers.main.shade.model=ramp --set film.exposure=1", 0),
        ("--quality draft --size 50x50 --lanes baseline --set frames=9", 0),
        ("--set seed=2", 1),
        ("--set fps=30", 1),
        ("--set air.wind=[1,0,0]", 1),
        ("--set layers.main.swirl=2", 1),
        ("--set 'layers.more={method: flame-flow, detail: 0.25}'", 1),
    ],
)
def test_only_simulated_keys_miss_the_cache(change, simulated):
    run("render fire.yaml --frames 2 --cache c -o a.png")
    found = stats(f"render fire.yaml --frames 2 --cache c -o b.png {change}")
    assert found["frames_simulated"] == simulated
    assert contents("a.png") != contents("b.png")


def test_damaged_frames_are_simulated_again():
    run("render fire.yaml --cache c -o good/#.png")
    files = sorted(Path("c").glob("*/*"))
    whole = contents("c/*/*")
    files[0].write_bytes(whole[0][:-100])
    files[1].write_bytes(whole[1][:900] + bytes([whole[1][900] ^ 1]) + whole[1][901:])
    files[2].write_bytes(whole[3])
    files[3].write_bytes(b"")
    assert run("render fire.yaml --cache c -o again/#.png").stderr.count("damaged") == 4
    assert contents("again/*") == contents("good/*")
    assert contents("c/*/*") == whole


def test_the_build_fingerprint_follows_the_simulation_only():
    for folder in ["src", "kernels", "tools"]:
        shutil.copytree(ROOT / folder, folder)

    def fingerprint_after_editing(path):
        with open(path, "a") as file:
            file.write("\n")
        sources = ["kernels/simulation_kernels.h", "src/sim/air.c"]
        command = [sys.executable, "tools/embed.py", "fingerprint", "f.c", *sources]
        subprocess.run(command, check=True)
        return Path("f.c").read_text()

    first = fingerprint_after_editing("fire.yaml")
    assert fingerprint_after_editing("kernels/march.h") == first
    assert fingerprint_after_editing("kernels/elementary.h") != first
