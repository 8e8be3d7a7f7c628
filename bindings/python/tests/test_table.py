"""Building, reading and editing a table."""

import copy
from dataclasses import astuple

import numpy as np
import pytest

import pairsieve
from pairsieve import FilterTable
from scenes import INTEGER_TYPES, assert_same

ALL = 2**64 - 1


@pytest.mark.parametrize("dtype", INTEGER_TYPES)
def test_fields_of_any_dtype_and_stride(dtype):
    values = np.array([1, 0, 2, 0, np.iinfo(np.dtype(dtype)).max >> 1], dtype)[::2]
    columns = FilterTable(category=values, mask=values, group=values, world=values, body=values).columns()
    for name in ("category", "mask", "group", "world", "body"):
        assert columns[name].tolist() == values.tolist()


def test_negative_bits_are_twos_complement():
    assert FilterTable(mask=np.array([-1, -2], np.int8)).columns()["mask"].tolist() == [ALL, ALL - 1]
    assert FilterTable(category=[-(2**31)], engine="matter").shape(0).category == 2**31


def test_a_list_is_never_read_through_a_float():
    assert FilterTable(mask=[-1, 2**63 + 1, np.uint8(3)]).columns()["mask"].tolist() == [ALL, 2**63 + 1, 3]


def test_defaults_are_the_engines():
    assert astuple(FilterTable(group=[0]).shape(0)) == (1, ALL, 0, -1, -1, False, "and", 0)
    assert FilterTable(body=[3], engine="MuJoCo").shape(0).mask == 1
    assert [FilterTable(engine=name).engine for name in pairsieve.engines()] == pairsieve.engines()
    assert repr(FilterTable([1], engine="ode")) == "<pairsieve.FilterTable of 1 shapes, ode: masks OR, no groups>"


def test_a_single_value_is_for_every_shape():
    table = FilterTable(category=[1, 2], mask=ALL, group=-3, static=True, mode="or")
    assert astuple(table.shape(1)) == (2, ALL, -3, -1, -1, True, "or", 0)


def test_the_table_copies_its_fields():
    mask = np.array([1, 1], np.uint64)
    table = FilterTable(mask=mask)
    mask[:] = table.columns()["mask"][:] = 0
    assert table.count([[0, 1]]) == 1


def test_columns_rebuild_the_table(scene):
    rebuilt, pairs = FilterTable(**scene.table.columns(), exclusions=scene.table.exclusions()), scene.pairs(5000)
    assert_same(rebuilt.mask(pairs), scene.keep(pairs))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"category": np.ones(2)}, TypeError, "category must hold integers, not float64"),
        ({"mask": [1, 2.5]}, TypeError, r"mask\[1\] must be an integer, not 2.5"),
        ({"mask": [True]}, TypeError, "not True"),
        ({"mask": [1, 2**64]}, ValueError, rf"mask\[1\] is {2**64}"),
        ({"group": np.array([2**63], np.uint64)}, ValueError, rf"group\[0\] is {2**63}"),
        ({"category": [1, 2], "mask": [1]}, ValueError, "mask has length 1, but should have 2"),
        ({"category": [[1, 2]]}, ValueError, r"not shape \(1, 2\)"),
        ({"category": 1}, ValueError, "number of shapes"),
        ({"static": [0, 2]}, ValueError, r"static\[1\] is 2"),
        ({"mode": ["and", "xor"]}, ValueError, "not 'xor'"),
        ({"category": [1, 1 << 24], "engine": "box2d2"}, ValueError, "shape 1: category 16777216"),
        ({"group": [1], "engine": "bullet"}, ValueError, "bullet has no groups"),
        ({"engine": "box2d"}, ValueError, 'unknown engine "box2d".*box2d3'),
        ({"body": [1, 2], "exclusions": [[0, 2]]}, IndexError, r"exclusions\[0, 1\] is 2"),
        ({"body": [1, 2], "exclusions": [[0, -1]]}, IndexError, "is -1"),
        ({"body": [1, 2], "exclusions": [0, 1]}, ValueError, r"exclusions must have shape \(N, 2\)"),
    ],
)
def test_bad_tables(arguments, error, message):
    with pytest.raises(error, match=message):
        FilterTable(**arguments)


