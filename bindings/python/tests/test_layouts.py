"""Every layout but the plain array."""

import numpy as np
import pytest
import scipy.sparse

from pairsieve import FilterTable, Interleaved, NeighborRows, Neighbors, OneToMany, PaddedNeighbors, Split
from scenes import INTEGER_TYPES, MANY, assert_same

bases = pytest.mark.parametrize("base", [0, 1])
entry_types = pytest.mark.parametrize("dtype", ["i1", "i4", "u4", "i8", "u8", ">u4"])
bound_types = pytest.mark.parametrize("bound_type", ["i2", "i4", "u4", "i8", "u8"])


def assert_verdicts(scene, layout, pairs):
    keep = scene.keep(pairs)
    assert_same(scene.table.mask(layout), keep)
    assert_same(scene.table.bitmask(layout), scene.table.bitmask(pairs))
    assert_same(scene.table.positions(layout), np.flatnonzero(keep))
    assert scene.table.count(layout) == scene.table.breakdown(layout).kept == keep.sum()


def test_interleaved_from_one(scene):
    pairs = scene.pairs(700)
    layout = Interleaved(pairs + 1, one_based=True)
    assert_verdicts(scene, layout, pairs)
    assert_same(scene.table.filter(layout).pairs, scene.kept(pairs) + 1)
    assert scene.table.count(scene.table.filter(layout)) == scene.table.count(layout)
    with pytest.raises(IndexError, match="index 0"):
        scene.table.count(Interleaved([[0, 1]], one_based=1))


@pytest.mark.parametrize("second_type", ["u1", "i4", "u8"])
@pytest.mark.parametrize("first_type", INTEGER_TYPES)
def test_a_tuple_of_two_arrays_keeps_each_dtype(scene, first_type, second_type):
    pairs = scene.pairs(700)
    keep, columns = scene.keep(pairs), (pairs[:, 0].astype(first_type), pairs[:, 1].astype(second_type))
    assert_verdicts(scene, columns, pairs)
    kept = scene.table.filter(columns)
    assert isinstance(kept, tuple)
    for found, column in zip(kept, columns, strict=True):
        assert_same(found, column[keep])


@bases
@pytest.mark.parametrize("strided", [False, True])
@pytest.mark.parametrize("where", ["new", "in place", "crossed"])
def test_split_with_out(scene, base, strided, where):
    pairs = scene.pairs(3000)
    first, second = (pairs + base).T if strided else (pairs + base).T.copy()
    out = {"new": (first.copy(), second.copy()), "in place": (first, second), "crossed": (second, first)}[where]
    kept = scene.table.filter(Split(first, second, one_based=bool(base)), out=out)
    assert_same(np.column_stack([kept.first, kept.second]), scene.kept(pairs) + base)
    assert np.shares_memory(kept.first, out[0])
    assert np.shares_memory(kept.second, out[1])


@bases
@entry_types
def test_one_to_many(scene, base, dtype):
    pairs = scene.pairs(700)
    pairs[:, 0] = scene.kept(pairs)[0, 0]
    layout = OneToMany(pairs[0, 0] + base, (pairs[:, 1] + base).astype(dtype), one_based=bool(base))
    assert_verdicts(scene, layout, pairs)
    expected = layout.candidates[scene.keep(pairs)]
    for out in (None, np.empty_like(layout.candidates), layout.candidates):
        assert_same(scene.table.filter(layout, out=out).candidates, expected)


@bases
@entry_types
@bound_types
def test_neighbors(scene, base, dtype, bound_type):
    offsets, pairs = scene.neighbors(900)
    layout = Neighbors((offsets + base).astype(bound_type), (pairs[:, 1] + base).astype(dtype), one_based=bool(base))
    assert_verdicts(scene, layout, pairs)
    expected, arrays = scene.kept(pairs), (layout.offsets, layout.entries)
    for out in (None, tuple(map(np.empty_like, arrays)), arrays):
        kept = scene.table.filter(layout, out=out)
        assert_same(kept.offsets, (scene.offsets(expected) + base).astype(bound_type))
        assert_same(kept.entries, (expected[:, 1] + base).astype(dtype))
        assert out is None or (np.shares_memory(kept.offsets, out[0]) and np.shares_memory(kept.entries, out[1]))


