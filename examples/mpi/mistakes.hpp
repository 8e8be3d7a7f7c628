// Ways to get filters wrong under MPI. `--mistake` makes one, so that the check can be seen to fail.
#pragma once

#include "domain.hpp"

enum class Mistake {
    none,
    bare_ghosts,   // ghosts arrive without their category and mask
    local_bodies,  // each rank numbers its bodies from 1
    local_groups,  // each rank numbers its groups from 1
    short_ids,     // body and group ids are cut to 32 bits
};

void err_before_exchange(Mistake mistake, LocalParticles& particles);
void err_after_exchange(Mistake mistake, LocalParticles& particles);
