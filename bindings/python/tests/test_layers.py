"""Named layers, as masks and as a matrix."""

import itertools

import numpy as np
import pytest

from pairsieve import FilterTable, Layers
from scenes import assert_same

TANKS = Layers({"terrain": ["tank", "brick", "bullet"], "tank": {"tank", "bullet"}, "brick": [], "bullet": ()})


def verdicts(table):
    return table.mask(list(itertools.product(range(len(table)), repeat=2))).reshape(len(table), -1)


def random_matrix(rng, layers):
    upper = np.triu(rng.random((layers, layers)) < 0.5)
    return upper | upper.T


def test_names_and_matrix():
    assert (len(TANKS), TANKS.names[1], TANKS.index_of("brick")) == (4, "tank", 2)
    assert TANKS.matrix().astype(int).tolist() == [[0, 1, 1, 1], [1, 1, 0, 1], [1, 0, 0, 0], [1, 1, 0, 0]]


@pytest.mark.parametrize("engine", [None, "box2d2", "mujoco", "rapier"])
def test_masks_give_the_matrix(engine):
    assert_same(verdicts(FilterTable(*TANKS.filters(engine), engine=engine)), TANKS.matrix())


def test_forty_layers_of_eleven_kinds_fit_sixteen_bits(rng):
    kinds = np.arange(40) % 11
    matrix = random_matrix(rng, 11)[np.ix_(kinds, kinds)]
    assert_same(verdicts(FilterTable(*Layers.from_matrix(matrix).filters("box2d2"), engine="box2d2")), matrix)


def test_the_matrix_decides_where_bits_run_out(rng):
    matrix = random_matrix(rng, 70)
    layers = Layers.from_matrix(matrix)
    with pytest.raises(ValueError, match=r"would take \d+ bits"):
        layers.filters("box2d2")
    assert_same(verdicts(FilterTable(layer=np.arange(70), layers=layers, engine="box2d2")), matrix)


def test_shapes_take_layers_by_name_or_number():
    table = FilterTable(layer=["tank", 2], layers=TANKS)
    assert (table.layers, table.count([[0, 1]])) == (TANKS, 0)
    table.set(1, layer="bullet")
    assert table.insert(layer="terrain") == 2
    assert table.count([[0, 1], [1, 2]]) == 2
    assert FilterTable(**table.columns(), layers=TANKS).columns()["layer"].tolist() == [1, 3, 0]


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (lambda: Layers({"tank": ["tnak"]}), ValueError, 'did you mean "tank"'),
        (lambda: Layers({"tank": "tank"}), TypeError, "list of names, not 'tank'"),
        (lambda: Layers({1: []}), TypeError, "string, not 1"),
        (lambda: Layers(["tank"]), TypeError, "must map each name"),
        (lambda: Layers.from_matrix([[0, 1], [0, 0]]), ValueError, r"\[0, 1\] differs from \[1, 0\]"),
        (lambda: Layers.from_matrix([[1, 1]]), ValueError, "square"),
        (lambda: Layers.from_matrix([[1]], ["a", "b"]), ValueError, "names has length 2"),
        (lambda: TANKS.filters("newton"), ValueError, "groups alone"),
        (lambda: FilterTable(layer=["bulet"], layers=TANKS), ValueError, 'did you mean "bullet"'),
        (lambda: FilterTable(layer=[4], layers=TANKS), ValueError, "layer 4 is out of range"),
        (lambda: FilterTable(layer=[-1], layers=TANKS), ValueError, r"layer\[0\] is -1"),
        (lambda: FilterTable(layer=[0]), ValueError, "layer needs layers="),
        (lambda: FilterTable(mask=[0], layers=TANKS), ValueError, "mask would be ignored"),
        (lambda: FilterTable(layer=[0], layers={"a": []}), TypeError, "not dict"),
    ],
)
def test_mistakes(build, error, message):
    with pytest.raises(error, match=message):
        build()
