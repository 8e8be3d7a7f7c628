"""Every option of a search, alone and in random combinations, against brute force."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import pairsieve
from scenes import Scene, assert_same, read_csv
from searches import CROWD, TRICLINIC, arrays_of, assert_same_result, lattice_boxes, lattice_points, pairs_of

SAMPLES = Path(__file__).parent / "samples"
FEATURES = ["table", "others", "systems", "owned", "strict", "full", "rows", "out", "threads"]
POINT_FEATURES = [*FEATURES, "radii", "types", "cell", "cells"]


class Case:
    """A search with the given features, and its entries by the definition. All of its arithmetic is exact."""

    def __init__(self, rng, features, has_boxes):
        self.rng, self.features, self.has_boxes = rng, features, has_boxes
        self.axes, self.dtype = rng.choice([2, 3]), rng.choice([np.float32, np.float64])
        sets, systems = 1 + ("others" in features), rng.integers(1, 6) if features & {"systems", "cells"} else 0
        sizes = rng.choice([0, 1, 2, 9, 14], (sets, systems)) if systems else rng.integers(1, 40, (sets, 1))
        self.count, total = sizes[0].sum(), sizes.sum()
        self.system = np.concatenate([np.arange(len(row)).repeat(row) for row in sizes])
        self.lower, self.upper = lattice_boxes(rng, total, self.axes, span=2, dtype=self.dtype)
        self.scene = Scene(rng, total) if "table" in features and total else None

        self.options = dict(strict="strict" in features, backend=rng.choice(pairsieve.available_backends()).item())
        corners = (self.lower, self.upper)[: 1 + has_boxes]
        self.arguments = [array[: self.count] for array in corners]
        if sets == 2:
            others = tuple(array[self.count :] for array in corners)
            self.options["others"] = others if has_boxes else others[0]
        if systems:
            offsets = tuple(np.r_[0, row.cumsum()] for row in sizes)
            self.options["systems"] = offsets if sets == 2 else offsets[0]
        self.rows = self.count
        if "owned" in features and sets == 1 and not systems:
            self.rows = self.options["owned"] = rng.integers(0, self.count + 1)
        if "threads" in features:
            self.options["threads"] = 2
        if "rows" in features:
            self.options["rows"] = "full" if "full" in features else "half"
        else:
            self.options["full"] = "full" in features
        if not has_boxes:
            self.choose_reach(total)
            self.choose_cells(sizes.shape[1], has_systems=systems > 0)

    def choose_reach(self, total):
        if "radii" in self.features:
            radii = self.options["radii"] = self.rng.integers(0, 6, total) / 4
            self.reach = radii + radii[:, None]
        elif "types" in self.features:
            matrix, types = self.rng.integers(0, 11, (3, 3)) / 4, self.rng.integers(0, 3, total)
            matrix = np.triu(matrix) + np.triu(matrix, 1).T
            self.options |= dict(cutoff=matrix, types=types)
            self.reach = matrix[types][:, types]
        else:
            self.reach = self.options["cutoff"] = self.rng.integers(4, 11) / 4

    def choose_cells(self, systems, has_systems):
        scales = self.rng.choice([0.5, 1, 2], systems)
        self.cells = scales[:, None, None] * TRICLINIC[: self.axes, : self.axes]
        self.periodic = (self.rng.random((systems, self.axes)) < 0.7) & bool(self.features & {"cell", "cells"})
        if self.features & {"cell", "cells"}:
            for name, array in dict(cell=self.cells, periodic=self.periodic).items():
                is_each = "cells" in self.features and has_systems and self.rng.random() < 0.8
                array[:] = array if is_each else array[0]
                self.options[name] = array if is_each else array[0]

    def near(self):
        """Rows of i, j, the shift and the vector, in both directions and with indices that count through both sets."""
        within = np.less if "strict" in self.features else np.less_equal
        if self.has_boxes:
            reaches = within(self.lower[:, None], self.upper).all(axis=2)
            pairs = np.argwhere(reaches & reaches.T & (self.system == self.system[:, None]))
            yield np.hstack([pairs, np.zeros((len(pairs), 2 * self.axes))])
            return
        for system, (cell, periodic) in enumerate(zip(self.cells, self.periodic, strict=True)):
            own = np.flatnonzero(self.system == system)
            duals = np.abs(np.linalg.inv(cell))
            spans = np.ceil(4 * duals.sum(axis=0) + 2.5 * np.linalg.norm(duals, axis=0)).astype(int) * periodic
            shifts = np.array(list(itertools.product(*(range(-most, most + 1) for most in spans))))
            vectors = (self.lower[own] - self.lower[own, None]) + (shifts @ cell)[:, None, None]
            reach = np.broadcast_to(self.reach, (len(self.lower),) * 2)[own][:, own]
            image, i, j = np.nonzero(within(np.einsum("sija,sija->sij", vectors, vectors), reach**2))
            yield np.column_stack([own[i], own[j], shifts[image], vectors[image, i, j]])

    def expected(self):
        entries = np.concatenate(list(self.near()))
        (i, j), shifts = entries[:, :2].T.astype(int), entries[:, 2 : 2 + self.axes]
        # The sign of the first number other than 0.
        sign = np.sign(np.sign(shifts) @ [4, 2, 1][: self.axes])
        keep = (i < self.rows) & ((i != j) | (sign != 0))
        if "others" in self.features:
            keep &= j >= self.count
            entries[:, 1] -= self.count
        elif "full" not in self.features:
            keep &= (i < j) | ((i == j) & (sign > 0))
        if self.scene:
            keep &= self.scene.keep(np.column_stack([i, j]))
        return entries[keep]

    def search(self, **more):
        owner = self.scene.table if self.scene else pairsieve
        search = owner.overlaps if self.has_boxes else owner.neighbors
        found = search(*self.arguments, **self.options, **more)
        if "out" in self.features:
            outs = [np.empty((2 * len(a) + 3, *a.shape[1:]), a.dtype) for a in arrays_of(found)]
            outs = [out[:: self.rng.integers(1, 3)] for out in outs]
            written = search(*self.arguments, **self.options, **more, out=tuple(outs) if outs[1:] else outs[0])
            assert_same_result(written, found)
            assert all(array.base is out.base for array, out in zip(arrays_of(written), outs, strict=True))
        return found

    def quantities(self, letters):
        found = self.search(quantities=letters)
        names = "O" * ("rows" in self.features) + letters
        return dict(zip(names, found if names[1:] else [found], strict=True))

    def check(self):
        """Returns the number of entries."""
        letters = "".join(self.rng.permutation(list("ij" if self.has_boxes else "ijSDd")))
        found, expected = self.quantities(letters), self.expected()
        entries = np.column_stack([found[letter] for letter in "ijSD" if letter in found])
        assert sorted(entries.tolist()) == sorted(expected[:, : entries.shape[1]].tolist())
        assert found["i"].dtype == found["j"].dtype == np.int64
        assert (np.diff(self.system[found["i"]]) >= 0).all()
        if not self.has_boxes:
            assert (found["S"].dtype, found["D"].dtype) == (np.int32, self.dtype)
            assert_same(found["d"], np.sqrt((found["D"] ** 2).sum(axis=1)))

        for letter, array in self.quantities(letters[: self.rng.integers(1, len(letters))]).items():
            assert_same(array, found[letter])
        pairs = self.search()
        if "rows" in self.features:
            assert_same(pairs.offsets, found["O"])
            assert (len(pairs.offsets), pairs.entries.dtype) == (self.rows + 1, np.uint32)
            pairs = pairs_of(pairs).astype(np.uint32)
        assert_same(pairs, np.column_stack([found["i"], found["j"]]).astype(np.uint32))
        return len(expected)


@pytest.mark.parametrize(
    ("has_boxes", "feature"), [*((True, name) for name in FEATURES), *((False, name) for name in POINT_FEATURES)]
)
def test_each_option_alone_and_among_others(has_boxes, feature):
    features = FEATURES if has_boxes else POINT_FEATURES
    rng, entries = np.random.default_rng([has_boxes, features.index(feature)]), 0
    for chance in [0] * 4 + [0.2, 0.5] * 12:
        entries += Case(rng, {feature, *(name for name in features if rng.random() < chance)}, has_boxes).check()
    assert entries > 100


@pytest.mark.parametrize("reach", ["cutoff", "radii", "types"])
@pytest.mark.parametrize("rows", [None, "full"])
def test_a_batch_on_threads_is_its_systems_one_by_one(rng, reach, rows):
    sizes = rng.permutation([*rng.integers(0, 30, 300), CROWD])
    offsets, cells = np.r_[0, sizes.cumsum()], TRICLINIC * np.cbrt(sizes / 20 + 0.1)[:, None, None]
    points = np.concatenate([rng.random((size, 3)) @ cell for size, cell in zip(sizes, cells, strict=True)])
    periodic, radii, types = rng.random((301, 3)) < 0.8, rng.random(len(points)), rng.integers(0, 2, len(points))

    def search(part, **options):
        options |= {
            "cutoff": dict(cutoff=2),
            "radii": dict(radii=radii[part]),
            "types": dict(cutoff=[[1, 2], [2, 0]], types=types[part]),
        }[reach]
        return np.column_stack(pairsieve.neighbors(points[part], quantities="ijSDd", rows=rows, **options)[-5:])

    alone = [search(slice(*offsets[s : s + 2]), cell=cells[s], periodic=periodic[s]) for s in range(len(sizes))]
    for entries, start in zip(alone, offsets, strict=False):
        entries[:, :2] += start
    for threads in (1, 3):
        batch = search(slice(None), systems=offsets, cell=cells, periodic=periodic, threads=threads)
        assert_same(batch, np.concatenate(alone))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("cell", [None, 3.3])
def test_a_distance_agrees_with_the_test_that_found_it(rng, dtype, cell):
    points = (3 * rng.random((60, 3))).astype(dtype)
    distances = pairsieve.neighbors(points, 1.5, cell=cell, quantities="d")
    for cutoff in distances[:40]:
        nearer = pairsieve.neighbors(points, cutoff, cell=cell, quantities="d", strict=True)
        assert_same(np.sort(nearer), np.sort(distances[distances < cutoff]))
        assert pairsieve.neighbors(points, cutoff, cell=cell, quantities="d").max(initial=0) <= cutoff


class ArrayLike:
    def __array__(self, dtype=None, copy=None):
        return TRICLINIC


@pytest.mark.parametrize(
    "cell", [TRICLINIC, TRICLINIC.astype("f4"), TRICLINIC.T, TRICLINIC.astype(">f8"), ArrayLike(), 5]
)
@pytest.mark.parametrize("periodic", [None, False, [True, False, True], (False, True, True), np.arange(3) > 1])
@pytest.mark.parametrize(
    "options", [dict(full=True), dict(quantities="dSi", strict=True), dict(quantities="j", rows="half")]
)
def test_the_call_that_rust_checks_is_like_any_other(rng, cell, periodic, options):
    points, options = lattice_points(rng, 50, span=2), dict(options, cell=cell, periodic=periodic)
    assert_same_result(pairsieve.neighbors(points, 2, **options), pairsieve.neighbors(points.tolist(), 2, **options))


def test_a_view_keeps_its_part_of_a_result(rng):
    points = rng.random((40, 1000, 3))
    views = [pairsieve.neighbors(one, 0.2, quantities="D")[5:].T for one in points]
    pairsieve.release_memory()
    for view, one in zip(views, points, strict=True):
        i, j = pairsieve.neighbors(one, 0.2, quantities="ij")
        assert_same(view, (one[j] - one[i])[5:].T)


def test_a_removed_shape_may_have_any_radius_or_type():
    table, points = pairsieve.FilterTable(category=[1, 1, 1]), np.zeros((3, 2), np.float32)
    table.remove(1)
    for reach in (dict(radii=[1, np.nan, 1]), dict(cutoff=[[1]], types=[0, -1, 0])):
        assert table.neighbors(points, **reach).tolist() == [[0, 2]]


def test_an_empty_list_is_like_the_other_set():
    points = np.zeros((2, 2), np.float32)
    for first, second in [(points, []), ([], points)]:
        assert_same(pairsieve.neighbors(first, 1, others=second, quantities="D"), points[:0])
    assert_same(
        pairsieve.neighbors([], 1, systems=[0], cell=np.empty((0, 3, 3)), quantities="i"), np.empty(0, np.int64)
    )


def columns(path, *names):
    return np.array([[float(row[name]) for name in names] for row in read_csv(SAMPLES / path)])


def assert_sample(pairs, name):
    assert sorted(pairs.tolist()) == np.loadtxt(SAMPLES / name / "expected.txt", int).tolist()


def test_the_sample_of_radii():
    spheres = columns("radii/spheres.csv", *"xyz", "radius")
    assert_sample(pairsieve.neighbors(spheres[:, :3], radii=spheres[:, 3]), "radii")


def test_the_sample_of_species():
    number, cutoffs = {"Fe": 0, "H": 1}, np.zeros((2, 2))
    for row in read_csv(SAMPLES / "species-cutoffs/cutoffs.csv"):
        cutoffs[number[row["a"]], number[row["b"]]] = cutoffs[number[row["b"]], number[row["a"]]] = float(row["cutoff"])
    types = [number[row["element"]] for row in read_csv(SAMPLES / "species-cutoffs/atoms.csv")]
    points = columns("species-cutoffs/atoms.csv", *"xyz")
    assert_sample(pairsieve.neighbors(points, cutoffs, types=types), "species-cutoffs")


def test_the_sample_of_tiles():
    boxes = columns("strict-overlap/boxes.csv", "minX", "minY", "maxX", "maxY")
    assert_sample(pairsieve.overlaps(boxes[:, :2], boxes[:, 2:], strict=True), "strict-overlap")
