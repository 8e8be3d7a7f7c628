"""Runs each script with `neigh_modify exclude` and with the fix, and compares energies and forces.

LMP is the command that starts LAMMPS. PLUGIN is the plug-in, if that LAMMPS needs one.
"""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

CHAINS = (Path(__file__).parents[1] / "in.chains").read_text()
GRAINS = """
atom_style sphere
comm_modify vel yes
lattice sc 1.05
region box block 0 7 0 7 0 7
create_box 2 box
create_atoms 1 box
set group all type/fraction 2 0.5 11
pair_style gran/hooke/history 2000 NULL 5 NULL 0.5 1
pair_coeff * *
neighbor 0.1 bin
neigh_modify delay 0
timestep 0.002
velocity all create 1 14 loop geom
fix move all nve/sphere
"""
HYBRID = """
pair_style hybrid/overlay lj/cut 2.5 soft 1.5 morse 2
pair_coeff * * lj/cut 1 1
pair_coeff 1*2 1*3 soft 2
pair_coeff 3*4 3*4 morse 1 2 1.1
"""
# A full list; with AIREBO, one that has rows for ghosts too.
CRYSTAL = """
units metal
lattice diamond {}
region box block 0 3 0 3 0 3
create_box 2 box
create_atoms 1 box
mass * 12
set group all type/fraction 2 0.2 11
pair_style {}
pair_coeff * * {}
velocity all create 3000 14 loop geom
displace_atoms all random 0.05 0.05 0.05 15
neighbor 0.3 bin
neigh_modify delay 0
fix move all nve
"""
POTENTIALS = Path(os.environ.get("LAMMPS_POTENTIALS", "/usr/share/lammps/potentials"))
SILICON = CRYSTAL.format(5.43, "sw", f"{POTENTIALS}/Si.sw Si Si")
CARBON = CRYSTAL.format(3.57, "airebo 3", f"{POTENTIALS}/CH.airebo C C")
TRICLINIC = "change_box all triclinic xy final 1.5 yz final -1 remap units box\n"
PROPERTIES = """
fix own all property/atom i_bits i_hits i_team
set group all i_bits 1 i_hits -1
set type 2 i_bits 2
set type 1 i_hits -3
set type 3 i_team -5
"""

TYPES = ("exclude type 1 2 exclude type 2 2", "type 1*2 2")
INTRA = ("exclude molecule/intra all", "molecule/intra")
INTER = ("exclude molecule/inter all", "molecule/inter")


def start(script, folder, ranks=1):
    plugin = f"plugin load {os.environ['PLUGIN']}\n" if "PLUGIN" in os.environ else ""
    (folder / "in.test").write_text(plugin + script)
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] if ranks > 1 else []
    command = [*launcher, os.environ["LMP"], "-in", "in.test", "-nocite"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, stdin=subprocess.DEVNULL)


def simulate(scene, exclusions, folder, ranks=1, run="run 60"):
    """The energy and pressure at every step, and the forces at the last."""
    report = "thermo 1\nthermo_style custom step pe press\nthermo_modify format float %.17g\n"
    forces = "write_dump all custom forces id fx fy fz modify sort id format float %.17g\n"
    result = start(f"{scene}\n{exclusions}\n{report}{run}\n{forces}", folder, ranks)
    assert result.returncode == 0, result.stdout + result.stderr
    lines = result.stdout.split("Loop time")[-2].split("PotEng")[1].splitlines()[1:]
    steps = np.array([line.split() for line in lines if line.split()[:1] and line.split()[0].isdigit()], float)
    return np.concatenate([steps.ravel(), np.loadtxt(folder / "forces", skiprows=9).ravel()]), result.stdout


