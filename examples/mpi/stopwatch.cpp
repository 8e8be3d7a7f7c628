#include "stopwatch.hpp"

#include <sys/resource.h>

namespace {

double peak_bytes() {
#ifdef __APPLE__
    constexpr double unit = 1;
#else
    constexpr double unit = 1024;
#endif
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return unit * static_cast<double>(usage.ru_maxrss);
}

}  // namespace

Stopwatch::Stopwatch(MPI_Comm ranks) : ranks_(ranks) {
    MPI_Barrier(ranks_);
    start_ = MPI_Wtime();
}

void Stopwatch::lap(const char* name) {
    double most[] = {MPI_Wtime() - start_, peak_bytes()};
    MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_DOUBLE, MPI_MAX, ranks_);
    stages_.push_back({name, most[0], most[1]});
    start_ = MPI_Wtime();
}

void Stopwatch::print(std::FILE* out) const {
    std::fprintf(out, "%-12s%12s%12s\n", "stage", "ms", "peak MB");
    for (const Stage& stage : stages_)
        std::fprintf(out, "%-12s%12.1f%12.1f\n", stage.name, stage.seconds * 1e3, stage.peak_bytes / 1e6);
}
