#include "fix_pairsieve.h"

#include <atom.h>
#include <comm.h>
#include <error.h>
#include <force.h>
#include <modify.h>

#include <algorithm>

#include "list_hook.h"

namespace pairsieve::lammps {

using namespace std::string_literals;
using LAMMPS_NS::NeighList;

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
            // `unfiltered` has no effect, but older inputs have it.
            if (keyword == "build") wants_to_build_ = value == "yes";
            next += 2;
        } else {
            error->all(FLERR, "Fix pairsieve has no keyword " + keyword);
        }
    }
    filters_.check();
    refuse_accelerators();
    hook_lists(lmp);
}

FixPairsieve::~FixPairsieve() {
    // When LAMMPS shuts down, the lists go first.
    if (!neighbor) return;
    builder_.hand_over_rows();
    const auto fixes = all(modify);
    if (std::all_of(fixes.begin(), fixes.end(), [&](const Fix *fix) { return fix == this; })) unhook_lists(lmp);
    expire_lists(lmp);
}

LAMMPS_NS::Fix *FixPairsieve::create(LAMMPS_NS::LAMMPS *lammps, int count, char **words) {
    return new FixPairsieve(lammps, count, words);
}

std::vector<FixPairsieve *> FixPairsieve::all(const LAMMPS_NS::Modify *modify) {
    std::vector<FixPairsieve *> found;
    for (Fix *fix : span(modify->fix, modify->nfix))
        if (auto *ours = dynamic_cast<FixPairsieve *>(fix)) found.push_back(ours);
    return found;
}

void FixPairsieve::init() {
    filters_.check();
    refuse_accelerators();
    if (wants_to_build_ && all(modify).size() > 1)
        error->all(FLERR, "Fix pairsieve with build yes must be the only fix pairsieve"s);
    if (force->kspace && filters_.has_rule() && comm->me == 0)
        error->warning(FLERR, "Fix pairsieve: Neighbor exclusions used with KSpace solver "
                              "may give inconsistent Coulombic energies"s);
    has_warned_ = false;
    expire_lists(lmp);
}

void FixPairsieve::refuse_accelerators() const {
    // While a fix is being replaced, its slot is null.
    const auto is_package = [](const Fix *fix) {
        return fix && (fix->id == "package_gpu"s || fix->id == "package_intel"s);
    };
    if (lmp->kokkos || std::any_of(modify->fix, modify->fix + modify->nfix, is_package))
        error->all(FLERR, "Fix pairsieve cannot reach the neighbor lists of the KOKKOS, GPU and INTEL packages"s);
}

template <class Work> void FixPairsieve::with_table(Work work) {
    const double start = MPI_Wtime();
    try {
        work(filters_.table());
    } catch (const pairsieve::Error &failure) {
        error->one(FLERR, std::string("Fix pairsieve: ") + failure.what());
    }
    seconds_ += MPI_Wtime() - start;
}

bool FixPairsieve::try_to_build(NeighList &list, const LAMMPS_NS::NPair &method) {
    if (!wants_to_build_ || list.occasional) return false;
    const std::string obstacle = builder_.obstacle(list, method);
    if (obstacle.empty()) {
        with_table([&](const FilterTable &table) { builder_.build(list, method, table); });
        return true;
    }
    if (!has_warned_ && comm->me == 0)
        error->warning(FLERR, "Fix pairsieve leaves the build to LAMMPS and only filters, because " + obstacle);
    has_warned_ = true;
    return false;
}

void FixPairsieve::filter(NeighList &list) {
    if (list.respaouter || list.ssa)
        error->all(FLERR, "Fix pairsieve cannot filter the lists of rRESPA's inner levels or of fix shardlow"s);
    with_table([&](const FilterTable &table) {
        const span ids(list.ilist, list.inum + (list.ghost ? list.gnum : 0));
        if (ids.size() == 0) return;
        const std::size_t rows = atom->nlocal + (list.ghost ? atom->nghost : 0);
        const span counts(list.numneigh, rows);
        const span entries(list.firstneigh, rows);
        sieve_.retain(table, from_pointers(ids, counts, entries).with_index_mask(NEIGHMASK));
    });
}

double FixPairsieve::compute_vector(int index) {
    double seconds = index == 0 ? seconds_ : builder_.search_seconds;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world);
    return seconds;
}

} // namespace pairsieve::lammps
