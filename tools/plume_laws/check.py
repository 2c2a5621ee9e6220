#!/usr/bin/python3
"""Measures `flame-flow` against the plume laws, prints a table, and plots it for the docs.

It needs python3-matplotlib, and takes about four minutes of CPU time.
"""

import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
FRAMES = 288
# The laws are for an even pool in still air, far from any wall.
LABORATORY = ("{room: 1.9, resolution: 0.8}", "patchiness: 0")
USUAL = ("{}", "patchiness: 1")
# Diameter in metres, power in kW, and setting. Q* is 0.7, 0.52 and 0.4: not one fire, scaled.
FIRES = [(0.3, 38, LABORATORY), (1, 575, LABORATORY), (3, 6860, LABORATORY), (0.55, 130, USUAL)]
SCALED_HEIGHTS = np.array([0.02, 0.04, 0.06, 0.08, 0.12, 0.16, 0.2])


@dataclass
class Result:
    label: str
    diameter_m: float
    power_kw: float
    puffing_hz: float
    height_m: float
    scaled_speeds: Any


def heskestad_m(power_kw: float, diameter_m: float) -> float:
    return float(0.235 * power_kw**0.4 - 1.02 * diameter_m)


def mccaffrey(scaled_heights: Any) -> Any:
    return np.where(scaled_heights < 0.08, 6.84 * np.sqrt(scaled_heights), 1.93)


def strongest_hz(signal: Any, fps: float) -> float:
    """The peak of Welch's spectrum."""
    length = 64
    parts = [signal[start : start + length] for start in range(0, len(signal) - length + 1, 16)]
    spectra = [np.fft.rfft((part - part.mean()) * np.hanning(length), 1024) for part in parts]
    return float(np.fft.rfftfreq(1024, 1 / fps)[(np.abs(spectra) ** 2).sum(0).argmax()])


def measure(diameter_m: float, power_kw: float, setting: tuple[str, str]) -> Result:
    fps, middle_m = 24 / (power_kw / 130) ** 0.2, heskestad_m(power_kw, diameter_m)
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as scene:
        scene.write(
            f"size: [96, 192]\nfps: {fps}\nframes: {FRAMES}\nair: {setting[0]}\n"
            f"camera: {{eye: [0, -99, {middle_m}], look_at: [0, 0, {middle_m}], "
            f"projection: orthographic, extent: {2 * middle_m}}}\n"
            f"layers: {{main: {{method: flame-flow, power: {power_kw}, "
            f"emitter: {{radius: {diameter_m / 2}}}, {setting[1]}}}}}\n"
        )
        scene.flush()
        heights = map(str, SCALED_HEIGHTS * power_kw**0.4)
        text = subprocess.check_output([ROOT / "build" / "plume_probe", scene.name, *heights])
    rows = np.loadtxt(text.decode().splitlines())
    label = f"{diameter_m} m, {power_kw} kW" + (", defaults" if setting == USUAL else "")
    speeds = rows[:, 3:].mean(0) / power_kw**0.2
    height_m = float(np.median(rows[:, 1]))
    return Result(label, diameter_m, power_kw, strongest_hz(rows[:, 2], fps), height_m, speeds)


def plot(results: list[Result]) -> None:
    figure, (puffing, height, speed) = plt.subplots(1, 3, figsize=(13, 4), layout="constrained")
    span, scaled = np.array([0.2, 10]), np.linspace(0.01, 0.2, 60)
    laws = [
        (puffing, span, 1.5 / np.sqrt(span), 0.2),
        (height, span, span, 0.25),
        (speed, scaled, mccaffrey(scaled), 0.25),
    ]
    for axes, x, y, tolerance in laws:
        axes.fill_between(x, y * (1 - tolerance), y * (1 + tolerance), color="0.9")
        axes.plot(x, y, color="0.4", label="The law")
    for result in results:
        puffing.loglog(result.diameter_m, result.puffing_hz, "o")
        height.loglog(heskestad_m(result.power_kw, result.diameter_m), result.height_m, "o")
        speed.plot(SCALED_HEIGHTS, result.scaled_speeds, "o-", label=result.label)
    puffing.set(title="Puffing", xlabel="Diameter (m)", ylabel="Frequency (Hz)")
    height.set(title="Flame height", xlabel="Heskestad (m)", ylabel="Measured (m)")
    speed.set(title="Centreline speed", xlabel="z / Q^0.4 (m, kW)", ylabel="u / Q^0.2 (m/s, kW)")
    speed.legend()
    figure.savefig(ROOT / "docs" / "pictures" / "plume-laws.png", dpi=90)


def main() -> None:
    subprocess.run([ROOT / "brazier", "--version"], check=True)
    subprocess.run(["ninja", "-C", ROOT / "build", "--quiet", "plume_probe"], check=True)
    results = [measure(*fire) for fire in FIRES]
    print("| Fire | Puffing | Flame height | Speed, lowest point | Speed, the other six |")
    print("|---|---|---|---|---|")
    for result in results:
        puffing = result.puffing_hz * np.sqrt(result.diameter_m) / 1.5
        height = result.height_m / heskestad_m(result.power_kw, result.diameter_m)
        speeds = result.scaled_speeds / mccaffrey(SCALED_HEIGHTS)
        print(
            f"| {result.label} | {puffing:.2f} | {height:.2f} | {speeds[0]:.2f} | "
            f"{speeds[1:].min():.2f} to {speeds[1:].max():.2f} |"
        )
    plot(results)


if __name__ == "__main__":
    main()
