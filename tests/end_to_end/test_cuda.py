"""`--device`, with the real back end where it has no GPU, and with the emulated one."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import BRAZIER, SANITIZED, contents, listing, png, rejected, run, stats, write_ply

EMULATED = str(Path(BRAZIER).parent / "tests" / "brazier_emulated")
emulated = pytest.mark.skipif(SANITIZED, reason="the emulator is not built with the sanitizers")


def with_settings(**settings):
    return {**os.environ, **{name: str(value) for name, value in settings.items()}}


def test_without_a_gpu_cuda_is_an_error_and_auto_says_cpu():
    hidden = with_settings(CUDA_VISIBLE_DEVICES="")
    rejected("render fire.yaml --device cuda -o f/a.mp4", "no usable GPU", status=1, env=hidden)
    assert "device: cpu" in run("render fire.yaml --frames 1 -o a.png", env=hidden).stderr


@emulated
def test_either_device_continues_the_other_s_cache():
    run("render fire.yaml --device cpu --cache cpu -o cpu/#.png")
    run("bake fire.yaml --device cpu --cache both --frames 1-2")
    found = stats("render fire.yaml --cache both -o gpu/#.png --threads 3", program=EMULATED)
    assert (found["device"], found["frames_simulated"]) == ("cuda", 2)
    assert contents("both/*/*") == contents("cpu/*/*")
    run("render fire.yaml --device cuda --frames 4 -o streamed.png", program=EMULATED)
    assert contents("streamed.png") == contents("gpu/4.png")
    for frame in range(1, 5):
        assert np.abs(png(f"gpu/{frame}.png") - png(f"cpu/{frame}.png")).max() <= 1


@emulated
@pytest.mark.parametrize("limit", [1000, 3000000])
def test_running_out_of_gpu_memory_leaves_nothing(limit):
    arguments = "render fire.yaml --size 640x360 -o a.mp4 -o #.png"
    little = with_settings(EMULATED_BYTES=limit)
    rejected(arguments, "out of GPU memory", status=1, program=EMULATED, env=little)


@emulated
def test_every_failing_cuda_call_stops_the_run():
    write_ply("p.ply", x=[0], y=0, z=0)
    arguments = "render p.ply --device cuda --size 8x4 --threads 1 -o a.png"
    run(arguments, program=EMULATED)
    good, before = contents("a.png"), listing()
    outcomes = []
    for call in range(1, 110):
        Path("a.png").unlink(missing_ok=True)  # a finished frame would be skipped
        result = run(arguments, None, program=EMULATED, env=with_settings(EMULATED_FAILURE=call))
        assert ("CUDA failed" in result.stderr) == (result.returncode == 1)
        whole = Path("a.png").exists() and (contents("a.png"), listing()) == (good, before)
        assert whole or (result.returncode == 1 and sorted([*listing(), "a.png"]) == before)
        outcomes.append(result.returncode)
    # Only a failure while closing down, after the last file is whole, is let pass.
    assert outcomes == sorted(outcomes, reverse=True)
    assert outcomes.count(1) > 50 and outcomes[-1] == 0
