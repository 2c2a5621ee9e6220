"""How cost grows with particles and pixels, and on clouds that are hard for a tree."""

from clouds import plume, write_cloud
from measure import fresh_seed, heading, render, row
from survey import SIZES

MILLION = 1_000_000


def radius_for(count: int) -> float:
    """Each fills the plume as many times over."""
    return float(0.03 * (20_000 / count) ** (1 / 3))


def scaling() -> None:
    seed = fresh_seed()
    heading("Spheres", "Read", *(f"{size}: CPU s; MB" for size in ["360p", "1080p", "4K"]))
    for count in [10_000, 100_000, MILLION, 10 * MILLION]:
        write_cloud(plume(count, radius_for(count), seed))
        costs = [render(f"cloud.yaml --size {size}") for size in SIZES]
        cells = [f"{cost.each('tree', 'march'):.3g}; {cost.peak_mb:,.0f}" for cost in costs]
        row(f"{count:,}", costs[0].each("read"), *cells)


def hard_clouds() -> None:
    even = plume(MILLION, radius_for(MILLION), fresh_seed())
    huge, point, apart = even.copy(), even.copy(), even.copy()
    huge[0, :4] = [0, 0, 0.58, 1.5]
    point[:, :3] = [0, 0, 0.58]
    # The far cloud is as large in the picture as the near one.
    eye = [0, -2.8, 0.58]
    apart[::2, :3] = eye + (apart[::2, :3] - eye) * 358
    apart[::2, 3:5] *= [358, 1 / 358]
    clouds = {
        "Even": even,
        "One huge among them": huge,
        "At one point": point,
        "Two clouds a kilometre apart": apart,
    }
    heading("A million spheres", "Tree and march", "Against even")
    seconds = []
    for name, cloud in clouds.items():
        write_cloud(cloud)
        seconds.append(render("cloud.yaml --frames 1-2").each("tree", "march"))
        row(name, seconds[-1], seconds[-1] / seconds[0])
