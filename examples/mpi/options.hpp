// The command line.
#pragma once

#include <cstdint>

#include "mistakes.hpp"

struct Options {
    std::int64_t pairs = 1'000'000;
    std::int64_t threads = 1;
    Mistake mistake = Mistake::none;
    bool check = true;
    bool timings = false;
    bool help = false;
};

extern const char usage[];

// Throws std::invalid_argument.
Options parse_options(int argc, char** argv);
