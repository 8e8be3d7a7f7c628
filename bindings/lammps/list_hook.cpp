#include "list_hook.h"

#include <error.h>
#include <npair.h>
#include <update.h>

#include <algorithm>
#include <memory>
#include <string>

#include "fix_pairsieve.h"
#include "internals.h"

namespace pairsieve::lammps {

using LAMMPS_NS::LAMMPS;
using LAMMPS_NS::Neighbor;
using LAMMPS_NS::NPair;

namespace {

using Creator = NeighborInternals::Creator;

span<NPair *> list_methods(Neighbor *neighbor) {
    return span(neighbor->*NeighborInternals::list_methods, neighbor->nlist);
}

// While the hook is in place, the table is twice as long, and its second half has LAMMPS's own creators.
Creator *own_creators(Neighbor *neighbor) {
    return neighbor->*NeighborInternals::method_creators + neighbor->*NeighborInternals::method_count;
}

// What LAMMPS sets in a method from outside.
void copy_settings(const NPair &from, NPair &to) {
    to.istyle = from.istyle;
    to.nb = from.nb;
    to.ns = from.ns;
    to.cutoff_custom = from.cutoff_custom;
    to.last_build = from.last_build;
}

class HookedMethod : public NPair {
public:
    HookedMethod(LAMMPS *lammps, NPair *method) : NPair(lammps), method_(method) {
        if (method) copy_settings(*method, *this);
    }

    // A creator is not told which method it stands for, so the real one is made in copy_neighbor_info().
    static NPair *create(LAMMPS *lammps) { return new HookedMethod(lammps, nullptr); }

    NPair *release() { return method_.release(); }

    void copy_neighbor_info() override {
        if (!method_) method_.reset(own_creators(neighbor)[istyle - 1](lmp));
        copy_settings(*this, *method_);
        method_->copy_neighbor_info();
    }

    void build(LAMMPS_NS::NeighList *list) override {
        const auto fixes = FixPairsieve::all(modify);
        auto fix = fixes.begin();
        if (fix != fixes.end() && (*fix)->try_to_build(*list, *method_)) {
            ++fix;
        } else {
            method_->build_setup();
            method_->build(list);
        }
        for (; fix != fixes.end(); ++fix) (*fix)->filter(*list);
    }

private:
    std::unique_ptr<NPair> method_;
};

// Whether LAMMPS's own code finds the members and virtual functions of NPair where the header has them.
class LayoutProbe : NPair {
public:
    explicit LayoutProbe(LAMMPS *lammps) : NPair(lammps) {}

    bool passes() {
        if (nb || ns || last_build != -1) return false;
        // build_setup() only tests these two for null.
        nb = reinterpret_cast<LAMMPS_NS::NBin *>(this);
        ns = reinterpret_cast<LAMMPS_NS::NStencil *>(this);
        build_setup();
        return calls_ == "bin,stencil" && last_build == update->ntimestep;
    }

private:
    void copy_neighbor_info() override {}
    void build(LAMMPS_NS::NeighList *) override {}
    void copy_bin_info() override { calls_ += "bin,"; }
    void copy_stencil_info() override { calls_ += "stencil"; }
    // Where the calls land if LAMMPS has gained virtual functions.
    virtual void spare_1() {}
    virtual void spare_2() {}
    virtual void spare_3() {}

    std::string calls_;
};

bool is_hooked(Neighbor *neighbor) {
    const Creator *const creators = neighbor->*NeighborInternals::method_creators;
    return std::count(creators, creators + neighbor->*NeighborInternals::method_count, &HookedMethod::create);
}

} // namespace

void hook_lists(LAMMPS *lammps) {
    Neighbor *const neighbor = lammps->neighbor;
    if (neighbor->*NeighborInternals::lacks_tables) (neighbor->*NeighborInternals::fill_tables)();
    neighbor->*NeighborInternals::lacks_tables = 0;
    if (is_hooked(neighbor)) return;
    if (!LayoutProbe(lammps).passes())
        lammps->error->all(FLERR, std::string("Fix pairsieve does not fit this release of LAMMPS; "
                                              "compile it with this release's src folder as LAMMPS_HEADERS"));

    // A list that takes its pairs from another is built after it, and so is filtered already.
    using namespace LAMMPS_NS::NeighConst;
    const int count = neighbor->*NeighborInternals::method_count;
    Creator *&creators = neighbor->*NeighborInternals::method_creators;
    auto *const table = new Creator[2 * count];
    for (int i = 0; i < count; i++) {
        const bool is_derived = (neighbor->*NeighborInternals::method_traits)[i] & (NP_COPY | NP_SKIP | NP_HALF_FULL);
        table[i] = is_derived ? creators[i] : &HookedMethod::create;
        table[count + i] = creators[i];
    }
    delete[] creators;
    creators = table;

    // LAMMPS keeps the methods of the last run if the next asks for the same lists.
    for (NPair *&method : list_methods(neighbor))
        if (method && table[method->istyle - 1] == &HookedMethod::create) method = new HookedMethod(lammps, method);
}

void unhook_lists(LAMMPS *lammps) {
    Neighbor *const neighbor = lammps->neighbor;
    std::copy_n(own_creators(neighbor), neighbor->*NeighborInternals::method_count,
                neighbor->*NeighborInternals::method_creators);
    const auto methods = list_methods(neighbor);
    for (int i = 0; i < neighbor->nlist; i++) {
        const std::unique_ptr<HookedMethod> hooked(dynamic_cast<HookedMethod *>(methods[i]));
        if (hooked) neighbor->lists[i]->np = methods[i] = hooked->release();
    }
}

void expire_lists(LAMMPS *lammps) {
    for (NPair *method : list_methods(lammps->neighbor))
        if (method) method->last_build = -1;
}

} // namespace pairsieve::lammps
