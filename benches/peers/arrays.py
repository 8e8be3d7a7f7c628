"""The rule in NumPy and in Numba, on the narrowest types that hold the trace. See measure.py."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numba
import numpy as np

Forms = dict[str, Callable[[], np.ndarray]]


def numpy_forms(category: np.ndarray, mask: np.ndarray, group: np.ndarray, pairs: np.ndarray) -> Forms:
    bits = np.min_scalar_type(category.max())
    category, mask = category.astype(bits), mask.astype(bits)
    group = group.astype(np.min_scalar_type(-np.abs(group).max() - 1))
    has_groups = group.any()
    out = np.empty(len(pairs), np.uint64)

    def sieve(block_size: int) -> np.ndarray:
        kept = 0
        for start in range(0, len(pairs), block_size):
            block = pairs[start : start + block_size]
            a, b = block[:, 0].astype(np.intp), block[:, 1].astype(np.intp)
            keep = np.logical_and(mask.take(a) & category.take(b), mask.take(b) & category.take(a))
            if has_groups:
                first = group.take(a)
                shared = first == group.take(b)
                keep = (keep | (shared & (first > 0))) & ~(shared & (first < 0))
            positions = np.flatnonzero(keep)
            block.view(np.uint64).ravel().take(positions, out=out[kept : kept + len(positions)], mode="clip")
            kept += len(positions)
        return out[:kept]

    return {"whole": partial(sieve, len(pairs)), "blocks": partial(sieve, 1 << 14)}


@numba.njit
def branching(records: np.ndarray, pairs: np.ndarray, out: np.ndarray) -> np.ndarray:
    kept = np.uint64(0)
    for pair in pairs:
        a, b = records[np.uint32(pair)], records[pair >> np.uint64(32)]
        if a.group > 0 if a.group == b.group and a.group != 0 else a.mask & b.category and b.mask & a.category:
            out[kept] = pair
            kept += np.uint64(1)
    return out[:kept]


@numba.njit
def branch_free(records: np.ndarray, pairs: np.ndarray, out: np.ndarray) -> np.ndarray:
    kept = np.uint64(0)
    for pair in pairs:
        a, b = records[np.uint32(pair)], records[pair >> np.uint64(32)]
        shared = (a.group == b.group) & (a.group != 0)
        bits = (a.mask & b.category != 0) & (b.mask & a.category != 0)
        out[kept] = pair
        kept += np.uint64((shared & (a.group > 0)) | (~shared & bits))
    return out[:kept]


def numba_forms(category: np.ndarray, mask: np.ndarray, group: np.ndarray, pairs: np.ndarray) -> Forms:
    bits = np.promote_types(np.min_scalar_type(category.max()), np.uint16)
    records = np.empty(len(group), [("category", bits), ("mask", bits), ("group", np.int32)])
    records["category"], records["mask"], records["group"] = category, mask, group
    arguments = records, pairs.view(np.uint64).ravel(), np.empty(len(pairs), np.uint64)
    return {"branching": partial(branching, *arguments), "branch-free": partial(branch_free, *arguments)}


def main(peer: str, folder: Path) -> None:
    version, make_forms = {"numpy": (np.__version__, numpy_forms), "numba": (numba.__version__, numba_forms)}[peer]
    forms = make_forms(
        np.fromfile(folder / "category", np.uint64),
        np.fromfile(folder / "mask", np.uint64),
        np.fromfile(folder / "group", np.int64),
        np.fromfile(folder / "pairs", np.uint32).reshape(-1, 2),
    )
    for name, form in forms.items():
        form().tofile(folder / f"{name}.kept")
    print(version, *forms, sep="\t", flush=True)
    for line in sys.stdin:
        form = forms[line.strip()]
        start = time.perf_counter_ns()
        form()
        print(time.perf_counter_ns() - start, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
