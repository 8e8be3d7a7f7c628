"""Times whole runs of two melts with `neigh_modify exclude` and with the fix: lammps.py LMP."""

import re
import statistics
import subprocess
import sys
from pathlib import Path

ROUNDS = 3
STEPS = 100
ALL_PAIRS = [(a, b) for a in range(1, 5) for b in range(a + 1, 5)]
CHAINS = f"include {Path(__file__).resolve().parents[1] / 'bindings/lammps/in.chains'}"
# The settings of LAMMPS's examples/melt, with 32,000 atoms.
STOCK_MELT = """lattice fcc 0.8442
    region cube block 0 20 0 20 0 20
    create_box 1 cube
    create_atoms 1 box
    mass 1 1.0
    velocity all create 3.0 1 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1.0 1.0
    neighbor 0.3 bin
    neigh_modify every 20 delay 0 check no
    fix motion all nve
"""
CASES = {
    "none, stock melt": ("", ""),
    "none": ("", ""),
    "two pairs of types": ("exclude type 1 2 exclude type 3 3", "type 1 2 type 3 3"),
    "all unlike types": (
        " ".join(f"exclude type {a} {b}" for a, b in ALL_PAIRS),
        " ".join(f"type {a} {b}" for a, b in ALL_PAIRS),
    ),
    "molecule/intra": ("exclude molecule/intra all", "molecule/intra"),
    "molecule/inter": ("exclude molecule/inter all", "molecule/inter"),
}


def run(scene: str, command: str) -> tuple[float, float, float]:
    """The run's seconds, and for one list the milliseconds of all the work and of the finder alone."""
    is_ours = command.startswith("fix")
    finder = "$(f_sieve[2])" if is_ours else "0"
    script = f"""{scene}
        {command}
        thermo_style custom step {"f_sieve[2]" if is_ours else ""}
        run 20
        print "finder: {finder}"
        run {STEPS}
        print "finder: {finder}"
    """
    arguments = [sys.argv[1], "-var", "cells", "8", "-log", "none"]
    log = subprocess.run(arguments, input=script, capture_output=True, text=True, check=True).stdout

    def last(pattern: str) -> float:
        return float(re.findall(pattern, log)[-1])

    builds = last(r"list builds = (\d+)")
    # The finder's time includes the list that sets the run up. LAMMPS's own counts the fix, but not that list.
    before, after = map(float, re.findall(r"^finder: (\S+)", log, re.MULTILINE))
    return last(r"Loop time of (\S+)"), 1e3 * last(r"Neigh +\| (\S+)") / builds, 1e3 * (after - before) / (builds + 1)


def main() -> None:
    print(
        "| Excluded | `neigh_modify`, s | Fix | With `build yes` | One list, ms: LAMMPS / fix / built / finder alone |"
    )
    print("| --- | --- | --- | --- | --- |")
    for name, (stock, ours) in CASES.items():
        ways = [
            f"neigh_modify delay 0 {stock}",
            *(f"fix sieve all pairsieve {ours} build {way}" for way in ("no", "yes")),
        ]
        # The ways take turns, so that a slow spell of the machine falls on each.
        rounds = [[run(STOCK_MELT if "stock" in name else CHAINS, way) for way in ways] for _ in range(ROUNDS)]
        own, fix, built = ([statistics.median(row[way][i] for row in rounds) for i in range(3)] for way in range(3))
        lists = " / ".join(f"{time:.1f}" for time in (own[1], fix[1], built[1], built[2]))
        print(f"| {name} | {own[0]:.2f} | {own[0] / fix[0]:.2f}x | {own[0] / built[0]:.2f}x | {lists} |")


if __name__ == "__main__":
    main()
