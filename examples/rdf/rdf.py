"""The radial distribution function of warm copper, from pairsieve's distances and from vesin's. Needs Matplotlib."""

import argparse
import itertools
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import vesin
from matplotlib import rc_context
from matplotlib.figure import Figure

import pairsieve

# Lengths are in ångströms.
LATTICE_CONSTANT, REPEATS, VIBRATION = 3.615, 20, 0.12
CUTOFF, BINS, FRAMES = 8.0, 200, 7
CELL = np.eye(3) * REPEATS * LATTICE_CONSTANT
EDGES = np.linspace(0, CUTOFF, BINS + 1)


def trajectory() -> list[np.ndarray]:
    """Atoms that vibrate about the sites of a face-centred cubic lattice."""
    sites = np.array([site for site in itertools.product(range(2 * REPEATS), repeat=3) if sum(site) % 2 == 0])
    rng = np.random.default_rng(1)
    return [rng.normal(sites * LATTICE_CONSTANT / 2, VIBRATION) for _ in range(FRAMES)]


def rdf(distances: np.ndarray, atoms: int) -> np.ndarray:
    """The pairs in each shell, over those of an ideal gas. `distances` has each pair once, and is below the cutoff."""
    counts = np.bincount((distances * (BINS / CUTOFF)).astype(np.intp), minlength=BINS)[:BINS]
    shells = 4 / 3 * np.pi * np.diff(EDGES**3)
    return np.asarray(counts / (atoms * (atoms - 1) / 2 * shells / np.linalg.det(CELL)))


def plot(g: np.ndarray, atoms: int, path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.axhline(1, color="0.7", linewidth=0.8)
    axes.plot((EDGES[1:] + EDGES[:-1]) / 2, g)
    axes.set(xlabel="r (Å)", ylabel="g(r)", xlim=(0, CUTOFF), ylim=(0, None), title=f"Copper, {atoms:,} atoms")
    axes.spines[["top", "right"]].set_visible(False)
    # The same figure then gives the same file.
    with rc_context({"svg.hashsalt": "rdf", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plot", type=Path, nargs="?", default="rdf.svg", help="where to save the plot")
    path = parser.parse_args().plot

    peer = vesin.NeighborList(cutoff=CUTOFF, full_list=False, n_threads=1)
    searches: dict[str, Callable[[np.ndarray], np.ndarray]] = {
        "pairsieve": lambda positions: pairsieve.neighbors(positions, CUTOFF, cell=CELL, quantities="d", strict=True),
        "vesin": lambda positions: peer.compute(positions, CELL, True, "d", copy=False)[0],
    }
    frames = trajectory()
    curves: dict[str, list[np.ndarray]] = {name: [] for name in searches}
    times: dict[str, list[float]] = {name: [] for name in searches}
    for positions, (name, search) in itertools.product(frames, searches.items()):
        start = time.perf_counter()
        curves[name].append(rdf(search(positions), len(positions)))
        times[name].append(time.perf_counter() - start)
    if not np.allclose(curves["pairsieve"], curves["vesin"], atol=1e-3):
        sys.exit("error: the curves differ")

    for name, seconds in times.items():
        print(f"{name:<10} {1e3 * statistics.median(seconds):6.1f} ms a frame")
    plot(np.mean(curves["pairsieve"], axis=0), len(frames[0]), path)
    print(f"saved {path}")


if __name__ == "__main__":
    main()
