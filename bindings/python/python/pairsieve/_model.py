"""What MuJoCo's collision filter reads of a model, and that filter in words."""

from typing import Any, TypedDict


class Model(TypedDict):
    """Plain lists, so that a table pickles without MuJoCo."""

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


def read(model: Any) -> Model:
    import mujoco

    if not isinstance(model, mujoco.MjModel):
        raise TypeError(f"model must be a mujoco.MjModel, not {type(model).__name__}")
    welds = model.body_weldid
    return Model(
        geom_names=[model.geom(geom).name for geom in range(model.ngeom)],
        geom_bodies=model.geom_bodyid.tolist(),
        body_names=[model.body(body).name for body in range(model.nbody)],
        welds=welds.tolist(),
        parent_welds=welds[model.body_parentid[welds]].tolist(),
        moves=(model.body_dofnum[welds] > 0).tolist(),
        filters_parents=not int(model.opt.disableflags) & int(mujoco.mjtDisableBit.mjDSBL_FILTERPARENT),
        excludes=[list(divmod(signature % 2**32, 2**16)) for signature in model.exclude_signature.tolist()],
        pairs=[sorted(pair) for pair in zip(model.pair_geom1.tolist(), model.pair_geom2.tolist(), strict=True)],
    )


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
