"""Kills a render at random moments, and checks what it leaves: `kill_check.py [KILLS]`.

Every file under a final name must be one of an unbroken run's, and a rerun must give exactly that
run's files. It also times Ctrl-C.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BRAZIER = os.environ.get("BRAZIER", str(Path(__file__).resolve().parents[1] / "build/brazier"))
SCENE = "flame-flow --set air.resolution=0.3 --set layers.main.detail=0.3 --frames 1-30"
OUTPUTS = "-o f/##.png -o f/##.exr -o f/##.tif -o a.mp4 -o a.mkv -o book.png"
COMMAND = f"render {SCENE} {OUTPUTS} --size 128x96 --set output.flipbook.columns=6 --cache c"


def start(folder: Path, arguments: str = COMMAND) -> subprocess.Popen[bytes]:
    folder.mkdir(exist_ok=True)
    return subprocess.Popen([BRAZIER, *arguments.split(), "--quiet"], cwd=folder)


def files(folder: Path) -> dict[Path, bytes]:
    found = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in found}


def check_kills(work: Path, kills: int) -> None:
    began = time.monotonic()
    assert start(work / "unbroken").wait() == 0
    seconds = time.monotonic() - began
    expected = files(work / "unbroken")
    chance = random.Random(1)
    folder = work / "broken"
    landed = drafts = reruns = 0
    while landed < kills:
        for _ in range(3):
            process = start(folder)
            time.sleep(chance.uniform(0, 0.7 * seconds))
            process.kill()
            landed += process.wait() == -signal.SIGKILL
            for path, data in files(folder).items():
                drafts += path.suffix == ".part"
                assert path.suffix in (".part", ".state") or data == expected[path], path
        assert start(folder).wait() == 0
        assert files(folder) == expected
        shutil.rmtree(folder)
        reruns += 1
    print(f"{landed} kills left {drafts} drafts; all {reruns} reruns gave the unbroken run's files")


def time_interrupts(work: Path) -> None:
    for arguments in [
        "render campfire --quality final -o f/###.exr -o a.mp4",
        "render flame-ballistic -o a.webm -o a.mov -o b.mkv",
        "render flame-ballistic -o a.mp4 --set output.codec=h265",
        "export flame-flow -o v/###.vdb",
    ]:
        process = start(work / "interrupted", arguments)
        time.sleep(6)
        process.send_signal(signal.SIGINT)
        began = time.monotonic()
        status = process.wait()
        print(f"Ctrl-C took {time.monotonic() - began:.2f} s, with status {status}: {arguments}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_kills(Path(scratch), int(sys.argv[1]) if len(sys.argv) > 1 else 100)
        time_interrupts(Path(scratch))
