"""Measures the studio in Chromium, with `campfire` at 960x540: `studio_speed.py [BRAZIER]`.

Run it on a quiet machine. Times run until the picture is drawn on the page's canvas.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1]))
from studio_driver import Studio, open_chromium, settle  # noqa: E402

PRELUDE = """
    const store = await import('./store.js'), pictures = await import('./pictures.js');
    const { screen, isCurrent } = pictures, done = arguments[arguments.length - 1];
    const when = (ready) => new Promise((resolve) => {
      const check = () => ready() && resolve(performance.now());
      store.on('picture', check);
      check();
    });
    const lit = () => isCurrent(screen.plate) && screen.plate.frame === store.view.frame;
"""
FIRST_PICTURE = """
    const first = await when(() => screen.plate);
    done([first, await when(lit)].map((ms) => (performance.timeOrigin + ms) / 1000));
"""
EDIT = """
    const began = performance.now();
    const problem = await store.edit(() => [[arguments[0].split('.'), arguments[1]]]);
    if (problem) throw new Error(problem);
    const first = await when(() => isCurrent(screen.plate)), [width] = screen.plate.size;
    done([first - began, await when(lit) - began, width]);
"""
PLAY = """
    const times = [];
    store.on('picture', () => store.view.playing && times.push(performance.now()));
    document.getElementById('play').click();
    await when(() => times.length > 96);
    document.getElementById('play').click();
    done(times.slice(1).map((time, index) => time - times[index]));
"""


def script(browser: Any, body: str, *arguments: Any) -> Any:
    return browser.execute_async_script(PRELUDE + body, *arguments)


def measure_edits(browser: Any, title: str, key: str, values: list[Any], pause_s: float) -> None:
    """A short pause leaves a refinement running, which the edit must first cancel."""
    results = []
    for value in values:
        results.append(script(browser, EDIT, key, value))
        time.sleep(pause_s)
    first, whole, widths = zip(*results, strict=True)
    print(
        f"{title}: first picture median {statistics.median(first):.0f} ms, worst {max(first):.0f},"
        f" {statistics.median(widths):.0f} px wide; the frame itself, worst {max(whole):.0f} ms"
    )


def measure_memory(studio: Studio) -> None:
    """Camera edits, with three runs of edits that each start a new simulation."""
    sizes = []
    for count in range(1000):
        if count % 300 >= 290:
            studio.edit("seed", count)
            studio.call("picture", frame=1, size=[64, 36])
        else:
            studio.edit("camera.fov", 25 + count % 10)
            if count % 20 == 0:
                studio.result("picture", frame=1, size=[960, 540])
        if count % 100 == 89:
            sizes.append(round(studio.resident_mib()))
    print(f"MiB resident, each hundred of 1,000 edits: {sizes}")


def main() -> None:
    program = str(Path(sys.argv[1] if len(sys.argv) > 1 else "build/brazier").resolve())
    browser = open_chromium(1600, 900)
    browser.set_script_timeout(120)
    with tempfile.TemporaryDirectory() as folder:
        began = time.time()
        arguments = ("campfire", "--size", "960x540", "--frames", "1-48")
        with Studio(program, *arguments, folder=Path(folder)) as studio:
            try:
                browser.get(studio.url)
                first, whole = (moment - began for moment in script(browser, FIRST_PICTURE))
                print(f"start: first picture {first:.2f} s; frame 1 {whole:.2f} s")
                settle(browser)
                eyes = [[step / 10, -3.2, 0.8] for step in range(20)]
                measure_edits(browser, "camera", "camera.eye", eyes, 0.25)
                layer = next(iter(studio.call("state")["tree"]["layers"]))
                shade = f"layers.{layer}.shade.brightness"
                measure_edits(browser, "shading", shade, list(range(10, 30)), 0.25)
                measure_edits(browser, "simulation", "seed", [102, 103], 0.25)
                browser.find_element("id", "precalculate").click()
                settle(browser)
                gaps = script(browser, PLAY)
                print(f"playback: {1000 / statistics.mean(gaps):.2f} fps, worst {max(gaps):.0f} ms")
            finally:
                browser.quit()
            measure_memory(studio)


if __name__ == "__main__":
    main()
