#!/usr/bin/env python3
"""Rebuilds the tables and charts of docs/performance.md, and the README's headline, from the files in docs/results.

A table replaces what stands between `<!-- NAME -->` and `<!-- end -->`. The results of `pairsieve bench` are
read as one run. The charts are drawn by the program that `record.sh build` built.

`tables.py DIR` works on a copy of the README and docs/ in DIR.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

CHECKOUT = Path(__file__).resolve().parent.parent
ROOT = Path(sys.argv[1]) if sys.argv[1:] else CHECKOUT
PAGES = [ROOT / "docs/performance.md", ROOT / "README.md"]
RESULTS = ROOT / "docs/results"
PROGRAM = CHECKOUT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/pairsieve"
GAMES = "(trace|scene)/[^/]+"

Json = dict[str, Any]
Row = list[str | float]


@dataclass
class Workload:
    """One result. Times are median nanoseconds per pair, of the selected backend unless one is named."""

    data: Json
    selected: str

    @property
    def name(self) -> str:
        return str(self.data["workload"])

    @property
    def threads(self) -> int:
        return int(max(series["threads"] for series in self.data["series"]))

    @property
    def backends(self) -> list[str]:
        return [one["name"] for one in self.data["series"] if one["role"] == "backend" and one["threads"] == 1]

    @property
    def baselines(self) -> list[str]:
        """The fastest comes first."""
        names = (one["name"] for one in self.data["series"] if one["role"] == "baseline")
        return sorted(names, key=self.time)

    def part(self, place: int) -> str:
        return self.name.split("/")[place]

    def counts(self, *fields: str) -> Row:
        return [f"{self.data[field]:,}" for field in fields]

    def time_of(self, **fields: object) -> float:
        return float(min(median(one["samples"]) for one in self.data["series"] if fields.items() <= one.items()))

    def time(self, name: str = "", threads: int = 1) -> float:
        # `View` has no backends, and is its workload's only contender from the library.
        ours = self.selected if self.selected in self.backends else self.backends[-1]
        return self.time_of(name=name or ours, threads=threads)

    def milliseconds(self, name: str = "") -> str:
        """Of a whole call, to three digits."""
        time = self.time(name) * self.data["pairs"] / 1e6
        return f"{time:,.0f}" if time >= 99.95 else f"{time:#.3g}"

    def speedup(self, backend: str = "") -> float:
        return self.time_of(role="baseline") / self.time(backend)

    def thread_gain(self) -> float:
        return self.time() / self.time(threads=self.threads)


def find(run: Json, pattern: str) -> list[Workload]:
    selected = run.get("selected", "")
    found = [Workload(data, selected) for data in run["results"] if re.fullmatch(pattern, data["workload"])]
    return found or sys.exit(f"error: no result in {RESULTS} matches {pattern}")


def read(format_name: str, same: list[str]) -> Json:
    """The files of one format, joined. They must agree in the fields that are `same`."""
    parts = {path: json.loads(path.read_text("utf-8")) for path in sorted(RESULTS.glob("*.json"))}
    parts = {path: part for path, part in parts.items() if part["format"] == format_name}
    first = next(iter(parts.values()), None) or sys.exit(f"error: {RESULTS} has no file of format {format_name}")
    for path, part in parts.items():
        if part["version"] != 1:
            sys.exit(f"error: {path} has version {part['version']}")
        for field in same:
            if part[field] != first[field]:
                sys.exit(f"error: {path} and {next(iter(parts))} differ in `{field}`; record both again")
    return {
        **first,
        "score": None,
        "results": [result for part in parts.values() for result in part.get("results", [])],
    }


def table(heading: list[str], rows: Iterable[Row]) -> str:
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *cells])


def bold(ratio: float) -> str:
    # A narrow loss must not round to 1.0.
    return f"**{ratio:.{1 + (ratio < 1) + (ratio < 0.1)}f}x**"


def machine(run: Json) -> str:
    host, build = run["machine"], run["build"]
    caches = ", ".join(f"L{cache['level']} {cache['bytes'] >> 10:,} KiB" for cache in host["caches"])
    compiler = build["compiler"].split(" (")[0]
    software = f"{compiler}, `{build['target']}`; backend `{run['selected']}`"
    return f"{host['cpu']}; {host['threads']} threads; {caches}; {software}."


def scores() -> str:
    score = json.loads((RESULTS / "score.json").read_text("utf-8"))["score"]
    rows: Iterable[Row] = (
        [title, f"{score[part]:.0f}", f"{score[part + '_floor_share']:.0%}"]
        for title, part in [("Single core", "single"), (f"All cores ({score['threads']})", "all")]
    )
    return table(["This machine", "Score", "The filter's share of the floor's speed"], rows)


def searches(run: Json) -> str:
    workloads = find(run, "find/.*")
    backends, threads = workloads[0].backends, workloads[0].threads

    def row(one: Workload) -> Row:
        baseline = f"{one.milliseconds(one.baselines[0])}, {one.baselines[0]}"
        times = [f"{one.milliseconds(backend)} ({bold(one.speedup(backend))})" for backend in backends]
        return [f"`{one.name}`", *one.counts("shapes", "kept"), baseline, *times, one.thread_gain()]

    columns = [*(f"`{name}`" for name in backends), f"{threads} threads against one"]
    small, large = (one.time() * one.data["pairs"] for one in find(run, "find/pile/200000?"))
    return (
        table(["Workload", "Shapes", "Kept pairs", "Baseline", *columns], map(row, workloads))
        + f"\n\nA pile of 200,000 boxes takes {large / small:.1f} times as long as one of 20,000."
    )


def search_peers(peers: Json) -> str:
    rows: Iterable[Row] = (
        [f"`{one.name}`", one.milliseconds(), name, one.milliseconds(name), bold(one.time(name) / one.time())]
        for one in find(peers, "find/(?!moving/).*")
        for name in one.baselines
    )
    return table(["Workload", "pairsieve", "Peer", "Peer's time", "Lead"], rows)


def list_peers(lists: Json) -> str:
    def row(one: Workload) -> Row:
        [peer] = one.baselines
        times = [one.milliseconds(), peer, one.milliseconds(peer)]
        return [f"`{one.name}`", *one.counts("kept"), *times, bold(one.speedup())]

    heading = ["Workload", "Entries", "pairsieve", "Against", "Its time", "Speed"]
    return f"CPU: {lists['cpu']}, backend `{lists['selected']}`.\n\n" + table(heading, map(row, find(lists, ".*")))


def kept_tree(peers: Json) -> str:
    steps = find(peers, "find/moving/.*")
    shares = [f"{step.part(-1)}%" for step in steps]
    lost = [place for place, step in enumerate(steps) if step.speedup() < 1]
    if not lost:
        verdict = "The finder is faster at each of these shares."
    elif lost[-1] == len(steps) - 1:
        verdict = "The kept tree is faster even when every box moves."
    else:
        most, least = shares[lost[-1] :][:2]
        verdict = f"The kept tree is faster with **{most}** of the boxes moving, and the finder from **{least}** on."
    rows: list[Row] = [
        ["Kept tree", *(step.milliseconds(step.baselines[0]) for step in steps)],
        ["pairsieve", *(step.milliseconds() for step in steps)],
        ["Lead", *(bold(step.speedup()) for step in steps)],
    ]
    return f"{verdict}\n\n" + table(["Boxes that move", *shares], rows)


def games(run: Json, output: str) -> str:
    workloads = find(run, f"{GAMES}/{output}")
    backends = workloads[0].backends

    def row(one: Workload) -> Row:
        size = [*one.counts("shapes", "pairs"), f"{one.data['kept'] / one.data['pairs']:.0%}"]
        times = [f"{one.time(backend):.2f} ({bold(one.speedup(backend))})" for backend in backends]
        scene = f"`{one.name.removesuffix('/' + output)}`"
        return [scene, *size, one.time_of(role="baseline"), *times, one.time_of(role="floor")]

    return table(
        ["Scene", "Shapes", "Pairs", "Kept", "Baseline", *(f"`{name}`" for name in backends), "Floor"],
        map(row, workloads),
    )


def group_test(run: Json) -> str:
    name = "loop with group test"
    rows: Iterable[Row] = (
        [f"`{one.name.removesuffix('/pairs')}`", bold(one.speedup()), bold(one.time(name) / one.time())]
        for one in find(run, f"{GAMES}/pairs")
        if any(series["name"] == name for series in one.data["series"])
    )
    return table(["Scene", "Against the baseline", "Against a loop that tests groups"], rows)


def headline(run: Json, peers: Json) -> str:
    def search(name: str, title: str) -> Row:
        [one] = find(peers, name)
        peer = one.baselines[0]
        return [title.format(*one.counts("shapes")), f"{one.milliseconds()} ms", f"{bold(one.speedup())} {peer}"]

    def cell(one: Workload) -> str:
        return f"{1000 / one.time():,.0f}M per second, {bold(one.speedup())}"

    found = [
        search("find/pile/200000", "A pile of {} boxes"),
        search("find/bullets", "{} bullets that ignore each other"),
        search("find/pile-3d", "A 3D pile of {} boxes"),
        search("find/liquid/periodic-f64", "A periodic liquid of {} points, from Python"),
    ]
    outputs = zip(find(run, "trace/[^/]+/pairs"), find(run, "trace/[^/]+/mask"), strict=True)
    filtered: list[Row] = [[f"`{pairs.part(1)}`", cell(pairs), cell(mask)] for pairs, mask in outputs]
    return "\n\n".join(
        [
            f"One thread, default build. CPU: {run['machine']['cpu']}, backend `{run['selected']}`.",
            table(["Finding kept pairs", "Time", "Against a peer"], found),
            table(["Filtering an engine's trace, against a scalar loop", "Kept pairs", "Bitmask"], filtered),
        ]
    )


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


def against_baseline(workloads: list[Workload]) -> str:
    rows: Iterable[Row] = (
        [f"`{one.name}`", one.time_of(role="baseline"), one.time(), bold(one.speedup())] for one in workloads
    )
    return table(["Workload", "Baseline", "pairsieve", "Speed"], rows)


def layouts(run: Json) -> str:
    workloads = find(run, ".*/layout/.*")
    scenes = dict.fromkeys(f"`{one.part(1)}`" for one in workloads)
    rows: dict[str, Row] = {}
    for one in workloads:
        rows.setdefault(one.part(-1), [f"`{one.part(-1)}`"]).append(f"{one.time():.2f} ({bold(one.speedup())})")
    return table(["Layout", *scenes], rows.values())


def threads(run: Json) -> str:
    workloads = find(run, f"{GAMES}/threads")
    count = workloads[0].threads

    def row(one: Workload) -> Row:
        floors = [one.time_of(role="floor", threads=threads) for threads in (1, count)]
        times: Row = [one.time(), one.time(threads=count), bold(one.thread_gain())]
        return [f"`{one.name.removesuffix('/threads')}`", *times, *floors, bold(floors[0] / floors[1])]

    heading = ["One thread", f"{count} threads", "Gain", "Floor", f"Floor on {count} threads", "Floor's gain"]
    return table(["Scene", *heading], map(row, workloads))


def batches(run: Json) -> str:
    steps = find(run, "sweep/batch/.*")
    sizes = [f"{int(step.part(-1)):,}" for step in steps]
    pays = [size for at, size in enumerate(sizes) if all(step.thread_gain() >= 1.1 for step in steps[at:])]
    count = steps[0].threads
    verdict = f"from **{pays[0]} pairs** per call" if pays else "at none of these sizes"
    rows: list[Row] = [
        ["One thread against the baseline", *(step.speedup() for step in steps)],
        [f"{count} threads against one", *(step.thread_gain() for step in steps)],
    ]
    return f"{count} threads gain 10% or more {verdict}.\n\n" + table(["Pairs per call", *sizes], rows)


def costs(run: Json) -> str:
    def span(figures: list[float], digits: int) -> str:
        return f"{min(figures):.{digits}f} to {max(figures):.{digits}f}"

    builds = [one.time_of(role="build") for one in find(run, f"{GAMES}/pairs")]
    rules = [one.time() / one.time_of(role="reference") for one in find(run, "trace/.*/engine/.*")]
    return (
        f"Building a table takes {span(builds, 0)} ns per shape. On the traces, the other engines' rules take\n"
        f"{span(rules, 2)} times as long as the default rule."
    )


def losses(run: Json) -> str:
    lost = [f"`{one.name}` ({one.speedup():.2f}x)" for one in find(run, "(?!score/).*") if round(one.speedup(), 2) < 1]
    return "\n".join(f"- {one}" for one in lost) or "No workload ran slower than its baseline."


def draw_chart(run: Json, pattern: str, name: str) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as part:
        json.dump({**run, "results": [one.data for one in find(run, pattern)]}, part)
        part.flush()
        command = [PROGRAM, "compare", part.name, "--svg", ROOT / "docs" / name]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    if not PROGRAM.exists():
        sys.exit("error: run `cargo build --release -p pairsieve-cli` first")
    run = read("pairsieve-bench", same=["machine", "build", "workload_version"])
    peers = read("pairsieve-find-peers", same=[])
    if peers.get("cpu") != run["machine"]["cpu"]:
        sys.exit(f"error: {RESULTS / 'find-peers.json'} is from another machine than the rest")
    others = "(extreme|worlds|layers)/.*|particles/polymers.*|scene/[^/]+/(positions|count|retain|set)"
    sections = {
        "headline": headline(run, peers),
        "machine": machine(run),
        "score": scores(),
        "find": searches(run),
        "find-peers": search_peers(peers),
        "lists": list_peers(read("pairsieve-list-peers", same=[])),
        "kept-tree": kept_tree(peers),
        "pairs": games(run, "pairs"),
        "group-test": group_test(run),
        "mask": games(run, "mask"),
        "view": against_baseline(find(run, f"{GAMES}/view")),
        "batches": batches(run),
        "threads": threads(run),
        "layouts": layouts(run),
        "others": against_baseline(find(run, others)),
        "costs": costs(run),
        "peers": peer_table(read("pairsieve-peers", same=[])),
        "losses": losses(run),
    }
    marked = re.compile(r"<!-- (\S+) -->\n.*?<!-- end -->", re.DOTALL)
    draw_chart(run, "(score/)?find/.*", "performance.find.svg")
    draw_chart(run, "(?!(score/)?find/).*", "performance.svg")
    for page in PAGES:
        text = marked.sub(
            lambda match: f"<!-- {match[1]} -->\n{sections[match[1]]}\n<!-- end -->", page.read_text("utf-8")
        )
        page.write_text(text, "utf-8")


if __name__ == "__main__":
    main()
