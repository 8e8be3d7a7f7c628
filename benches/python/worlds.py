"""Times `pairsieve.mujoco` on cloned worlds of a robot with 60 geoms, on one thread. Needs MuJoCo and Numba."""

import statistics
import time
from collections.abc import Callable, Iterator

import mujoco
import numba
import numpy as np

import pairsieve.mujoco

ROUNDS = 11
POSES = 64


def robot(obstacles: int = 0) -> mujoco.MjModel:
    """A floor, a field of obstacles, and a torso with seven limbs of four links."""
    limbs = ""
    for limb in range(7):
        links = ""
        for _ in range(4):
            geoms = '<geom size="0.04" pos="0.04 0 0"/><geom size="0.04" pos="0.11 0 0"/>'
            links = f'<body pos="0.15 0 0"><joint type="ball"/>{geoms}{links}</body>'
        limbs += f'<frame euler="0 0 {limb * 360 / 7}">{links}</frame>'
    torso = "".join(f'<geom size="0.1" pos="0 0 {height}"/>' for height in (0, 0.1, 0.2))
    floor = '<geom type="box" size="2 2 0.1" pos="0 0 -0.1"/>'
    for x, y in np.random.default_rng(0).uniform(-10, 10, (obstacles, 2)):
        floor += f'<geom type="box" size="0.1 0.1 0.2" pos="{x} {y} 0.2"/>'
    body = f'<body pos="0 0 0.3"><freejoint/>{torso}{limbs}</body>'
    return mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{floor}{body}</worldbody></mujoco>")


def pose(model: mujoco.MjModel, rng: np.random.Generator) -> mujoco.MjData:
    data = mujoco.MjData(model)
    mujoco.mj_integratePos(model, data.qpos, np.r_[np.zeros(3), rng.normal(0, 0.6, model.nv - 3)], 1)
    mujoco.mj_forward(model, data)
    return data


@numba.njit
def filter_by_matrix(pairs: np.ndarray, world: np.ndarray, allowed: np.ndarray, out: np.ndarray) -> int:
    kept, geoms = 0, len(allowed)
    for row in range(len(pairs)):
        a, b = pairs[row, 0], pairs[row, 1]
        out[kept, 0], out[kept, 1] = a, b
        kept += (world[a] == world[b]) & allowed[a - world[a] * geoms, b - world[b] * geoms]
    return kept


def milliseconds(*jobs: Callable[[], object]) -> list[float]:
    """The median time of each job. They take turns."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(ROUNDS):
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(1e3 * (time.perf_counter() - start))
    return [statistics.median(own) for own in times]


def measure(model: mujoco.MjModel, poses: list[mujoco.MjData], worlds: int) -> str:
    geoms, copies = model.ngeom, worlds // POSES
    table = pairsieve.mujoco.table(model, worlds=worlds)
    centres = np.tile(np.concatenate([data.geom_xpos for data in poses]), (copies, 1))
    halves = np.tile(model.geom_aabb[:, 3:], (worlds, 1))
    world = np.repeat(np.arange(worlds, dtype=np.int32), geoms)
    candidates = pairsieve.FilterTable(world=world).overlaps(centres - halves, centres + halves)
    allowed = table.mask(np.argwhere(np.ones((geoms, geoms)))).reshape(geoms, geoms)

    out = np.empty_like(candidates)
    kept = table.filter(candidates)
    if not np.array_equal(kept, out[: filter_by_matrix(candidates, world, allowed, out)]):
        raise ValueError("the filter and the matrix disagree")

    def collide() -> None:
        for data in poses * copies:
            mujoco.mj_collision(model, data)

    build, ours, matrix, find, own = milliseconds(
        lambda: pairsieve.mujoco.table(model, worlds=worlds),
        lambda: table.filter(candidates, out=out),
        lambda: filter_by_matrix(candidates, world, allowed, out),
        lambda: table.overlaps(centres - halves, centres + halves, out=out),
        collide,
    )
    cells = [f"{len(candidates):,} / {len(kept):,}", *(f"{time:.1f}" for time in (build, ours, matrix, find, own))]
    return f"| {worlds:,} | {' | '.join(cells)} |"


def measure_static_scene(model: mujoco.MjModel, poses: list[mujoco.MjData], worlds: int) -> Iterator[str]:
    positions = np.array([data.geom_xpos for data in poses])

    def collide() -> None:
        for data in poses * (worlds // POSES):
            mujoco.mj_collision(model, data)

    def row(is_shared: bool) -> str:
        table = pairsieve.mujoco.table(model, worlds, shared_static=is_shared)
        geoms = table.geom_ids()
        centres, halves = positions[table.world_ids() % POSES, geoms], model.geom_aabb[geoms, 3:]
        find, own = milliseconds(lambda: table.overlaps(centres - halves, centres + halves), collide)
        pairs = len(table.overlaps(centres - halves, centres + halves))
        return f"| `{is_shared}` | {len(table):,} | {pairs:,} | {find:.1f} | {own:.1f} |"

    return map(row, (False, True))


def main() -> None:
    model, rng = robot(), np.random.default_rng(1)
    poses = [pose(model, rng) for _ in range(POSES)]
    print("| Worlds | Overlaps / kept | `table` | `filter` | Numba | `overlaps` | `mj_collision` |")
    print("|" + " ---: |" * 7)
    for worlds in (256, 1024, 4096):
        print(measure(model, poses, worlds), flush=True)

    model = robot(obstacles=2000)
    print("\n| `shared_static` | Shapes | Kept | `overlaps` | `mj_collision` |")
    print("|" + " ---: |" * 5)
    print(*measure_static_scene(model, [pose(model, rng) for _ in range(POSES)], 1024), sep="\n")


if __name__ == "__main__":
    main()
