#!/usr/bin/env python3
"""Rebuilds the tables and charts of docs/performance.md, and the README's headline, from the files in docs/results.

A table replaces what stands between `<!-- NAME -->` and `<!-- end -->`. Each names the CPU of the files behind it,
so the files may come from several machines. One whose results are missing stays as it is.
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

Json = dict[str, Any]
Row = list[str | float]


class NoResult(Exception):
    """Nothing was recorded for a table."""


@dataclass
class Source:
    """The file of one step of `record.sh`."""

    step: str
    data: Json

    @property
    def host(self) -> str:
        cpu = self.data.get("machine", self.data).get("cpu", "not recorded")
        return f"{cpu}, backend `{self.data['selected']}`" if "selected" in self.data else str(cpu)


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

    def milliseconds(self, name: str = "") -> str:
        """Of a whole call, to three digits."""
        return self.format_time(self.time(name))

    def format_time(self, per_pair: float) -> str:
        time = per_pair * self.data["pairs"] / 1e6
        return f"{time:,.0f}" if time >= 99.95 else f"{time:#.3g}"

    def steps(self, name: str) -> Row:
        """The mean and the slowest step of a course."""
        [series] = (one for one in self.data["series"] if one["name"] == name)
        return [self.milliseconds(name), self.format_time(median(series["slowest"]))]

    def speedup(self, backend: str = "") -> float:
        return self.time_of(role="baseline") / self.time(backend)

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
    sources = {path.stem: Source(path.stem, json.loads(path.read_text("utf-8"))) for path in paths}
    for step, source in sources.items():
        if source.data["version"] != 1:
            sys.exit(f"error: {step}.json has version {source.data['version']}")
    if len({source.data.get("workload_version") for source in sources.values()} - {None}) > 1:
        sys.exit(f"error: the files in {RESULTS} differ in `workload_version`; record the older ones again")
    return sources


def workloads_of(sources: Iterable[Source], format_name: str) -> Run:
    files = (source for source in sources if source.data["format"] == format_name)
    return [Workload(data, source) for source in files for data in source.data["results"]]


def hosts(sources: Iterable[Source]) -> str:
    """Where the files differ, it says which file is from which CPU."""
    steps: dict[str, dict[str, None]] = {}
    for source in sources:
        steps.setdefault(source.host, {})[f"`{source.step}.json`"] = None
    if len(steps) == 1:
        return f"CPU: {next(iter(steps))}."
    return "\n".join(f"CPU of {', '.join(files)}: {host}." for host, files in steps.items())


def stated(write: Callable[[Run], str], run: Run, pattern: str) -> str:
    """What `write` makes of the workloads that match, and their CPU."""
    found = find(run, pattern)
    return f"{write(found)}\n\n{hosts(one.source for one in found)}"


def table(heading: list[str], rows: Iterable[Row]) -> str:
    cells = [[f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *cells])


def bold(ratio: float) -> str:
    # A narrow loss must not round to 1.0.
    return f"**{ratio:.{1 + (ratio < 1) + (ratio < 0.1)}f}x**"


def machines(run: Run) -> str:
    def describe(data: Json) -> str:
        host, build = data["machine"], data["build"]
        caches = ", ".join(f"L{cache['level']} {cache['bytes'] >> 10:,} KiB" for cache in host["caches"])
        compiler = build["compiler"].split(" (")[0]
        software = f"{compiler}, `{build['target']}`; backend `{data['selected']}`"
        return f"- {host['cpu']}; {host['threads']} threads; {caches}; {software}."

    return "\n".join(dict.fromkeys(describe(one.source.data) for one in find(run, ".*")))


def scores(run: Run) -> str:
    score = run[0].source.data["score"]
    rows: Iterable[Row] = (
        [title, f"{score[part]:.0f}", f"{score[part + '_floor_share']:.0%}"]
        for title, part in [("Single core", "single"), (f"All cores ({score['threads']})", "all")]
    )
    return table(["Cores", "Score", "The filter's share of the floor's speed"], rows)


def searches(run: Run) -> str:
    backends, threads = run[0].backends, run[0].threads

    def row(one: Workload) -> Row:
        baseline = f"{one.milliseconds(one.baselines[0])}, {one.baselines[0]}"
        times = [f"{one.milliseconds(backend)} ({bold(one.speedup(backend))})" for backend in backends]
        return [f"`{one.name}`", *one.counts("shapes", "kept"), baseline, *times, one.thread_gain()]

    columns = [*(f"`{name}`" for name in backends), f"{threads} threads against one"]
    small, large = (one.time() * one.data["pairs"] for one in find(run, "find/pile/200000?"))
    return (
        table(["Workload", "Shapes", "Kept pairs", "Baseline", *columns], map(row, run))
        + f"\n\nA pile of 200,000 boxes takes {large / small:.1f} times as long as one of 20,000."
    )


def search_peers(peers: Run) -> str:
    rows: Iterable[Row] = (
        [f"`{one.name}`", one.milliseconds(), name, one.milliseconds(name), bold(one.time(name) / one.time())]
        for one in peers
        for name in one.baselines
    )
    return table(["Workload", "pairsieve", "Peer", "Peer's time", "Lead"], rows)


def list_peers(lists: Run) -> str:
    def row(one: Workload) -> Row:
        [peer] = one.baselines
        times = [one.milliseconds(), peer, one.milliseconds(peer)]
        return [f"`{one.name}`", *one.counts("kept"), *times, bold(one.speedup())]

    heading = ["Workload", "Entries", "pairsieve", "Against", "Its time", "Speed"]
    return table(heading, map(row, lists))


def course(one: Workload) -> Row:
    scene = {"pile": "2D pile", "pile-3d": "3D pile", "bullets": "Bullets"}[one.part(1)]
    works = {"still": "Nothing moves, no list", "overlaps": "1,000 box queries", "rays": "1,000 short rays"}
    return [scene, *one.counts("shapes"), works.get(one.part(3), f"{one.part(3)}% move")]


def courses(run: Run) -> str:
    def row(one: Workload) -> Row:
        rival = one.baselines[0]
        return [*course(one), *one.steps(one.backends[0]), rival, *one.steps(rival), bold(one.speedup())]

    heading = ["Scene", "Boxes", "Work", "Tracker", "Slowest step", "Against", "Its time", "Its slowest", "Speed"]
    return table(heading, map(row, run))


def games(run: Run, output: str) -> str:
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


def group_test(run: Run) -> str:
    name = "loop with group test"
    rows: Iterable[Row] = (
        [f"`{one.name.removesuffix('/pairs')}`", bold(one.speedup()), bold(one.time(name) / one.time())]
        for one in find(run, f"{GAMES}/pairs")
        if any(series["name"] == name for series in one.data["series"])
    )
    return table(["Scene", "Against the baseline", "Against a loop that tests groups"], rows)


def headline(run: Run, peers: Run, trees: Run) -> str:
    def cell(one: Workload) -> str:
        return f"{1000 / one.time():,.0f}M per second, {bold(one.speedup())}"

    def against(pool: Run, heading: str, titles: dict[str, str]) -> tuple[str, Run]:
        found = [find(pool, name)[0] for name in titles]
        rows: Iterable[Row] = (
            [
                title.format(*one.counts("shapes")),
                f"{one.milliseconds()} ms",
                f"{bold(one.speedup())} {one.baselines[0]}",
            ]
            for one, title in zip(found, titles.values(), strict=True)
        )
        return table([heading, "Time", "Against a peer"], rows), found

    searched = {
        "find/pile/200000": "A pile of {} boxes",
        "find/bullets": "{} bullets that ignore each other",
        "find/pile-3d": "A 3D pile of {} boxes",
        "find/liquid/periodic-f64": "A periodic liquid of {} points, from Python",
    }
    weakest = min(find(peers, "find/.*"), key=lambda one: one.speedup()).name
    searched.setdefault(weakest, f"The smallest lead: `{weakest}`")
    tracked = {
        "track/pile/200000/1": "A pile of {} boxes, of which 1% move",
        "track/pile/200000/100": "The same, all moving",
    }
    kept, masks = find(run, "trace/[^/]+/pairs"), find(run, "trace/[^/]+/mask")
    filtered: list[Row] = [
        [f"`{pairs.part(1)}`", cell(pairs), cell(mask)] for pairs, mask in zip(kept, masks, strict=True)
    ]
    parts = [
        against(peers, "Finding kept pairs", searched),
        against(trees, "Tracking the pairs that began and ended, per step", tracked),
        (table(["Filtering an engine's trace, against a scalar loop", "Kept pairs", "Bitmask"], filtered), kept),
    ]
    cpus = [hosts(one.source for one in found) for _, found in parts]
    if len(set(cpus)) == 1:
        return "\n\n".join([f"One thread, default build. {cpus[0]}", *(text for text, _ in parts)])
    tables = (f"{text}\n\n{cpu}" for (text, _), cpu in zip(parts, cpus, strict=True))
    return "\n\n".join(["One thread, default build.", *tables])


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


def layouts(run: Run) -> str:
    workloads = find(run, ".*/layout/.*")
    scenes = dict.fromkeys(f"`{one.part(1)}`" for one in workloads)
    rows: dict[str, Row] = {}
    for one in workloads:
        rows.setdefault(one.part(-1), [f"`{one.part(-1)}`"]).append(f"{one.time():.2f} ({bold(one.speedup())})")
    return table(["Layout", *scenes], rows.values())


def threads(run: Run) -> str:
    workloads = find(run, f"{GAMES}/threads")
    count = workloads[0].threads

    def row(one: Workload) -> Row:
        floors = [one.time_of(role="floor", threads=threads) for threads in (1, count)]
        times: Row = [one.time(), one.time(threads=count), bold(one.thread_gain())]
        return [f"`{one.name.removesuffix('/threads')}`", *times, *floors, bold(floors[0] / floors[1])]

    heading = ["One thread", f"{count} threads", "Gain", "Floor", f"Floor on {count} threads", "Floor's gain"]
    return table(["Scene", *heading], map(row, workloads))


def batches(run: Run) -> str:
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


def costs(run: Run) -> str:
    def span(figures: list[float], digits: int) -> str:
        return f"{min(figures):.{digits}f} to {max(figures):.{digits}f}"

    builds = [one.time_of(role="build") for one in find(run, f"{GAMES}/pairs")]
    rules = [one.time() / one.time_of(role="reference") for one in find(run, "trace/.*/engine/.*")]
    return (
        f"Building a table takes {span(builds, 0)} ns per shape. On the traces, the other engines' rules take\n"
        f"{span(rules, 2)} times as long as the default rule."
    )


def losses(run: Run) -> str:
    lost = [f"`{one.name}` ({one.speedup():.2f}x)" for one in run if round(one.speedup(), 2) < 1]
    return "\n".join(f"- {one}" for one in lost) or "No workload ran slower than its baseline."


def draw_chart(run: Run, pattern: str, name: str) -> None:
    """A chart names one machine, so it leaves out the results of any other than that of its first workload."""
    found = find(run, pattern)
    source = found[0].source
    results = [one.data for one in found if one.source.host == source.host]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as part:
        json.dump({**source.data, "score": None, "results": results}, part)
        part.flush()
        command = [PROGRAM, "compare", part.name, "--svg", ROOT / "docs" / name]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    if not PROGRAM.exists():
        sys.exit("error: run `cargo build --release -p pairsieve-cli` first")
    sources = read()
    run, peers, lists, trees = (
        workloads_of(sources.values(), f"pairsieve-{name}")
        for name in ["bench", "find-peers", "list-peers", "track-peers"]
    )

    def filter_peers() -> str:
        if "peers" not in sources:
            raise NoResult("peers.json is missing")
        return f"{peer_table(sources['peers'].data)}\n\n{hosts([sources['peers']])}"

    others = "(extreme|worlds|layers)/.*|particles/polymers.*|scene/[^/]+/(positions|count|retain|set)"
    sections: dict[str, Callable[[], str]] = {
        "headline": lambda: headline(run, peers, trees),
        "machine": lambda: machines(run),
        "score": lambda: stated(scores, run, "score/.*"),
        "find": lambda: stated(searches, run, "find/.*"),
        "find-peers": lambda: stated(search_peers, peers, "find/(?!moving/).*"),
        "lists": lambda: stated(list_peers, lists, "find/.*"),
        "track": lambda: stated(courses, run, "track/.*"),
        "track-peers": lambda: stated(courses, trees, "track/.*"),
        "pairs": lambda: stated(lambda found: games(found, "pairs"), run, f"{GAMES}/pairs"),
        "group-test": lambda: group_test(run),
        "mask": lambda: stated(lambda found: games(found, "mask"), run, f"{GAMES}/mask"),
        "view": lambda: stated(against_baseline, run, f"{GAMES}/view"),
        "batches": lambda: stated(batches, run, "sweep/batch/.*"),
        "threads": lambda: stated(threads, run, f"{GAMES}/threads"),
        "layouts": lambda: stated(layouts, run, ".*/layout/.*"),
        "others": lambda: stated(against_baseline, run, others),
        "costs": lambda: stated(costs, run, f"{GAMES}/pairs|trace/.*/engine/.*"),
        "peers": filter_peers,
        "losses": lambda: stated(losses, run, "(?!score/).*"),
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
