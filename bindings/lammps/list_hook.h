// Puts the fixes inside LAMMPS's list builds. Many commands build a list and call no fix afterwards, but every build
// goes through the list's method, an `NPair`. So the methods are wrapped, and so are those that LAMMPS makes later.
#pragma once

#include <lammps.h>

namespace pairsieve::lammps {

// From now on, each list that is built from positions goes through every fix pairsieve. It may be called again.
void hook_lists(LAMMPS_NS::LAMMPS *lammps);

// Gives LAMMPS its own methods back, as the plug-in's code may be unloaded next.
void unhook_lists(LAMMPS_NS::LAMMPS *lammps);

// Older releases reuse an on-demand list within a time step, even if the rule has changed since.
void expire_lists(LAMMPS_NS::LAMMPS *lammps);

} // namespace pairsieve::lammps
