// The rule that the fix's keywords state, and the table that it gives for a rank's atoms and ghosts.
#pragma once

#include <pairsieve.hpp>
#include <pointers.h>

#include <cstdint>
#include <string>
#include <vector>

namespace pairsieve::lammps {

class AtomFilters : LAMMPS_NS::Pointers {
public:
    // Atoms outside the group with this bit take no part in the rule.
    AtomFilters(LAMMPS_NS::LAMMPS *lammps, int group_bit) : Pointers(lammps), group_bit_(group_bit) {}

    // Takes the keyword at `words[0]`, and returns how many of the `count` words it used: 0 if it is unknown.
    int parse(int count, char **words);

    // Checks the keywords against each other and against the atoms.
    void check();

    bool has_rule() const { return !columns_.empty() || !types_interact_.empty(); }

    // Every rank must call it, as the values of ghosts come from their owners.
    FilterTable table();

private:
    enum Field { category, mask, group, body, world, is_static, fields };

    struct Column {
        Field field;
        std::string source;
        // Whether 0 is an ID like any other, as it is in `neigh_modify exclude molecule/...`.
        bool has_id_0;
        int property = -1;
    };

    void add(Field field, const std::string &source, bool has_id_0);
    std::int64_t value(const Column &column, int index) const;

    int group_bit_;
    std::vector<Column> columns_;
    // Whether two types interact. Type 0 stands for the atoms outside the group. Empty without the `type` keyword.
    std::vector<std::uint8_t> types_interact_;
};

} // namespace pairsieve::lammps
