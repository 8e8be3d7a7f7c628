#include "list_builder.h"

#include <atom.h>
#include <comm.h>
#include <domain.h>
#include <force.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "internals.h"

namespace pairsieve::lammps {

using LAMMPS_NS::NeighList;

// The list may outlive the rows that it points to.
ListBuilder::~ListBuilder() {
    if (neighbor && std::count(neighbor->lists, neighbor->lists + neighbor->nlist, list_))
        for (int i = 0; i < list_->inum; i++) list_->numneigh[list_->ilist[i]] = 0;
}

std::string ListBuilder::take_list() {
    list_ = nullptr;
    const auto end = neighbor->lists + neighbor->nlist;
    const auto found = std::find_if(neighbor->lists, end, [](NeighList *list) { return !list->occasional; });
    if (neighbor->*NeighborInternals::lists_to_build != 1 || found == end) return "the run has several lists, or none";
    if ((*found)->requestor != static_cast<void *>(force->pair)) return "the list is not the pair style's own";

    const std::string method = (neighbor->*NeighborInternals::method_names)[(*found)->pair_method - 1];
    const auto has = [&](const char *word) { return method.find(word) != std::string::npos; };
    if (!has("/bin") || has("size") || has("ghost") || has("respa")) return "the list is of the kind " + method;
    if (force->pair_match("^kim", 0)) return "the pair style sets its own cutoffs";
    if (neighbor->exclude || neighbor->includegroup) return "neigh_modify has exclude or include";
    if (atom->molecular == LAMMPS_NS::Atom::TEMPLATE) return "the atom style is template";
    if (!atom->tag_enable) return "atoms have no IDs";
    if (comm->mode != LAMMPS_NS::Comm::SINGLE) return "comm_modify mode is not single";

    list_ = *found;
    is_full_ = has("full");
    has_one_cutoff_ = neighbor->cutneighmin == neighbor->cutneighmax;
    return "";
}

void ListBuilder::build(const FilterTable &table) {
    const int owned = atom->nlocal, all = owned + atom->nghost;
    list_->grow(owned, all);
    list_->inum = owned;
    list_->gnum = 0;
    if (owned == 0) return;

    const double start = MPI_Wtime();
    const span positions(reinterpret_cast<const std::array<double, 3> *>(atom->x[0]), all);
    const Query query = Query::points(positions, neighbor->cutneighmax).owned(owned);
    finder_.rows_into(table, query, is_full_ ? PAIRSIEVE_FULL : PAIRSIEVE_HALF, offsets_, entries_);
    search_seconds += MPI_Wtime() - start;

    bonds_away_.resize(all);
    for (int i = 0; i < owned; i++) {
        list_->ilist[i] = i;
        list_->firstneigh[i] = entries_.data() + offsets_[i];
        list_->numneigh[i] = finish_row(i, list_->firstneigh[i], static_cast<int>(offsets_[i + 1] - offsets_[i]));
    }
}

// Applies what only LAMMPS knows of a pair, and returns how many entries remain.
int ListBuilder::finish_row(int i, int *row, int count) {
    int *end = row + count;
    double **const x = atom->x;
    if (!is_full_ && force->newton_pair)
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
