// The finder in C++, against a loop over all pairs. Coordinates are whole numbers, so distances are exact.
#include <pairsieve.hpp>

#include <cmath>
#include <set>

#include "check.h"

namespace ps = pairsieve;
using Pair = std::array<int, 2>;
using Shift = std::array<std::int32_t, 3>;
using Images = std::multiset<std::pair<Pair, Shift>>;

struct Atom {
    int molecule;
    double position[3];
    float x, y, z;
    std::array<float, 2> lower, upper;
};

constexpr int count = 60, owned = 35, width = 5, cutoff = 3;

static std::vector<Atom> make_atoms() {
    std::vector<Atom> atoms;
    for (int k = 0; k < count; k++) {
        const float x = float(rand() % width), y = float(rand() % width), z = float(rand() % width);
        atoms.push_back({k / 3, {x, y, z}, x, y, z, {x, y}, {x + float(k % 3), y + 1}});
    }
    return atoms;
}

static const std::vector<Atom> atoms = make_atoms();

template <class Test> static std::multiset<Pair> all_pairs(Test meet) {
    std::multiset<Pair> pairs;
    for (std::size_t i = 0; i < count; i++)
        for (std::size_t j = i + 1; j < count; j++)
            if (atoms[i].molecule != atoms[j].molecule && meet(atoms[i], atoms[j])) pairs.insert({int(i), int(j)});
    CHECK(!pairs.empty());
    return pairs;
}

static double squared(const Atom &a, const Atom &b, std::size_t dimensions, Shift shift = {}) {
    double sum = 0;
    for (std::size_t k = 0; k < dimensions; k++) sum += std::pow(b.position[k] - a.position[k] + shift[k] * width, 2);
    return sum;
}

static void coordinates_in_every_form(ps::Finder &finder, const ps::FilterTable &table) {
    std::vector<std::array<double, 3>> packed;
    std::vector<float> x, y, z;
    for (const Atom &atom : atoms) {
        packed.push_back({atom.x, atom.y, atom.z});
        x.push_back(atom.x), y.push_back(atom.y), z.push_back(atom.z);
    }
    auto find = [&](const ps::Query &query) {
        std::vector<Pair> pairs;
        const std::size_t found = finder.pairs_into(table, query, pairs);
        CHECK(found == pairs.size());
        return std::multiset<Pair>(pairs.begin(), pairs.end());
    };
    const auto solid = all_pairs([](auto &a, auto &b) { return squared(a, b, 3) <= cutoff * cutoff; });
    CHECK(find(ps::Query::points(packed, cutoff)) == solid);
    CHECK(find(ps::Query::points({atoms, &Atom::position}, cutoff)) == solid);
    CHECK(find(ps::Query::points({atoms, &Atom::x, &Atom::y, &Atom::z}, cutoff)) == solid);
    CHECK(find(ps::Query::points({x, y, z}, cutoff)) == solid);
    CHECK(find(ps::Query::points(ps::Coordinates::strided(atoms[0].position, count, 3, sizeof(Atom)), cutoff)) ==
          solid);

    const auto flat = all_pairs([](auto &a, auto &b) { return squared(a, b, 2) <= cutoff * cutoff; });
    CHECK(find(ps::Query::points({x, ps::span(y.data(), y.size())}, cutoff)) == flat);
    CHECK(find(ps::Query::points({atoms, &Atom::x, &Atom::y}, cutoff)) == flat);

    const auto touching = all_pairs([](auto &a, auto &b) {
        return a.lower[0] <= b.upper[0] && b.lower[0] <= a.upper[0] && a.lower[1] <= b.upper[1] &&
               b.lower[1] <= a.upper[1];
    });
    CHECK(find(ps::Query::boxes({x, y}, {atoms, &Atom::upper})) == touching);

    THROWS(ps::Query::boxes({x, y, z}, packed), BAD_ARGUMENT, "the same type and dimensions");
    z.pop_back();
    THROWS(ps::Query::points({x, y, z}, 1), BAD_ARGUMENT, "z has length 59");
    THROWS(ps::Query::boxes({x, y}, {z, z}), BAD_ARGUMENT, "upper has length 59");
    THROWS(find(ps::Query::points({z, z}, 1)), BAD_ARGUMENT, "the query has 59 shapes, but the table has 60");
    packed[4][1] = NAN;
    THROWS(find(ps::Query::points(packed, 1).one_based()), BAD_COORDINATE, "shape 5, axis 2");
}

