#include "costs.hpp"

#include <algorithm>
#include <optional>

namespace {

constexpr int rounds = 7;

class Samples {
public:
    explicit Samples(MPI_Comm ranks) : ranks_(ranks) {}

    template <class Work>
    void time(Work work) {
        MPI_Barrier(ranks_);
        const double start = MPI_Wtime();
        work();
        seconds_.push_back(MPI_Wtime() - start);
        MPI_Allreduce(MPI_IN_PLACE, &seconds_.back(), 1, MPI_DOUBLE, MPI_MAX, ranks_);
    }

    double median() {
        std::sort(seconds_.begin(), seconds_.end());
        return seconds_[seconds_.size() / 2];
    }

private:
    MPI_Comm ranks_;
    std::vector<double> seconds_;
};

}  // namespace

// The two ways take turns, so that a slow spell of the machine falls on both.
Costs measure_costs(Simulation& simulation, const Exclusions& exclusions, MPI_Comm ranks) {
    Samples plain_build(ranks), excluding_build(ranks), building(ranks), filtering(ranks);
    pairsieve::Sieve sieve;
    std::optional<pairsieve::FilterTable> table;
    for (int round = 0; round < rounds; round++) {
        simulation.set_exclusions(exclusions.arguments());
        excluding_build.time([&] { simulation.build_list(); });

        simulation.set_exclusions("");
        plain_build.time([&] { simulation.build_list(); });
        building.time([&] { table = build_table(simulation.atoms(), exclusions); });
        filtering.time([&] { filter_list(sieve, *table, simulation.atoms(), simulation.list()); });
    }
    return {plain_build.median(), excluding_build.median(), building.median(), filtering.median()};
}
