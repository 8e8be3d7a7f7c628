// A host's own loop shares the work of each handle, and the library then starts no thread. Linux only.
#include <filesystem>
#include <thread>

#include "check.h"

namespace ps = pairsieve;

constexpr std::uint32_t SHAPES = 20000, THREADS = 3;
using Point = std::array<float, 2>;

static std::ptrdiff_t threads_alive() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

// Points on a line, each within reach of the next alone.
struct Scene {
    std::vector<Point> lower, upper;
    std::vector<ps::Pair> pairs;
    std::vector<std::uint32_t> bodies;

    Scene() {
        for (std::uint32_t k = 0; k < SHAPES; k++) {
            lower.push_back({static_cast<float>(k), 0});
            upper.push_back({static_cast<float>(k + 1), 0});
            bodies.push_back(k / 2);
        }
        for (std::uint32_t k = 0; k < 15 * SHAPES; k++) pairs.push_back({k % SHAPES, (k + 1) % SHAPES});
    }
};

// Gives `loop` to a handle of each kind, and expects the results of one thread.
template <class Loop> static void check_handles(const Scene &scene, const ps::FilterTable &table, Loop loop) {
    int loops = 0;
    const auto counted = [&](std::uint32_t count, auto task) {
        CHECK(count >= 1 && count <= THREADS);
        loops++;
        loop(count, task);
    };
    std::vector<ps::Pair> expected, found;

    ps::Sieve sieve;
    CHECK(sieve.filter_into(table, scene.pairs, expected) == scene.pairs.size() / 2);
    sieve.set_parallel_for(counted, THREADS);
    THROWS(sieve.set_parallel_for(counted, 0), OUT_OF_RANGE, "`threads` is 0");
    THROWS(sieve.set_parallel_for(counted, 1025), OUT_OF_RANGE, "`threads` is 1025");
    FAILS(pairsieve_sieve_set_parallel_for(sieve.get(), nullptr, nullptr, 2), BAD_POINTER, "`parallel_for` is null");
    CHECK(sieve.count(table, ps::span<const ps::Pair>(scene.pairs.data(), 100)) == 50 && loops == 0);
    ps::Sieve moved = std::move(sieve);
    moved.set_backend("portable");
    moved.filter_into(table, scene.pairs, found);
    CHECK(found == expected && std::exchange(loops, 0) > 0);
    moved.set_threads(1);
    CHECK(moved.count(table, scene.pairs) == expected.size() && loops == 0);

    ps::Finder finder;
    const auto query = ps::Query::points(scene.lower, 1);
    CHECK(finder.pairs_into(table, query, expected) == SHAPES / 2 - 1);
    finder.set_parallel_for(counted, THREADS);
    finder.pairs_into(table, query, found);
    CHECK(found == expected && std::exchange(loops, 0) > 0);

    ps::Tracker<float, 2> serial, tracker;
    const auto began = serial.update(table, scene.lower, scene.upper).began;
    tracker.set_parallel_for(counted, THREADS);
    const auto shared = tracker.update(table, scene.lower, scene.upper).began;
    CHECK(began.size() == SHAPES / 2 - 1 && std::equal(began.begin(), began.end(), shared.begin(), shared.end()));
    CHECK(loops > 0);
}

int main() {
    const Scene scene;
    const ps::FilterTable table = ps::FilterTable::builder().bodies(scene.bodies).build();

    check_handles(scene, table, [](std::uint32_t count, auto task) {
        while (count--) task();
        CHECK(threads_alive() == 1);
    });
    check_handles(scene, table, [](std::uint32_t, auto) { throw std::runtime_error("no worker is free"); });
    CHECK(threads_alive() == 1);
    check_handles(scene, table, [](std::uint32_t count, auto task) {
        std::vector<std::thread> workers;
        while (count--) workers.emplace_back(task);
        for (auto &worker : workers) worker.join();
    });
}