def test_set_changes_only_the_given_fields():
    table = FilterTable(category=[1, 1], body=[4, 5])
    counts = []
    for mask in (0, -1):
        table.set(0, mask=mask)
        counts.append(table.count([[0, 1]]))
    assert counts == [0, 1]
    assert astuple(table.shape(0)) == (1, ALL, 0, -1, 4, False, "and", 0)


def test_set_many_shapes(scene):
    chosen, pairs = np.array([70, 3, 41], np.uint8), scene.pairs(5000)
    scene.table.set(chosen, category=[8, 4, 2], world=1, static=False)
    for name, values in {"category": [8, 4, 2], "world": 1, "static": False}.items():
        scene.fields[name][chosen] = values
    assert_same(scene.table.mask(pairs), scene.keep(pairs))


@pytest.mark.parametrize(
    ("index", "fields", "error", "message"),
    [
        ([0, 0, 1], {"category": [2, 4, 1 << 16]}, ValueError, "shape 1: category 65536"),
        ([0, 2], {"category": 2}, IndexError, "shape 2 was removed"),
        ([0, 3], {"category": 2}, IndexError, r"index\[1\] is 3"),
        (-1, {"category": 2}, IndexError, "index is -1"),
        ([[0]], {"category": 2}, ValueError, "at most one dimension"),
        ([0, 1], {"category": [2]}, ValueError, "length 1, but should have 2"),
        (0, {"categories": 2}, TypeError, "no field 'categories'; choose from category"),
    ],
)
def test_a_failed_set_changes_nothing(index, fields, error, message):
    table = FilterTable(category=[1, 1, 1], engine="box2d2")
    table.remove(2)
    with pytest.raises(error, match=message):
        table.set(index, **fields)
    assert table.columns()["category"].tolist() == [1, 1, 1]


def test_insert_and_remove():
    table = FilterTable(engine="godot")
    assert [table.insert(), table.insert(body=8), table.insert(category=3)] == [0, 1, 2]
    table.exclude(0, 1)
    assert astuple(table.remove(1)) == (1, 1, 0, -1, 8, False, "and", 0)
    assert (len(table), table.shape(1), table.vacancies().tolist()) == (3, None, [1])
    assert table.mask([[0, 1], [0, 2]]).tolist() == [False, True]
    with pytest.raises(IndexError, match="shape 1 was removed"):
        table.remove(1)
    assert table.insert() == 1
    assert table.mask([[0, 1]]).tolist() == [True]


def test_exclusions():
    table = FilterTable(category=[1, 1, 1], exclusions=[[2, 1]])
    assert [table.exclude(1, 0), table.exclude(0, 1), table.is_excluded(1, 2)] == [True, False, True]
    assert table.exclusions().tolist() == [[0, 1], [1, 2]]
    assert [table.unexclude(1, 2), table.unexclude(1, 2), table.is_excluded(1, 2)] == [True, False, False]
    assert table.mask([[0, 1], [1, 2]]).tolist() == [False, True]


@pytest.mark.parametrize(("index", "error"), [(-1, IndexError), (2, IndexError), (2**70, IndexError), (0.5, TypeError)])
def test_a_bad_shape_is_named(index, error):
    table = FilterTable(category=[1, 1])
    for call in (table.shape, table.remove):
        with pytest.raises(error, match=str(index)):
            call(index)
    for call in (table.exclude, table.unexclude, table.is_excluded, table.explain):
        with pytest.raises(error, match=str(index)):
            call(0, index)


@pytest.mark.parametrize("duplicate", [FilterTable.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(duplicate):
    table = FilterTable(category=[1, 1])
    other = duplicate(table)
    other.set(0, mask=0)
    table.insert()
    assert (table.count([[0, 1]]), other.count([[0, 1]]), len(other)) == (1, 0, 2)
