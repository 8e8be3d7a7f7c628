"""Searches by brute force in NumPy, and results in a form that can be compared."""

import itertools

import numpy as np

from scenes import assert_same

TRICLINIC = np.array([[4, 0, 0], [1.5, 3.5, 0], [-1, 0.5, 3]])
# Enough shapes that the library shares them among threads.
CROWD = 6000


def lattice_points(rng, count, axes=3, span=4, dtype=np.float64):
    """Multiples of a quarter: arithmetic on them is exact, and ties at a bound are common."""
    return (rng.integers(-4 * span, 4 * span, (count, axes)) / 4).astype(dtype)


def lattice_boxes(rng, count, axes=3, span=4, dtype=np.float64):
    lower = lattice_points(rng, count, axes, span, dtype)
    return lower, lower + (rng.integers(0, 12, lower.shape) / 4).astype(dtype)


def overlapping(lower, upper):
    reaches = (lower[:, None] <= upper).all(axis=2)
    return np.argwhere(np.triu(reaches & reaches.T, 1))


def near(points, cutoff):
    """It rounds to the dtype of `points`, as the manual says."""
    squares, cutoff = (points - points[:, None]) ** 2, points.dtype.type(cutoff)
    return np.argwhere(np.triu(sum(np.moveaxis(squares, 2, 0)) <= cutoff * cutoff, 1))


def images(points, cutoff, cell, periodic):
    """Rows of i, j and the shift. `cell` is regular, even along open axes."""
    points, duals = points.astype(np.float64), np.linalg.inv(cell)
    spans = np.ptp(points @ duals, axis=0) + cutoff * np.linalg.norm(duals, axis=0)
    offsets, rows = points - points[:, None], []
    for shift in itertools.product(*(range(-most, most + 1) for most in np.ceil(spans).astype(int) * periodic)):
        is_near = ((offsets + shift @ cell) ** 2).sum(axis=2) <= cutoff * cutoff
        pairs = np.argwhere(np.triu(is_near, 0 if shift > (0,) * len(shift) else 1))
        rows.append(np.hstack([pairs, np.tile(shift, (len(pairs), 1))]))
    return np.concatenate(rows)


def mirrored(rows):
    """The same images, seen from the other point."""
    return np.hstack([rows[:, 1::-1], -rows[:, 2:]])


def pairs_of(neighbors):
    first = np.arange(len(neighbors.offsets) - 1).repeat(np.diff(neighbors.offsets))
    return np.column_stack([first, neighbors.entries])


def assert_same_rows(found, expected):
    """In any order, but each as often. An empty result would prove little."""
    assert len(expected) > 0
    assert_same(*(rows[np.lexsort(rows.T)].astype(np.int64) for rows in (found, expected)))


def arrays_of(result):
    if isinstance(result, tuple):
        return [array for part in result for array in arrays_of(part)]
    return [result] if isinstance(result, np.ndarray) else [result.offsets, result.entries]


def assert_same_result(found, expected):
    for pair in zip(arrays_of(found), arrays_of(expected), strict=True):
        assert_same(*pair)
