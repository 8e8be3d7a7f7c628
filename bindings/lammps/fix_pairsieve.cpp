#include "fix_pairsieve.h"

#include <atom.h>
#include <comm.h>
#include <error.h>

#include <algorithm>
#include <cstring>

#include "internals.h"

namespace pairsieve::lammps {

using namespace std::string_literals;
using LAMMPS_NS::NeighList;

namespace {

const NeighList *parent_of(const NeighList &list) {
    return list.listcopy ? list.listcopy : list.listskip ? list.listskip : list.listfull;
}

// Whether the list is built at every reneighboring, or takes its pairs from one that is.
bool is_reached(const NeighList *list) { return list && (!list->occasional || is_reached(parent_of(*list))); }

} // namespace

FixPairsieve::FixPairsieve(LAMMPS_NS::LAMMPS *lammps, int count, char **words)
    : Fix(lammps, count, words), filters_(lammps, groupbit), builder_(lammps) {
    vector_flag = global_freq = 1;
    size_vector = 2;
    extvector = 0;
    for (int next = 3; next < count;) {
        const std::string keyword = words[next];
        if (const int used = filters_.parse(count - next, words + next)) {
            next += used;
        } else if (keyword == "build" || keyword == "unfiltered") {
            const std::string value = next + 1 < count ? words[next + 1] : "";
            if (value != "yes" && value != "no")
                error->all(FLERR, "Fix pairsieve keyword " + keyword + " takes yes or no");
            (keyword == "build" ? wants_to_build_ : allows_unfiltered_) = value == "yes";
            next += 2;
        } else {
            error->all(FLERR, "Fix pairsieve has no keyword " + keyword);
        }
    }
    filters_.check();
}

LAMMPS_NS::Fix *FixPairsieve::create(LAMMPS_NS::LAMMPS *lammps, int count, char **words) {
    return new FixPairsieve(lammps, count, words);
}

int FixPairsieve::setmask() {
    using namespace LAMMPS_NS::FixConst;
    return PRE_NEIGHBOR | POST_NEIGHBOR | PRE_FORCE | MIN_PRE_NEIGHBOR | MIN_POST_NEIGHBOR | MIN_PRE_FORCE;
}

void FixPairsieve::init() {
    filters_.check();
    if (lmp->kokkos || modify->find_fix("package_gpu") >= 0 || modify->find_fix("package_intel") >= 0)
        error->all(FLERR, "Fix pairsieve cannot reach the neighbor lists of the KOKKOS, GPU and INTEL packages"s);
    for (Fix *other : span(modify->fix, modify->nfix))
        if (wants_to_build_ && other != this && std::strcmp(other->style, style) == 0)
            error->all(FLERR, "Fix pairsieve with build yes must be the only fix pairsieve"s);
}

// LAMMPS sets up its lists after init(), so this is the first moment to look at them.
void FixPairsieve::setup_pre_neighbor() {
    check_lists();
    go_first();
    const std::string obstacle = wants_to_build_ ? builder_.take_list() : "";
    builds_ = wants_to_build_ && obstacle.empty();
    if (!obstacle.empty() && comm->me == 0)
        error->warning(FLERR, "Fix pairsieve leaves the build to LAMMPS and only filters, because " + obstacle);
    pre_neighbor();
}

void FixPairsieve::check_lists() const {
    for (const NeighList *list : span(neighbor->lists, neighbor->nlist)) {
        if (list->respaouter || list->ssa)
            error->all(FLERR, "Fix pairsieve cannot filter the lists of rRESPA's inner levels or of fix shardlow"s);
        if (!allows_unfiltered_ && !is_reached(list))
            error->all(FLERR, "Fix pairsieve cannot filter the list that a compute or fix builds on demand; "
                              "add `unfiltered yes` if that list may keep every pair"s);
    }
}

// Granular styles store contact history by position in a row, so the rows must be final before any other fix sees them.
void FixPairsieve::go_first() {
    const auto promote = [&](int *order, int count) {
        std::stable_partition(order, order + count, [&](int index) { return modify->fix[index] == this; });
    };
    promote(modify->*ModifyInternals::after_build, modify->n_post_neighbor);
    promote(modify->*ModifyInternals::after_minimizer_build, modify->n_min_post_neighbor);
}

void FixPairsieve::pre_neighbor() {
    if (builds_) neighbor->*NeighborInternals::lists_to_build = 0;
}

void FixPairsieve::post_neighbor() {
    const double start = MPI_Wtime();
    builds_seen_ = neighbor->ncalls;
    try {
        const FilterTable table = filters_.table();
        if (builds_) {
            neighbor->*NeighborInternals::lists_to_build = 1;
            builder_.build(table);
        } else {
            filter_lists(table);
        }
    } catch (const pairsieve::Error &failure) {
        error->one(FLERR, std::string("Fix pairsieve: ") + failure.what());
    }
    seconds_ += MPI_Wtime() - start;
}

// For a trial move, Monte Carlo fixes call pre_neighbor() with or without a build, but never post_neighbor().
void FixPairsieve::pre_force(int) {
    if (neighbor->ncalls != builds_seen_) post_neighbor();
    if (builds_) neighbor->*NeighborInternals::lists_to_build = 1;
}

void FixPairsieve::filter_lists(const FilterTable &table) {
    for (NeighList *list : span(neighbor->lists, neighbor->nlist)) {
        const bool is_alias = list->listcopy && list->firstneigh == list->listcopy->firstneigh;
        if (list->occasional || is_alias || list->inum == 0) continue;
        const std::size_t rows = atom->nlocal + (list->ghost ? atom->nghost : 0);
        const span ids(list->ilist, list->inum + (list->ghost ? list->gnum : 0)), counts(list->numneigh, rows);
        const span entries(list->firstneigh, rows);
        sieve_.retain(table, from_pointers(ids, counts, entries).with_index_mask(NEIGHMASK));
    }
}

double FixPairsieve::compute_vector(int index) {
    double seconds = index == 0 ? seconds_ : builder_.search_seconds;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world);
    return seconds;
}

} // namespace pairsieve::lammps