// Periodic along x and y. The cell is less than two cutoffs wide, so some bonded pairs have a second image in reach.
static Images expected_images(bool is_full) {
    Images images;
    for (std::size_t i = 0; i < owned; i++)
        for (std::size_t j = is_full ? 0 : i + 1; j < count; j++)
            for (int image = 0; image < 9 && i != j; image++) {
                const Shift shift = {image % 3 - 1, image / 3 - 1, 0};
                const bool is_nearest = 2 * std::abs(atoms[j].x - atoms[i].x + float(shift[0] * width)) <= width &&
                                        2 * std::abs(atoms[j].y - atoms[i].y + float(shift[1] * width)) <= width;
                if (squared(atoms[i], atoms[j], 3, shift) <= cutoff * cutoff &&
                    !(is_nearest && atoms[i].molecule == atoms[j].molecule))
                    images.insert({{int(i), int(j)}, shift});
            }
    return images;
}

static void periodic_outputs(ps::Finder &finder, const ps::FilterTable &table) {
    const double cell[3][3] = {{width, 0, 0}, {0, width, 0}, {0, 0, 0}};
    const auto open = ps::Query::points({atoms, &Atom::position}, cutoff);
    const auto query = open.in_cell(cell, {true, true, false}).owned(owned).excluding_nearest_image_only();
    std::vector<std::int64_t> pairs;
    std::vector<Shift> shifts;
    const std::size_t found = finder.pairs_into(table, query, pairs, shifts);
    CHECK(pairs.size() == 2 * found && shifts.size() == found);
    Images images;
    for (std::size_t k = 0; k < found; k++) images.insert({{int(pairs[2 * k]), int(pairs[2 * k + 1])}, shifts[k]});
    CHECK(images == expected_images(false));

    std::vector<std::size_t> offsets;
    std::vector<int> entries;
    for (std::uint32_t listing : {PAIRSIEVE_FULL, PAIRSIEVE_HALF}) {
        finder.rows_into(table, query, listing, offsets, entries, shifts);
        CHECK(offsets.size() == owned + 1 && offsets.back() == entries.size() && shifts.size() == entries.size());
        images.clear();
        for (std::size_t row = 0; row < owned; row++)
            for (auto k = offsets[row]; k < offsets[row + 1]; k++) images.insert({{int(row), entries[k]}, shifts[k]});
        CHECK(images == expected_images(listing == PAIRSIEVE_FULL));
    }
    CHECK(finder.rows_into(table, query, PAIRSIEVE_HALF, offsets, ps::span(entries.data(), found)) == found);

    int few[4][2];
    THROWS(finder.pairs_into(table, query, few, shifts), OUTPUT_TOO_SMALL, std::to_string(found).c_str());
    THROWS(finder.pairs_into(table, query.max_pairs(found - 1), pairs), TOO_MANY_PAIRS, "limit");
    THROWS(finder.pairs_into(table, open.in_cell(cell), pairs), BAD_ARGUMENT, "singular");
    THROWS((void)open.in_cell(ps::span(cell, 2)), BAD_ARGUMENT, "as many dimensions");
    THROWS((void)open.owned(count + 1), BAD_ARGUMENT, "`owned` is more");
    THROWS((void)open.max_pairs(0), BAD_ARGUMENT, "must be positive");
    CHECK(finder.pairs_into(table, open.owned(0), pairs) == 0 && pairs.empty());
}

int main() {
    const auto table = ps::FilterTable::builder().bodies({atoms, &Atom::molecule}).build();
    ps::Finder finder;
    finder.set_threads(2);
    for (const std::string &backend : ps::available_backends()) {
        finder.set_backend(backend);
        CHECK(finder.backend() == backend);
        coordinates_in_every_form(finder, table);
        periodic_outputs(finder, table);
    }
}
