"""The benchmarks' particle files, and a scene that shows one."""

from pathlib import Path
from typing import Any

import numpy as np

HEIGHT_M = 1.2
NAMES = ["x", "y", "z", "radius", "density", "temperature"]
SCENE = """\
camera: {eye: [0, -2.8, 0.58], look_at: [0, 0, 0.58], fov: 30}
layers:
  plume:
    method: import
    file: cloud.ply
    shade:
      extinction: 2.7
      ramp: [[0, 0.1, 0, 0], [0.25, 0.8, 0.08, 0], [0.5, 1, 0.35, 0.02], [0.75, 1, 0.7, 0.15],
             [1, 1, 0.95, 0.6]]
"""


def half_width_m(z: Any) -> Any:
    return 0.3 * (1 - 0.8 * (z / HEIGHT_M) ** 1.5)


def plume(count: int, radius_m: float, seed: int = 1) -> Any:
    """A tapered, wavy column 0.6 m wide, with a summed density of 2 and temperatures up to 1."""
    random = np.random.default_rng(seed)
    heights = np.linspace(0, HEIGHT_M, 4097)
    areas = np.pi * half_width_m(heights) ** 2
    z = np.interp(random.random(count), np.cumsum(areas) / areas.sum(), heights)
    outward, angle = np.sqrt(random.random(count)), 2 * np.pi * random.random(count)
    reach = outward * half_width_m(z) * (1 + 0.12 * np.sin(3 * angle + 14 * z))
    x = reach * np.cos(angle) + 0.07 * z * np.sin(9 * z)
    y = reach * np.sin(angle) + 0.07 * z * np.cos(7 * z)
    radius = radius_m * random.uniform(0.85, 1.15, count)
    density = np.full(count, 2 * areas.mean() * HEIGHT_M / (4 * np.pi / 15 * np.sum(radius**3)))
    tongues = 0.75 + 0.25 * np.sin(25 * x + 3 * np.sin(11 * z)) * np.cos(21 * y + 8 * z)
    temperature = (1 - 0.7 * outward**2) * (1 - 0.5 * z / HEIGHT_M) * tongues
    return np.stack([x, y, z, radius, density, temperature], 1).astype("<f4")


def write_cloud(table: Any) -> None:
    """As cloud.ply, with cloud.yaml beside it."""
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {len(table)}\n"
    header += "".join(f"property float {name}\n" for name in NAMES) + "end_header\n"
    Path("cloud.ply").write_bytes(header.encode() + table.tobytes())
    Path("cloud.yaml").write_text(SCENE)
