#include "simulation.hpp"

#include <force.h>
#include <library.h>
#include <neighbor.h>
#include <pair.h>

#include <iterator>
#include <stdexcept>

namespace {

// A LAMMPS that was built without exceptions reports the error and exits by itself.
void throw_on_error(void* lammps) {
    if (!lammps_has_error(lammps)) return;
    char message[512];
    lammps_get_last_error_message(lammps, message, sizeof message);
    throw std::runtime_error(message);
}

}  // namespace

Simulation::Simulation(MPI_Comm ranks, const char* input_file) {
    const char* arguments[] = {"lammps", "-log", "none", "-screen", "none", "-nocite"};
    lammps_ = static_cast<LAMMPS_NS::LAMMPS*>(
        lammps_open(std::size(arguments), const_cast<char**>(arguments), ranks, nullptr));
    if (lammps_ == nullptr) throw std::runtime_error("LAMMPS did not start");
    lammps_file(lammps_, input_file);
    throw_on_error(lammps_);
}

Simulation::~Simulation() {
    // Closing is collective, and a rank that fails does so alone.
    if (std::uncaught_exceptions() == 0) lammps_close(lammps_);
}

void Simulation::set_exclusions(const std::string& arguments) {
    lammps_commands_string(lammps_, ("neigh_modify exclude none " + arguments + "\nrun 0 post no").c_str());
    throw_on_error(lammps_);
}

void Simulation::build_list() { lammps_->neighbor->build(/* bond lists too: */ 0); }

const LAMMPS_NS::Atom& Simulation::atoms() const { return *lammps_->atom; }

LAMMPS_NS::NeighList& Simulation::list() const { return *lammps_->force->pair->list; }

Rows Simulation::rows() const {
    const auto& neighbors = list();
    Rows rows;
    for (int row = 0; row < neighbors.inum; row++) {
        const int atom = neighbors.ilist[row];
        rows.emplace_back(neighbors.firstneigh[atom], neighbors.firstneigh[atom] + neighbors.numneigh[atom]);
    }
    return rows;
}

double Simulation::pair_energy() {
    LAMMPS_NS::Pair& pair = *lammps_->force->pair;
    pair.compute(LAMMPS_NS::ENERGY_GLOBAL, 0);
    return pair.eng_vdwl;
}
