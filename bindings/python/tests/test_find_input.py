"""Coordinates in every form, and searches that must be refused."""

import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

import pairsieve
from pairsieve import FilterTable
from scenes import assert_same
from searches import arrays_of, lattice_boxes, lattice_points

TWO = FilterTable(category=[1, 1])
POINTS = [[0, 0, 0], [1, 0, 0]]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "list": np.ndarray.tolist,
    "list of rows": list,
    "Fortran": np.asfortranarray,
    "strided": lambda array: array.repeat(2, axis=1)[:, ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "unaligned": lambda array: np.frombuffer(b"." + array.tobytes(), offset=1).reshape(array.shape),
    "read-only": read_only,
    "unmasked": np.ma.array,
    **{
        dtype: lambda array, dtype=dtype: array.astype(dtype)
        for dtype in ["f2", ">f4", ">f8", "longdouble", "i1", "u2", ">i4", "i8", "u8", "O"]
    },
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_of_coordinates(scene, rng, form):
    table, (lower, upper) = scene.table, (4 * corners + 16 for corners in lattice_boxes(rng, 100))
    boxes, points = table.overlaps(lower, upper), table.neighbors(lower, 9)
    assert min(len(boxes), len(points)) > 0
    for found, expected in [
        (table.overlaps(form(lower), form(upper)), boxes),
        (table.overlaps(form(lower), upper), boxes),
        (table.neighbors(form(lower), 9), points),
    ]:
        assert sorted(found.tolist()) == sorted(expected.tolist())


def test_mixed_dtypes_are_not_narrowed():
    lower, upper = np.array([[0, 0], [1, 0]], np.float32), np.array([[1.0, 1], [2, 1]])
    assert len(TWO.overlaps(lower, upper)) == 1
    upper[0, 0] = np.nextafter(1.0, 0)
    assert len(TWO.overlaps(lower, upper)) == 0


@pytest.mark.parametrize("form", [list, np.array])
@pytest.mark.parametrize(("start", "step"), [(2**24, 1), (2**53 - 1, 1), (2**60, 2**8), (2**70, 2**18)])
def test_large_integers_are_not_rounded(form, start, step):
    points = form([[start, 0], [start + step, 0]])
    assert [len(TWO.neighbors(points, cutoff)) for cutoff in (step / 2, step)] == [0, 1]


@pytest.mark.parametrize(
    "points",
    [
        np.array([[0, 0], [2**53 + 1, 0]]),
        np.array([[0, 0], [2**64 - 1, 0]], np.uint64),
        [[0.5, 0], [2**53 + 1, 0]],
        [[0.5, 0], [np.int64(2**53 + 1), 0]],
        [[0, 0], [2**70 + 1, 0]],
        [[0, 0], [10**400, 0]],
        [[0, 0], [Fraction(1, 3), 0]],
        pytest.param(
            np.array([[0, 0], [1, 0]], np.longdouble) / 3,
            marks=pytest.mark.skipif(np.finfo(np.longdouble).nmant == 52, reason="longdouble is float64"),
        ),
    ],
)
def test_a_value_that_would_be_rounded_is_refused(points):
    with pytest.raises(ValueError, match=r"positions\[1, 0\] is .*float64"):
        TWO.neighbors(points, 1)


@pytest.mark.parametrize("cutoff", [0.1, np.float32(0.1), np.array(0.1)])
def test_the_cutoff_of_float32_points_is_float32(cutoff):
    assert len(TWO.neighbors(np.array([[0, 0], [0.1, 0]], np.float32), cutoff)) == 1


@pytest.mark.parametrize(
    ("distance", "cutoff", "count"), [(1e30, 1e25, 0), (1e30, 1e300, 1), (1e-30, 1e-35, 0), (0, 1e-60, 1)]
)
def test_a_cutoff_beyond_float32_is_still_exact(distance, cutoff, count):
    assert len(TWO.neighbors(np.array([[0, 0], [distance, 0]], np.float32), cutoff)) == count


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_numpy_copies_neither_contiguous_input_nor_the_result(rng, dtype):
    table, points = FilterTable(category=np.ones(20_000, int)), lattice_points(rng, 20_000, span=8, dtype=dtype)

    def numpy_bytes(call, *arguments, **options):
        pairsieve.release_memory()
        tracemalloc.start()
        try:
            result = arrays_of(call(*arguments, **options))
            # An array may have an eighth to spare.
            return tracemalloc.get_traced_memory()[1] - sum(array.nbytes for array in result) * 9 / 8
        finally:
            tracemalloc.stop()

    assert numpy_bytes(table.overlaps, points, points) < points.nbytes / 8
    assert numpy_bytes(table.neighbors, points, 0.5, cell=16, shifts=True) < points.nbytes / 8
    assert numpy_bytes(table.neighbors, points, 0.5, rows="full") < points.nbytes / 8
    assert numpy_bytes(table.neighbors, points[::-1], 0.5) >= points.nbytes * 7 / 8


@pytest.mark.parametrize(
    ("lower", "upper", "message"),
    [
        ([[0, 0], [0, np.nan]], [[1, 1]] * 2, "shape 1, axis 1: the lower bound is NaN"),
        ([[0, 0]] * 2, [[np.nan, 1]] * 2, "shape 0, axis 0: the upper bound is NaN"),
        ([[0, 0], [2, 0]], [[1, 1]] * 2, "shape 1, axis 0: the lower bound is above the upper"),
        ([[0, 0]] * 2, [[1, 1, 1]] * 2, r"lower has shape \(2, 2\), but upper has shape \(2, 3\)"),
        ([[0, 0]] * 2, [[1, 1]], r"upper must have shape \(2, 2\) or \(2, 3\), .* not \(1, 2\)$"),
    ],
)
def test_bad_boxes(lower, upper, message):
    with pytest.raises(ValueError, match=message):
        TWO.overlaps(lower, upper)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (dict(quantities="ijd"), ValueError, "quantities has 'd'; choose from the letters 'ij'"),
        (dict(others=np.zeros((2, 3))), TypeError, "others must be a pair"),
        (dict(others=(POINTS, POINTS[:1])), ValueError, r"others\[0\] has shape \(2, 3\), but others\[1\] has"),
        (dict(others=(POINTS, POINTS[::-1])), ValueError, "shape 1 of .others., axis 0: the lower bound is above"),
        (dict(others=(np.zeros((3, 9)),) * 2), ValueError, r"others\[0\] must have shape \(N, 2\) .* transpose"),
    ],
)
def test_bad_options_of_boxes(options, error, message):
    with pytest.raises(error, match=message):
        pairsieve.overlaps(POINTS, POINTS, **options)


