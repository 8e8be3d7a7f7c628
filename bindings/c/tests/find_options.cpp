// Finder::find with each option, against a loop over all pairs. Lengths are whole numbers, so their squares are exact.
#include <pairsieve.hpp>

#include <cmath>
#include <set>
#include <thread>

#include "check.h"

namespace ps = pairsieve;
using Vector = std::array<double, 3>;
using Shift = std::array<std::int32_t, 3>;
using Flags = std::array<bool, 3>;
using Cell = std::array<Vector, 3>;
using Entries = std::multiset<std::tuple<std::size_t, std::size_t, Shift, Vector>>;

struct Grain {
    Vector centre, corner;
    float radius;
    std::uint8_t type;
    int body;
};

constexpr std::size_t own = 20, all = 32;
static std::vector<Grain> grains;
static const std::vector<std::vector<float>> cutoffs = {{3, 1}, {1, 2}};
static const std::vector<int> systems = {0, 8, 8, 9, own}, other_systems = {0, 5, 6, 6, all - own};

// What a query asks for, as the plain loop needs it.
struct Scene {
    std::function<double(const Grain &, const Grain &)> reach = [](auto &, auto &) { return 2.0; };
    bool is_strict = false, has_others = false, has_systems = false, has_table = false;
    std::vector<Cell> cells{4, Cell{}};
    std::vector<Flags> periodic{4, Flags{}};

    std::size_t system_of(std::size_t k) const {
        const auto &ends = k < own ? systems : other_systems;
        return has_systems ? std::size_t(std::upper_bound(ends.begin(), ends.end(), int(k % own)) - ends.begin() - 1)
                           : 0;
    }

    Entries full_list() const {
        Entries entries;
        for (std::size_t i = 0; i < own; i++)
            for (std::size_t j = has_others ? own : 0; j < (has_others ? all : own); j++) {
                const std::size_t system = system_of(i);
                if (system != system_of(j) || (has_table && grains[i].body == grains[j].body)) continue;
                for (int image = 0; image < 27; image++) {
                    const Shift shift = {image % 3 - 1, image / 3 % 3 - 1, image / 9 - 1};
                    bool exists = i != j || shift != Shift{};
                    Vector vector;
                    for (std::size_t axis = 0; axis < 3; axis++) {
                        exists &= periodic[system][axis] || !shift[axis];
                        vector[axis] = grains[j].centre[axis] - grains[i].centre[axis];
                        for (std::size_t k = 0; k < 3; k++) vector[axis] += shift[k] * cells[system][k][axis];
                    }
                    const double distance = length(vector), bound = reach(grains[i], grains[j]);
                    if (exists && (is_strict ? distance < bound : distance <= bound))
                        entries.insert({i, j % own, shift, vector});
                }
            }
        return entries;
    }

    static double length(const Vector &v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }
};

static ps::Finder finder;

static void check_scene(const ps::Query &query, const Scene &scene) {
    const ps::span listed(grains.data(), scene.has_others ? all : own);
    const auto table = ps::FilterTable::builder().bodies({listed, &Grain::body}).build();
    // They are kept, so that they both grow and shrink.
    static std::vector<std::size_t> offsets, i, j;
    static std::vector<Shift> shifts;
    static std::vector<Vector> vectors;
    static std::vector<double> distances;
    const auto flat = ps::Outputs().full().i(i).j(j).shifts(shifts).vectors(vectors).distances(distances);
    const Entries expected = scene.full_list();
    for (const ps::Outputs &outputs : {flat, flat.offsets(offsets)}) {
        const std::size_t found = scene.has_table ? finder.find(table, query, outputs) : finder.find(query, outputs);
        for (auto size : {i.size(), j.size(), shifts.size(), vectors.size(), distances.size()}) CHECK(size == found);
        Entries entries;
        for (std::size_t k = 0; k < found; k++) {
            entries.insert({i[k], j[k], shifts[k], vectors[k]});
            CHECK(distances[k] == Scene::length(vectors[k]));
        }
        CHECK(found > 0 && entries == expected);
    }
    CHECK(offsets.size() == own + 1 && offsets.back() == i.size());
    for (std::size_t k = 0; k < i.size(); k++) CHECK(offsets[i[k]] <= k && k < offsets[i[k] + 1]);
    const std::size_t half = scene.has_table ? finder.count(table, query) : finder.count(query);
    CHECK(half * (scene.has_others ? 1 : 2) == expected.size());
}

