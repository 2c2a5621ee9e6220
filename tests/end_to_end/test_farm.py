"""The farm, under an sbatch that runs scripts at once. tools/farm-check uses a real Slurm."""

import os
import shlex
from pathlib import Path

from foreign import slow
from helpers import contents, listing, rejected, run

# Task 1 of an array is lost.
SBATCH = """#!/bin/sh
echo "$@" >>submitted
script=$(cat)
last=$(echo "$@" | sed -n 's/.*--array=0-\\([0-9]*\\).*/\\1/p')
for task in $(seq 0 "${last:-0}"); do
  [ "$task" = 1 ] || SLURM_ARRAY_TASK_ID=$task sh -c "$script" >&2 || exit
done
echo "$(wc -l <submitted);cluster"
"""


@slow
def test_a_farm_gives_the_files_of_one_run():
    Path("sbatch").write_text(SBATCH)
    Path("sbatch").chmod(0o755)
    folder = "it's $(touch x) `touch y` %j"
    Path("fire.yaml").rename(f"{folder}.yaml")

    def command(name, to):
        words = [f"{folder}.yaml", "-o", f"{to}/#.tif", "-o", f"{to}/a.mp4", "--frames", "1-9x2"]
        return f"{name} {shlex.join(words)} --size 64x48 --set 'camera={{fov: 35}}' --cache c"

    before = listing()
    assert run(f"{command('farm', folder)} --dry-run").stdout.count("sbatch") == 3
    assert listing() == before
    path = {**os.environ, "PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    result = run(f"{command('farm', folder)} --chunk 2 --sbatch=--time=5", env=path)
    assert result.stdout == "bake 1\nrender 2\nencode 3\n"
    assert "3 of 5 frames were finished already" in result.stderr
    bake, render, encode = Path("submitted").read_text().splitlines()
    assert "--time=5" in bake and "--array=0-2 --dependency=afterok:1 " in render
    assert "afterany:2" in encode
    run(command("render", "single"))
    assert contents("it*/*") == contents("single/*") and len(contents("single/*")) == 6
    assert not {"x", "y"} & set(listing())


def test_bad_input_is_found_before_the_queue():
    rejected("farm fire.yaml -o a.png --dry-run", "####")
    rejected("farm fire.yaml -o 'a\nEND\n.mp4' --dry-run", "line break")
