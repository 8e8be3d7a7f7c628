"""`neighbors` against SciPy, vesin and ASE. The points are random, as only SciPy also counts a tie at the cutoff."""

import numpy as np
import pytest
from scipy.spatial import cKDTree

from pairsieve import FilterTable
from searches import CROWD, TRICLINIC, assert_same_rows, mirrored, pairs_of


def plain_table(count):
    return FilterTable(category=np.ones(count, int))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("is_periodic", [False, True])
def test_scipy(rng, axes, is_periodic, threads):
    lengths, body = np.array([20.0, 25, 10])[:axes], rng.integers(0, 9, CROWD)
    points, cell = rng.random((CROWD, axes)) * lengths, lengths if is_periodic else None
    close = cKDTree(points, boxsize=cell).query_pairs(0.9, output_type="ndarray")
    found = FilterTable(body=body).neighbors(points, 0.9, cell=cell, threads=threads)
    assert_same_rows(found, close[body[close[:, 0]] != body[close[:, 1]]])


@pytest.mark.parametrize("periodic", [(True, True, True), (True, True, False), (False, False, True)], ids=str)
@pytest.mark.parametrize(("count", "scale"), [(1, 0.2), (7, 0.3), (200, 1), (CROWD, 8)])
def test_vesin(rng, count, scale, periodic):
    vesin = pytest.importorskip("vesin")
    cell = (TRICLINIC + rng.uniform(-0.3, 0.3, (3, 3))) * scale
    # Along a periodic axis, most lie outside the cell.
    points = (rng.random((count, 3)) + rng.integers(-3, 4, (count, 3)) * periodic) @ cell
    peer = vesin.NeighborList(cutoff=2.1, full_list=True)
    expected = np.column_stack([a.astype(np.int64) for a in peer.compute(points, cell, list(periodic), "ijS")])

    table, options = plain_table(count), dict(cell=cell, periodic=periodic, shifts=True, threads=2)
    half = np.hstack(table.neighbors(points, 2.1, **options))
    assert_same_rows(np.concatenate([half, mirrored(half)]), expected)
    rows, shifts = table.neighbors(points, 2.1, rows="full", **options)
    assert_same_rows(np.hstack([pairs_of(rows), shifts]), expected)


# ASE's own use of NumPy and SciPy is not under test.
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_slab_from_ase():
    build, neighborlist = pytest.importorskip("ase.build"), pytest.importorskip("ase.neighborlist")
    atoms = build.fcc111("Cu", (2, 2, 3))
    assert not atoms.cell[2].any()
    options = dict(cell=atoms.cell, periodic=atoms.pbc, shifts=True, rows="full")
    rows, shifts = plain_table(len(atoms)).neighbors(atoms.positions, 6.0, **options)
    assert_same_rows(
        np.hstack([pairs_of(rows), shifts]), np.column_stack(neighborlist.neighbor_list("ijS", atoms, 6.0))
    )
