"""Starts LAMMPS for the tests.

LMP is the command that starts it. PLUGIN is the plug-in, if that LAMMPS needs one.
"""

import functools
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

CHAINS = (Path(__file__).parents[1] / "in.chains").read_text()

# Each rule for `neigh_modify`, and for the fix.
TYPES = ("exclude type 1 2 exclude type 2 2", "type 1*2 2")
INTRA = ("exclude molecule/intra all", "molecule/intra")
INTER = ("exclude molecule/inter all", "molecule/inter")


@functools.cache
def styles():
    return subprocess.run([os.environ["LMP"], "-h"], capture_output=True, text=True, check=True).stdout.split()


def need(package):
    if package not in styles():
        pytest.skip(f"this LAMMPS lacks {package}")


def start(script, folder, ranks=1):
    plugin = f"plugin load {os.environ['PLUGIN']}\n" if "PLUGIN" in os.environ else ""
    (folder / "in.test").write_text(plugin + script)
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] if ranks > 1 else []
    command = [*launcher, os.environ["LMP"], "-in", "in.test", "-nocite"]
    # With glibc, this turns the use of freed memory into a crash.
    env = {**os.environ, "MALLOC_PERTURB_": "165"}
    return subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, timeout=120, stdin=subprocess.DEVNULL
    )


def output(script, folder, ranks=1):
    result = start(script, folder, ranks)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def simulate(scene, exclusions, folder, ranks=1, run="run 60"):
    """The energy and pressure at every step, and the forces at the last."""
    report = "thermo 1\nthermo_style custom step pe press\nthermo_modify format float %.17g\n"
    forces = "write_dump all custom forces id fx fy fz modify sort id format float %.17g\n"
    log = output(f"{scene}\n{exclusions}\n{report}{run}\n{forces}", folder, ranks)
    lines = log.split("Loop time")[-2].split("PotEng")[1].splitlines()[1:]
    steps = np.array([line.split() for line in lines if line.split()[:1] and line.split()[0].isdigit()], float)
    return np.concatenate([steps.ravel(), np.loadtxt(folder / "forces", skiprows=9).ravel()]), log
