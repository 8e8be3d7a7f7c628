"""`pairsieve.ase` against ASE's functions, and under ASE's own tests of them."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pairsieve
from scenes import assert_same
from searches import TRICLINIC

ase = pytest.importorskip("ase")
theirs = pytest.importorskip("ase.neighborlist")
ours = pairsieve.ase

# ASE's own use of NumPy and SciPy is not under test.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def assert_like(found, expected):
    """Both have the quantities "ijSDd". The order within an atom's entries is free."""
    assert_same(found[0], expected[0])
    orders = [np.lexsort(np.column_stack(result[:3]).T) for result in (found, expected)]
    for a, b in zip(found, expected, strict=True):
        assert (a.dtype, a.shape) == (b.dtype, b.shape)
        np.testing.assert_allclose(a[orders[0]], b[orders[1]], atol=1e-12)


def test_ases_own_tests_pass_on_our_functions(tmp_path):
    plugin = Path(__file__).with_name("ase_plugin.py")
    (tmp_path / plugin.name).write_text(plugin.read_text())
    folder = Path(ase.__file__).parent / "test/neighbor"
    command = [sys.executable, "-m", "pytest", "-q", "-p", plugin.stem, "-p", "no:cacheprovider", str(folder)]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    callers = set((tmp_path / "callers.txt").read_text().splitlines())
    assert {"test_neighbor_kernel neighbor_list", "test_neighbor_kernel primitive_neighbor_list"} < callers
    assert any(not caller.startswith("test_neighbor_kernel") for caller in callers)


@pytest.mark.parametrize("name", ours.__all__)
def test_signatures(name):
    a, b = (inspect.signature(getattr(module, name)).parameters.values() for module in (ours, theirs))
    assert [(one.name, one.kind, one.default) for one in a] == [(one.name, one.kind, one.default) for one in b]


@pytest.mark.parametrize("self_interaction", [False, True])
@pytest.mark.parametrize("kind", ["number", "radii", "dictionary"])
def test_random_structures(rng, kind, self_interaction):
    entries = 0
    for count in [0, 1, 2, 7, 30] * 6:
        # Some cells lack vectors, even along periodic axes.
        cell = (TRICLINIC + rng.uniform(-0.3, 0.3, (3, 3))) * (rng.random((3, 1)) < 0.8)
        positions, pbc = rng.uniform(-2, 5, (count, 3)), rng.random(3) < 0.6
        atoms = ase.Atoms(rng.choice([1, 6, 8], count), positions, cell=cell, pbc=pbc)
        cutoff = {
            "number": 2.7,
            "radii": list(rng.choice([0, 0.6, 1.7], count)),
            "dictionary": {("H", "C"): 1.1, (8, "O"): 2.9, (1, 8): 2.2, (6, 1): 2.6, ("Fe", "H"): 3.1},
        }[kind]
        found, expected = (module.neighbor_list("ijSDd", atoms, cutoff, self_interaction) for module in (ours, theirs))
        assert_like(found, expected)
        arguments = pbc, atoms.get_cell(complete=True), atoms.get_scaled_positions(wrap=False), cutoff, atoms.numbers
        assert_like(ours.primitive_neighbor_list("ijSDd", *arguments, self_interaction, True), expected)
        entries += len(expected[0])
    assert entries > 300


@pytest.mark.parametrize("cutoff", [0, 1, 2, [0.5], {("C", "C"): 1}])
def test_a_pair_at_the_cutoff_is_left_out(cutoff):
    atoms = ase.Atoms("C", cell=[1, 1, 1], pbc=True)
    assert_like(*(module.neighbor_list("ijSDd", atoms, cutoff, True) for module in (ours, theirs)))


def test_letters_may_be_any_or_none():
    atoms = ase.Atoms("CC", [[0, 0, 0], [1, 0, 0]])
    assert [array.tolist() for array in ours.neighbor_list("jdj", atoms, 2)] == [[1, 0], [1, 1], [1, 0]]
    assert ours.neighbor_list("d", atoms, 2, self_interaction=True).tolist() == [0, 1, 0, 1]
    assert ours.neighbor_list("", atoms, 2) == ()


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (dict(quantities="ix"), ValueError, "quantities has 'x'"),
        (dict(cutoff={(1, 1): 1}, numbers=None), ValueError, "needs numbers"),
        (dict(cutoff={(1, 1): 1}, numbers=[1]), ValueError, r"numbers must have shape \(2,\)"),
        (dict(cutoff={("Hx", 1): 1}), ValueError, "'Hx', which is no element"),
        (dict(cutoff={"H": 1}), TypeError, "a pair of elements, not 'H'"),
        (dict(cutoff={(1, 1): np.nan}), ValueError, r"cutoff\[\(1, 1\)\] must be"),
        (dict(cutoff=[1, -1]), ValueError, r"radii\[1\]. is negative"),
        (dict(positions=np.zeros((2, 2))), ValueError, r"shape \(N, 3\)"),
        (dict(cell=[1, 1, 1], use_scaled_positions=True), ValueError, r"cell must have shape \(3, 3\)"),
        (dict(cell=np.diag([1.0, 0, 1])), ValueError, "axis 1 is periodic, but has length 0"),
    ],
)
def test_bad_arguments(arguments, error, message):
    good = dict(quantities="i", pbc=[True] * 3, cell=np.eye(3), positions=np.zeros((2, 3)), cutoff=1, numbers=[1, 1])
    with pytest.raises(error, match=message):
        ours.primitive_neighbor_list(**good | arguments)
