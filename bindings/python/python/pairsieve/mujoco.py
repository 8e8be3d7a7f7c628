"""The geom pairs that MuJoCo allows, as a table. It needs the extra `pairsieve[mujoco]`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, combinations_with_replacement, compress, product
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._integers import flag, integer
from ._layers import Layers
from ._midphase import skipped_pairs
from ._model import (
    Geom,
    Model,
    body_label,
    filtered_parent,
    geom_label,
    read,
    why_bodies_are_apart,
    why_else_apart,
    why_geoms_are_apart,
    why_types_are_apart,
)
from ._reports import Explanation
from ._table import FilterTable

__all__ = ["ModelTable", "table"]

MAX_SHAPES = 2**31 - 1


def table(model: Any, worlds: int = 1, shared_static: bool = False) -> "ModelTable":
    """The table of a `mujoco.MjModel`, cloned into `worlds`. Geom `g` of world `w` is shape `w * ngeom + g`.

    With `shared_static`, the geoms that are fixed to the world come first, once, and meet every world.
    The other geoms follow, world by world. `geom_ids` and `world_ids` say which each shape is.

    It follows `contype` and `conaffinity` of geoms and bodies, welded bodies, parents and children,
    bodies without a degree of freedom, types that cannot collide, `<exclude>`, `<pair>`, and the
    flags `contact`, `constraint`, `filterparent` and `midphase`. It copies what it reads, so later
    changes to the model do not show. Raises ValueError while `mjcb_contactfilter` is set.
    """
    facts = read(model)
    # A mocap body has no degree of freedom, but each world may put it elsewhere.
    is_fixed = (model.body_weldid == 0) & (model.body_mocapid[model.body_rootid] < 0)
    shared = np.flatnonzero(is_fixed[model.geom_bodyid] & flag(shared_static, "shared_static")).tolist()
    cloned = model.ngeom - len(shared)
    most = (MAX_SHAPES - len(shared)) // max(cloned, 1)
    if not 1 <= (worlds := integer(worlds, "worlds")) <= most:
        raise ValueError(f"worlds must be from 1 to {most}, not {worlds}")
    world_ids, geom_ids = _locate(np.arange(len(shared) + worlds * cloned), model.ngeom, shared)
    kinds = [Geom(*fields) for fields in facts["geoms"]]
    # Clearing the bits of a geom that meets nothing saves excluding it from every other.
    is_on = np.array([not facts["disabled"] and bool(kind.body_contype or kind.body_conaffinity) for kind in kinds])
    facts["skipped"] = [] if facts["disabled"] else list(skipped_pairs(model, kinds))
    clashes = _clashes(compress(kinds, is_on))
    parts = _parts(facts, kinds, clashes)
    forced = [(a, b) for a, b in facts["pairs"] if not (facts["disabled"] or why_types_are_apart(kinds[a], kinds[b]))]
    # Every world repeats the same body ids, so all share one list of pairs.
    built = ModelTable(
        category=np.where(is_on, model.geom_contype, 0)[geom_ids],
        mask=np.where(is_on, model.geom_conaffinity, 0)[geom_ids],
        world=world_ids,
        body=np.array(parts, np.int64)[geom_ids],
        static=np.logical_not(facts["moves"])[model.geom_bodyid][geom_ids],
        body_exclusions=[
            *_excluded(facts, parts),
            *_clashing(kinds, clashes, parts),
            *((parts[a], parts[b]) for a, b in facts["skipped"]),
        ],
        forced_bodies=[(parts[a], parts[b]) for a, b in forced],
        engine="mujoco",
    )
    built._model, built._shared = facts, shared
    return built


class ModelTable(FilterTable):
    """What `table` returns: a `FilterTable` whose `explain` speaks of the model.

    Its `body` ids are its own. Geoms share one if no test of MuJoCo's tells their bodies apart.
    """

    _model: Model
    # The geoms that all worlds share. A pickle from before there were any lacks it.
    _shared: Sequence[int] = ()

    def geom_ids(self) -> NDArray[np.intp]:
        """The geom of each shape."""
        return self._locate(np.arange(len(self)))[1]

    def world_ids(self) -> NDArray[np.intp]:
        """The world of each shape, or -1 where all worlds share it."""
        return self._locate(np.arange(len(self)))[0]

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
        worlds, _ = self._locate([self._index(shape) for shape in (a, b) if not isinstance(shape, str)])
        world = int(worlds.max(initial=0))
        shapes = [self._named(shape, world) if isinstance(shape, str) else self._index(shape) for shape in (a, b)]
        plain = super().explain(*shapes)
        # An edit of the table may have a reason that the model does not know.
        if (reason := self._reason(plain, *self._locate(shapes)[1].tolist())) is None:
            return plain
        lines = ["keep" if plain.keep else "drop", f"Reason: {reason}.", "", *map(self._describe, shapes)]
        return replace(plain, reason=reason, _text="\n".join(lines))

    def _locate(self, shapes: Sequence[int] | NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        return _locate(np.asarray(shapes, np.intp), len(self._model["geom_names"]), self._shared)

    def _named(self, name: str, world: int) -> int:
        geom, shared = self._geom(name), self._shared
        if geom in shared:
            return shared.index(geom)
        cloned = len(self._model["geom_names"]) - len(shared)
        return len(shared) + world * cloned + geom - sum(other < geom for other in shared)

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
        other_reason = why_else_apart(model, a, b)
        if plain.line in ("body", "static", "excluded"):
            return why_bodies_are_apart(model, model["geom_bodies"][a], model["geom_bodies"][b]) or other_reason
        if plain.line == "forced" and sorted([a, b]) in model["pairs"]:
            return f"a <pair> lists {geom_label(model, a)} and {geom_label(model, b)}, which overrides every other test"
        if plain.line != "masks":
            return None
        for direction, (mask, category) in zip(plain.directions, ((a, b), (b, a)), strict=True):
            if direction.shared:
                owner, other = geom_label(model, category), geom_label(model, mask)
                return f"the contype of {owner} and the conaffinity of {other} share {direction.shared:#x}"
        return other_reason or "neither geom's contype shares a bit with the other's conaffinity"

    def _describe(self, shape: int) -> str:
        model, fields = self._model, self.shape(shape)
        (world,), (geom,) = self._locate([shape])
        bits = "removed" if fields is None else f"contype {fields.category:#x}, conaffinity {fields.mask:#x}"
        body = body_label(model, model["geom_bodies"][geom])
        where = "every world" if world < 0 else f"world {world}"
        return f"{geom_label(model, geom)} (geom {geom} of {where}, on {body}): {bits}"


def _locate(shapes: NDArray[np.intp], geoms: int, shared: Sequence[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The world and the geom of each of `shapes`. The shared geoms come first, and then the others of each world."""
    first = np.array(shared, np.intp)
    order = np.concatenate([first, np.delete(np.arange(geoms), first)])
    worlds, places = np.divmod(shapes - len(first), max(geoms - len(first), 1))
    is_shared = shapes < len(first)
    # Only a shape that was inserted later can lie past the geoms.
    return np.where(is_shared, -1, worlds), np.append(order, -1)[np.where(is_shared, shapes, len(first) + places)]


