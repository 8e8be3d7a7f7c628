"""The stored form. A file in samples/ is never rewritten: a new version gets new files."""

import pickle
import pickletools
from dataclasses import astuple
from pathlib import Path

import pytest

from pairsieve import FilterTable, Layers
from scenes import assert_same

SAMPLES = Path(__file__).parent / "samples"


def table_with_masks():
    table = FilterTable(
        category=[1, 2**31, 4, 1, 1],
        mask=[-1, 5, 2**31, 1, 1],
        world=[-1, 2**40, 2**40, 0, 0],
        body=[-1, 7, 8, 9, 10],
        static=[True, False, False, False, False],
        mode=["and", "or", "or", "and", "and"],
        exclusions=[[2, 1]],
        engine="rapier",
    )
    table.remove(4)
    table.remove(3)
    return table


def table_with_layers():
    layers = Layers({"terrain": ["tank", "brück"], "tank": ["tank"], "brück": []})
    return FilterTable(group=[0, -(2**40), -(2**40), 0], layer=["terrain", "tank", "tank", "brück"], layers=layers)


def table_with_lists():
    return FilterTable(
        body=[7, 7, 2**40, 9, 9], body_exclusions=[[2**40, 7]], forced_pairs=[[2, 0]], forced_bodies=[[9, 9]]
    )


def contents(table):
    layers = None if table.layers is None else (table.layers.names, table.layers.matrix().tolist())
    shapes = [table.shape(index) for index in range(len(table))]
    lists = table.exclusions(), table.forced_pairs(), table.body_exclusions(), table.forced_bodies(), table.vacancies()
    return table.engine, layers, shapes, [array.tolist() for array in lists]


@pytest.mark.parametrize("version", [1, 2])
def test_a_table_with_masks_still_opens(version):
    table = pickle.loads((SAMPLES / f"masks-v{version}.pickle").read_bytes())
    assert contents(table) == contents(table_with_masks())
    assert astuple(table.shape(1)) == (2**31, 5, 0, 2**40, 7, False, "or", 0)
    assert table.mask([[0, 1], [1, 2], [0, 3]]).tolist() == [True, False, False]
    assert [table.insert() for _ in range(3)] == [3, 4, 5]


@pytest.mark.parametrize("version", [1, 2])
def test_a_table_with_layers_still_opens(version):
    table = pickle.loads((SAMPLES / f"layers-v{version}.pickle").read_bytes())
    assert contents(table) == contents(table_with_layers())
    assert table.mask([[0, 1], [1, 2], [1, 3], [0, 3]]).tolist() == [True, False, False, True]


def test_a_table_with_lists_still_opens():
    table = pickle.loads((SAMPLES / "lists-v2.pickle").read_bytes())
    assert contents(table) == contents(table_with_lists())
    assert table.mask([[0, 2], [1, 2], [3, 4], [0, 1]]).tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("sample", "build"), [("masks", table_with_masks), ("layers", table_with_layers), ("lists", table_with_lists)]
)
def test_what_is_written_now_has_a_sample(sample, build):
    def values(stored):
        return [value for _, value, _ in pickletools.genops(stored) if isinstance(value, str | bytes)]

    version = build().__getstate__()["version"]
    stored = values((SAMPLES / f"{sample}-v{version}.pickle").read_bytes())
    assert set(values(pickle.dumps(build(), 4))) == set(stored)
    assert not any("numpy" in str(value) or "pairsieve._" in str(value) for value in stored)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(scene, protocol):
    for table in (FilterTable(), FilterTable(layers=Layers({})), table_with_masks(), table_with_layers(), scene.table):
        loaded = pickle.loads(pickle.dumps(table, protocol))
        assert contents(loaded) == contents(table)
    pairs = scene.pairs(5000)
    assert_same(loaded.mask(pairs), scene.keep(pairs))


def test_added_attributes_travel_along():
    table = table_with_layers()
    table.step, table.layers.source = 7, "game.toml"
    loaded = pickle.loads(pickle.dumps(table))
    assert (loaded.step, loaded.layers.source) == (7, "game.toml")


def test_unused_fields_take_no_room():
    assert len(pickle.dumps(FilterTable(body=range(10_000)))) < 8 * 10_000 + 500


@pytest.mark.parametrize(
    ("original", "change", "message"),
    [
        (table_with_masks(), {"version": 3}, "format version 3.*upgrade"),
        (table_with_masks(), {"shapes": 6}, "category has 5 values for 6 shapes"),
        (table_with_layers().layers, {"version": 2}, "format version 2.*upgrade"),
        (table_with_layers().layers, {"matrix": b"\0"}, "does not fit its 3 layers"),
    ],
)
def test_newer_and_damaged_states_are_refused(original, change, message):
    with pytest.raises(ValueError, match=message):
        object.__new__(type(original)).__setstate__({**original.__getstate__(), **change})
