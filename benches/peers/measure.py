"""Times pairsieve and its peers in turns on the same traces, after checking their answers.

Each contender is a process that gets a folder of raw arrays: `category` and `mask` (u64), `group`
(i64) and `pairs` (u32). It writes each of its forms' kept pairs to `FORM.kept` there, and prints
its version and its forms on one line, with tabs between. Then, for each form named on its input,
it runs that form once and prints the nanoseconds that took. Its fastest form counts.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).parent
ROUNDS = 15
# A last-level cache takes several passes to refill after another contender's turn.
WARM_UPS = 4


@dataclass
class Trace:
    category: np.ndarray
    mask: np.ndarray
    group: np.ndarray
    pairs: np.ndarray
    kept: np.ndarray

    @classmethod
    def load(cls, folder: Path) -> "Trace":
        with (folder / "filters.csv").open(newline="") as file:
            rows = list(csv.DictReader(file))
        category, mask = (np.array([int(row[name], 0) for row in rows], np.uint64) for name in ("category", "mask"))
        group = np.array([int(row["group"]) for row in rows], np.int64)
        pairs = np.load(folder / "pairs.npy")
        # The peers do not check indices.
        if pairs.shape[1:] != (2,) or pairs.min() < 0 or pairs.max() >= len(rows):
            raise ValueError(f"pairs.npy must have shape (N, 2) and indices below {len(rows)}")
        pairs = pairs.astype(np.uint32)
        # Mask bits that no category has decide nothing, and would bar the narrower engines.
        mask &= np.bitwise_or.reduce(category)
        return cls(category, mask, group, pairs, pairs[np.load(folder / "keep.npy")])


@dataclass
class Contender:
    name: str
    command: list[str | Path]
    bits: int = 64
    group_bits: int = 32

    def expresses(self, trace: Trace) -> bool:
        limit = 1 << self.group_bits >> 1
        groups = trace.group[trace.group != 0]
        return int(trace.category.max()) < 1 << self.bits and bool(np.all((-limit <= groups) & (groups < limit)))


def contenders(home: Path) -> list[Contender]:
    rust = home / "target/release/filter-peers"
    return [
        Contender("pairsieve", [rust, "pairsieve"], group_bits=64),
        Contender("Box2D", [home / "box2d"], bits=16, group_bits=16),
        Contender("Rapier", [rust, "rapier"], bits=32, group_bits=0),
        Contender("Matter.js", ["node", HERE / "matter.cjs"], bits=32),
        Contender("NumPy", [sys.executable, HERE / "arrays.py", "numpy"]),
        Contender("Numba", [sys.executable, HERE / "arrays.py", "numba"]),
        Contender("Highway", [home / "highway"]),
    ]


class Runner:
    """A running contender whose answers have been checked."""

    def __init__(self, name: str, process: "subprocess.Popen[str]", trace: Trace, folder: Path) -> None:
        self.name, self.process, self.pairs = name, process, len(trace.pairs)
        self.version, *forms = self.reply().split("\t")
        self.samples: dict[str, list[float]] = {form: [] for form in forms}
        for form in forms:
            answer = folder / f"{form}.kept"
            if answer.read_bytes() != trace.kept.tobytes():
                raise ValueError(f"{name} ({form}) disagrees with keep.npy")
            answer.unlink()

    def reply(self) -> str:
        assert self.process.stdout
        if line := self.process.stdout.readline().strip():
            return line
        raise ValueError(f"{self.name} stopped")

    def time(self, form: str) -> float:
        print(form, file=self.process.stdin, flush=True)
        return float(self.reply())

    def sample(self) -> None:
        for form, samples in self.samples.items():
            for _ in range(WARM_UPS):
                self.time(form)
            samples.append(round(self.time(form) / self.pairs, 4))

    def result(self) -> dict[str, Any]:
        form = min(self.samples, key=lambda form: statistics.median(self.samples[form]))
        return {"name": self.name, "version": self.version, "form": form, "samples": self.samples[form]}


def race(trace: Trace, home: Path) -> list[dict[str, Any]]:
    """The fastest form of each contender that can express the trace, pairsieve first."""
    environment = {**os.environ, "NODE_PATH": str(home / "node_modules"), "OPENBLAS_NUM_THREADS": "1"}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for name in ("category", "mask", "group", "pairs"):
            getattr(trace, name).tofile(folder / name)
        runners = []
        for contender in contenders(home):
            if contender.expresses(trace):
                command, pipe = [*contender.command, folder], subprocess.PIPE
                process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
                runners.append(Runner(contender.name, stack.enter_context(process), trace, folder))
        for _ in range(ROUNDS):
            for runner in runners:
                runner.sample()
        return [runner.result() for runner in runners]


def show(trace: str, results: list[dict[str, Any]]) -> None:
    ours = statistics.median(results[0]["samples"])
    print(f"{trace:<44} ns/pair  pairsieve's lead")
    for result in results:
        median = statistics.median(result["samples"])
        label = "{name} {version}, {form}".format(**result)
        print(f"  {label:<42} {median:7.3f} {median / ours:16.2f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.sh measure", description="Times pairsieve beside its peers.")
    parser.add_argument("traces", nargs="+", type=Path, metavar="TRACE_DIR")
    parser.add_argument("--json", type=Path, metavar="OUT", help="save the raw samples")
    parser.add_argument("--home", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    # On one core, every contender finds the same caches and no wake-up crosses cores.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    traces = {}
    for folder in arguments.traces:
        name = folder.resolve().name
        try:
            traces[name] = race(Trace.load(folder), arguments.home)
        except (OSError, LookupError, OverflowError, ValueError) as error:
            sys.exit(f"error: {folder}: {error}")
        show(name, traces[name])
    if arguments.json:
        draft = arguments.json.with_name(arguments.json.name + ".draft")
        draft.write_text(json.dumps({"format": "pairsieve-peers", "version": 1, "traces": traces}) + "\n")
        draft.replace(arguments.json)


if __name__ == "__main__":
    main()
