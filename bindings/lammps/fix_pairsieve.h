// `fix pairsieve`: drops pairs from every neighbor list as soon as it is built. See docs/lammps.md.
#pragma once

#include <fix.h>

#include <vector>

#include "atom_filters.h"
#include "list_builder.h"

namespace pairsieve::lammps {

class FixPairsieve : public LAMMPS_NS::Fix {
public:
    FixPairsieve(LAMMPS_NS::LAMMPS *lammps, int count, char **words);
    ~FixPairsieve() override;
    static Fix *create(LAMMPS_NS::LAMMPS *lammps, int count, char **words);
    static std::vector<FixPairsieve *> all(const LAMMPS_NS::Modify *modify);

    // No stage of a time step calls the fix: the builds do. See list_hook.h.
    int setmask() override { return 0; }
    void init() override;
    double compute_vector(int index) override;

    // Builds the list in place of `method`, if the fix is asked to and can. Every rank must call these two.
    bool try_to_build(LAMMPS_NS::NeighList &list, const LAMMPS_NS::NPair &method);
    void filter(LAMMPS_NS::NeighList &list);

private:
    void refuse_accelerators() const;
    template <class Work> void with_table(Work work);

    AtomFilters filters_;
    ListBuilder builder_;
    Sieve sieve_;
    bool wants_to_build_ = false;
    bool has_warned_ = false;
    double seconds_ = 0;
};

} // namespace pairsieve::lammps
