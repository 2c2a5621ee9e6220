"""`brazier paths`, and through it Wiggs's three methods against the thesis."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from helpers import contents, png, rejected, run, write_ply


def paths(scene, count, **keys):
    """Each path as rows of x, y and z; Wiggs's are in the thesis's units."""
    if scene in ["ember-tree", "ember-cubic", "ember-lattice"]:
        keys["unit"] = 1
    changes = " ".join(f"--set 'layers.main.{key}={value}'" for key, value in keys.items())
    run(f"paths {scene} --count {count} -o paths.csv {changes}")
    assert Path("paths.csv").read_text().startswith("id,step,x,y,z\n")
    table = np.loadtxt("paths.csv", delimiter=",", skiprows=1)
    found = np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1)
    assert [path[0, 0] for path in found] == list(range(count))
    assert all(np.array_equal(path[:, 1], np.arange(len(path))) for path in found)
    return [path[:, 2:] for path in found]


def test_the_tree_forks_as_published():
    found = paths("ember-tree", 500)
    lives = [len(path) - 1 for path in found]
    assert 100 <= min(lives) < 105 and 394 < max(lives) <= 399
    assert np.mean(lives) == pytest.approx(249.5, abs=12)
    roots = np.array([path[0] for path in found])
    assert np.array_equal(roots, roots.round()) and not roots[:, 2].any()
    assert (roots[:, :2].min(), roots[:, :2].max()) == (-49, 50)

    forks = np.cumsum(np.arange(28, 0, -1))
    turns, first_bearings, spins = [], [], []
    for path in found:
        steps = np.diff(path, axis=0)
        assert np.allclose(np.linalg.norm(steps, axis=1), 1, atol=1e-3)
        bends = np.cross(steps[:-1], steps[1:])
        angles = np.degrees(np.arcsin(np.linalg.norm(bends, axis=1)))
        at = forks[forks < len(steps)] - 1
        assert np.delete(angles, at).max() < 0.05
        turns += list(angles[at])
        if angles[27] > 5:
            first_bearings.append(round(np.degrees(np.arctan2(*steps[28, :2])) / 60) % 6)
        axes = bends[at][angles[at] > 5] / np.sin(np.radians(10))
        spins += list(np.sum(axes[1:] * axes[:-1], axis=1))
    turns = np.array(turns)
    assert np.all((turns < 0.05) | (np.abs(turns - 10) < 0.05))
    assert np.mean(turns < 5) == pytest.approx(1 / 7, abs=0.015)
    assert np.bincount(first_bearings, minlength=6)[1::2] / 500 == pytest.approx(2 / 7, abs=0.06)
    # Each turn's axis is the last one's, spun by none, one or two thirds of a circle.
    assert np.all(np.isclose(spins, 1, atol=0.01) | np.isclose(spins, -0.5, atol=0.01))


def walk_cubics(count):
    """The listing's own procedure: how many steps each ember lives."""
    random = np.random.default_rng(1)
    a, (b, c, d) = random.uniform(0, 10, count), random.uniform(-10, 10, (3, count))
    t = (-10 + 0.02 * np.arange(1100))[:, None]
    z = ((a * t + b) * t + c) * t + d + random.uniform(-50, 50, count)
    entry = np.argmax(z >= -170, axis=0)
    life = np.floor(0.6 * (500 - entry) * random.random(count)) + 1.4 * (500 - entry)
    gone = (z > 200) & (np.arange(1100)[:, None] > entry)
    gone[-1] = True
    return np.minimum(np.round(life), np.argmax(gone, axis=0) - entry)


def test_cubics_enter_move_and_leave_as_published():
    found = paths("ember-cubic", 1000)
    leading = []
    for path in found:
        assert path[0, 2] >= 0 and np.all(path[1:-1, 2] <= 370.001)
        if len(path) < 50:
            continue
        t = 0.02 * np.arange(len(path))
        for axis, degree in enumerate([1, 1, 3]):
            fit = np.polyfit(t, path[:, axis], degree)
            assert np.abs(np.polyval(fit, t) - path[:, axis]).max() < 0.02
            assert -10.01 < fit[0] < 10.01
        leading.append(fit[0])
    assert -0.01 < min(leading) and max(leading) > 9.9
    lives, expected = [len(path) - 1 for path in found], walk_cubics(8000)
    quantiles = [0.2, 0.5, 0.8]
    assert np.quantile(lives, quantiles) == pytest.approx(
        np.quantile(expected, quantiles), rel=0.04
    )


STEPS = np.array([step for step in product([-1, 0, 1], repeat=3) if np.abs(step).sum() < 3])
WEIGHTS = np.array([[1 / 3, 1 / 18, 1 / 36][np.abs(step).sum()] for step in STEPS])


