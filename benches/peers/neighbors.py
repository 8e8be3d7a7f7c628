"""Times `neighbors` in turns with vesin and SciPy, on one thread, after comparing their results.

Each call has other points than the one before. A peer's object is made once, outside the timing.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import vesin
from scipy.spatial import cKDTree

import pairsieve

# As in the workload `find/liquid/periodic-f64`.
DENSITY = 0.8442
LIQUID_CUTOFF = 2.8
MASKS = np.array([0x3F, 0x17, 0x2B, 0x0D, 0x03, 0x25], np.uint64)

# Silicon, in ångströms.
LATTICE_CONSTANT = 5.43
FCC = np.array([[0, 0, 0], [0, 2, 2], [2, 0, 2], [2, 2, 0]]) / 4
CRYSTAL_CUTOFF = 5.0

VESIN = f"vesin {version('vesin')}"
ROUNDS = 7


@dataclass
class Race:
    """A turn calls one contender on every input."""

    shapes: int
    entries: int
    inputs: list[Any]
    ours: Callable[[Any], Any]
    peers: dict[str, Callable[[Any], Any]]


def require(agree: bool, peer: str) -> None:
    if not agree:
        raise SystemExit(f"error: pairsieve and {peer} disagree")


def compare_graphs(*graphs: Any) -> None:
    """Each has the quantities "ijSDd"."""
    a, b = (np.column_stack(graph)[np.lexsort(np.column_stack(graph[:3]).T)] for graph in graphs)
    require(a.shape == b.shape and np.allclose(a, b, rtol=0, atol=1e-9), VESIN)


def as_sorted_numbers(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sort(np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second).astype(np.int64))


def crystal(repeats: int) -> Race:
    """A full list of every quantity, as a learned potential needs in each step."""
    rng, cell = np.random.default_rng(0), np.eye(3) * repeats * LATTICE_CONSTANT
    corners = np.array(list(itertools.product(range(repeats), repeat=3)))
    sites = (corners[:, None] + np.concatenate([FCC, FCC + 0.25])).reshape(-1, 3) * LATTICE_CONSTANT
    inputs = [sites + rng.normal(0, 0.1, sites.shape) for _ in range(40_000 // len(sites))]
    peer = vesin.NeighborList(cutoff=CRYSTAL_CUTOFF, full_list=True, n_threads=1)

    def ours(points: np.ndarray) -> Any:
        return pairsieve.neighbors(points, CRYSTAL_CUTOFF, cell=cell, quantities="ijSDd", full=True)

    peers: dict[str, Callable[[Any], Any]] = {
        VESIN: lambda points: peer.compute(points, cell, True, "ijSDd"),
        f"{VESIN}, `copy=False`": lambda points: peer.compute(points, cell, True, "ijSDd", copy=False),
    }
    compare_graphs(ours(inputs[0]), peers[VESIN](inputs[0]))
    return Race(len(sites), len(ours(inputs[0])[0]), inputs, ours, peers)


def batch(systems: int) -> Race:
    """The graphs of triclinic crystals of 2 to 30 atoms. vesin's are not joined, which spares it a copy."""
    rng = np.random.default_rng(0)
    sizes = rng.integers(2, 31, systems)
    offsets = np.r_[0, sizes.cumsum()]
    cells = (np.eye(3) + rng.uniform(-0.15, 0.15, (systems, 3, 3))) * np.cbrt(16.0 * sizes)[:, None, None]
    inputs = [np.einsum("na,nab->nb", rng.random((offsets[-1], 3)), cells.repeat(sizes, axis=0)) for _ in range(2)]
    peer = vesin.NeighborList(cutoff=CRYSTAL_CUTOFF, full_list=True, n_threads=1)
    parts = [(slice(*bounds), cell) for bounds, cell in zip(itertools.pairwise(offsets.tolist()), cells, strict=True)]

    def ours(points: np.ndarray) -> Any:
        return pairsieve.neighbors(points, CRYSTAL_CUTOFF, systems=offsets, cell=cells, quantities="ijSDd", full=True)

    def loop(points: np.ndarray) -> list[Any]:
        return [peer.compute(points[part], cell, True, "ijSDd") for part, cell in parts]

    found, graphs = ours(inputs[0]), loop(inputs[0])
    shifted = [(i + start, j + start, *rest) for (i, j, *rest), start in zip(graphs, offsets[:-1], strict=True)]
    compare_graphs(found, [np.concatenate(column) for column in zip(*shifted, strict=True)])
    return Race(int(offsets[-1]), len(found[0]), inputs, ours, {f"{VESIN}, in a loop": loop})


