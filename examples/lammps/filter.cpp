#include "filter.hpp"

#include <cstdint>

std::string Exclusions::arguments() const {
    std::string text;
    for (auto [a, b] : type_pairs) text += " exclude type " + std::to_string(a) + " " + std::to_string(b);
    if (molecules == Molecules::intra) text += " exclude molecule/intra all";
    if (molecules == Molecules::inter) text += " exclude molecule/inter all";
    return text;
}

pairsieve::FilterTable build_table(const LAMMPS_NS::Atom& atoms, const Exclusions& exclusions) {
    const std::size_t count = atoms.nlocal + atoms.nghost;
    auto builder = pairsieve::FilterTable::builder();

    // A type is a layer. Types count from 1, so layer 0 is unused.
    const std::size_t layers = atoms.ntypes + 1;
    std::vector<std::uint8_t> collide(layers * layers, true);
    for (auto [a, b] : exclusions.type_pairs) collide[a * layers + b] = collide[b * layers + a] = false;
    builder.layers(pairsieve::span(atoms.type, count)).layer_matrix(layers, collide);

    // A body drops the pairs within a molecule, and a world the pairs between two.
    const pairsieve::span molecules(atoms.molecule, count);
    if (exclusions.molecules == Exclusions::Molecules::intra) builder.bodies(molecules);
    if (exclusions.molecules == Exclusions::Molecules::inter) builder.worlds(molecules);
    return builder.build();
}

void filter_list(pairsieve::Sieve& sieve, const pairsieve::FilterTable& table, const LAMMPS_NS::Atom& atoms,
                 LAMMPS_NS::NeighList& list) {
    // Each owned atom has a count and a pointer, but a list may leave some out of its ids.
    const std::size_t rows = atoms.nlocal;
    const pairsieve::span ids(list.ilist, list.inum), counts(list.numneigh, rows);
    const pairsieve::span entries(list.firstneigh, rows);
    sieve.retain(table, pairsieve::from_pointers(ids, counts, entries).with_index_mask(NEIGHMASK));
}
