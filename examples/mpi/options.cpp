#include "options.hpp"

#include <cmath>
#include <cstdlib>
#include <stdexcept>
#include <string>

const char usage[] = R"(Usage: mpirun -n RANKS halo [OPTION]...

Splits a particle scene over the ranks, exchanges ghosts, finds the neighbours that may collide,
and checks that all ranks together keep exactly the pairs of a one-process reference.

  --pairs N     about N candidate pairs in all, such as 250k, 100M or 1e8 (default 1M)
  --threads N   search on N threads in each rank (default 1, which starts none)
  --timings     print the time of each stage and the memory a rank to standard error
  --no-check    skip the reference, for which rank 0 holds every particle
  --mistake M   make the check fail: bare-ghosts, local-bodies, local-groups or short-ids
  --help        print this text
)";

namespace {

// Keeps the particles of one rank within the 2^31 - 1 shapes of a table.
constexpr std::int64_t max_pairs = 50'000'000'000;
constexpr std::int64_t max_threads = 1024;

std::int64_t parse_count(const std::string& option, const char* text, std::int64_t limit) {
    if (text == nullptr) throw std::invalid_argument(option + " needs a number");
    char* end;
    const double number = std::strtod(text, &end);
    const std::string suffix = end;
    const double scale = suffix.empty() ? 1 : suffix == "k" ? 1e3 : suffix == "M" ? 1e6 : suffix == "G" ? 1e9 : 0;
    const double count = number * scale;
    if (!(count >= 1 && count <= static_cast<double>(limit)) || (scale == 1 && count != std::floor(count)))
        throw std::invalid_argument(option + " takes a whole number from 1 to " + std::to_string(limit) + ", not '" +
                                    text + "'");
    return std::llround(count);
}

Mistake parse_mistake(const char* text) {
    const std::string name = text == nullptr ? "" : text;
    if (name == "bare-ghosts") return Mistake::bare_ghosts;
    if (name == "local-bodies") return Mistake::local_bodies;
    if (name == "local-groups") return Mistake::local_groups;
    if (name == "short-ids") return Mistake::short_ids;
    throw std::invalid_argument("unknown mistake '" + name + "'");
}

}  // namespace

Options parse_options(int argc, char** argv) {
    Options options;
    for (int k = 1; k < argc; k++) {
        const std::string option = argv[k];
        // argv[argc] is null, which the parsers report.
        if (option == "--pairs") options.pairs = parse_count(option, argv[++k], max_pairs);
        else if (option == "--threads") options.threads = parse_count(option, argv[++k], max_threads);
        else if (option == "--mistake") options.mistake = parse_mistake(argv[++k]);
        else if (option == "--timings") options.timings = true;
        else if (option == "--no-check") options.check = false;
        else if (option == "--help" || option == "-h") options.help = true;
        else throw std::invalid_argument("unknown option '" + option + "'");
    }
    return options;
}
