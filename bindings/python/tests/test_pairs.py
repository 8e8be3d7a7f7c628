"""Arrays of pairs, and each kind of result."""

import array
import platform
import tracemalloc

import numpy as np
import pytest

import pairsieve
from scenes import INTEGER_TYPES, MANY, assert_same

CALLS = ["filter", "mask", "bitmask", "positions", "count"]


def unaligned(pairs):
    copy = np.empty(pairs.nbytes + 1, np.uint8)[1:].view(pairs.dtype).reshape(pairs.shape)
    copy[:] = pairs
    return copy


def read_only(pairs):
    pairs.flags.writeable = False
    return pairs


WRITABLE_FORMS = {
    "contiguous": np.copy,
    "fortran": np.asfortranarray,
    "every other row": lambda pairs: np.repeat(pairs, 2, axis=0)[::2],
    "two of four columns": lambda pairs: np.tile(pairs, 2).astype(pairs.dtype)[:, 2:],
    "reversed": lambda pairs: pairs[::-1].copy()[::-1],
    "unaligned": unaligned,
}
FORMS = {**WRITABLE_FORMS, "read-only": read_only}


def words_of(keep):
    return np.packbits(np.pad(keep, (0, -len(keep) % 64)), bitorder="little").view("<u8").astype(np.uint64)


def assert_every_result(scene, pairs, **options):
    table, keep = scene.table, scene.keep(pairs)
    assert_same(table.filter(pairs, **options), pairs[keep])
    assert_same(table.filter(pairs, out=np.empty(pairs.shape, pairs.dtype), **options), pairs[keep])
    assert_same(table.mask(pairs, **options), keep)
    assert_same(table.bitmask(pairs, **options), words_of(keep))
    assert_same(table.positions(pairs, **options), np.flatnonzero(keep))
    assert table.count(pairs, **options) == keep.sum()


@pytest.mark.parametrize("count", [0, 1, 63, 64, 65, 511, 512, 513, 5000])
def test_any_length_on_any_backend(scene, backend, count):
    assert_every_result(scene, scene.pairs(count), backend=backend)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("dtype", INTEGER_TYPES)
def test_any_dtype_in_any_memory_order(scene, dtype, form):
    assert_every_result(scene, FORMS[form](scene.pairs(700, dtype)))


@pytest.mark.parametrize("threads", [2, 3])
def test_threads_give_the_same_results(scene, threads):
    assert_every_result(scene, scene.pairs(MANY, np.int32), threads=threads)


def test_lists_buffers_and_broadcasts(scene):
    pairs = scene.pairs(50)
    assert_same(scene.table.filter(pairs.tolist()), scene.kept(pairs))
    assert_same(scene.table.filter(tuple(map(tuple, pairs.tolist()))), scene.kept(pairs))
    assert_same(scene.table.filter(pairs.astype(object)), scene.kept(pairs))
    assert_same(scene.table.mask(memoryview(pairs)), scene.keep(pairs))
    assert_same(scene.table.mask(pairsieve.Split(*(array.array("i", side) for side in pairs.T))), scene.keep(pairs))
    assert scene.table.count(np.broadcast_to(scene.kept(pairs)[0], (9, 2))) == 9


def test_a_tuple_means_two_columns_only_if_it_holds_an_array():
    table = pairsieve.FilterTable(body=[7, 7, 9])
    assert table.mask(((0, 1), (0, 2))).tolist() == [False, True]
    assert table.mask((np.array([0, 2]), [2, 2])).tolist() == [True, False]
    assert table.mask((np.array([0, 2]), [1, 0])).tolist() == [False, True]


@pytest.mark.parametrize("nothing", [[], np.array([]), np.empty((0, 2), np.intp)])
def test_no_pairs_and_no_shapes(nothing):
    assert_same(pairsieve.FilterTable().filter(nothing), np.empty((0, 2), np.intp))


def test_a_memory_map(scene, tmp_path):
    pairs = scene.pairs(500, np.uint32)
    np.save(tmp_path / "pairs.npy", pairs)
    assert_same(scene.table.filter(np.load(tmp_path / "pairs.npy", mmap_mode="r")), scene.kept(pairs))


@pytest.mark.parametrize("dtype", ["i4", "u4", "i8", "u8"])
@pytest.mark.parametrize("in_place", [False, True])
def test_contiguous_arrays_are_borrowed(scene, dtype, in_place):
    pairs = scene.pairs(100_000, dtype)
    out = pairs if in_place else np.empty_like(pairs)
    tracemalloc.start()
    scene.table.filter(pairs, out=out)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < pairs.nbytes / 20


@pytest.mark.parametrize("form", WRITABLE_FORMS)
@pytest.mark.parametrize("dtype", ["u2", "i4", ">i8"])
def test_out_holds_the_result_at_its_front(scene, dtype, form):
    pairs = scene.pairs(700, dtype)
    out = WRITABLE_FORMS[form](np.zeros_like(pairs))
    kept = scene.table.filter(pairs, out=out)
    assert_same(out[: len(kept)], scene.kept(pairs))
    assert np.shares_memory(kept, out)


@pytest.mark.parametrize("call", CALLS[:-1])
def test_an_out_of_the_exact_length_is_enough_and_one_less_is_not(scene, call):
    pairs, run = scene.pairs(700), getattr(scene.table, call)
    expected = run(pairs)
    length = len(expected)
    memory = np.ones((length + 64, *expected.shape[1:]), expected.dtype)
    out = memory[:length]
    assert run(pairs, out=out) is out
    assert_same(out, expected)
    assert (memory[length:] == 1).all()
    for short in (out[1:], out[:0:-1]):
        with pytest.raises(ValueError, match=f"room for {length - 1} items, but {length} are needed"):
            run(pairs, out=short)


