"""`overlaps` and `neighbors` against brute force."""

import numpy as np
import pytest

import pairsieve
from pairsieve import FilterTable
from scenes import Scene, assert_same
from searches import (
    CROWD,
    TRICLINIC,
    arrays_of,
    assert_same_result,
    assert_same_rows,
    images,
    lattice_boxes,
    lattice_points,
    mirrored,
    near,
    overlapping,
    pairs_of,
)

each_axes = pytest.mark.parametrize("axes", [2, 3])
each_dtype = pytest.mark.parametrize("dtype", [np.float32, np.float64])


def kept_images(scene, rows):
    return rows[scene.keep(rows[:, :2])]


@each_axes
@each_dtype
def test_boxes(rng, backend, axes, dtype):
    scene, (lower, upper) = Scene(rng, 500), lattice_boxes(rng, 500, axes, dtype=dtype)
    lower[:3], upper[:3, 1:] = -np.inf, np.inf
    pairs = scene.table.overlaps(lower, upper, backend=backend)
    assert pairs.dtype == np.uint32
    assert_same_rows(pairs, scene.kept(overlapping(lower, upper)))


@each_axes
@each_dtype
@pytest.mark.parametrize(("scale", "cutoff"), [(1, 1.25), (0.4, 0.5), (1.2, 1.5)], ids=["exact", "0.4", "1.2"])
def test_points(rng, backend, axes, dtype, scale, cutoff):
    scene, points = Scene(rng, 500), (lattice_points(rng, 500, axes) * scale).astype(dtype)
    assert_same_rows(scene.table.neighbors(points, cutoff, backend=backend), scene.kept(near(points, cutoff)))


@each_dtype
@pytest.mark.parametrize("cell", [TRICLINIC * 2, TRICLINIC / 2, TRICLINIC[::-1]], ids=["large", "small", "left-handed"])
@pytest.mark.parametrize("periodic", [(1, 1, 1), (1, 0, 1), (0, 1, 0), (0, 0, 0), (1, 1), (0, 1)], ids=str)
def test_cells(scene, rng, dtype, cell, periodic):
    axes = len(periodic)
    points, cell = lattice_points(rng, 100, axes, span=2, dtype=dtype), cell[:axes, :axes]
    pairs, shifts = scene.table.neighbors(points, 2.5, cell=cell, periodic=periodic, shifts=True)
    assert (shifts.dtype, shifts.flags.c_contiguous) == (np.int32, True)
    assert_same_rows(np.hstack([pairs, shifts]), kept_images(scene, images(points, 2.5, cell, periodic)))
    assert_same(scene.table.neighbors(points, 2.5, cell=cell, periodic=periodic), pairs)


def test_each_form_of_a_cell(scene, rng):
    points = lattice_points(rng, 100)

    def search(cell, **options):
        return scene.table.neighbors(points, 2, cell=cell, shifts=True, **options)

    for cube in (5, [5, 5, 5], np.full(3, 5, np.float32), [[5, 0, 0], [0, 5, 0], [0, 0, 5]]):
        assert_same_result(search(cube), search(5.0 * np.eye(3), periodic=True))
    assert_same_result(search(np.asfortranarray(TRICLINIC)), search(TRICLINIC))
    slab = np.array([True, False, True])
    for unused in (0, np.nan, np.inf):
        assert_same_result(search([5, unused, 6], periodic=slab), search([5, 1, 6], periodic=slab))
    assert_same_result(search(np.zeros((3, 3)), periodic=False), search(None))
    assert not search(None, periodic=False)[1].any()


@pytest.mark.parametrize("bond", [dict(body=[3, 3]), dict(category=[1, 1], exclusions=[[0, 1]])])
def test_bonds_drop_every_image_or_only_the_nearest(bond):
    def shifts(**options):
        pairs, shifts = FilterTable(**bond).neighbors([[0, 0], [1, 0]], 3.5, cell=[4, 9], shifts=True, **options)
        return shifts[(pairs == [0, 1]).all(axis=1)].tolist()

    assert shifts() == []
    assert shifts(exclude_nearest_only=True) == [[-1, 0]]


@each_axes
@pytest.mark.parametrize("owned", [None, 1, 60, 100])
@pytest.mark.parametrize("rows", [None, "half", "full"])
def test_ghosts_and_rows(scene, rng, axes, owned, rows):
    (lower, upper), cell, count = lattice_boxes(rng, 100, axes, span=1), TRICLINIC[:axes, :axes], owned or 100
    options = dict(owned=owned, rows=rows)

    def check(found, expected, *shifts):
        if rows == "full":
            expected = np.concatenate([expected, mirrored(expected)])
        if rows:
            assert (len(found.offsets), found.offsets.dtype, found.entries.dtype) == (count + 1, np.intp, np.uint32)
            found = pairs_of(found)
        assert_same_rows(np.hstack([found, *shifts]), expected[expected[:, 0] < count])

    check(scene.table.overlaps(lower, upper, **options), scene.kept(overlapping(lower, upper)))
    check(scene.table.neighbors(lower, 2, **options), scene.kept(near(lower, 2)))
    found, shifts = scene.table.neighbors(lower, 4, cell=cell, shifts=True, **options)
    check(found, kept_images(scene, images(lower, 4, cell, True)), shifts)


