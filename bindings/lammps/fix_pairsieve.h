// `fix pairsieve`: drops pairs from every neighbor list as soon as it is built. See docs/lammps.md.
#pragma once

#include <fix.h>
#include <neighbor.h>

#include "atom_filters.h"
#include "list_builder.h"

namespace pairsieve::lammps {

class FixPairsieve : public LAMMPS_NS::Fix {
public:
    FixPairsieve(LAMMPS_NS::LAMMPS *lammps, int count, char **words);
    static Fix *create(LAMMPS_NS::LAMMPS *lammps, int count, char **words);

    int setmask() override;
    void init() override;
    void setup_pre_neighbor() override;
    void setup(int) override { builds_seen_ = neighbor->ncalls; }
    void pre_neighbor() override;
    void post_neighbor() override;
    void pre_force(int) override;
    double compute_vector(int index) override;

    void setup_post_neighbor() override { post_neighbor(); }
    void min_setup(int flags) override { setup(flags); }
    void min_pre_neighbor() override { pre_neighbor(); }
    void min_post_neighbor() override { post_neighbor(); }
    void min_pre_force(int flags) override { pre_force(flags); }

private:
    void check_lists() const;
    void go_first();
    void filter_lists(const FilterTable &table);

    AtomFilters filters_;
    ListBuilder builder_;
    Sieve sieve_;
    bool wants_to_build_ = false;
    bool allows_unfiltered_ = false;
    bool builds_ = false;
    // LAMMPS's count of builds, when the fix last followed one up.
    LAMMPS_NS::bigint builds_seen_ = 0;
    double seconds_ = 0;
};

} // namespace pairsieve::lammps
