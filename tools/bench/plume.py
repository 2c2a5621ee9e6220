"""The benchmark's cloud: a tapered, wavy column of spheres, 0.6 m wide and 1.2 m tall."""

from pathlib import Path
from typing import Any

import numpy as np

HEIGHT_M = 1.2


def half_width_m(z: Any) -> Any:
    return 0.3 * (1 - 0.8 * (z / HEIGHT_M) ** 1.5)


def write_plume(count: int, radius_m: float, path: Path) -> None:
    """Even in volume, with a summed density of about 2 and temperatures from 0 to 1."""
    random = np.random.default_rng(1)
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

    names = ["x", "y", "z", "radius", "density", "temperature"]
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex {count}\n"
    header += "".join(f"property float {name}\n" for name in names) + "end_header\n"
    table = np.stack([x, y, z, radius, density, temperature], 1).astype("<f4")
    path.write_bytes(header.encode() + table.tobytes())
