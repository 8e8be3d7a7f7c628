"""Runs each script with `neigh_modify exclude` and with the fix, and compares energies and forces."""

import os
from pathlib import Path

import numpy as np
import pytest
from harness import CHAINS, INTER, INTRA, TYPES, need, output, simulate, start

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


def test_a_list_outlives_the_fix_that_built_it(tmp_path):
    scene = f"{CHAINS}neigh_modify once yes\n"
    expected, _ = simulate(scene, f"neigh_modify {TYPES[0]}", tmp_path, run="run 0\nrun 5 pre no")
    run = "run 0\nunfix sieve\nrun 5 pre no"
    found, _ = simulate(scene, f"fix sieve all pairsieve {TYPES[1]} build yes", tmp_path, run=run)
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize(
    "lines",
    [
        "run 0\nfix a all pairsieve type 1 2\nfix b all pairsieve type 2 2",
        "fix a all pairsieve type * *\nfix b all pairsieve type 1*2 2\nrun 0\nunfix a",
        "fix a all pairsieve type * * build yes\nrun 0\nfix a all pairsieve type 1*2 2",
        "fix a all pairsieve type 1*2 2 unfiltered yes",
    ],
)
def test_fixes_come_and_go(lines, tmp_path):
    expected, _ = simulate(CHAINS + "atom_modify sort 0 0\nrun 0\n", f"neigh_modify {TYPES[0]}", tmp_path)
    found, _ = simulate(CHAINS + "atom_modify sort 0 0\n", lines, tmp_path)
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


def test_lammps_goes_on_after_the_plugin_is_unloaded(tmp_path):
    if "PLUGIN" not in os.environ:
        pytest.skip("the fix is linked in")
    lines = "fix sieve all pairsieve type * * build yes\nrun 0\nplugin unload fix pairsieve"
    found, _ = simulate(CHAINS, lines, tmp_path)
    np.testing.assert_allclose(found, simulate(CHAINS, "", tmp_path)[0], rtol=1e-7, atol=1e-7)


# Two molecules have an ID in the property, or as `mol`. The other atoms keep LAMMPS's 0.
SOME_IDS = """
fix own all property/atom i_obj
group one molecule 1
group two molecule 2
set group all mol 0
set group one i_obj 7 mol 7
set group two i_obj 8 mol 8
"""


@pytest.mark.parametrize("build", ["no", "yes"])
@pytest.mark.parametrize(
    ("ours", "stock"),
    [
        ("body i_obj", "exclude group one one exclude group two two"),
        ("body mol", "exclude group one one exclude group two two"),
        ("world i_obj", "exclude group one two"),
        ("world mol", "exclude group one two"),
        INTRA[::-1],
        INTER[::-1],
    ],
)
def test_0_is_unset_except_to_the_molecule_keywords(ours, stock, build, tmp_path):
    expected, _ = simulate(CHAINS + SOME_IDS, f"neigh_modify {stock}", tmp_path, 2, "run 20")
    found, _ = simulate(CHAINS + SOME_IDS, f"fix sieve all pairsieve {ours} build {build}", tmp_path, 2, "run 20")
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


def test_with_a_cutoff_of_0_lammps_builds(tmp_path):
    scene = CHAINS + "pair_style zero 0\npair_coeff * *\ncomm_modify cutoff 3\nneighbor 0.3 bin\n"
    scene += "neigh_modify binsize 2\natom_modify sort 0 0\n"
    found, log = simulate(scene, "fix sieve all pairsieve build yes", tmp_path)
    assert "because the cutoff is 0" in log
    assert np.array_equal(found, simulate(scene, "", tmp_path)[0])


@pytest.mark.parametrize(("first", "second"), [("on", "off"), ("off", "on")])
def test_a_built_list_has_the_newton_setting_of_lammpss_own(first, second, tmp_path):
    # The pair styles that ask for their own setting are in rare packages. But LAMMPS also keeps a list, and so its
    # setting, when only `newton` changes between runs.
    def neighbors(fix):
        log = output(f"newton {first} on\n{CHAINS}{fix}\nrun 0\nnewton {second} on\nrun 0\n", tmp_path)
        return [line for line in log.splitlines() if line.startswith("Total # of neighbors")]

    expected = neighbors("")
    assert len(expected) == 2
    assert neighbors("fix sieve all pairsieve build yes") == expected


CHARGED = CHAINS.replace("atom_style      bond", "atom_style full") + (
    "set type 1*2 charge 0.3\nset type 3*4 charge -0.3\n"
    "pair_style lj/cut/coul/long 2.5\npair_coeff * * 1 1\nkspace_style ewald 1e-3\n"
)


@pytest.mark.parametrize("ours", ["molecule/intra", "type 1 2 build yes"])
def test_a_rule_beside_a_kspace_solver_warns(ours, tmp_path):
    log = output(f"{CHARGED}fix sieve all pairsieve {ours}\nrun 0\n", tmp_path)
    assert log.count("exclusions used with KSpace solver") == 1


def test_building_alone_changes_no_physics(tmp_path):
    found, log = simulate(CHARGED, "fix sieve all pairsieve build yes", tmp_path, run="run 20")
    assert "Fix pairsieve" not in log
    np.testing.assert_allclose(found, simulate(CHARGED, "", tmp_path, run="run 20")[0], rtol=1e-7, atol=1e-7)


@pytest.mark.parametrize("build", ["no", "yes"])
def test_openmp_lists(build, tmp_path):
    need("OPENMP")
    scene = "package omp 2\nsuffix omp\n" + CHAINS
    expected, _ = simulate(scene, f"neigh_modify {TYPES[0]}", tmp_path)
    found, _ = simulate(scene, f"fix sieve all pairsieve {TYPES[1]} build {build}", tmp_path)
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-7)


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
        ("build yes\nfix second all pairsieve body mol", "the only fix pairsieve"),
        ("body mol\nfix own all property/atom i_a\nfix second all pairsieve world i_a\nunfix own", "property i_a"),
    ],
)
def test_what_it_cannot_handle_is_refused(lines, message, tmp_path):
    result = start(f"{CHAINS}fix sieve all pairsieve {lines}\nrun 0\n", tmp_path)
    assert result.returncode != 0
    assert any("ERROR" in line and message in line for line in (result.stdout + result.stderr).splitlines())