def test_neighbors_on_threads(scene):
    offsets, pairs = scene.neighbors(MANY)
    assert_same(scene.table.filter(Neighbors(offsets, pairs[:, 1]), threads=2).entries, scene.kept(pairs)[:, 1])


@bases
@entry_types
@bound_types
def test_padded_neighbors(scene, base, dtype, bound_type):
    offsets, pairs = scene.neighbors(900)
    counts, width, expected = np.diff(offsets), 40, scene.kept(pairs)
    entries = np.full((scene.shapes, width), 127, dtype)
    entries[np.arange(width) < counts[:, None]] = pairs[:, 1] + base
    starts = (np.arange(scene.shapes) * width + base).astype(bound_type)
    layout = PaddedNeighbors(starts, counts.astype(bound_type), entries.ravel(), one_based=bool(base))
    assert_verdicts(scene, layout, pairs)
    arrays = layout.counts, layout.entries
    for out in (None, tuple(map(np.empty_like, arrays)), arrays):
        kept = scene.table.filter(layout, out=out)
        assert_same(kept.counts, np.diff(scene.offsets(expected)).astype(bound_type))
        filled = np.arange(width) < kept.counts[:, None]
        assert_same(kept.entries.reshape(-1, width)[filled], (expected[:, 1] + base).astype(dtype))


@bases
@entry_types
def test_neighbor_rows(scene, base, dtype):
    offsets, pairs = scene.neighbors(200)
    rows = np.split((pairs[:, 1] + base).astype(dtype), offsets[1:-1])
    layout = NeighborRows(np.arange(scene.shapes, dtype=dtype) + base, rows, one_based=bool(base))
    assert_verdicts(scene, layout, pairs)
    keeps = np.split(scene.keep(pairs), offsets[1:-1])
    for found, row, keep in zip(scene.table.filter(layout).rows, rows, keeps, strict=True):
        assert_same(found, row[keep])


def test_flags_in_entries_are_kept():
    table, entries = FilterTable(body=[0, 1, 0, 3, 4, 5]), np.array([0x40000005, 2], np.int32)
    mask = {"index_mask": 0x1FFFFFFF}
    assert table.filter(Neighbors([0, 2], entries, **mask)).entries.tolist() == [0x40000005]
    assert table.filter(PaddedNeighbors([0], [2], entries, **mask)).entries[0] == 0x40000005
    assert table.filter(NeighborRows([0], [entries], **mask)).rows[0].tolist() == [0x40000005]
    with pytest.raises(IndexError, match=str(0x40000005)):
        table.filter(Neighbors([0, 2], entries))


@pytest.mark.parametrize("kind", [scipy.sparse.csr_array, scipy.sparse.csr_matrix])
@pytest.mark.parametrize("dtype", [bool, np.float32, np.complex128])
def test_csr_keeps_its_type_and_its_values(scene, kind, dtype):
    offsets, pairs = scene.neighbors(900)
    values = scene.rng.integers(0, 9, len(pairs)).astype(dtype)
    matrix = kind((values, pairs[:, 1], offsets), shape=(100, 100))
    assert_verdicts(scene, matrix, pairs)
    kept = scene.table.filter(matrix)
    assert (type(kept), kept.shape, matrix.nnz) == (kind, (100, 100), 900)
    assert kept.indptr.tolist() == scene.offsets(scene.kept(pairs)).tolist()
    assert kept.indices.tolist() == scene.kept(pairs)[:, 1].tolist()
    assert_same(kept.data, values[scene.keep(pairs)])


