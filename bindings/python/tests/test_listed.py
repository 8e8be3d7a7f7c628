"""Excluded and forced pairs, SciPy's forms of a list, and the quick path of `set`."""

import numpy as np
import pytest
import scipy.sparse
from scipy.spatial import cKDTree

from pairsieve import FilterTable, Layers
from scenes import assert_same


def test_all_four_lists_decide(rng, backend):
    body, world = rng.integers(0, 40, 300), rng.integers(-1, 2, 300)
    lists = {name: rng.integers(0, 300, (3000, 2)) for name in ("exclusions", "forced_pairs")}
    lists |= {name: rng.integers(0, 40, (100, 2)) for name in ("body_exclusions", "forced_bodies")}
    table, (a, b) = FilterTable(body=body, world=world, **lists), rng.integers(0, 300, (2, 20_000))

    def has(name, a, b):
        matrix = np.zeros((300, 300), bool)
        matrix[tuple(lists[name].T)] = True
        return (matrix | matrix.T)[a, b]

    allowed = (body[a] != body[b]) & ~has("exclusions", a, b) & ~has("body_exclusions", body[a], body[b])
    forced = has("forced_pairs", a, b) | has("forced_bodies", body[a], body[b])
    keep = (allowed | forced) & ((world[a] == world[b]) | (world[a] == -1) | (world[b] == -1))
    assert_same(table.mask((a, b), backend=backend), keep)
    for name, pairs in lists.items():
        assert getattr(table, name)().tolist() == np.unique(np.sort(pairs), axis=0).tolist()


@pytest.mark.parametrize(
    ("add", "undo", "ask"),
    [
        ("exclude", "unexclude", "is_excluded"),
        ("force", "unforce", "is_forced"),
        ("exclude_bodies", "unexclude_bodies", "are_bodies_excluded"),
        ("force_bodies", "unforce_bodies", "are_bodies_forced"),
    ],
)
def test_edits_take_numbers_and_arrays(add, undo, ask):
    table = FilterTable(body=range(4))
    add, undo, ask = (getattr(table, name) for name in (add, undo, ask))
    assert add(np.int8(1), 0) is True
    assert add(np.array([0, 2], np.uint16), np.array([1, 3])).tolist() == [False, True]
    assert (ask(3, 2), ask(0, 2)) == (True, False)
    assert undo(1, [0, 2]).tolist() == [True, False]
    assert add([], []).tolist() == []
    assert not ask(0, 1)


@pytest.mark.parametrize(
    ("call", "a", "b", "error", "message"),
    [
        ("exclude", [0, 0], [1, 4], IndexError, r"\[1, 1\] is 4"),
        ("force", [0, 0], [1, 3], IndexError, "shape 3 was removed"),
        ("exclude", [0, 0], [1, 2, 1], ValueError, "equally long"),
        ("exclude", [0.5], [1], TypeError, "must be an integer"),
        ("exclude_bodies", [0, 0], [1, -1], ValueError, "no body"),
        ("force_bodies", 0, -1, ValueError, "no body"),
        ("force_bodies", 0, 2**63, ValueError, "does not fit"),
    ],
)
def test_a_refused_edit_changes_nothing(call, a, b, error, message):
    table = FilterTable(body=range(4))
    table.remove(3)
    before = table.__getstate__()
    with pytest.raises(error, match=message):
        getattr(table, call)(a, b)
    assert table.__getstate__() == before


def test_explain_names_a_forced_pair():
    why = FilterTable(mask=[0, 0], forced_pairs={(0, 1)}).explain(1, 0)
    assert (why.keep, why.line) == (True, "forced")


def test_a_set_from_query_pairs(scene):
    tree = cKDTree(scene.rng.random((scene.shapes, 2)))
    pairs = tree.query_pairs(0.05)
    keep = scene.keep(np.array(list(pairs)))
    assert 0 < keep.sum() < len(pairs)
    assert scene.table.filter(pairs) == {pair for pair, is_kept in zip(pairs, keep, strict=True) if is_kept}
    assert_same(scene.table.mask(pairs), keep)
    assert scene.table.filter(set()) == set()


@pytest.mark.parametrize("form", ["coo_array", "coo_matrix", "dok_array", "dok_matrix"])
def test_coo_and_dok_keep_their_values(scene, form):
    pairs = np.unique(scene.pairs(500), axis=0)
    values = scene.rng.random(len(pairs)) + 1
    matrix = getattr(scipy.sparse, form)(scipy.sparse.coo_array((values, tuple(pairs.T)), shape=(scene.shapes,) * 2))
    kept, keep = scene.table.filter(matrix), scene.keep(pairs)
    assert (type(kept), kept.shape) == (type(matrix), matrix.shape)
    assert dict(kept.todok().items()) == dict(zip(map(tuple, pairs[keep].tolist()), values[keep], strict=True))
    assert scene.table.count(matrix) == keep.sum()


def test_one_shape_is_set_as_an_array_of_one_is():
    fields = dict(category=np.uint8(2), mask=-2, group=-(2**40), world=3, body=2**62, static=True)
    one, many = FilterTable(category=[1, 1]), FilterTable(category=[1, 1])
    one.set(np.int32(1), **fields)
    many.set([1], **fields)
    assert one.shape(1) == many.shape(1) != one.shape(0)
    for index, bad, error in [(True, {}, TypeError), (0, {"mask": True}, TypeError), (-1, {}, IndexError)]:
        with pytest.raises(error):
            one.set(index, **bad)
    with pytest.raises(ValueError, match="would be ignored"):
        FilterTable(layer=[0], layers=Layers({"a": []})).set(0, mask=1)
