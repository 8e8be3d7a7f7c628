// A running LAMMPS, and its neighbour list.
#pragma once

#include <atom.h>
#include <neigh_list.h>

#include <string>
#include <vector>

// The entries of each owned atom in the order of `ilist`, flag bits included.
using Rows = std::vector<std::vector<int>>;

class Simulation {
public:
    Simulation(MPI_Comm ranks, const char* input_file);
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    // Replaces the exclusions with these arguments of `neigh_modify`, and builds the list.
    void set_exclusions(const std::string& arguments);
    // Builds the list again, as LAMMPS does every few steps.
    void build_list();

    const LAMMPS_NS::Atom& atoms() const;
    LAMMPS_NS::NeighList& list() const;
    Rows rows() const;
    // This rank's pair energy, from the list as it stands.
    double pair_energy();

private:
    LAMMPS_NS::LAMMPS* lammps_;
};