@pytest.mark.parametrize(
    "empty",
    [
        Split([], []),
        OneToMany(0, []),
        Neighbors([], []),
        Neighbors([0, 0], []),
        PaddedNeighbors([], [], []),
        NeighborRows([], []),
        NeighborRows([0], [[]]),
        scipy.sparse.csr_array((3, 3)),
    ],
)
def test_empty_layouts(scene, empty):
    assert scene.table.mask(empty).shape == (0,)
    assert scene.table.count(scene.table.filter(empty)) == 0


@pytest.mark.parametrize("call", ["filter", "mask", "bitmask", "positions", "count"])
@pytest.mark.parametrize(
    ("layout", "error", "message"),
    [
        (Split([0, 1], [1]), ValueError, "length 1, but should have 2"),
        (Split([0], np.array([2**63], np.uint64)), IndexError, str(2**63)),
        (OneToMany(100, [1]), IndexError, "index 100"),
        (OneToMany(2**32, np.array([1], np.uint32)), IndexError, str(2**32)),
        (Neighbors(np.array([0, 2, -(2**31)], np.int32), [1, 2]), ValueError, "offset 2 is -2147483648"),
        (Neighbors([0, 2**62], [1, 2]), ValueError, f"offset 1 is {2**62}"),
        (Neighbors(np.array([0, 2**63], np.uint64), [1]), ValueError, str(2**63)),
        (Neighbors([0, 1], [1], index_mask=-2), ValueError, "not -2"),
        (PaddedNeighbors([0], [2**62], [1, 2]), ValueError, f"count 0 is {2**62}"),
        (PaddedNeighbors([0, 1], [1], [1, 2]), ValueError, "counts has length 1"),
        (NeighborRows([0, 1], [[1]]), ValueError, "rows has length 1"),
        (NeighborRows([-3], [[1]]), IndexError, "index -3"),
        (scipy.sparse.csc_array((3, 3)), TypeError, "not CSC; call .tocsr"),
    ],
)
def test_unsound_layouts(scene, call, layout, error, message):
    with pytest.raises(error, match=message):
        getattr(scene.table, call)(layout)


def test_outs_that_do_not_suit_the_layout(scene):
    buffer = np.zeros(4, np.int64)
    with pytest.raises(TypeError, match="tuple of two arrays"):
        scene.table.filter(Split([0], [1]), out=buffer)
    with pytest.raises(ValueError, match="overlap"):
        scene.table.filter(Neighbors([0, 1], [1]), out=(buffer, buffer[1:]))
    for layout in (NeighborRows([0], [[1]]), scipy.sparse.csr_array((3, 3))):
        with pytest.raises(TypeError, match="takes no out"):
            scene.table.filter(layout, out=(buffer, buffer.copy()))


def test_a_layout_sees_later_writes_to_its_arrays():
    table, candidates = FilterTable(body=[7, 7, 9]), np.array([1], np.int16)
    layout = OneToMany(0, candidates)
    assert table.count(layout) == 0
    candidates[0] = 2
    assert table.count(layout) == 1


def test_an_index_mask_must_leave_a_bit():
    with pytest.raises(ValueError, match="index_mask must be from 1"):
        FilterTable(body=[7, 9]).count(Neighbors([0, 1], [1], index_mask=0))


@pytest.mark.parametrize("bad", ["False", "", 2, [0], None])
@pytest.mark.parametrize(
    ("layout", "arrays"),
    [
        (Interleaved, [[[1, 1]]]),
        (Split, [[1], [1]]),
        (OneToMany, [1, [1]]),
        (Neighbors, [[1, 2], [1]]),
        (PaddedNeighbors, [[1], [1], [1]]),
        (NeighborRows, [[1], [[1]]]),
    ],
)
def test_one_based_is_a_bool(layout, arrays, bad):
    assert layout(*arrays, one_based=1).one_based is True
    with pytest.raises(TypeError, match="one_based must be True or False"):
        layout(*arrays, one_based=bad)
