"""The verdicts of real engines."""

import numpy as np
import pytest

import pairsieve
from scenes import REPOSITORY, assert_same, read_csv

FOLDER = REPOSITORY / "tests/conformance"
ENGINES = sorted(path.stem for path in FOLDER.glob("*.csv"))


def test_the_files_are_there():
    assert len(ENGINES) >= 14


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
