"""The verdicts of real engines."""

import numpy as np
import pytest

import pairsieve
from scenes import REPOSITORY, assert_same, read_csv

ENGINES = ["box2d2", "box2d3", "bullet", "chipmunk", "matter", "mujoco", "ode", "planck", "pybullet", "rapier"]
FOLDER = REPOSITORY / "tests/conformance"


def test_every_file_is_covered():
    assert sorted(path.stem for path in FOLDER.glob("*.csv")) == ENGINES


@pytest.mark.parametrize("engine", ENGINES)
def test_verdicts_are_the_engines_own(engine, backend):
    rows = read_csv(FOLDER / f"{engine}.csv")
    assert len(rows) == 2000
    fields = {
        name: [int(row[f"{name}_{side}"], 0) for row in rows for side in "ab"] for name in ("category", "mask", "group")
    }
    mode = [row.get(f"mode_{side}", "and") for row in rows for side in "ab"]
    table = pairsieve.FilterTable(**fields, mode=mode, engine=engine)
    pairs, keep = np.arange(len(table)).reshape(-1, 2), np.array([row["collides"] == "1" for row in rows])

    assert_same(table.mask(pairs, backend=backend), keep)
    assert_same(table.mask(pairs[:, ::-1], backend=backend), keep)
    assert_same(table.filter(pairs, out=np.empty_like(pairs), backend=backend), pairs[keep])
