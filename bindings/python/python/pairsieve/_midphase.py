"""The geom pairs that newer versions of MuJoCo skip on their way down from a pair of bodies.

Once that way has reached one geom, they test its bits against the other body's. This drops a pair
whose own bits meet only where a geom has gained bits that its body lacks.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, product
from typing import Any

from ._model import Geom, bits_meet, why_geoms_are_apart

# The geoms' bits will meet each other, but not the bodies'.
PROBE = """
<mujoco><option><flag midphase="{}"/></option><worldbody>
  <geom size="1"/><body><freejoint/><geom size="1" pos="0.1 0 0"/><geom size="1" pos="0.2 0 0"/></body>
</worldbody></mujoco>
"""


def skipped_pairs(model: Any, kinds: list[Geom]) -> Iterator[list[int]]:
    """Each has its lower geom first."""
    of_kind: defaultdict[Geom, list[int]] = defaultdict(list)
    for geom, kind in enumerate(kinds):
        of_kind[kind].append(geom)
    doubtful = [
        (a, b)
        for a, b in combinations_with_replacement(of_kind, 2)
        if bits_meet(a, b) and not (_meets_body(a, b) and _meets_body(b, a)) and not why_geoms_are_apart(a, b)
    ]
    if not doubtful:
        return
    paths, bodies, counts = _paths(model), model.geom_bodyid.tolist(), model.body_geomnum.tolist()
    for one, other in doubtful:
        uses_bvh = one.body_has_bvh and other.body_has_bvh
        if not _tests_geoms_against_bodies(uses_bvh):
            continue
        for a, b in map(sorted, product(of_kind[one], of_kind[other])):
            if bodies[a] == bodies[b] or counts[bodies[a]] == counts[bodies[b]] == 1:
                continue
            if uses_bvh and not (paths[a] or paths[b]):
                continue
            first, second = (b, a) if uses_bvh and not _ends_first(paths[a], paths[b]) else (a, b)
            if not _meets_body(kinds[first], kinds[second]):
                yield [a, b]


def _meets_body(geom: Geom, other: Geom) -> bool:
    return bool(geom.contype & other.body_conaffinity or geom.conaffinity & other.body_contype)


@cache
def _tests_geoms_against_bodies(uses_bvh: bool) -> bool:
    """Whether the installed MuJoCo does. Version 4.1 is the first."""
    import mujoco

    model = mujoco.MjModel.from_xml_string(PROBE.format("enable" if uses_bvh else "disable"))
    model.geom_contype[:] = model.geom_conaffinity[:] = 2
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    mujoco.mj_collision(model, data)
    return bool(data.ncon == 0)


def _paths(model: Any) -> dict[int, list[float]]:
    """For each geom in a body's hierarchy, the surfaces of the nodes above it, up to a factor."""
    paths: dict[int, list[float]] = {}
    for root in model.body_bvhadr[model.body_bvhadr >= 0].tolist():
        waiting: list[tuple[int, list[float]]] = [(root, [])]
        while waiting:
            node, above = waiting.pop()
            children = [root + child for child in model.bvh_child[node].tolist() if child >= 0]
            if not children:
                paths[int(model.bvh_nodeid[node])] = above
            x, y, z = model.bvh_aabb[node, 3:].tolist()
            waiting += [(child, [*above, x * y + y * z + z * x]) for child in children]
    return paths


def _ends_first(path: list[float], other: list[float]) -> bool:
    """Whether the descent reaches the end of `path` first. Each step opens the larger node, or else the other's."""
    i = j = 0
    while i < len(path) and j < len(other):
        i, j = (i + 1, j) if path[i] > other[j] else (i, j + 1)
    return i == len(path)