CASES = {
    "types": (CHAINS, *TYPES),
    "intra": (CHAINS, *INTRA),
    "inter": (CHAINS, *INTER),
    "both": (CHAINS, f"{TYPES[0]} {INTRA[0]}", f"{TYPES[1]} {INTRA[1]}"),
    "newton-off": ("newton off\n" + CHAINS, *TYPES),
    "triclinic": (CHAINS + TRICLINIC, *TYPES),
    "dropped-bonds": (CHAINS + "special_bonds lj 0 1 0.5\n", *TYPES),
    "two-cutoffs": (CHAINS + "pair_coeff 1 1*4 1 1 1.5\n", *TYPES),
    "own-images": (CHAINS.replace("index 2", "index 1") + "pair_style lj/cut 5\npair_coeff * * 1 1\n", *TYPES),
    "properties": (
        CHAINS + PROPERTIES,
        "exclude type 1 2 exclude type 3 3",
        "category i_bits mask i_hits group i_team",
    ),
    "full": (SILICON, *TYPES),
    "hybrid": (CHAINS + HYBRID, *TYPES),
    "ghosts": (CARBON, "exclude type 2 2", "type 2 2"),
    "history": (GRAINS, *TYPES),
}
ONLY_FILTERED = ["hybrid", "ghosts", "history"]


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("case", CASES)
def test_a_run_is_that_of_neigh_modify(case, ranks, tmp_path):
    scene, stock, ours = CASES[case]
    expected, log = simulate(scene, f"neigh_modify {stock}", tmp_path, ranks)
    assert "Neighbor list builds = 0" not in log.split("Loop time")[-1]
    # The same terms in the same order give the same sums, to the bit.
    assert np.array_equal(simulate(scene, f"fix sieve all pairsieve {ours}", tmp_path, ranks)[0], expected)

    built, log = simulate(scene, f"fix sieve all pairsieve {ours} build yes", tmp_path, ranks)
    assert ("leaves the build to LAMMPS" in log) == (case in ONLY_FILTERED)
    np.testing.assert_allclose(built, expected, rtol=1e-7, atol=1e-7)
    if ranks == 1:
        assert not np.allclose(simulate(scene, "", tmp_path)[0], expected)


@pytest.mark.parametrize("build", ["no", "yes"])
@pytest.mark.parametrize(
    "run",
    [
        "minimize 0 0 15 100",
        "run 0\nrun 30 pre no",
        "run_style respa 2 2\nrun 30",
        "fix swap all atom/swap 5 3 7 1 types 1 3\nrun 30",
        "compute pairs all group/group all\nfix mean all ave/time 1 1 1 c_pairs\nrun 30",
    ],
)
def test_every_way_to_run(run, build, tmp_path):
    expected, _ = simulate(CHAINS, f"neigh_modify {TYPES[0]}", tmp_path, run=run)
    found, _ = simulate(CHAINS, f"fix sieve all pairsieve {TYPES[1]} build {build}", tmp_path, run=run)
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


def test_only_the_fixs_group_takes_part(tmp_path):
    scene = CHAINS + "group some type 1 2\n"
    expected, _ = simulate(scene, "neigh_modify exclude molecule/intra some exclude type 1 1", tmp_path)
    assert np.array_equal(
        simulate(scene, "fix sieve some pairsieve molecule/intra type 1 1 type 3 *", tmp_path)[0], expected
    )


def test_after_unfix_every_pair_is_back(tmp_path):
    found, _ = simulate(CHAINS, "fix sieve all pairsieve type * * build yes\nrun 0\nunfix sieve", tmp_path)
    np.testing.assert_allclose(found, simulate(CHAINS, "", tmp_path)[0], rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("typ 1 2", "no keyword typ"),
        ("type 1", "type lacks a value"),
        ("type 1 9", "out of bounds"),
        ("body i_absent", "no integer property i_absent"),
        ("body x", "mol, type or i_NAME"),
        ("type 1 2 mask type", "cannot combine"),
        ("body mol molecule/intra", "body twice"),
        ("build maybe", "yes or no"),
        ("body mol\nrun_style respa 3 2 2 bond 1 inner 2 1 1.5 outer 3", "rRESPA"),
        ("body mol\ncompute near all coord/atom cutoff 1", "unfiltered yes"),
    ],
)
def test_what_it_cannot_handle_is_refused(lines, message, tmp_path):
    result = start(f"{CHAINS}fix sieve all pairsieve {lines}\nrun 0\n", tmp_path)
    assert result.returncode != 0
    assert any("ERROR" in line and message in line for line in (result.stdout + result.stderr).splitlines())
