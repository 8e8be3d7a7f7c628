"""What MuJoCo's collision filter reads of a model, and that filter in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypedDict

# MuJoCo has no collision function for these, or one that only warns.
UNSUPPORTED_TYPES = [["plane", "plane"], ["hfield", "plane"], ["hfield", "hfield"], ["hfield", "sdf"]]


class Geom(NamedTuple):
    """What MuJoCo tests of a geom, beside its body's place in the model."""

    type: str
    contype: int
    conaffinity: int
    # The next four are fixed by compiling, and do not follow later edits of the geoms' bits.
    body_contype: int
    body_conaffinity: int
    # The midphase's bounding volume hierarchy, which leaves out the geoms that had no bits.
    body_has_bvh: bool
    is_in_bvh: bool
    moves: bool


class _Tree(TypedDict):
    geom_names: list[str]
    geom_bodies: list[int]
    body_names: list[str]
    # The body that each is welded to. The next two lists speak of that one.
    welds: list[int]
    parent_welds: list[int]
    moves: list[bool]
    filters_parents: bool
    excludes: list[list[int]]
    pairs: list[list[int]]


class Model(_Tree, total=False):
    """Plain lists, so that a table pickles without MuJoCo. Older pickles lack these keys."""

    # The fields of each `Geom`.
    geoms: list[tuple[Any, ...]]
    # Why MuJoCo makes no contact at all.
    disabled: str | None
    # The pairs that `_midphase` finds.
    skipped: list[list[int]]


def read(model: Any) -> Model:
    import mujoco

    if not isinstance(model, mujoco.MjModel):
        raise TypeError(f"model must be a mujoco.MjModel, not {type(model).__name__}")
    if mujoco.get_mjcb_contactfilter() is not None:
        raise ValueError(
            "mjcb_contactfilter is set, and decides in place of contype and conaffinity; "
            "a table cannot follow it, so clear it while you build one"
        )
    welds = model.body_weldid
    return Model(
        geom_names=[model.geom(geom).name for geom in range(model.ngeom)],
        geom_bodies=model.geom_bodyid.tolist(),
        body_names=[model.body(body).name for body in range(model.nbody)],
        welds=welds.tolist(),
        parent_welds=welds[model.body_parentid[welds]].tolist(),
        moves=(model.body_dofnum[welds] > 0).tolist(),
        filters_parents=not _is_disabled(model, "filterparent"),
        excludes=[list(divmod(signature % 2**32, 2**16)) for signature in model.exclude_signature.tolist()],
        pairs=[sorted(pair) for pair in zip(model.pair_geom1.tolist(), model.pair_geom2.tolist(), strict=True)],
        geoms=list(map(tuple, _read_geoms(model))),
        disabled=_why_disabled(model),
    )


def _is_disabled(model: Any, flag: str) -> bool:
    import mujoco

    return bool(int(model.opt.disableflags) & int(getattr(mujoco.mjtDisableBit, f"mjDSBL_{flag.upper()}")))


def _why_disabled(model: Any) -> str | None:
    for flag in ("constraint", "contact"):
        if _is_disabled(model, flag):
            return f"the flag {flag} is disabled"
    return "the model has no body but the world" if model.nbody + model.nflex < 2 else None


def _read_geoms(model: Any) -> Iterator[Geom]:
    import mujoco

    has_midphase = not _is_disabled(model, "midphase")
    for body in range(model.nbody):
        start, first = model.body_bvhadr[body], model.body_geomadr[body]
        has_bvh = has_midphase and bool(start >= 0)
        leaves = set(model.bvh_nodeid[start : start + model.body_bvhnum[body]].tolist()) if has_bvh else set()
        for geom in range(first, first + model.body_geomnum[body]):
            yield Geom(
                type=mujoco.mjtGeom(model.geom_type[geom]).name.removeprefix("mjGEOM_").lower(),
                contype=int(model.geom_contype[geom]),
                conaffinity=int(model.geom_conaffinity[geom]),
                body_contype=int(model.body_contype[body]),
                body_conaffinity=int(model.body_conaffinity[body]),
                body_has_bvh=has_bvh,
                is_in_bvh=geom in leaves,
                moves=bool(model.body_dofnum[model.body_weldid[body]] > 0),
            )


def bits_meet(a: Geom, b: Geom) -> bool:
    return bool(a.contype & b.conaffinity or b.contype & a.conaffinity)


def why_types_are_apart(a: Geom, b: Geom) -> str | None:
    """The one test that a <pair> does not override."""
    is_unsupported = sorted([a.type, b.type]) in UNSUPPORTED_TYPES
    return f"MuJoCo has no collision function for the types {a.type} and {b.type}" if is_unsupported else None


def why_geoms_are_apart(a: Geom, b: Geom) -> str | None:
    """The test that parts two geoms although their bits meet."""
    if not bits_meet(a, b):
        return None
    if not (a.body_contype & b.body_conaffinity or b.body_contype & a.body_conaffinity):
        return "neither body's body_contype shares a bit with the other's body_conaffinity, which MuJoCo tests first"
    if a.body_has_bvh and b.body_has_bvh and not (a.is_in_bvh and b.is_in_bvh):
        return "one geom was compiled with no contype and no conaffinity, so the midphase does not know it"
    return why_types_are_apart(a, b)


def why_else_apart(model: Model, a: int, b: int) -> str | None:
    """What parts two geoms, other than their own bits and `why_bodies_are_apart`."""
    if "geoms" not in model:
        return None
    if sorted([a, b]) in model["skipped"]:
        return "one geom's bits meet neither the body_contype nor the body_conaffinity of the other's body"
    return model["disabled"] or why_geoms_are_apart(Geom(*model["geoms"][a]), Geom(*model["geoms"][b]))


def filtered_parent(model: Model, body: int) -> int | None:
    """The welded body that `body` ignores as its parent. The world is never ignored."""
    parent = model["parent_welds"][body]
    return parent if model["filters_parents"] and parent != 0 else None


def geom_label(model: Model, geom: int) -> str:
    return _plain(model["geom_names"][geom]) or f"geom {geom}"


def body_label(model: Model, body: int) -> str:
    return _plain(model["body_names"][body]) or f"body {body}"


def why_bodies_are_apart(model: Model, a: int, b: int) -> str | None:
    """The first of MuJoCo's tests that parts two bodies."""
    welds, first, second = model["welds"], body_label(model, a), body_label(model, b)
    if a == b:
        return f"both geoms belong to {first}"
    if welds[a] == welds[b]:
        return f"{first} and {second} are welded together, as no joint lies between them"
    if not (model["moves"][a] or model["moves"][b]):
        return f"neither {first} nor {second} has a degree of freedom"
    for child, parent in ((a, b), (b, a)):
        if filtered_parent(model, child) == welds[parent]:
            relation = f"{body_label(model, welds[child])} is the child of {body_label(model, welds[parent])}"
            welded = [
                f"{body_label(model, body)} is welded to {body_label(model, welds[body])}"
                for body in (child, parent)
                if welds[body] != body
            ]
            return ", ".join([*welded, relation, "and the flag filterparent is enabled"])
    return f"an <exclude> lists {first} and {second}" if sorted([a, b]) in model["excludes"] else None


def _plain(name: str) -> str:
    """Spells out whatever in a name could steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in name)
