// Builds a pair style's neighbor list with the finder, in place of LAMMPS's bins.
#pragma once

#include <pairsieve.hpp>
#include <pointers.h>

#include <neigh_list.h>
#include <npair.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pairsieve::lammps {

class ListBuilder : LAMMPS_NS::Pointers {
public:
    explicit ListBuilder(LAMMPS_NS::LAMMPS *lammps) : Pointers(lammps) {}

    // Why the finder cannot stand in for `method`, or nothing.
    std::string obstacle(const LAMMPS_NS::NeighList &list, const LAMMPS_NS::NPair &method) const;

    // The list's rows then point into the builder.
    void build(LAMMPS_NS::NeighList &list, const LAMMPS_NS::NPair &method, const FilterTable &table);

    // Gives the list its own copy of such rows, so that it can outlive the builder.
    void hand_over_rows();

    // The time in the finder alone.
    double search_seconds = 0;

private:
    int traits_of(const LAMMPS_NS::NPair &method) const;
    int finish_row(int i, int *row, int count);
    bool owns_pair(int i, int ghost) const;
    void mark_special(int i, bool is_set);

    // Whether only one owner stores a pair of an atom and a ghost.
    bool shares_out_ghosts_ = false;
    bool has_one_cutoff_ = false;
    Finder finder_;
    std::vector<std::int64_t> offsets_;
    std::vector<int> entries_;
    // For each atom and ghost, by how many bonds it is joined to the atom of the current row, or 0.
    std::vector<std::uint8_t> bonds_away_;
};

} // namespace pairsieve::lammps