def pairs_out(dtype=np.uint32):
    return np.empty((9, 2), dtype)


SHARED = np.empty(60, np.uint32)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (dict(positions=[[0, 0], [0, np.nan]]), ValueError, "shape 1, axis 1: the coordinate is NaN"),
        (dict(positions=[[0, 0], [np.inf, 0]], cell=9), ValueError, "shape 1, axis 0: the coordinate is infinite"),
        (dict(positions=np.zeros((3, 2))), ValueError, r"positions must have shape .* not \(3, 2\); transpose"),
        (dict(positions=np.zeros((2, 4))), ValueError, r"not \(2, 4\)"),
        (dict(positions=np.zeros(2)), ValueError, r"not \(2,\)"),
        (dict(positions=[]), ValueError, "a row for each shape"),
        (dict(positions=[[0, 0], [0]]), ValueError, "positions: "),
        (dict(positions=np.ma.masked_equal(POINTS, 1)), ValueError, "positions has masked values"),
        (dict(positions=np.zeros((2, 2), complex)), TypeError, "positions must hold real numbers, not complex"),
        (dict(positions=np.zeros((2, 2), bool)), TypeError, "real numbers, not bool"),
        (dict(positions=[["0", "0"]] * 2), TypeError, "real numbers"),
        (dict(positions=[[0, 0], [None, 0]]), TypeError, r"positions\[1, 0\] must be a real number, not None"),
        *((dict(cutoff=bad), ValueError, "cutoff. must be positive and finite") for bad in (0, -1, np.nan, np.inf)),
        *((dict(cutoff=bad), TypeError, "cutoff must") for bad in (None, "1", True)),
        (dict(cutoff=[1, 1]), ValueError, "cutoff must be one number"),
        (dict(periodic=True), ValueError, "needs a cell"),
        (dict(cell=9, periodic=[True, True]), ValueError, "one for each of 3 axes"),
        (dict(cell=9, periodic=[0, 1, 2]), ValueError, r"periodic\[2\] is 2"),
        (dict(cell=9, periodic="xy"), TypeError, "periodic must"),
        (dict(cell=[9, 9, 9, 90, 90, 90]), ValueError, r"cell must be .* not of shape \(6,\)"),
        (dict(cell=np.eye(2)), ValueError, "cell must be 3 vectors"),
        (dict(cell=[9, 9, 0]), ValueError, "axis 2 is periodic, but has length 0"),
        (dict(cell=[6, 5, -1]), ValueError, "axis 2 is periodic, but has length -1; .* in .periodic."),
        (dict(cell=[-6, 5, -1], periodic=[1, 1, 0]), ValueError, "axis 0 is periodic, but has length -6"),
        (dict(cell=-9), ValueError, "axis 0 is periodic, but has length -9"),
        (dict(cell=np.diag([6, 0, 5])), ValueError, "axis 1 is periodic, but has length 0"),
        (dict(cell=9, periodic=["p", "p", "f"]), TypeError, r"periodic\[0\] must"),
        *(
            ({name: bad}, TypeError, f"{name} must be True or False")
            for name in ("shifts", "exclude_nearest_only", "strict", "full")
            for bad in ("no", "", 2, 0.5, [False], None)
        ),
        (dict(cell=[[1, 0, 0], [0, 1, 0], [1, 1, 0]]), ValueError, "cell. is singular"),
        (dict(cell=[9, np.nan, 9]), ValueError, "cell. has a number that is not finite"),
        (dict(cell=1e-3), ValueError, "cell. is too small"),
        *((dict(owned=bad), ValueError, f"owned must be from 0 .* not {bad}") for bad in (-1, 3, 2**70)),
        (dict(owned=1.0), TypeError, "owned must be an integer"),
        (dict(max_pairs=-1), ValueError, "max_pairs must be 0 or more"),
        (dict(max_pairs=1e6), TypeError, "max_pairs must be an integer"),
        *((dict(rows=bad), ValueError, 'rows must be "half", "full" or None') for bad in (True, "both")),
        (dict(rows="half", full=True, quantities="j"), ValueError, "full=True cannot go with"),
        (dict(quantities="iP"), ValueError, "quantities has 'P'; choose from"),
        (dict(quantities="did"), ValueError, "quantities has 'd' more than once"),
        (dict(quantities=""), ValueError, "quantities is empty"),
        (dict(quantities=["i"]), TypeError, "quantities must be a string"),
        (dict(quantities="i", shifts=True), ValueError, "shifts=True cannot go with quantities"),
        (dict(quantities="d", out=np.empty(9, np.float32)), TypeError, "out must have dtype float64"),
        (dict(quantities="ijSDd", out=SHARED), TypeError, "five arrays"),
        (dict(quantities="d", out=np.empty(0)), ValueError, "distances has room for 0 items, but 1 are needed"),
        (dict(radii=[1, 1]), TypeError, "radii cannot go with a cutoff"),
        (dict(cutoff=None, radii=[1, -1]), ValueError, r"radii\[1\]. is negative"),
        (dict(cutoff=None, radii=[np.nan, 1]), ValueError, r"radii\[0\]. is NaN"),
        (dict(cutoff=None, radii=[1, -1e-60], positions=np.zeros((2, 2), "f4")), ValueError, "is negative"),
        (dict(cutoff=None, radii=[1]), ValueError, r"radii must have shape \(2,\)"),
        (dict(cutoff=np.eye(2)), ValueError, "a matrix needs types="),
        (dict(types=[0, 0]), ValueError, "cutoff must be a square matrix"),
        (dict(cutoff=np.ones((1, 4)), types=[0, 0]), ValueError, "cutoff must be a square matrix"),
        (dict(cutoff=[[1, 2], [3, 1]], types=[0, 0]), ValueError, r"\[0, 1\].* must be symmetric"),
        (dict(cutoff=[[1]], types=[0.0, 0.0]), TypeError, r"types\[0\] must be an integer"),
        *(
            (dict(cutoff=[[1]], types=[0, bad]), ValueError, r"types\[1\]. lies outside")
            for bad in (1, -1, 2**32, 2**70)
        ),
        (dict(others=POINTS), ValueError, "the table has 2 shapes, but must list the 2 and then 2 others"),
        (dict(others=[[0, 0]]), ValueError, "others has 2 axes, but the first set has 3"),
        (dict(positions=[[0, 0]], others=[[0, np.nan]]), ValueError, "shape 0 of .others., axis 1"),
        (dict(positions=[[0, 0]], others=[[0, 0]], systems=[0, 1, 1]), TypeError, "systems must be a pair"),
        (dict(systems=[0, 2, 1, 2]), ValueError, r"systems\[2\]. is below the offset before it"),
        (dict(systems=[0, -1, 2]), ValueError, r"systems\[1\] is -1"),
        (dict(systems=[0, 1]), ValueError, r"systems\[1\]. must be the number of shapes"),
        (dict(systems=[]), ValueError, "systems must be a list of offsets"),
        (dict(systems=[0, 2], owned=1), ValueError, "owned. cannot go with"),
        (dict(systems=[0, 1, 2], cell=[np.eye(3)] * 3), ValueError, r"cell must .* or have shape \(2, 3, 3\)"),
        (dict(systems=[0, 1, 2], cell=9, periodic=[True, False]), ValueError, r"periodic must .* \(2, 3\)"),
        (dict(systems=[0, 1, 2], cell=[np.eye(3), np.diag([1, 1, 0])]), ValueError, r"cell\[1\]: axis 2 is periodic"),
        (dict(systems=[0, 1, 2], cell=[np.eye(3), np.ones((3, 3))]), ValueError, r"\[1\]. is singular"),
        (dict(threads=0), ValueError, "threads must be from 1"),
        (dict(backend="mmx"), ValueError, 'unknown backend "mmx".*neon'),
        (dict(out=pairs_out(np.int64)), TypeError, "out must have dtype uint32"),
        (dict(out=np.empty(9, np.uint32)), ValueError, r"out must have shape \(N, 2\)"),
        (dict(out=read_only(pairs_out())), ValueError, "read-only"),
        (dict(out=pairs_out(), shifts=True), TypeError, "two arrays, for the pairs and the shifts"),
        (dict(out=(pairs_out(), pairs_out(np.int32)), shifts=True), ValueError, r"shape \(N, 3\)"),
        (dict(out=(SHARED, SHARED), shifts=True, rows="half"), TypeError, "three arrays"),
        (dict(out=(SHARED.reshape(-1, 2), SHARED.view("i4").reshape(-1, 3)), shifts=True), ValueError, "overlap"),
    ],
)
def test_bad_arguments(arguments, error, message):
    # Rust looks at an array first.
    for positions in (POINTS, np.array(POINTS, float)):
        with pytest.raises(error, match=message):
            TWO.neighbors(**{"positions": positions, "cutoff": 1, **arguments})
    assert_same(TWO.neighbors(POINTS, 1), np.array([[0, 1]], np.uint32))


