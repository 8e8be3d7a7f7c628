"""The geom pairs that MuJoCo allows, as a table. It needs the extra `pairsieve[mujoco]`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, product
from typing import Any, SupportsIndex

import numpy as np

from ._integers import integer
from ._layers import Layers
from ._model import Model, body_label, filtered_parent, geom_label, read, why_bodies_are_apart
from ._reports import Explanation
from ._table import FilterTable

__all__ = ["ModelTable", "table"]

MAX_SHAPES = 2**31 - 1


def table(model: Any, worlds: int = 1) -> "ModelTable":
    """The table of a `mujoco.MjModel`, cloned into `worlds`. Geom `g` of world `w` is shape `w * ngeom + g`.

    It follows `contype` and `conaffinity`, welded bodies, parents and children, bodies without a
    degree of freedom, `<exclude>`, the flag `filterparent` and each `<pair>`. It copies what it
    reads, so later changes to the model do not show.
    """
    facts, geoms = read(model), model.ngeom
    if not 1 <= (worlds := integer(worlds, "worlds")) <= MAX_SHAPES // max(geoms, 1):
        raise ValueError(f"worlds must be from 1 to {MAX_SHAPES // max(geoms, 1)}, not {worlds}")
    parts = _parts(facts)
    # Every world repeats the same body ids, so all share one list of pairs.
    built = ModelTable(
        category=np.tile(model.geom_contype, worlds),
        mask=np.tile(model.geom_conaffinity, worlds),
        world=np.arange(worlds if geoms else 0).repeat(geoms),
        body=np.tile(np.array(parts, np.int64), worlds),
        static=np.tile(np.logical_not(facts["moves"])[model.geom_bodyid], worlds),
        body_exclusions=list(_excluded(facts, parts)),
        forced_bodies=[(parts[a], parts[b]) for a, b in facts["pairs"]],
        engine="mujoco",
    )
    built._model = facts
    return built


class ModelTable(FilterTable):
    """What `table` returns: a `FilterTable` whose `explain` speaks of the model.

    Its `body` ids are its own. Geoms share one if no test of MuJoCo's tells their bodies apart.
    """

    _model: Model

    def explain(
        self,
        a: SupportsIndex | str,
        b: SupportsIndex | str,
        *,
        names: Iterable[str] | None = None,
        layers: Layers | None = None,
    ) -> Explanation:
        """Why MuJoCo keeps or drops the pair, in its terms.

        `a` and `b` are shapes, or names of geoms, or names of bodies that have one geom. A name
        is in the world of the other argument, or else in world 0. With `names` or `layers`, the
        report is that of any table.
        """
        geoms = len(self._model["geom_names"])
        if names is not None or layers is not None or geoms == 0:
            return super().explain(a, b, names=names, layers=layers)
        start = next((self._index(shape) // geoms * geoms for shape in (a, b) if not isinstance(shape, str)), 0)
        shapes = [start + self._geom(shape) if isinstance(shape, str) else self._index(shape) for shape in (a, b)]
        plain = super().explain(*shapes)
        # An edit of the table may have a reason that the model does not know.
        if (reason := self._reason(plain, *(shape % geoms for shape in shapes))) is None:
            return plain
        lines = ["keep" if plain.keep else "drop", f"Reason: {reason}.", "", *map(self._describe, shapes)]
        return replace(plain, reason=reason, _text="\n".join(lines))

    def _geom(self, name: str) -> int:
        model = self._model
        if name and name in model["geom_names"]:
            return model["geom_names"].index(name)
        if not name or name not in model["body_names"]:
            raise ValueError(f"the model has no geom or body called {name!r}")
        body = model["body_names"].index(name)
        geoms = [geom for geom, owner in enumerate(model["geom_bodies"]) if owner == body]
        if len(geoms) != 1:
            raise ValueError(f"body {name!r} has the geoms {geoms}; name one geom, or give its index")
        return geoms[0]

    def _reason(self, plain: Explanation, a: int, b: int) -> str | None:
        model = self._model
        if plain.line in ("body", "static", "excluded"):
            return why_bodies_are_apart(model, model["geom_bodies"][a], model["geom_bodies"][b])
        if plain.line == "forced" and sorted([a, b]) in model["pairs"]:
            return f"a <pair> lists {geom_label(model, a)} and {geom_label(model, b)}, which overrides every other test"
        if plain.line != "masks":
            return None
        for direction, (mask, category) in zip(plain.directions, ((a, b), (b, a)), strict=True):
            if direction.shared:
                owner, other = geom_label(model, category), geom_label(model, mask)
                return f"the contype of {owner} and the conaffinity of {other} share {direction.shared:#x}"
        return "neither geom's contype shares a bit with the other's conaffinity"

    def _describe(self, shape: int) -> str:
        model, fields = self._model, self.shape(shape)
        world, geom = divmod(shape, len(model["geom_names"]))
        bits = "removed" if fields is None else f"contype {fields.category:#x}, conaffinity {fields.mask:#x}"
        body = body_label(model, model["geom_bodies"][geom])
        return f"{geom_label(model, geom)} (geom {geom} of world {world}, on {body}): {bits}"


def _parts(model: Model) -> list[int]:
    """A number for each geom: one for each welded body, but apart for what an <exclude> or a <pair> names."""
    bodies = {body for pair in model["excludes"] for body in pair}
    geoms = {geom for pair in model["pairs"] for geom in pair}
    numbers: dict[tuple[int, int, int], int] = {}
    keys = (
        (model["welds"][body], body if body in bodies else -1, geom if geom in geoms else -1)
        for geom, body in enumerate(model["geom_bodies"])
    )
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _excluded(model: Model, parts: list[int]) -> Iterator[tuple[int, int]]:
    of_weld: defaultdict[int, set[int]] = defaultdict(set)
    of_body: defaultdict[int, set[int]] = defaultdict(set)
    for part, body in zip(parts, model["geom_bodies"], strict=True):
        of_weld[model["welds"][body]].add(part)
        of_body[body].add(part)
    for weld, own in of_weld.items():
        # The parts of a body that cannot move are static, which parts them already.
        if model["moves"][weld]:
            yield from combinations(own, 2)
        if (parent := filtered_parent(model, weld)) is not None:
            yield from product(own, of_weld.get(parent, ()))
    for a, b in model["excludes"]:
        yield from product(of_body[a], of_body[b])
