// The protected members of LAMMPS that the fix needs. A derived class may name them, and so hand out a pointer.
#pragma once

#include <modify.h>
#include <neighbor.h>

namespace pairsieve::lammps {

struct ModifyInternals : LAMMPS_NS::Modify {
    // The indices of the fixes that are called after a build, in their order.
    static constexpr auto after_build = &ModifyInternals::list_post_neighbor;
    static constexpr auto after_minimizer_build = &ModifyInternals::list_min_post_neighbor;
};

struct NeighborInternals : LAMMPS_NS::Neighbor {
    // How many lists each build makes.
    static constexpr auto lists_to_build = &NeighborInternals::npair_perpetual;
    // The names of the ways to build a list, such as "half/bin/newton".
    static constexpr auto method_names = &NeighborInternals::pairnames;
};

} // namespace pairsieve::lammps