static void options() {
    const ps::span first(grains.data(), own), second(grains.data() + own, all - own);
    const ps::Coordinates centres(first, &Grain::centre);
    const Cell sheared = {{{5, 0, 0}, {1, 5, 0}, {0, 0, 4}}}, plain = {{{4, 0, 0}, {0, 5, 0}, {0, 0, 6}}};
    for (unsigned turn = 0; turn < 12; turn++) {
        Scene scene;
        scene.is_strict = turn / 2 % 2, scene.has_others = turn / 6 % 2, scene.has_table = turn % 5 < 2;
        scene.has_systems = turn % 4 == 3 || turn == 4;
        const ps::span listed(grains.data(), scene.has_others ? all : own);
        ps::Query query = ps::Query::points(centres, 2);
        if (turn % 3 == 1) {
            query = ps::Query::spheres(centres, {listed, &Grain::radius});
            scene.reach = [](auto &a, auto &b) { return a.radius + b.radius; };
        } else if (turn % 3 == 2) {
            query = ps::Query::typed_points(centres, {listed, &Grain::type}, cutoffs);
            scene.reach = [](auto &a, auto &b) { return cutoffs[a.type][b.type]; };
        }
        if (scene.is_strict) query = query.strict();
        if (scene.has_others) query = query.against_points({second, &Grain::centre});
        if (scene.has_systems) query = query.in_systems(systems);
        if (scene.has_systems && scene.has_others) query = query.others_in_systems(other_systems);
        if (turn % 4 == 1) {
            scene.cells[0] = plain, scene.periodic[0] = {true, true, false};
            query = query.in_cell_of_lengths(Vector{4, 5, 0}, {true, true, false});
        } else if (turn % 4 == 2) {
            scene.cells[0] = sheared, scene.periodic[0] = {true, true, true};
            query = query.in_cell(sheared);
        } else if (turn % 4 == 3) {
            scene.cells = {sheared, plain, sheared, plain};
            scene.periodic.assign(4, {true, true, true});
            if (turn != 3) scene.periodic[0][2] = scene.periodic[3][0] = false;
            query = turn == 3 ? query.in_cells(scene.cells) : query.in_cells(scene.cells, scene.periodic);
        }
        check_scene(query, scene);
    }

    std::multiset<std::array<int, 2>> expected;
    for (std::size_t i = 0; i < own; i++)
        for (std::size_t j = 0; j < second.size(); j++) {
            bool overlap = true;
            for (std::size_t k = 0; k < 3; k++)
                overlap &= first[i].centre[k] < second[j].corner[k] && second[j].centre[k] < first[i].corner[k];
            if (overlap) expected.insert({int(i), int(j)});
        }
    std::vector<std::array<int, 2>> pairs;
    const auto boxes = ps::Query::boxes(centres, {first, &Grain::corner});
    finder.pairs_into(boxes.against_boxes({second, &Grain::centre}, {second, &Grain::corner}).strict(), pairs);
    CHECK(!pairs.empty() && decltype(expected)(pairs.begin(), pairs.end()) == expected);
}

// It serves only the thread that made it, and only up to a size.
template <class T> struct Arena {
    using value_type = T;
    std::thread::id owner = std::this_thread::get_id();
    T *allocate(std::size_t count) {
        CHECK(owner == std::this_thread::get_id());
        if (count > 20000) throw std::bad_alloc();
        return std::allocator<T>().allocate(count);
    }
    void deallocate(T *items, std::size_t count) { std::allocator<T>().deallocate(items, count); }
    bool operator==(const Arena &) const { return true; }
    bool operator!=(const Arena &) const { return false; }
};

