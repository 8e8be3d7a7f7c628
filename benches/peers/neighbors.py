"""Times `FilterTable.neighbors` in turns with vesin and SciPy on a periodic liquid, after comparing their pairs.

The peers do less than pairsieve: they list every pair within the cutoff, and apply no rule.
"""

import argparse
import json
import os
import statistics
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import vesin
from scipy.spatial import cKDTree

import pairsieve

# As in the workload `find/liquid/periodic-f64`.
DENSITY = 0.8442
CUTOFF = 2.8
MASKS = np.array([0x3F, 0x17, 0x2B, 0x0D, 0x03, 0x25], np.uint64)

ROUNDS = 7


def as_sorted_numbers(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.sort(np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second).astype(np.int64))


def measure(count: int) -> dict[str, Any]:
    rng, side = np.random.default_rng(0), (count / DENSITY) ** (1 / 3)
    points, cell = rng.random((count, 3)) * side, np.eye(3) * side
    kinds, index = rng.integers(len(MASKS), size=count), np.arange(count)
    category, mask = (1 << kinds).astype(np.uint64), MASKS[kinds]
    group = np.where(index % 20 < 10, -1 - index // 20, 0)
    table = pairsieve.FilterTable(category, mask, group)
    neighbor_list = vesin.NeighborList(cutoff=CUTOFF, full_list=False, n_threads=1)

    def by_tree() -> np.ndarray:
        # The settings that build it soonest.
        tree = cKDTree(points, boxsize=side, balanced_tree=False, compact_nodes=False)
        return tree.query_pairs(CUTOFF, output_type="ndarray").T

    def ours() -> Any:
        return table.neighbors(points, CUTOFF, cell=cell, periodic=True, threads=1).T

    peers: dict[str, Callable[[], Any]] = {
        f"vesin {version('vesin')}": lambda: neighbor_list.compute(points, cell, True, "ij", copy=False),
        f"SciPy {version('scipy')} cKDTree": by_tree,
    }

    found = as_sorted_numbers(*ours())
    for name, peer in peers.items():
        a, b = peer()
        keep = (mask[a] & category[b] != 0) & (mask[b] & category[a] != 0) & ((group[a] != group[b]) | (group[a] == 0))
        if not np.array_equal(as_sorted_numbers(a[keep], b[keep]), found):
            raise SystemExit(f"error: pairsieve and {name} disagree")

    contenders = {"pairsieve": ours, **peers}
    samples: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, contender in contenders.items():
            start = time.perf_counter_ns()
            contender()
            samples[name].append(round((time.perf_counter_ns() - start) / len(found), 4))
    series = [
        dict(name=name, role="baseline" if name in peers else "backend", threads=1, samples=times)
        for name, times in samples.items()
    ]
    return dict(workload="find/liquid/periodic-f64", shapes=count, pairs=len(found), kept=len(found), series=series)


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.sh neighbors", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT.json", help="where to save the raw samples")
    parser.add_argument("--points", type=int, default=200_000)
    arguments = parser.parse_args()
    if arguments.points < 1_000:
        parser.error("--points must be 1000 or more, so that a pair has one image")

    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    result = measure(arguments.points)
    print("{workload}: {shapes:,} points, {kept:,} pairs found and kept".format(**result))
    for series in result["series"]:
        print(f"  {series['name']:<24} {statistics.median(series['samples']) * result['kept'] / 1e6:8.1f} ms")
    arguments.out.write_text(json.dumps(dict(format="pairsieve-find-peers", version=1, results=[result])) + "\n")


if __name__ == "__main__":
    main()