def lattice_velocities(boundaries):
    """The thesis's lattice in doubles, pushing where ours pulls: the velocity after each step."""
    shape = np.array([11, 11, 21])
    x, y, z = nodes = np.indices(shape)
    inlets = (z == 0) & ((x % 4 == 0) & (y % 4 == 0) | ((x + 2) % 4 == 0) & ((y + 1) % 4 == 0))
    amounts = np.ones((*shape, 1)) * WEIGHTS * 1.205
    while True:
        density = amounts.sum(-1, keepdims=True)
        velocity = amounts @ STEPS / density
        yield velocity.copy()
        density[inlets], velocity[inlets] = 2, [0, 0, 0.1]
        along, speed = velocity @ STEPS.T, np.sum(velocity**2, -1, keepdims=True)
        settled = density * WEIGHTS * (1 + 3 * along + 4.5 * along**2 - 1.5 * speed)
        collided = np.maximum(amounts - (amounts - settled) / (3 * 1.511e-5 + 0.5), 0)
        for index, step in enumerate(STEPS):
            to, way = nodes + step[:, None, None, None], np.full(shape, index)
            if boundaries == "text":
                wall = ((to[:2] < 0) | (to[:2] > 10)).any(0)
                to[:, wall], way[wall] = nodes[:, wall], STEPS.tolist().index(list(-step))
            else:
                way[to[2] < 0] = STEPS.tolist().index(list(step * [1, 1, -1]))
                to[2] = np.maximum(to[2], 0)
            kept = to[2] < 21
            amounts[(*(to[:, kept] % shape[:, None]), way[kept])] = collided[kept, index]


@pytest.mark.parametrize("boundaries", ["listing", "text"])
def test_the_lattice_moves_embers_as_an_independent_one_does(boundaries):
    found = paths("ember-lattice", 30, warm_up=0, birth_percent=100, boundaries=boundaries)
    places = np.array([path[:12] for path in found if len(path) >= 12]) / [10, 10, 16] + [5, 5, 0]
    assert len(places) > 20 and np.all(places[:, 0, 2] == 1)
    lattice = lattice_velocities(boundaries)
    velocities = [next(lattice) for _ in range(18)][6:]  # five steps to settle, and the first
    for step in range(11):
        expected = velocities[step][tuple(places[:, step].round().astype(int).T)]
        assert np.abs(places[:, step + 1] - places[:, step] - expected).max() < 1e-4


def test_the_lattice_has_the_statistics_of_an_independent_run():
    found = paths("ember-lattice", 1500, life="[5000, 5000]")
    lives = np.array([len(path) - 1 for path in found])
    rises = np.array([path[-1, 2] - path[0, 2] for path in found]) / 16
    figures = np.median(lives), np.mean(rises > 19.4), rises.sum() / lives.sum()
    assert 160 <= figures[0] <= 200
    assert figures[1] == pytest.approx(0.75, abs=0.08)
    assert figures[2] == pytest.approx(0.09, abs=0.015)


def test_heavy_embers_bounce_lower_each_time():
    Path("drop.yaml").write_text("layers: {main: {method: ember-flow, turbulence: 0}}")
    keys = {"emitter.centre": "[0, 0, 1]", "speed": "[0, 0]", "life": "[1.2, 1.2]", "bounce": 0.5}
    (path,) = paths("drop.yaml", 1, diameter="[0.1, 0.1]", density=8000, **keys)
    landing = np.argmax(path[:, 2] == 0)
    assert landing / 120 == pytest.approx(np.sqrt(2 / 9.81), abs=0.02)
    assert path[landing:, 2].max() == pytest.approx(0.25, abs=0.03)
    assert path[:, 2].min() == 0


def test_parcels_are_followed_through_their_splits():
    for path in paths("fire.yaml", 30):
        assert path[0, 2] < 0.08
        assert len(path) == 1 or np.abs(np.diff(path, axis=0)).max() < 0.1


def test_each_view_is_drawn():
    for view in ["all", "xy", "xz", "yz", "camera"]:
        run(f"paths ember-lattice --count 5 --size 400x300 --view {view} --arrows -o {view}.png")
        picture = png(f"{view}.png")
        assert picture.shape == (300, 400, 3)
        assert np.sum(picture[..., 0] > picture[..., 2] + 40) > 30  # paths
        assert np.sum(picture[..., 2] > picture[..., 0] + 15) > 10  # arrows
    assert len(set(contents("*.png"))) == 5


def test_what_cannot_be_followed_is_explained():
    write_ply("p.ply", x=[0], y=0, z=0)
    Path("mine.csv").write_text("precious")
    rejected("paths p.ply -o a.csv", "no simulated layer")
    rejected("paths ember-tree -o a.mp4", ".csv")
    rejected("paths ember-tree -o a.csv --layer other", "no simulated layer 'other'")
    rejected("paths ember-tree -o a.png --arrows", "no lattice")
    rejected("paths ember-tree -o a.csv --count 0", "--count")
    rejected("paths ember-tree -o mine.csv", "--force")
    assert "only 0" in run("paths ember-tree -o a.csv --set layers.main.population=0").stderr