@pytest.mark.parametrize(
    ("cell", "periodic", "shift"),
    [([6, 5, -1], [True, True, False], -1), (np.diag([-6, 5, 9]), True, 1)],
    ids=["the length of an open axis", "a vector that points backwards"],
)
def test_negative_numbers_that_a_cell_may_have(cell, periodic, shift):
    _, shifts = TWO.neighbors([[0.5, 1, 0], [5.5, 1, 0]], 1.9, cell=cell, periodic=periodic, shifts=np.True_)
    assert shifts.tolist() == [[shift, 0, 0]]


@pytest.mark.skipif(sys.platform != "linux", reason="limits its address space")
@pytest.mark.parametrize("options", ["", "threads=2", "rows='full'", "cell=9, shifts=True"])
def test_a_result_too_large_for_memory(options):
    script = f"""
import resource, numpy as np, pairsieve
table, points = pairsieve.FilterTable(category=np.ones(20_000, int)), np.zeros((20_000, 3))
apart = np.arange(60_000.0).reshape(-1, 3)
table.neighbors(apart, 1, threads=2)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**25, resource.getrlimit(resource.RLIMIT_AS)[1]))
try:
    table.neighbors(points, 1, {options})
except MemoryError as error:
    print(error)
print(len(table.neighbors(apart, 6)))
"""
    error, count = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert error.startswith("there is not enough memory")
    assert count == "19999"
