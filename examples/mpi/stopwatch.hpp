// The time and the memory of each stage, on the rank that needed most.
#pragma once

#include <mpi.h>

#include <cstdio>
#include <vector>

class Stopwatch {
public:
    // Collective.
    explicit Stopwatch(MPI_Comm ranks);

    // Collective. Ends a stage, and starts the next on all ranks together.
    void lap(const char* name);
    void print(std::FILE* out) const;

private:
    struct Stage {
        const char* name;
        double seconds;
        double peak_bytes;
    };

    MPI_Comm ranks_;
    double start_;
    std::vector<Stage> stages_;
};
