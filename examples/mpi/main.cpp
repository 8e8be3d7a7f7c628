// halo: finds the neighbour lists of a particle scene that is split over MPI ranks.
#include <mpi.h>

#include <cinttypes>
#include <cstdio>
#include <stdexcept>

#include "check.hpp"
#include "neighbors.hpp"
#include "options.hpp"
#include "stopwatch.hpp"

namespace {

std::int64_t total_pairs(const NeighborList& list) {
    std::int64_t pairs = list.offsets.back();
    MPI_Allreduce(MPI_IN_PLACE, &pairs, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return pairs;
}

// A check that met no id shared between ranks would say nothing about such ids.
void require_coverage(const Tally& tally, int ranks) {
    if (ranks > 1 && (tally.across_by_body == 0 || tally.across_by_group == 0))
        throw std::runtime_error("the scene has no body or no group that spans two ranks");
}

void run(const Options& options, int rank, int ranks) {
    const Scene scene(options.pairs);
    const Domain domain(scene, MPI_COMM_WORLD);
    pairsieve::Finder finder;
    finder.set_threads(static_cast<std::uint32_t>(options.threads));

    Stopwatch stopwatch(MPI_COMM_WORLD);
    LocalParticles particles = domain.make_particles();
    err_before_exchange(options.mistake, particles);
    stopwatch.lap("particles");
    domain.exchange_ghosts(particles);
    err_after_exchange(options.mistake, particles);
    stopwatch.lap("ghosts");
    const pairsieve::FilterTable table = build_table(particles);
    stopwatch.lap("table");
    const NeighborList list = find_neighbors(finder, table, particles);
    stopwatch.lap("search");

    const std::int64_t kept = total_pairs(list);
    const Tally tally = options.check ? check(scene, particles, list, MPI_COMM_WORLD) : Tally{};
    if (options.check && rank == 0) require_coverage(tally, ranks);
    // No rank may start to finalize while rank 0 can still abort.
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0) return;

    if (options.timings) stopwatch.print(stderr);
    std::printf("%" PRId64 " particles, %" PRId64 " pairs kept on %d rank%s, %s\n", scene.size(), kept, ranks,
                ranks == 1 ? "" : "s", options.check ? "as in the reference" : "not checked");
}

int run_command_line(int argc, char** argv) {
    int rank, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    Options options;
    try {
        options = parse_options(argc, argv);
    } catch (const std::invalid_argument& error) {
        if (rank == 0) std::fprintf(stderr, "halo: %s; see --help\n", error.what());
        return 2;
    }
    if (!options.help) run(options, rank, ranks);
    else if (rank == 0) std::fputs(usage, stdout);
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    // A finder's threads make no MPI call.
    int provided, status = 1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    try {
        status = run_command_line(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "halo: %s\n", error.what());
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    MPI_Finalize();
    return status;
}
