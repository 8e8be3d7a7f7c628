"""Commands, fixes and computes that build a list themselves must get the one that `neigh_modify exclude` gives."""

import numpy as np
import pytest
from harness import CHAINS, INTRA, TYPES, need, output

ATOMS = """
atom_modify map array
lattice fcc 0.8442
region box block 0 4 0 4 0 4
create_box 2 box
create_atoms 1 box
mass * 1
set group all type/fraction 2 0.5 11
pair_style lj/cut 2.5
pair_coeff * * 1 1
displace_atoms all random 0.03 0.03 0.03 15
neigh_modify delay 0
group few id 1:2
"""
# The fifth type is for the bond particles.
SRP = (
    CHAINS.replace("create_box      4", "create_box 5")
    + """
comm_modify cutoff 4 vel yes
pair_style hybrid lj/cut 2.5 srp 0.8 1 mid bptype 5
pair_coeff * * none
pair_coeff 1*4 1*4 lj/cut 1 1
pair_coeff 5 5 srp 10 0.8
"""
)
UNBONDED = CHAINS + "special_bonds lj 0 1 1\ndelete_bonds all multi remove special\n"
NO_PAIR_STYLE = ATOMS + "pair_style none\ncomm_modify cutoff 3\nneigh_modify binsize 1\natom_modify sort 0 0\n"


def report(value):
    return f'print "$({value}:%.17g)" append result screen no\n'


def after(steps, value):
    return f"thermo_style custom step pe {value}\nrun {steps}\n{report(value)}"


OVERLAP = "delete_atoms overlap 1.02 all all\n" + report("atoms")
BONDS = "create_bonds many all all 1 0.9 1.05\n" + report("bonds")
COORDINATION = "compute near all coord/atom cutoff 1.5\ncompute sum all reduce sum c_near\n"
RDF = "compute rdf all rdf 1 cutoff 2\n" + after(0, "c_rdf[1][3]")
MATRIX = "dynamical_matrix few regular 1e-5 file result\n"
THIRD = "third_order few regular 1e-3 file result\n"

# The package, the scene, the rule, and what writes numbers to the file `result`.
CASES = {
    "delete_atoms": ("MOLECULE", CHAINS + "special_bonds lj 1 1 1\n", INTRA, OVERLAP),
    "delete_atoms-after-a-run": ("MOLECULE", CHAINS + "special_bonds lj 1 1 1\n", INTRA, "run 0\n" + OVERLAP),
    "create_bonds": ("MOLECULE", UNBONDED, TYPES, BONDS),
    "create_bonds-between-runs": ("MOLECULE", UNBONDED, TYPES, "run 0\n" + BONDS + after(10, "etotal")),
    "srp": ("MISC", SRP, TYPES, after(0, "etotal") + after(10, "etotal")),
    "dynamical_matrix": ("PHONON", ATOMS, TYPES, MATRIX),
    "dynamical_matrix-twice": ("PHONON", ATOMS, TYPES, "run 0\n" + MATRIX + MATRIX),
    "third_order": ("PHONON", ATOMS, TYPES, "run 0\n" + THIRD),
    "full-list-on-demand": ("MOLECULE", CHAINS, TYPES, COORDINATION + "thermo 7\n" + after(30, "c_sum")),
    "own-cutoff-on-demand": ("MOLECULE", ATOMS, TYPES, RDF),
    "no-pair-style": ("MOLECULE", NO_PAIR_STYLE, TYPES, RDF),
    "bond/create": (
        "MC",
        UNBONDED,
        TYPES,
        "fix join all bond/create 1 2 2 1.05 1 iparam 1 2 jparam 1 2\n" + after(3, "bonds"),
    ),
    "gcmc": ("MC", ATOMS, TYPES, "fix mc all gcmc 1 5 5 1 7 2 3 0.1 full_energy\n" + after(4, "etotal")),
    "widom": ("MC", ATOMS, TYPES, "fix mc all widom 1 20 2 7 2 full_energy\n" + after(2, "f_mc[2]")),
    "mol/swap": ("mol/swap", CHAINS, TYPES, "fix mc all mol/swap 1 5 1 2 7 5\n" + after(5, "etotal")),
}


def result_of(script, folder, ranks):
    (folder / "result").unlink(missing_ok=True)
    output(script, folder, ranks)
    return np.loadtxt(folder / "result").ravel()


@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("case", CASES)
def test_a_callers_list_is_that_of_neigh_modify(case, ranks, tmp_path):
    package, scene, (stock, ours), commands = CASES[case]
    need(package)
    expected = result_of(f"{scene}neigh_modify {stock}\n{commands}", tmp_path, ranks)
    for build in ["no", "yes"]:
        found = result_of(f"{scene}fix sieve all pairsieve {ours} build {build}\n{commands}", tmp_path, ranks)
        np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-5)
    if ranks == 1:
        unfiltered = result_of(scene + commands, tmp_path, ranks)
        assert unfiltered.shape != expected.shape or not np.allclose(unfiltered, expected)


def test_a_list_on_demand_follows_a_new_rule_within_a_step(tmp_path):
    count = after(0, "c_sum")
    rule = f"fix sieve all pairsieve {TYPES[1]}\n"
    found = result_of(f"{CHAINS}{COORDINATION}{count}{rule}{count}unfix sieve\n{count}", tmp_path, 1)
    (filtered,) = result_of(f"{CHAINS}{COORDINATION}neigh_modify {TYPES[0]}\n{count}", tmp_path, 1)
    assert filtered < found[0]
    assert list(found) == [found[0], filtered, found[0]]
