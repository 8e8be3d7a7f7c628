"""`explain`, `check` and `breakdown`."""

import numpy as np
import pytest

from pairsieve import Direction, DroppedKinds, FilterTable, Kind, Layers


def test_explain_and_breakdown_agree_with_the_verdicts(scene):
    pairs = scene.pairs(500)
    found = [scene.table.explain(a, b) for a, b in pairs]
    assert [why.keep for why in found] == scene.keep(pairs).tolist()
    lines = [why.line for why in found if not why.keep]
    assert set(lines) == {"world", "body", "static", "excluded", "group", "masks"}
    dropped_by = scene.table.breakdown(pairs).dropped_by
    assert dropped_by == {line: lines.count(line) for line in {*dropped_by, *lines}}


def test_explain_names_the_bit_that_a_mask_lacks():
    why = FilterTable(category=[4, 1], mask=[2, -1]).explain("ship", 1, names=np.array(["ship", "wall"]))
    assert why.directions == (
        Direction(shape=0, other=1, shared=0, lacking=1),
        Direction(shape=1, other=0, shared=4, lacking=0),
    )
    assert str(why).startswith("drop\n")
    assert "ship (shape 0) does not accept wall (shape 1): its mask lacks bit 0" in str(why)


def test_reports_name_layers():
    layers = Layers({"tank": ["tank"], "ghost": []})
    assert "layer ghost" in str(FilterTable(layer=[0, 1], layers=layers).explain(0, 1))
    table = FilterTable(*layers.filters())
    assert "layer ghost" in str(table.explain(0, 1, layers=layers))
    assert any("layer ghost" in finding.place for finding in table.check(layers=layers))


@pytest.mark.parametrize(
    ("names", "message"),
    [(None, "0 shapes called 'a'"), (["a", "a"], "2 shapes called 'a'"), (["a"], "names has length 1")],
)
def test_explain_needs_one_shape_of_a_name(names, message):
    with pytest.raises(ValueError, match=message):
        FilterTable(category=[1, 1]).explain("a", 1, names=names)


def test_check():
    assert FilterTable(category=[1, 1]).check() == []
    finding = FilterTable(category=[1, 0, 1, 0]).check(names=["a", "ghost", "b", "wisp"])[0]
    assert (finding.problem, finding.severity, finding.shapes) == ("zero-category", "warning", (1, 3))
    assert "ghost" in finding.place
    assert all(part in str(finding) for part in (finding.place, finding.cause, finding.fix))


def test_breakdown_of_a_flooded_broad_phase():
    table = FilterTable(category=[2] * 1000 + [1], mask=[1] * 1000 + [2])
    breakdown, ball = table.breakdown(np.triu_indices(1001, 1)), Kind(category=2, mask=1, layer=0)
    assert (breakdown.pairs, breakdown.kept, breakdown.is_exact) == (500_500, 1000, True)
    assert breakdown.kinds == (DroppedKinds(first=ball, second=ball, dropped=499_500),)