def _clashes(kinds: Iterable[Geom]) -> list[tuple[Geom, Geom]]:
    """The kinds of geom that MuJoCo keeps apart, though their bits meet and one of them moves."""
    pairs = combinations_with_replacement(dict.fromkeys(kinds), 2)
    return [(a, b) for a, b in pairs if (a.moves or b.moves) and why_geoms_are_apart(a, b)]


def _parts(model: Model, kinds: list[Geom], clashes: list[tuple[Geom, Geom]]) -> list[int]:
    """A number for each geom: one for each welded body, but apart for what a list or a clash names."""
    bodies = {body for pair in model["excludes"] for body in pair}
    geoms = {geom for pair in model["pairs"] + model["skipped"] for geom in pair}
    clashing = {kind for pair in clashes for kind in pair}
    numbers: dict[tuple[object, ...], int] = {}
    keys = (
        (
            model["welds"][body],
            body if body in bodies else -1,
            geom if geom in geoms else -1,
            kind if kind in clashing else None,
        )
        for geom, (body, kind) in enumerate(zip(model["geom_bodies"], kinds, strict=True))
    )
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _clashing(kinds: list[Geom], clashes: list[tuple[Geom, Geom]], parts: list[int]) -> Iterator[tuple[int, int]]:
    of_kind: defaultdict[Geom, set[int]] = defaultdict(set)
    for kind, part in zip(kinds, parts, strict=True):
        of_kind[kind].add(part)
    for a, b in clashes:
        yield from combinations(of_kind[a], 2) if a == b else product(of_kind[a], of_kind[b])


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
