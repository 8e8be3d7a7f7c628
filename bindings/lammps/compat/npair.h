// LAMMPS does not install its npair.h. This declares what the fix uses of that class, in the same order.
// list_hook.cpp checks it against the running LAMMPS. With a src folder as LAMMPS_HEADERS, the real one is used.
#pragma once

#include <pointers.h>

namespace LAMMPS_NS {

class NPair : protected Pointers {
public:
    int istyle;
    class NBin *nb;
    class NStencil *ns;
    bigint last_build;
    double cutoff_custom;

    explicit NPair(LAMMPS *lammps);
    ~NPair() override;
    void build_setup();
    virtual void copy_neighbor_info();
    virtual void build(class NeighList *list) = 0;

protected:
    virtual void copy_bin_info();
    virtual void copy_stencil_info();

    // Several times the size of the members that follow, which differ between releases.
    char room_[4096];
};

} // namespace LAMMPS_NS