@pytest.mark.parametrize("form", WRITABLE_FORMS)
@pytest.mark.parametrize("dtype", ["i2", "u4", "i8"])
def test_filtering_in_place(scene, dtype, form):
    pairs = WRITABLE_FORMS[form](scene.pairs(3000, dtype))
    expected = scene.kept(pairs)
    assert_same(scene.table.filter(pairs, out=pairs), expected)
    assert_same(pairs[: len(expected)], expected)


@pytest.mark.parametrize("shift", [0, 1, 600])
def test_out_may_overlap_the_pairs(scene, shift):
    pairs = scene.pairs(3000)
    expected = scene.kept(pairs)
    assert_same(scene.table.filter(pairs, out=pairs[shift:]), expected)


def test_out_may_end_inside_the_pairs(scene):
    memory = scene.pairs(3010)
    expected = scene.kept(memory[10:])
    assert_same(scene.table.filter(memory[10:], out=memory[:3000]), expected)


def test_an_error_in_place_leaves_the_pairs_whole(scene):
    pairs = scene.pairs(3000)
    pairs[-1, 1] = 100
    before = pairs.copy()
    with pytest.raises(IndexError):
        scene.table.filter(pairs, out=pairs)
    with pytest.raises(ValueError, match="room for 10 items"):
        scene.table.filter(pairs[:-1], out=pairs[:10])
    assert_same(pairs, before)


@pytest.mark.parametrize("call", [*CALLS, "breakdown"])
@pytest.mark.parametrize(
    ("dtype", "index"),
    [("i1", -1), ("u1", 100), ("i4", -(2**31)), ("u4", 2**32 - 1), ("i8", 2**32), ("u8", 2**64 - 1), (">u8", 2**63)],
)
def test_a_bad_index_is_named(scene, call, dtype, index):
    pairs = scene.pairs(2000, dtype)
    pairs[1500, 1] = index
    with pytest.raises(IndexError, match=f"1500.* {index}"):
        getattr(scene.table, call)(pairs)


@pytest.mark.parametrize(
    ("pairs", "error", "message"),
    [
        (np.zeros((3, 2)), TypeError, "pairs must hold integers, not float64"),
        (np.zeros((3, 2), bool), TypeError, "not bool"),
        ([[0, 1], [0, 1.5]], TypeError, r"pairs\[1, 1\] must be an integer, not 1.5"),
        ([["0", "1"]], TypeError, "not '0'"),
        (None, TypeError, "not None"),
        ({(0, 1.5)}, TypeError, "not 1.5"),
        (zip([0], [1], strict=True), TypeError, "not a zip"),
        (np.zeros(4, int), ValueError, r"shape \(N, 2\), not \(4,\)"),
        (np.zeros((4, 3), int), ValueError, r"not \(4, 3\)$"),
        (np.zeros((2, 5), int), ValueError, "transpose it"),
        ([[0, 1], [2]], ValueError, "pairs: .*inhomogeneous"),
        (np.ma.masked_equal([[0, 1]], 1), ValueError, "masked"),
        ([[0, 2**70]], IndexError, str(2**70)),
        ([[-1, 2**63 + 1]], IndexError, str(2**63 + 1)),
    ],
)
@pytest.mark.parametrize("out", [None, np.zeros((9, 2), int)])
def test_bad_pairs(scene, pairs, out, error, message):
    with pytest.raises(error, match=message):
        scene.table.filter(pairs, out=out)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"out": [[0, 0]]}, TypeError, "not list"),
        ({"out": np.zeros((9, 2), np.int32)}, TypeError, "dtype int64, not int32"),
        ({"out": np.zeros((9, 2), np.uint64)}, TypeError, "dtype int64, not uint64"),
        ({"out": np.zeros((9, 2), ">i8")}, TypeError, "dtype int64, not >i8"),
        ({"out": np.zeros(18, np.int64)}, ValueError, r"shape \(N, 2\), not \(18,\)"),
        ({"out": read_only(np.zeros((9, 2), np.int64))}, ValueError, "read-only"),
        ({"threads": 0}, ValueError, "not 0"),
        ({"threads": 10**6}, ValueError, "not 1000000"),
        ({"threads": 1.0}, TypeError, "not 1.0"),
    ],
)
def test_bad_options(scene, options, error, message):
    with pytest.raises(error, match=message):
        scene.table.filter(scene.pairs(9), **options)


@pytest.mark.parametrize("call", CALLS)
def test_every_call_takes_its_backend_by_name(scene, call):
    with pytest.raises(ValueError, match=r'unknown backend "mmx".*scalar'):
        getattr(scene.table, call)(scene.pairs(9), backend="mmx")


def test_a_backend_is_available_or_refused(scene):
    available = pairsieve.available_backends()
    assert {"scalar", "portable", pairsieve.selected_backend()} <= set(available)
    assert ("neon" in available) == (platform.machine().lower() in ("aarch64", "arm64"))
    for backend in {"avx2", "avx512", "neon"} - set(available):
        with pytest.raises(ValueError, match=f"cannot run the {backend} backend"):
            scene.table.count([], backend=backend)
        with pytest.raises(ValueError, match=f"cannot run the {backend} backend"):
            scene.table.neighbors(np.zeros((scene.shapes, 2)), 1, backend=backend)
