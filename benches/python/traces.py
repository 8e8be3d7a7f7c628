"""Times the installed package beside Rust, NumPy and Numba, in turns and in one process. Needs Linux and Numba.

Every answer is checked against the trace's keep.npy. NumPy and Numba count in their fastest form, and
"plain NumPy" is the rule as one would first write it. It prints nanoseconds per pair, and in brackets
how many times as long as `out=` that is.
"""

import argparse
import ctypes
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import pairsieve

PACKAGE = Path(__file__).resolve().parents[1]
sys.path.append(str(PACKAGE / "peers"))

from arrays import numba_forms, numpy_forms  # noqa: E402
from measure import WARM_UPS, Trace  # noqa: E402

ROUNDS = 31

# Warms up, then gives the nanoseconds of one run and its kept pairs.
Sampler = Callable[[], tuple[int, np.ndarray]]


def build_reference() -> ctypes.CDLL:
    command = ["cargo", "build", "--quiet", "--release", "--lib", "--message-format", "json"]
    messages = map(json.loads, subprocess.check_output(command, cwd=PACKAGE).splitlines())
    built = next(message for message in messages if message.get("target", {}).get("name") == "reference")
    library = ctypes.CDLL(built["filenames"][0])
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    library.time_filter.argtypes = [pointer, size, pointer, pointer, size, size, pointer]
    library.time_filter.restype = size
    return library


def sample_rust(reference: ctypes.CDLL, trace: Trace, out: np.ndarray) -> tuple[int, np.ndarray]:
    columns = (ctypes.c_void_p * 3)(*(column.ctypes.data for column in (trace.category, trace.mask, trace.group)))
    arrays, nanoseconds = (trace.pairs.ctypes.data, out.ctypes.data, len(out)), ctypes.c_uint64()
    kept = reference.time_filter(columns, len(trace.group), *arrays, WARM_UPS + 1, ctypes.byref(nanoseconds))
    return nanoseconds.value, out[:kept]


def sample_python(form: Callable[[], np.ndarray]) -> tuple[int, np.ndarray]:
    for _ in range(WARM_UPS):
        form()
    start = time.perf_counter_ns()
    kept = form()
    return time.perf_counter_ns() - start, kept


def plain_numpy(trace: Trace) -> np.ndarray:
    category, mask, group, (a, b) = trace.category, trace.mask, trace.group, trace.pairs.T
    first, consent = group[a], (mask[a] & category[b] != 0) & (mask[b] & category[a] != 0)
    return trace.pairs.compress(np.where((first == group[b]) & (first != 0), first > 0, consent), axis=0)


def race(trace: Trace, reference: ctypes.CDLL) -> dict[str, float]:
    """Each contender's median, in nanoseconds per pair."""
    columns, out = (trace.category, trace.mask, trace.group), np.empty_like(trace.pairs)
    table = pairsieve.FilterTable(*columns)
    samplers: dict[tuple[str, str], Sampler] = {
        ("Rust", ""): partial(sample_rust, reference, trace, out),
        ("out=", ""): partial(sample_python, partial(table.filter, trace.pairs, out=out)),
        ("new array", ""): partial(sample_python, partial(table.filter, trace.pairs)),
        ("plain NumPy", ""): partial(sample_python, partial(plain_numpy, trace)),
    }
    for peer, forms in (("NumPy", numpy_forms), ("Numba", numba_forms)):
        for name, form in forms(*columns, trace.pairs).items():
            samplers[peer, name] = partial(sample_python, form)

    samples: dict[tuple[str, str], list[float]] = {contender: [] for contender in samplers}
    for _ in range(ROUNDS):
        for contender, sampler in samplers.items():
            out.fill(0)
            nanoseconds, kept = sampler()
            if kept.tobytes() != trace.kept.tobytes():
                raise ValueError(f"{' '.join(contender)} disagrees with keep.npy")
            samples[contender].append(nanoseconds / len(trace.pairs))
    medians: dict[str, float] = {}
    for (name, _), times in samples.items():
        medians[name] = min(statistics.median(times), medians.get(name, np.inf))
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="+", type=Path, metavar="TRACE_DIR")
    folders, reference = parser.parse_args().traces, build_reference()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    print("| Trace | `out=` | No `out=` | Rust | Numba | NumPy | Plain NumPy |")
    print("| --- |" + " ---: |" * 6)
    for folder in folders:
        try:
            times = race(Trace.load(folder), reference)
        except (OSError, LookupError, OverflowError, ValueError) as error:
            sys.exit(f"error: {folder}: {error}")
        ours, others = times["out="], (times[name] for name in ("new array", "Rust", "Numba", "NumPy", "plain NumPy"))
        cells = " | ".join(f"{other:.2f} ({other / ours:.2f})" for other in others)
        print(f"| `{folder.resolve().name}` | {ours:.2f} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