def liquid(count: int, has_table: bool) -> Race:
    """A half list of pairs. With a table the peers do less than pairsieve, as they apply no rule."""
    rng, side = np.random.default_rng(0), (count / DENSITY) ** (1 / 3)
    inputs, cell = [rng.random((count, 3)) * side for _ in range(2)], np.eye(3) * side
    kinds, index = rng.integers(len(MASKS), size=count), np.arange(count)
    category, mask = (1 << kinds).astype(np.uint64), MASKS[kinds]
    group = np.where(index % 20 < 10, -1 - index // 20, 0)
    search = pairsieve.FilterTable(category, mask, group).neighbors if has_table else pairsieve.neighbors
    peer = vesin.NeighborList(cutoff=LIQUID_CUTOFF, full_list=False, n_threads=1)

    def by_tree(points: np.ndarray) -> np.ndarray:
        # The settings that build it soonest.
        tree = cKDTree(points, boxsize=side, balanced_tree=False, compact_nodes=False)
        return tree.query_pairs(LIQUID_CUTOFF, output_type="ndarray").T

    def ours(points: np.ndarray) -> Any:
        return search(points, LIQUID_CUTOFF, cell=cell).T

    peers: dict[str, Callable[[Any], Any]] = {
        f"{VESIN}, `copy=False`": lambda points: peer.compute(points, cell, True, "ij", copy=False),
        f"SciPy {version('scipy')} cKDTree": by_tree,
    }
    found = as_sorted_numbers(*ours(inputs[0]))
    for name, other in peers.items():
        a, b = other(inputs[0])
        keep = (mask[a] & category[b] != 0) & (mask[b] & category[a] != 0) & ((group[a] != group[b]) | (group[a] == 0))
        keep |= not has_table
        require(np.array_equal(as_sorted_numbers(a[keep], b[keep]), found), name)
    return Race(count, len(found), inputs, ours, peers)


def races(points: int) -> Iterator[tuple[str, Callable[[], Race]]]:
    for repeats in range(1, 6):
        yield f"find/python/crystal/{8 * repeats**3}", partial(crystal, repeats)
    yield f"find/python/crystals/{points // 40}", partial(batch, points // 40)
    yield "find/python/liquid", partial(liquid, points, False)
    yield "find/liquid/periodic-f64", partial(liquid, points, True)


def measure(workload: str, race: Race) -> dict[str, Any]:
    contenders = {"pairsieve": race.ours, **race.peers}
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, contender in contenders.items():
            start = time.perf_counter_ns()
            for points in race.inputs:
                contender(points)
            samples[name].append(round((time.perf_counter_ns() - start) / len(race.inputs) / race.entries, 4))
    series = [
        dict(name=name, role="baseline" if name in race.peers else "backend", threads=1, samples=times)
        for name, times in samples.items()
    ]
    return dict(workload=workload, shapes=race.shapes, pairs=race.entries, kept=race.entries, series=series)


def show(result: dict[str, Any]) -> None:
    print("{workload}: {shapes:,} points, {kept:,} entries".format(**result))
    times = {one["name"]: statistics.median(one["samples"]) * result["kept"] / 1e6 for one in result["series"]}
    for name, milliseconds in times.items():
        print(f"  {name:<28} {milliseconds:9.4f} ms {milliseconds / times['pairsieve']:6.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.sh neighbors", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.json", help="where to save the raw samples")
    parser.add_argument("--points", type=int, default=200_000, help="of the liquid; a batch has a crystal for every 40")
    parser.add_argument("--only", type=re.compile, default="", metavar="PATTERN", help="the workloads to measure")
    arguments = parser.parse_args()
    if arguments.points < 1_000:
        parser.error("--points must be 1000 or more, so that a pair has one image")
    chosen = {workload: make for workload, make in races(arguments.points) if arguments.only.search(workload)}
    if not chosen:
        parser.error("--only matches no workload")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    results = []
    for workload, make in chosen.items():
        results.append(measure(workload, make()))
        show(results[-1])
    arguments.out.write_text(json.dumps(dict(format="pairsieve-find-peers", version=1, results=results)) + "\n")


if __name__ == "__main__":
    main()
