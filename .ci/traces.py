"""Usage: traces.py PROGRAM FORM,... THREADS,... TRACE...

Holds these forms of result, on every backend, to each trace's keep.npy. NumPy reads the results.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np


def check(program: str, trace: Path, backend: str, cases: list[tuple[str, str]], out: Path) -> None:
    pairs, keep = np.load(trace / "pairs.npy"), np.load(trace / "keep.npy")
    results = {"pairs": pairs[keep], "mask": keep, "indices": np.flatnonzero(keep), "count": keep.sum()}
    for emit, threads in cases:
        expected = results[emit]
        options = ["--emit", emit, "--backend", backend, "--threads", threads]
        files = [str(trace / "filters.csv"), str(trace / "pairs.npy"), "-o", str(out)]
        command = [program, "filter", *files, *options]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        case = f"{trace.name} {' '.join(options)}"
        if run.returncode != 0 or f"backend:  {backend}," not in run.stderr:
            sys.exit(f"{case}: did not run on that backend\n{run.stderr}")
        found = np.load(out)
        out.unlink()
        if found.dtype != expected.dtype or not np.array_equal(found, expected):
            sys.exit(f"{case}: the result differs from keep.npy")
    print(f"{trace.name} on {backend}: {keep.sum()} of {len(keep)} pairs kept, as in keep.npy")


def main(program: str, forms: str, threads: str, *traces: str) -> None:
    backends = json.loads(subprocess.check_output([program, "info", "--json"]))["backends"]
    if not {"scalar", "portable"} <= set(backends):
        sys.exit(f"every machine has the scalar and portable backends, but info lists {backends}")
    cases = list(itertools.product(forms.split(","), threads.split(",")))
    with tempfile.TemporaryDirectory() as folder:
        for trace, backend in itertools.product(traces, backends):
            check(program, Path(trace), backend, cases, Path(folder) / "result.npy")


if __name__ == "__main__":
    main(*sys.argv[1:])