def test_found_rows_can_be_filtered_again(scene, rng):
    points = lattice_points(rng, 100)
    everything = FilterTable(category=np.ones(100, int)).neighbors(points, 3, rows="half")
    assert_same_rows(pairs_of(scene.table.filter(everything)), scene.table.neighbors(points, 3))


@pytest.mark.parametrize("engine", pairsieve.engines())
def test_each_engine_finds_what_it_would_keep(rng, engine):
    table = FilterTable(1 << rng.integers(0, 4, 200), rng.integers(0, 16, 200), engine=engine)
    points = lattice_points(rng, 200)
    assert_same_rows(table.neighbors(points, 2), table.filter(near(points, 2)))


def test_a_removed_shape_may_hold_anything():
    table, points = FilterTable(category=[1, 1, 1]), [[0, 0], [np.nan, np.inf], [0, 0]]
    table.remove(1)
    for pairs in (table.overlaps(points, points), table.neighbors(points, 1), table.neighbors(points, 1, cell=9)):
        assert pairs.tolist() == [[0, 2]]


def test_empty_results():
    empty, table, points = FilterTable(category=[]), FilterTable(category=[1, 1]), [[0, 0], [5, 5]]
    for pairs in (empty.overlaps([], []), empty.neighbors([], 1), table.neighbors(points, 9, owned=0)):
        assert_same(pairs, np.empty((0, 2), np.uint32))
    rows, shifts = table.neighbors(points, 1, cell=20, shifts=True, rows="full")
    assert (rows.offsets.tolist(), rows.entries.shape, shifts.shape) == ([0, 0, 0], (0,), (0, 2))


@pytest.fixture(params=["boxes", "points", "shifts", "flat shifts", "rows", "rows and shifts"])
def search(request, rng):
    """A call with each form of result, on a scene that threads share."""
    table, (lower, upper) = FilterTable(group=-rng.integers(0, 4, CROWD)), lattice_boxes(rng, CROWD, span=16)
    periodic = dict(cell=TRICLINIC * 8, shifts=True)
    method, arguments, options = {
        "boxes": (table.overlaps, (lower, upper), {}),
        "points": (table.neighbors, (lower, 1.5), {}),
        "shifts": (table.neighbors, (lower, 1.5), periodic),
        "flat shifts": (table.neighbors, (lower[:, :2], 0.25), dict(cell=30, shifts=True)),
        "rows": (table.overlaps, (lower, upper), dict(rows="half")),
        "rows and shifts": (table.neighbors, (lower, 1.5), dict(periodic, rows="full")),
    }[request.param]
    return lambda **more: method(*arguments, **options, **more)


def as_out(arrays):
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def test_every_backend_and_thread_count_gives_one_order(search, backend):
    expected = search()
    for threads in (1, 3):
        assert_same_result(search(backend=backend, threads=threads), expected)


@pytest.mark.parametrize(("spare", "step", "threads"), [(0, 1, 1), (0, 1, 2), (9, 1, 1), (9, 2, 1)])
def test_out(search, spare, step, threads):
    expected = search()
    rooms = [np.full((step * (len(a) + spare) + 1, *a.shape[1:]), 77, a.dtype) for a in arrays_of(expected)]
    found = search(out=as_out([room[:-1:step] for room in rooms]), threads=threads)
    assert_same_result(found, expected)
    for array, room in zip(arrays_of(found), rooms, strict=True):
        assert array.ctypes.data == room.ctypes.data
        assert (room[-1] == 77).all()


def test_a_short_out_says_what_is_needed(search):
    arrays = arrays_of(search())
    for short in arrays:
        with pytest.raises(ValueError, match=f"room for {len(short) - 1} items, but {len(short)} are needed"):
            search(out=as_out([array[1:] if array is short else array for array in arrays]))


def test_out_may_share_memory_with_the_input(scene, rng):
    points = lattice_points(rng, 100)
    expected = scene.table.neighbors(points, 1.5)
    assert_same(scene.table.neighbors(points, 1.5, out=points.view(np.uint32).reshape(-1, 2)), expected)


def test_a_result_is_the_callers_to_keep(search):
    first = arrays_of(search())
    expected = [array.copy() for array in first]
    for array in arrays_of(search()):
        array.fill(0)
    assert_same_result(tuple(first), tuple(expected))


@pytest.mark.parametrize("threads", [1, 2])
def test_max_pairs(rng, threads):
    table, points = FilterTable(group=-rng.integers(0, 4, CROWD)), lattice_points(rng, CROWD, span=16)
    pairs = table.neighbors(points, 1, max_pairs=2**80)
    with pytest.raises(MemoryError, match=f"more than the limit of {len(pairs) - 1} pairs"):
        table.neighbors(points, 1, max_pairs=len(pairs) - 1, threads=threads)
    assert_same(table.neighbors(points, 1, max_pairs=len(pairs), threads=threads), pairs)
    assert len(table.neighbors(points, 1, max_pairs=len(pairs), rows="full").entries) == 2 * len(pairs)
