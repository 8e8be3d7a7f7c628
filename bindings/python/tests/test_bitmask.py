"""`compact` and `changes`."""

import numpy as np
import pytest
import scipy.sparse

from pairsieve import FilterTable, changes, compact
from scenes import MANY, assert_same


@pytest.mark.parametrize("row", [(), (3,), (2, 5)])
@pytest.mark.parametrize("dtype", ["?", "f2", "f4", ">f8", "c16", "U3", "M8[s]", "i1,f8"])
def test_compact_moves_rows_of_any_type(scene, dtype, row):
    pairs = scene.pairs(700)
    values = scene.rng.integers(0, 100, (700, *row)).astype(dtype)
    words, expected = scene.table.bitmask(pairs), values[scene.keep(pairs)]
    assert_same(compact(words, np.asfortranarray(values)), expected)
    for out in (None, np.empty_like(expected), values):
        assert_same(compact(words, values, out=out), expected)


def test_compact_on_threads(scene, backend):
    pairs, values = scene.pairs(MANY), scene.rng.random(MANY)
    assert_same(compact(scene.table.bitmask(pairs), values, threads=2, backend=backend), values[scene.keep(pairs)])


@pytest.mark.parametrize("rows", [0, 1, 63, 64, 65, 70, 99])
def test_compact_refuses_too_few_values(rows):
    table, pairs = FilterTable(body=[7, 7, 9]), [[0, 1], [0, 2]] * 50
    values = np.arange(rows)
    for keep in (table.bitmask(pairs), table.mask(pairs)):
        for out in (None, values, np.empty(100, int)):
            with pytest.raises(ValueError, match=f"values has {rows} rows|bitmask.* has length 2"):
                compact(keep, values, out=out)
    assert_same(values, np.arange(rows))


@pytest.mark.parametrize("form", [scipy.sparse.coo_array, scipy.sparse.csr_array])
def test_a_sparse_matrix_with_too_few_values(form):
    matrix = form(np.triu(np.ones((3, 3)), 1))
    matrix.data = matrix.data[:2]
    with pytest.raises(ValueError, match="values has 2 rows, but the bitmask keeps pair 2"):
        FilterTable(body=[7, 7, 9]).filter(matrix)


@pytest.mark.parametrize("length", [0, 1, 64, 700])
def test_compact_takes_bools(rng, length):
    mask, values = rng.random(2 * length)[::2] < 0.5, rng.random((length, 3))
    assert_same(compact(mask, values), values[mask])


@pytest.mark.parametrize(
    ("words", "values", "out", "error", "message"),
    [
        (np.ones(3, int), [1, 2, 3], None, TypeError, "not int64"),
        (np.ones(4, bool), [1, 2, 3], None, ValueError, r"shape \(4,\), but values has 3 rows"),
        (np.ones((1, 1), np.uint64), [1], None, ValueError, r"not shape \(1, 1\)"),
        (np.ones(2, np.uint64), [1], None, ValueError, "length 2, but should have 1"),
        (np.ones(1, np.uint64), [None], None, TypeError, "dtype object"),
        (np.ones(1, np.uint64), 1, None, ValueError, "a row for each pair"),
        (np.array([7], np.uint64), np.ones((3, 3)), np.ones((2, 3)), ValueError, "room for 2 items, but 3"),
    ],
)
def test_compact_refuses(words, values, out, error, message):
    with pytest.raises(error, match=message):
        compact(words, values, out=out)


def test_changes_follow_an_edit(scene):
    pairs = scene.pairs(5000)
    was, before = scene.keep(pairs), scene.table.bitmask(pairs)
    scene.fields["mask"] ^= 5
    scene.table.set(np.arange(scene.shapes), mask=scene.fields["mask"])
    began, ended = changes(before, scene.table.bitmask(pairs))
    assert_same(began, np.flatnonzero(scene.keep(pairs) & ~was))
    assert_same(ended, np.flatnonzero(was & ~scene.keep(pairs)))
    assert min(len(began), len(ended)) > 0
    with pytest.raises(ValueError, match="length 78"):
        changes(before, before[1:])
