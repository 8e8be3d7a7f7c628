"""Finds the contacts between polymer chains and a solvent in a periodic box, and checks them against SciPy."""

import sys

import numpy as np
from scipy.spatial import cKDTree

import pairsieve

CHAINS, CHAIN_LENGTH, SOLVENT_BEADS = 500, 20, 40_000
BOX, CUTOFF = 40.0, 1.5


def main() -> None:
    rng = np.random.default_rng(1)
    steps = rng.normal(scale=0.5, size=(CHAINS, CHAIN_LENGTH, 3))
    chains = rng.uniform(0, BOX, (CHAINS, 1, 3)) + steps.cumsum(axis=1)
    points = np.concatenate([chains.reshape(-1, 3), rng.uniform(0, BOX, (SOLVENT_BEADS, 3))]) % BOX
    chain = np.concatenate([np.arange(CHAINS).repeat(CHAIN_LENGTH), np.full(SOLVENT_BEADS, -1)])
    is_solvent = chain == -1

    # The solvent ignores itself, and a chain is a body, so its beads ignore each other.
    layers = pairsieve.Layers({"polymer": ["polymer", "solvent"], "solvent": []})
    layer = np.where(is_solvent, layers.index_of("solvent"), layers.index_of("polymer"))
    table = pairsieve.FilterTable(layer=layer, layers=layers, body=chain)

    contacts = table.neighbors(points, CUTOFF, cell=BOX)

    # The reference finds every close pair, whatever the rule says.
    close = cKDTree(points, boxsize=np.full(3, BOX)).query_pairs(CUTOFF, output_type="ndarray")
    dropped = table.breakdown(close).dropped_by
    print(f"{len(contacts)} of {len(close)} close pairs are contacts")
    print(f"dropped: {dropped['body']} within a chain, {dropped['layers']} within the solvent")

    # The beads of the solvent all have chain -1, so one comparison checks both rules.
    expected = close[chain[close[:, 0]] != chain[close[:, 1]]]
    if sorted(contacts.tolist()) != sorted(expected.tolist()):
        sys.exit("error: the contacts differ from SciPy's")


if __name__ == "__main__":
    main()
