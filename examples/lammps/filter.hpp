// `neigh_modify exclude`, done by pairsieve on a list that LAMMPS built without it.
#pragma once

#include <pairsieve.hpp>

#include <array>
#include <string>
#include <vector>

#include "simulation.hpp"

struct Exclusions {
    enum class Molecules { none, intra, inter };

    std::vector<std::array<int, 2>> type_pairs;
    Molecules molecules = Molecules::none;

    // The same, as arguments of `neigh_modify`.
    std::string arguments() const;
};

// One shape for each owned atom and each ghost. They move between ranks, so each list needs a new table.
pairsieve::FilterTable build_table(const LAMMPS_NS::Atom& atoms, const Exclusions& exclusions);

// Shortens the rows in place. Entries keep the flags in their top bits.
void filter_list(pairsieve::Sieve& sieve, const pairsieve::FilterTable& table, const LAMMPS_NS::Atom& atoms,
                 LAMMPS_NS::NeighList& list);
