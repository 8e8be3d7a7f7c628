// Builds a pair style's neighbor list with the finder, in place of LAMMPS's bins.
#pragma once

#include <pairsieve.hpp>
#include <pointers.h>

#include <neigh_list.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pairsieve::lammps {

class ListBuilder : LAMMPS_NS::Pointers {
public:
    explicit ListBuilder(LAMMPS_NS::LAMMPS *lammps) : Pointers(lammps) {}
    ~ListBuilder() override;

    // Takes on the list of the coming run. Returns why it cannot, or nothing.
    std::string take_list();

    void build(const FilterTable &table);

    // The time in the finder alone.
    double search_seconds = 0;

private:
    int finish_row(int i, int *row, int count);
    bool owns_pair(int i, int ghost) const;
    void mark_special(int i, bool is_set);

    LAMMPS_NS::NeighList *list_ = nullptr;
    bool is_full_ = false;
    bool has_one_cutoff_ = false;
    Finder finder_;
    std::vector<std::int64_t> offsets_;
    std::vector<int> entries_;
    // For each atom and ghost, by how many bonds it is joined to the atom of the current row, or 0.
    std::vector<std::uint8_t> bonds_away_;
};

} // namespace pairsieve::lammps
