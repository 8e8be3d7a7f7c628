#include "list_builder.h"

#include <atom.h>
#include <comm.h>
#include <domain.h>
#include <force.h>
#include <memory.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "internals.h"

namespace pairsieve::lammps {

using LAMMPS_NS::NeighList;
using LAMMPS_NS::NPair;
using namespace LAMMPS_NS::NeighConst;

int ListBuilder::traits_of(const NPair &method) const {
    return (neighbor->*NeighborInternals::method_traits)[method.istyle - 1];
}

std::string ListBuilder::obstacle(const NeighList &list, const NPair &method) const {
    if (neighbor->*NeighborInternals::lists_to_build != 1) return "the run has several lists";
    if (list.requestor != static_cast<void *>(force->pair)) return "the list is not the pair style's own";
    const int traits = traits_of(method);
    if (!(traits & NP_BIN) || traits & (NP_SIZE | NP_GHOST | NP_RESPA | NP_SSA))
        return std::string("the list is of the kind ") +
               (neighbor->*NeighborInternals::method_names)[method.istyle - 1];
    // The history's own pages are as small as `neigh_modify one`, which does not limit the finder.
    if (list.history) return "the list has contact history";
    if (method.cutoff_custom > 0) return "the list has its own cutoff";
    if (neighbor->cutneighmax <= 0) return "the cutoff is 0";
    if (neighbor->exclude || neighbor->includegroup) return "neigh_modify has exclude or include";
    if (atom->molecular == LAMMPS_NS::Atom::TEMPLATE) return "the atom style is template";
    if (!atom->tag_enable) return "atoms have no IDs";
    if (comm->mode != LAMMPS_NS::Comm::SINGLE) return "comm_modify mode is not single";
    return "";
}

void ListBuilder::build(NeighList &list, const NPair &method, const FilterTable &table) {
    // A pair style may ask for another newton setting than the input's, so only the method can tell.
    const bool is_full = traits_of(method) & NP_FULL;
    shares_out_ghosts_ = !is_full && traits_of(method) & NP_NEWTON;
    has_one_cutoff_ = neighbor->cutneighmin == neighbor->cutneighmax;

    const int owned = atom->nlocal, all = owned + atom->nghost;
    list.inum = list.gnum = 0;
    if (owned == 0) return;

    const double start = MPI_Wtime();
    const span positions(reinterpret_cast<const std::array<double, 3> *>(atom->x[0]), all);
    // LAMMPS's own lists are limited only by memory.
    const Query query = Query::points(positions, neighbor->cutneighmax).owned(owned).max_pairs(UINT64_MAX);
    finder_.rows_into(table, query, is_full ? PAIRSIEVE_FULL : PAIRSIEVE_HALF, offsets_, entries_);
    search_seconds += MPI_Wtime() - start;

    bonds_away_.resize(all);
    for (int i = 0; i < owned; i++) {
        list.ilist[i] = i;
        list.firstneigh[i] = entries_.data() + offsets_[i];
        list.numneigh[i] = finish_row(i, list.firstneigh[i], static_cast<int>(offsets_[i + 1] - offsets_[i]));
    }
    list.inum = owned;
}

void ListBuilder::hand_over_rows() {
    const span lists(neighbor->lists, neighbor->nlist);
    const auto found = std::find_if(lists.begin(), lists.end(), [&](const NeighList *list) {
        return !list->occasional && !list->copy && list->inum > 0 && list->firstneigh[0] == entries_.data();
    });
    if (entries_.empty() || found == lists.end()) return;

    // LAMMPS installs no header for a list's pages. So the rows go behind their pointers, in the block that it frees.
    const int room = (*found)->maxatom;
    int **const old_rows = (*found)->firstneigh;
    const std::size_t bytes = room * sizeof(int *) + entries_.size() * sizeof(int);
    const auto rows = static_cast<int **>(memory->smalloc(bytes, "pairsieve:rows"));
    const auto entries = reinterpret_cast<int *>(rows + room);
    std::copy(entries_.begin(), entries_.end(), entries);
    for (int i = 0; i < (*found)->inum; i++) rows[i] = entries + offsets_[i];
    for (NeighList *list : lists)
        if (list->firstneigh == old_rows) list->firstneigh = rows;
    memory->sfree(old_rows);
}

// Applies what only LAMMPS knows of a pair, and returns how many entries remain.
int ListBuilder::finish_row(int i, int *row, int count) {
    int *end = row + count;
    double **const x = atom->x;
    if (shares_out_ghosts_)
        end = std::remove_if(row, end, [&, owned = atom->nlocal](int j) { return j >= owned && !owns_pair(i, j); });
    if (!has_one_cutoff_) {
        const double *const reach = neighbor->cutneighsq[atom->type[i]];
        end = std::remove_if(row, end, [&](int j) {
            const double dx = x[i][0] - x[j][0], dy = x[i][1] - x[j][1], dz = x[i][2] - x[j][2];
            return dx * dx + dy * dy + dz * dz > reach[atom->type[j]];
        });
    }
    if (atom->molecular != LAMMPS_NS::Atom::MOLECULAR || atom->nspecial[i][2] == 0) return static_cast<int>(end - row);

    mark_special(i, true);
    int kept = 0;
    for (const int j : span(row, end - row)) {
        const int bonds = bonds_away_[j];
        // An image more than half a box away is not the bonded one.
        const bool is_bonded =
            bonds && !domain->minimum_image_check(x[i][0] - x[j][0], x[i][1] - x[j][1], x[i][2] - x[j][2]);
        // 0 drops the pair, 1 leaves it plain, and 2 flags it for the pair style to scale.
        const int treatment = is_bonded ? neighbor->special_flag[bonds] : 1;
        if (treatment == 0) continue;
        row[kept++] = treatment == 1 ? j : static_cast<int>(j | static_cast<unsigned>(bonds) << SBBITS);
    }
    mark_special(i, false);
    return kept;
}

// Both owners see a pair of an atom and a ghost. The parity of the IDs shares such pairs out evenly.
bool ListBuilder::owns_pair(int i, int ghost) const {
    const auto own = atom->tag[i], other = atom->tag[ghost];
    if (own != other) return (own < other) == ((own ^ other) % 2 == 0);
    // Two images of one atom lie whole box vectors apart, so rounding is far below this margin.
    for (int axis : {2, 1, 0}) {
        const double distance = atom->x[ghost][axis] - atom->x[i][axis];
        if (std::abs(distance) > domain->prd_half[axis]) return distance > 0;
    }
    return false;
}

void ListBuilder::mark_special(int i, bool is_set) {
    const int *const ends = atom->nspecial[i];
    for (int k = ends[2] - 1; k >= 0; k--) {
        const int bonds = 1 + (k >= ends[0]) + (k >= ends[1]);
        for (int j = atom->map(atom->special[i][k]); j >= 0; j = atom->sametag[j]) bonds_away_[j] = is_set ? bonds : 0;
    }
}

} // namespace pairsieve::lammps
