#!/usr/bin/env python3
"""Rebuilds the tables of docs/performance.md, its chart and the README's headline from the JSON files in docs/results.

A table replaces what stands between `<!-- NAME -->` and `<!-- end -->`. Results of
`pairsieve bench` that were built with the same flags are read as one run.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "docs/performance.md", ROOT / "README.md"]
RESULTS = ROOT / "docs/results"
GAMES = "(trace|scene)/[^/]+"

Json = dict[str, Any]


@dataclass
class Workload:
    """One result. Times are median nanoseconds a pair, of the selected backend unless one is named."""

    data: Json
    selected: str

    @property
    def name(self) -> str:
        return str(self.data["workload"])

    @property
    def threads(self) -> int:
        return int(max(series["threads"] for series in self.data["series"]))

    def time_of(self, **fields: object) -> float:
        return float(min(median(one["samples"]) for one in self.data["series"] if fields.items() <= one.items()))

    def time(self, backend: str = "", threads: int = 1) -> float:
        return self.time_of(name=backend or self.selected, threads=threads)

    def speedup(self, backend: str = "") -> float:
        return self.time_of(role="baseline") / self.time(backend)

    def overhead(self) -> float:
        return self.time() / self.time_of(role="reference")

    def thread_gain(self, threads: int = 0) -> float:
        return self.time() / self.time(threads=threads or self.threads)

    def over_floor(self) -> float:
        return self.time(threads=self.threads) / self.time_of(role="floor", threads=self.threads)

    def build_cost(self) -> float:
        return self.time_of(role="build") / self.time_of(role="baseline")


def find(run: Json, pattern: str) -> list[Workload]:
    found = [Workload(data, run["selected"]) for data in run["results"] if re.fullmatch(pattern, data["workload"])]
    return found or sys.exit(f"error: no result in {RESULTS} matches {pattern}")


def read_runs() -> dict[str, Json]:
    """The runs by their compiler flags."""
    runs: dict[str, Json] = {}
    for path in sorted(RESULTS.glob("*.json")):
        part = json.loads(path.read_text())
        if part["version"] != 1:
            sys.exit(f"error: {path} has version {part['version']}")
        if part["format"] == "pairsieve-bench":
            run = runs.setdefault(part["build"]["flags"], {**part, "results": []})
            if any(run[field] != part[field] for field in ("machine", "build", "workload_version")):
                sys.exit(f"error: {path} is from another machine, build or workload version than the rest")
            run["results"] += part["results"]
    return runs


def table(heading: list[str], rows: Iterable[list[str | float]]) -> str:
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *cells])


def machine(run: Json) -> str:
    host, build = run["machine"], run["build"]
    caches = ", ".join(f"L{cache['level']} {cache['bytes'] >> 10:,} KiB" for cache in host["caches"])
    compiler = build["compiler"].split(" (")[0]
    software = f"{compiler}, `{build['target']}`; backend `{run['selected']}`"
    return f"{host['cpu']}; {host['threads']} threads; {caches}; {software}."


def games(run: Json, output: str) -> str:
    workloads = find(run, f"{GAMES}/{output}")
    backends = [series["name"] for series in workloads[0].data["series"] if series["role"] == "backend"]

    def row(one: Workload) -> list[str | float]:
        size = [f"{one.data['shapes']:,}", f"{one.data['pairs']:,}", f"{one.data['kept'] / one.data['pairs']:.0%}"]
        times = [f"{one.time(backend):.2f} (**{one.speedup(backend):.1f}x**)" for backend in backends]
        scene = f"`{one.name.removesuffix('/' + output)}`"
        return [scene, *size, one.time_of(role="baseline"), *times, one.time_of(role="floor")]

    return table(
        ["Scene", "Shapes", "Pairs", "Kept", "Baseline", *(f"`{name}`" for name in backends), "Floor"],
        map(row, workloads),
    )


def headline(run: Json) -> str:
    def cell(one: Workload) -> str:
        return f"{1000 / one.time():,.0f}M a second, **{one.speedup():.1f}x**"

    outputs = zip(find(run, "trace/[^/]+/pairs"), find(run, "trace/[^/]+/mask"), strict=True)
    rows: list[list[str | float]] = [
        [f"`{pairs.name.split('/')[1]}`", cell(pairs), cell(mask)] for pairs, mask in outputs
    ]
    return (
        "Pairs recorded from real engines, filtered on one thread in a default build, against a tuned scalar loop.\n"
        f"CPU: {run['machine']['cpu']}, backend `{run['selected']}`.\n\n"
    ) + table(["Trace", "Kept pairs", "Bitmask"], rows)


def leads(peers: Json) -> Iterator[tuple[str, Json, float]]:
    for trace, (ours, *others) in peers["traces"].items():
        for peer in others:
            yield trace, peer, median(peer["samples"]) / median(ours["samples"])


def peer_table(peers: Json) -> str:
    cells = {"pairsieve": {trace: f"{median(results[0]['samples']):.2f}" for trace, results in peers["traces"].items()}}
    for trace, peer, lead in leads(peers):
        cells.setdefault(f"{peer['name']} {peer['version']}", {})[trace] = (
            f"{median(peer['samples']):.2f} (**{lead:.1f}x**)"
        )
    traces = list(peers["traces"])
    return table(
        ["Peer", *(f"`{trace}`" for trace in traces)],
        ([name, *(row.get(trace, "-") for trace in traces)] for name, row in cells.items()),
    )


def target(work: str, figures: dict[str, float], least: float = 0, most: float = 0) -> list[str | float]:
    """A row for figures that must each be at `least`, or at `most`, some value."""
    low, high = min(figures.values()), max(figures.values())
    missed = [name for name, figure in figures.items() if (figure < least if least else figure > most)]
    worst = (min if least else max)(figures, key=figures.__getitem__)
    verdict = "**missed**" if len(figures) == 1 else f"**missed** in {len(missed)} of {len(figures)}; worst `{worst}`"
    # A narrow miss must not round to its target.
    spelt = [f"{end:.{3 if round(end, 2) == (least or most) else 2}f}" for end in (low, high)]
    measured = spelt[0] if len(figures) == 1 else " to ".join(spelt)
    return [work, f"≥ {least}" if least else f"≤ {most}", measured, verdict if missed else "met"]


def targets(run: Json, peers: Json) -> str:
    def each(pattern: str, figure: Callable[[Workload], float] = Workload.speedup) -> dict[str, float]:
        return {workload.name: figure(workload) for workload in find(run, pattern)}

    def mean(pattern: str) -> dict[str, float]:
        return {pattern: geometric_mean(each(pattern).values())}

    tanks = "trace/box2d-tanks"
    layouts = sorted({name.rsplit("/", 1)[1] for name in each(".*/layout/.*")})
    rows = [
        target("Kept pairs, traces and game scenes, geometric mean", mean(f"{GAMES}/pairs"), 3.5),
        target("Kept pairs, each of them", each(f"{GAMES}/pairs"), 2.5),
        target("Bitmask, geometric mean", mean(f"{GAMES}/mask"), 5),
        target("Bitmask, each of them", each(f"{GAMES}/mask"), 3),
        target("2M shapes, 16M random pairs", each("extreme/2m-shapes"), 5),
        target("100,000 distinct 64-bit filters", each("extreme/all-distinct"), 1.5),
        target("300 shapes, 700 pairs a call", each("extreme/small-batches"), 1.5),
        target("`portable` on each trace", each("trace/[^/]+/pairs", lambda one: one.speedup("portable")), 1.3),
        target("4,096 cloned worlds", each("worlds/4096"), 2),
        target("Polymers with exclusions, against a hash set", each("particles/polymers.*"), 3),
        *(target(f"Layout `{layout}`", each(f".*/layout/{layout}"), 2) for layout in layouts),
        target("Two threads against one, `box2d-tanks`", each(f"{tanks}/threads", lambda one: one.thread_gain(2)), 1.6),
        target("Against each peer", {f"{peer['name']}, {trace}": lead for trace, peer, lead in leads(peers)}, 3),
        target(
            "Time of each engine's rule over the default's", each("trace/.*/engine/.*", Workload.overhead), most=1.15
        ),
        target(
            "Time with 1% of `box2d-tanks` set over filtering alone", each(f"{tanks}/set", Workload.overhead), most=1.25
        ),
        target(
            "Time of a 100M-pair bitmask over the floor's, all cores",
            each("extreme/100m-pairs", Workload.over_floor),
            most=1.5,
        ),
        target("Time to build a shape, in baseline pairs", each(f"{GAMES}/pairs", Workload.build_cost), most=3),
    ]
    return table(["Work", "Target", "Measured", "Result"], rows)


def others(run: Json) -> str:
    workloads = find(run, "(extreme|worlds|layers)/.*|particles/polymers.*|scene/[^/]+/(positions|count|retain|set)")
    rows: Iterable[list[str | float]] = (
        [f"`{one.name}`", one.time_of(role="baseline"), one.time(), f"**{one.speedup():.1f}x**"] for one in workloads
    )
    return table(["Workload", "Baseline", "pairsieve", "Speed"], rows)


def threads(run: Json) -> str:
    steps = find(run, "sweep/batch/.*")
    sizes = [f"{int(step.name.rsplit('/', 1)[1]):,}" for step in steps]
    pays = [size for at, size in enumerate(sizes) if all(step.thread_gain() >= 1.1 for step in steps[at:])]
    count = steps[0].threads
    verdict = f"from **{pays[0]} pairs** a call" if pays else "at none of these sizes"
    rows: list[list[str | float]] = [
        ["One thread against the baseline", *(step.speedup() for step in steps)],
        [f"{count} threads against one", *(step.thread_gain() for step in steps)],
    ]
    return f"{count} threads gain 10% or more {verdict}.\n\n" + table(["Pairs a call", *sizes], rows)


def losses(run: Json) -> str:
    lost = [one for one in find(run, ".*") if one.speedup() < 1]
    rows: list[list[str | float]] = [
        [f"`{one.name}`", one.time_of(role="baseline"), one.time(), one.speedup()] for one in lost
    ]
    return (
        table(["Workload", "Baseline", "pairsieve", "Speed"], rows)
        if lost
        else "No workload ran slower than its baseline."
    )


def draw_chart(run: Json) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as whole:
        json.dump(run, whole)
        whole.flush()
        command = ["cargo", "run", "--quiet", "--", "compare", whole.name, "--svg", "docs/performance.svg"]
        subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    runs, peers = read_runs(), json.loads((RESULTS / "peers.json").read_text())
    run = runs[""]
    sections = {
        "headline": headline(run),
        "machine": machine(run),
        "pairs": games(run, "pairs"),
        "mask": games(run, "mask"),
        "others": others(run),
        "x86-64-v3": games(runs["-C target-cpu=x86-64-v3"], "pairs"),
        "peers": peer_table(peers),
        "threads": threads(run),
        "targets": targets(run, peers),
        "losses": losses(run),
    }
    marked = re.compile(r"<!-- (\S+) -->\n.*?<!-- end -->", re.DOTALL)
    draw_chart(run)
    for page in PAGES:
        text = marked.sub(
            lambda match: f"<!-- {match[1]} -->\n{sections[match[1]]}\n<!-- end -->", page.read_text("utf-8")
        )
        page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
