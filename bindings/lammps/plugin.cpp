// The entry point that `plugin load pairsieveplugin.so` calls.
#include <lammps.h>

#include "fix_pairsieve.h"

namespace {

// LAMMPS's `lammpsplugin_t`, whose header is not among those that it installs.
struct Plugin {
    const char *version, *style, *name, *info, *author;
    decltype(&pairsieve::lammps::FixPairsieve::create) create;
    void *handle;
};

} // namespace

extern "C" void lammpsplugin_init(void *lammps, void *handle, void *register_plugin) {
    Plugin plugin{static_cast<LAMMPS_NS::LAMMPS *>(lammps)->version,
                  "fix",
                  "pairsieve",
                  "Filters or builds the neighbor lists by type, molecule or per-atom filters",
                  "the pairsieve project",
                  &pairsieve::lammps::FixPairsieve::create,
                  handle};
    reinterpret_cast<void (*)(Plugin *, void *)>(register_plugin)(&plugin, lammps);
}
