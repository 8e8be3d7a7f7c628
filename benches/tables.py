#!/usr/bin/env python3
"""Rebuilds the tables and charts of docs/performance.md, and the README's headline, from the files in docs/results.

A table replaces what stands between `<!-- NAME -->` and `<!-- end -->`. One whose results are missing stays as it is.
All files must come from one CPU.
The charts are drawn by the program that `record.sh build` built.

`tables.py DIR` works on a copy of the README and docs/ in DIR.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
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
OTHERS = "(extreme|worlds|layers)/.*|particles/polymers.*|scene/[^/]+/(positions|count|retain|set)"

Json = dict[str, Any]
Row = list[str | float]


class NoResult(Exception):
    """Nothing was recorded for a table."""


@dataclass
class Source:
    """The file of one step of `record.sh`."""

    data: Json

    @property
    def cpu(self) -> str:
        return str(self.data.get("machine", self.data)["cpu"])


@dataclass
class Workload:
    """One result. Times are median nanoseconds per pair, of the selected backend unless one is named."""

    data: Json
    source: Source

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
        selected = self.source.data.get("selected")
        ours = selected if selected in self.backends else self.backends[-1]
        return self.time_of(name=name or ours, threads=threads)

    def milliseconds(self) -> str:
        """Of a whole call, to three digits."""
        return self.format_time(self.time())

    def format_time(self, per_pair: float) -> str:
        time = per_pair * self.data["pairs"] / 1e6
        return f"{time:,.0f}" if time >= 99.95 else f"{time:#.3g}"

    def slowest_step(self) -> str:
        [series] = (one for one in self.data["series"] if one["name"] == self.backends[0])
        return self.format_time(median(series["slowest"]))

    def speedup(self, backend: str = "") -> float:
        return self.time_of(role="baseline") / self.time(backend)

    def lead(self) -> str:
        return f"{times(self.speedup())} {self.baselines[0]}"

    def thread_gain(self) -> float:
        return self.time() / self.time(threads=self.threads)


Run = list[Workload]


def find(run: Run, pattern: str) -> Run:
    found = [one for one in run if re.fullmatch(pattern, one.name)]
    if not found:
        raise NoResult(f"no result matches {pattern}")
    return found


def read() -> dict[str, Source]:
    paths = sorted(RESULTS.glob("*.json"))
    sources = {path.stem: Source(json.loads(path.read_text("utf-8"))) for path in paths}
    for step, source in sources.items():
        if source.data["version"] != 1:
            sys.exit(f"error: {step}.json has version {source.data['version']}")
    if len({source.data.get("workload_version") for source in sources.values()} - {None}) > 1:
        sys.exit(f"error: the files in {RESULTS} differ in `workload_version`; record the older ones again")
    if len({source.cpu for source in sources.values()}) > 1:
        sys.exit(f"error: the files in {RESULTS} come from several CPUs; record the older ones again")
    return sources


def workloads_of(sources: Iterable[Source], format_name: str) -> Run:
    files = (source for source in sources if source.data["format"] == format_name)
    return [Workload(data, source) for source in files for data in source.data["results"]]


def table(heading: list[str], rows: Iterable[Row]) -> str:
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *cells])


def times(ratio: float) -> str:
    """A loss is bold, and has enough digits not to round to 1.0."""
    return f"{ratio:.1f}x" if round(ratio, 2) >= 1 else f"**{ratio:.2f}x**"


def machine(source: Source) -> str:
    host, build = source.data["machine"], source.data["build"]
    caches = ", ".join(f"L{cache['level']} {cache['bytes'] >> 10:,} KiB" for cache in host["caches"])
    software = f"{build['compiler'].split(' (')[0]}, `{build['target']}`; backend `{source.data['selected']}`"
    return f"{host['cpu']}; {host['threads']} threads; {caches}; {software}."


def vector_backends(one: Workload) -> list[str]:
    return [name for name in one.backends if name != "scalar"]


def scores(run: Run) -> str:
    score = run[0].source.data["score"]
    rows: Iterable[Row] = (
        [title, f"{score[part]:.0f}", f"{score[part + '_floor_share']:.0%}"]
        for title, part in [("Single core", "single"), (f"All cores ({score['threads']})", "all")]
    )
    return table(["Cores", "Score", "The filter's share of the floor's speed"], rows)


def searches(run: Run, peers: Run) -> str:
    backends, rivals = vector_backends(run[0]), {one.name: one.lead() for one in peers}

    def row(one: Workload) -> Row:
        gains = [*(one.speedup(backend) for backend in backends), one.thread_gain()]
        name = f"`{one.name.removeprefix('find/')}`"
        return [name, *one.counts("shapes"), one.milliseconds(), *map(times, gains), rivals.get(one.name, "")]

    columns = [*(f"`{name}`" for name in backends), f"{run[0].threads} threads", "Strongest peer"]
    return table(["`find/`", "Shapes", "ms", *columns], map(row, run))


def lists(run: Run) -> str:
    rows: Iterable[Row] = ([f"`{one.name.removeprefix('find/')}`", one.milliseconds(), one.lead()] for one in run)
    return table(["`find/`", "ms", "Against the strongest peer"], rows)


def courses(run: Run, trees: Run) -> str:
    own, parry = ({one.name: one for one in side} for side in (run, trees))

    def row(name: str) -> Row:
        one = own.get(name) or parry[name]
        ratios = [times(side[name].speedup()) if name in side else "" for side in (own, parry)]
        return [f"`{name.removeprefix('track/')}`", one.milliseconds(), one.slowest_step(), *ratios]

    heading = ["`track/`", "Mean, ms", "Slowest, ms", "Against the baseline", "Against parry"]
    return table(heading, map(row, {**own, **parry}))


def games(run: Run) -> str:
    workloads = find(run, f"{GAMES}/pairs")
    backends, by_name = vector_backends(workloads[0]), {one.name: one for one in run}

    def row(one: Workload) -> Row:
        scene = one.name.removesuffix("/pairs")
        gains = [*map(one.speedup, backends), by_name[f"{scene}/mask"].speedup()]
        threads = by_name.get(f"{scene}/threads")
        size = [*one.counts("pairs"), f"{one.data['kept'] / one.data['pairs']:.0%}"]
        costs = [one.time(), one.time_of(role="floor")]
        return [f"`{scene}`", *size, *costs, *map(times, gains), times(threads.thread_gain()) if threads else ""]

    threads = find(run, f"{GAMES}/threads")[0].threads
    columns = [*(f"`{name}`" for name in backends), "Bitmask", f"{threads} threads"]
    return table(["Scene", "Pairs", "Kept", "ns", "Floor, ns", *columns], map(row, workloads))


def headline(source: Source, peers: Run, trees: Run, filter_peers: Json) -> str:
    def smallest(run: Run, pattern: str, title: str) -> Row:
        one = min(find(run, pattern), key=lambda one: one.speedup())
        return [f"{title}, the smallest lead: `{one.name.split('/', 1)[1]}`", one.lead()]

    _, peer, lead = min(leads(filter_peers), key=lambda found: found[2])
    rows: list[Row] = [
        ["Finding in a pile of 200,000 boxes", find(peers, "find/pile/200000")[0].lead()],
        smallest(peers, "find/(?!python|liquid|rows|flat|spheres).*", "Boxes"),
        ["Graphs of small crystals, with vectors, from Python", find(peers, "find/python/crystals/.*")[0].lead()],
        smallest(peers, "find/(python|liquid|rows|flat)/.*", "Neighbour lists"),
        ["Tracking 200,000 boxes, of which 1% move", find(trees, "track/pile/200000/1")[0].lead()],
        smallest(trees, "track/.*", "Tracking and queries"),
        ["Filtering an engine's trace, the smallest lead", f"{times(lead)} {peer['name']} {peer['version']}"],
    ]
    host = f"One thread, default build, on {source.cpu} with `{source.data['selected']}`."
    return f"{host}\n\n" + table(["Whole call", "Against the strongest peer"], rows)


def leads(peers: Json) -> Iterator[tuple[str, Json, float]]:
    for trace, (ours, *others) in peers["traces"].items():
        for peer in others:
            yield trace, peer, median(peer["samples"]) / median(ours["samples"])


def peer_table(peers: Json) -> str:
    cells: dict[str, dict[str, str]] = {}
    for trace, peer, lead in leads(peers):
        cells.setdefault(f"{peer['name']} {peer['version']}", {})[trace] = times(lead)
    traces = list(peers["traces"])
    return table(
        ["Peer", *(f"`{trace}`" for trace in traces)],
        ([name, *(row.get(trace, "-") for trace in traces)] for name, row in cells.items()),
    )


def others(run: Run) -> str:
    rows: Iterable[Row] = ([f"`{one.name}`", one.time(), times(one.speedup())] for one in run)
    return table(["Workload", "ns", "Speed"], rows)


def grid(title: str, run: Run) -> str:
    """A row for the last part of each name, and a column for the second."""
    columns = list(dict.fromkeys(one.part(1) for one in run))
    cells: dict[str, dict[str, str]] = {}
    for one in run:
        cells.setdefault(one.part(-1), {})[one.part(1)] = times(one.speedup())
    rows: Iterable[Row] = ([f"`{name}`", *(row.get(column, "") for column in columns)] for name, row in cells.items())
    return table([title, *(f"`{column}`" for column in columns)], rows)


def batches(run: Run) -> str:
    steps = find(run, "sweep/batch/.*")
    sizes = [f"{int(step.part(-1)):,}" for step in steps]
    rows: list[Row] = [
        ["Against the baseline", *(times(step.speedup()) for step in steps)],
        [f"{steps[0].threads} threads", *(f"{step.thread_gain():.1f}x" for step in steps)],
    ]
    return table(["Pairs per call", *sizes], rows)


def costs(run: Run) -> str:
    def span(figures: list[float], digits: int) -> str:
        return f"{min(figures):.{digits}f} to {max(figures):.{digits}f}"

    builds = [one.time_of(role="build") for one in find(run, f"{GAMES}/pairs")]
    rules = [one.time() / one.time_of(role="reference") for one in find(run, "trace/.*/engine/.*")]
    return (
        f"Building a table takes {span(builds, 0)} ns per shape. On the traces, the other engines' rules take\n"
        f"{span(rules, 2)} times as long as the default rule."
    )


def draw_chart(run: Run, pattern: str, name: str) -> None:
    found = find(run, pattern)
    source, results = found[0].source, [one.data for one in found]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as part:
        json.dump({**source.data, "score": None, "results": results}, part)
        part.flush()
        command = [PROGRAM, "compare", part.name, "--svg", ROOT / "docs" / name]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    if not PROGRAM.exists():
        sys.exit("error: run `cargo build --release -p pairsieve-cli` first")
    sources = read()
    run, peers, list_peers, trees = (
        workloads_of(sources.values(), f"pairsieve-{name}")
        for name in ["bench", "find-peers", "list-peers", "track-peers"]
    )

    def source(step: str) -> Source:
        if step not in sources:
            raise NoResult(f"{step}.json is missing")
        return sources[step]

    sections: dict[str, Callable[[], str]] = {
        "headline": lambda: headline(source("main"), peers + list_peers, trees, source("peers").data),
        "machine": lambda: machine(source("main")),
        "score": lambda: scores(find(run, "score/.*")),
        "find": lambda: searches(find(run, "find/.*"), peers),
        "lists": lambda: lists(find(peers + list_peers, "find/(python|rows|flat|spheres|rapier).*")),
        "track": lambda: courses(find(run, "track/.*"), trees),
        "pairs": lambda: games(run),
        "costs": lambda: costs(run),
        "batches": lambda: batches(run),
        "layouts": lambda: grid("Layout", find(run, ".*/layout/.*") + find(run, "trace/.*/view")),
        "tables": lambda: grid("Call", find(run, "tables/.*")),
        "others": lambda: others(find(run, OTHERS)),
        "peers": lambda: peer_table(source("peers").data),
    }

    def rewrite(match: re.Match[str]) -> str:
        try:
            return f"<!-- {match[1]} -->\n{sections[match[1]]()}\n<!-- end -->"
        except NoResult as error:
            print(f"warning: the table `{match[1]}` stays as it is: {error}", file=sys.stderr)
            return match[0]

    charts = {
        "performance.find.svg": "(score/)?find/.*",
        "performance.track.svg": "track/.*",
        "performance.svg": "(?!(score/)?find/|track/).*",
    }
    for name, pattern in charts.items():
        try:
            draw_chart(run, pattern, name)
        except NoResult as error:
            print(f"warning: {name} stays as it is: {error}", file=sys.stderr)
    marked = re.compile(r"<!-- (\S+) -->\n.*?<!-- end -->", re.DOTALL)
    for page in PAGES:
        page.write_text(marked.sub(rewrite, page.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
