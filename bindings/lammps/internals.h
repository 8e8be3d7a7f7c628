// The protected members of LAMMPS that the fix needs. A derived class may name them, and so hand out a pointer.
#pragma once

#include <neighbor.h>

namespace pairsieve::lammps {

struct NeighborInternals : LAMMPS_NS::Neighbor {
    using Creator = PairCreator;

    // The table of methods, the ways to build a list, such as "half/bin/newton". LAMMPS fills it on first use.
    static constexpr auto method_count = &NeighborInternals::npclass;
    static constexpr auto method_creators = &NeighborInternals::pairclass;
    static constexpr auto method_names = &NeighborInternals::pairnames;
    static constexpr auto method_traits = &NeighborInternals::pairmasks;
    static constexpr auto lacks_tables = &NeighborInternals::firsttime;
    static constexpr auto fill_tables = &NeighborInternals::init_styles;

    // The method of each list, or null.
    static constexpr auto list_methods = &NeighborInternals::neigh_pair;
    // How many lists each build makes.
    static constexpr auto lists_to_build = &NeighborInternals::npair_perpetual;
};

} // namespace pairsieve::lammps