static void vectors_are_sized_on_the_calling_thread() {
    std::vector<std::array<float, 2>> line;
    for (int k = 0; k < 5000; k++) line.push_back({float(k), 0});
    std::vector<float, Arena<float>> distances;
    ps::Finder threaded;
    threaded.set_threads(2);
    CHECK(threaded.find(ps::Query::points(line, 1), ps::Outputs().distances(distances)) == 4999);
    CHECK(std::count(distances.begin(), distances.end(), 1.0f) == 4999 && distances.capacity() == 4999);
    bool is_rethrown = false;
    try {
        threaded.find(ps::Query::points(line, 5), ps::Outputs().distances(distances));
    } catch (const std::bad_alloc &) {
        is_rethrown = true;
    }
    CHECK(is_rethrown);
    threaded.release_memory();
    std::vector<int> offsets;
    CHECK(threaded.find(ps::Query::points(line, 1), ps::Outputs().offsets(offsets)) == 4999 && offsets[7] == 7);
}

static void bad_input() {
    std::vector<Vector> points(3, Vector{});
    std::vector<double> radii = {1, -1, 1}, distances;
    std::vector<float> narrow;
    std::vector<std::array<double, 2>> flat;
    std::vector<int> i, types = {0, 1, 2}, halves = {0, 1, 3};
    std::vector<long long> wide;
    int room[8], few[2];
    const auto query = ps::Query::points(points, 1);
    const ps::Outputs none;
    CHECK(finder.find(query, none.j(room).distances(distances)) == 3 && distances.size() == 3);
    THROWS(finder.find(query, none.j(few).distances(distances)), OUTPUT_TOO_SMALL, "3 are needed");
    THROWS(finder.find(query, none), BAD_POINTER, "every array");
    THROWS(finder.find(query, none.i(i).j(wide)), BAD_ARGUMENT, "one type");
    THROWS(finder.find(query, none.i(i).pairs(i)), BAD_POINTER, "overlaps");
    THROWS(finder.find(query, none.distances(narrow)), BAD_ARGUMENT, "the type of the points");
    THROWS(finder.find(query, none.vectors(flat)), BAD_ARGUMENT, "as many dimensions");
    THROWS(finder.find(query, none.full().vectors(points)), BAD_POINTER, "overlaps an array of the query");
    THROWS(finder.find(query, none.offsets(ps::span(room, 0)).j(i)), BAD_ARGUMENT, "`offsets` is empty");
    THROWS(finder.count(ps::Query::spheres(points, radii)), BAD_ARGUMENT, "`radii[1]` is negative");
    THROWS(finder.count(ps::Query::spheres(points, radii).against_points(points)), BAD_ARGUMENT,
           "radii has length 3, but should have 6");
    THROWS(finder.count(ps::Query::typed_points(points, types, cutoffs)), BAD_ARGUMENT, "`types[2]` lies outside");
    THROWS(finder.count(ps::Query::typed_points(points, systems, cutoffs)), BAD_ARGUMENT, "types has length 5");
    THROWS(ps::Query::typed_points(points, types, ps::span(cutoffs.data(), 1)), BAD_ARGUMENT, "square");
    THROWS((void)query.against_points(flat), BAD_ARGUMENT, "like the first");
    THROWS((void)query.against_boxes(points, points), BAD_ARGUMENT, "like the first");
    THROWS(finder.count(query.in_cells(std::vector<Cell>(2))), BAD_ARGUMENT, "need `in_systems`");
    THROWS(finder.count(query.in_systems(halves).in_cells(std::vector<Cell>(1))), BAD_ARGUMENT, "cells has length 1");
    THROWS(finder.count(query.in_systems(halves).others_in_systems(systems)), BAD_ARGUMENT,
           "other_systems has length 5");
    THROWS(finder.count(query.in_cell_of_lengths(Vector{4, 4, 0})), BAD_ARGUMENT, "`periodic`");
    auto table = ps::FilterTable::builder().bodies(types).build();
    const auto taken = std::move(table);
    THROWS(finder.count(table, query), BAD_POINTER, "`table` is null");
}

int main() {
    for (std::size_t k = 0; k < all; k++) {
        const Vector at = {double(rand() % 4), double(rand() % 4), double(rand() % 4)};
        grains.push_back({at, {at[0] + 2, at[1] + 1, at[2] + 2}, float(k % 4) / 2, std::uint8_t(k % 2), int(k % 7)});
    }
    options();
    vectors_are_sized_on_the_calling_thread();
    bad_input();
}
