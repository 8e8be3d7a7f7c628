// Filters a LAMMPS neighbour list, and checks that it ends as `neigh_modify exclude` leaves it.
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "costs.hpp"

namespace {

// What to keep from the table, so that the check can be seen to fail.
enum class Omit { nothing, types, molecules };

struct Case {
    std::string name;
    Exclusions exclusions;
};

const Case cases[] = {
    {"type", {{{1, 2}, {3, 3}}, Exclusions::Molecules::none}},
    {"molecule/intra", {{}, Exclusions::Molecules::intra}},
    {"molecule/inter", {{}, Exclusions::Molecules::inter}},
    {"type and intra", {{{1, 2}, {3, 3}}, Exclusions::Molecules::intra}},
};

Exclusions without(Omit omit, Exclusions exclusions) {
    if (omit == Omit::types) exclusions.type_pairs.clear();
    if (omit == Omit::molecules) exclusions.molecules = Exclusions::Molecules::none;
    return exclusions;
}

// Of all ranks together.
struct Counts {
    long long pairs = 0;
    long long flagged = 0;
};

Counts count(const Rows& rows) {
    Counts counts;
    for (const auto& row : rows) {
        counts.pairs += static_cast<long long>(row.size());
        counts.flagged += std::count_if(row.begin(), row.end(), [](int entry) { return entry & ~NEIGHMASK; });
    }
    for (long long* total : {&counts.pairs, &counts.flagged})
        MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    return counts;
}

// Leaves the filtered list in the simulation.
void check(Simulation& simulation, const Case& test, Omit omit) {
    simulation.set_exclusions(test.exclusions.arguments());
    const Rows expected = simulation.rows();
    const double expected_energy = simulation.pair_energy();

    simulation.set_exclusions("");
    pairsieve::Sieve sieve;
    const auto table = build_table(simulation.atoms(), without(omit, test.exclusions));
    filter_list(sieve, table, simulation.atoms(), simulation.list());

    const auto require = [&](bool agree, const std::string& what) {
        if (!agree) throw std::runtime_error("pairsieve and LAMMPS disagree on the " + what + " for " + test.name);
    };
    require(simulation.rows() == expected, "neighbour list");
    // The same terms in the same order give the same sum, to the bit.
    require(simulation.pair_energy() == expected_energy, "pair energy");
}

void run(Omit omit, bool prints) {
    Simulation simulation(MPI_COMM_WORLD, INPUT_FILE);
    simulation.set_exclusions("");
    const Counts all = count(simulation.rows());
    if (all.flagged == 0) throw std::runtime_error("no entry has flag bits, so the index mask is not checked");
    if (prints) {
        std::printf("%lld atoms, %lld pairs, %lld of them flagged; times in ms a list\n",
                    static_cast<long long>(simulation.atoms().natoms), all.pairs, all.flagged);
        std::printf("%-16s%12s%13s%13s%16s%8s%8s\n", "exclude", "pairs kept", "plain build", "LAMMPS adds",
                    "pairsieve adds", "table", "filter");
    }

    for (const Case& test : cases) {
        check(simulation, test, omit);
        const long long kept = count(simulation.rows()).pairs;
        if (kept == 0 || kept == all.pairs) throw std::runtime_error(test.name + " keeps every pair or none");

        const Costs costs = measure_costs(simulation, test.exclusions, MPI_COMM_WORLD);
        if (!prints) continue;
        std::printf("%-16s%12lld%13.2f%13.2f%16.2f%8.2f%8.2f\n", test.name.c_str(), kept, costs.plain_build * 1e3,
                    (costs.excluding_build - costs.plain_build) * 1e3, (costs.table + costs.filter) * 1e3,
                    costs.table * 1e3, costs.filter * 1e3);
    }
    if (prints) std::puts("Each list and its pair energy are as in LAMMPS");
}

Omit parse_arguments(int argc, char** argv) {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.empty()) return Omit::nothing;
    if (arguments.size() == 2 && arguments[0] == "--omit") {
        if (arguments[1] == "types") return Omit::types;
        if (arguments[1] == "molecules") return Omit::molecules;
    }
    throw std::invalid_argument("the only option is --omit types|molecules");
}

}  // namespace

int main(int argc, char** argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    try {
        run(parse_arguments(argc, argv), rank == 0);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "lammps_exclude: %s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    MPI_Finalize();
}
