// The tracker against brute force, over random histories.
#include <limits>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "check.h"

using pairsieve::Pair;

template <class T, std::size_t D> struct History {
    using Point = std::array<T, D>;
    using Hits = std::map<Pair, T>;

    std::mt19937 bits{D * sizeof(T)};
    pairsieve::FilterTable table = pairsieve::FilterTable::builder().build();
    pairsieve::Tracker<T, D> tracker;
    std::vector<Point> lower, upper;
    std::vector<std::uint32_t> live, moved;
    std::set<Pair> pairs;

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(bits() % limit); }

    // Whole numbers, so that boxes touch and entries are exact.
    Point near(Point point, std::size_t reach) {
        for (T &value : point) value += T(below(reach));
        return point;
    }
    Point anywhere() { return near({}, D == 2 ? 24 : 10); }
    void place(std::uint32_t shape) { upper[shape] = near(lower[shape] = anywhere(), 5); }

    pairsieve::Shape any_shape() {
        pairsieve::Shape shape = table.default_shape();
        shape.category = below(8);
        shape.mask = 1 + below(7);
        shape.body = below(12);
        shape.is_static = below(5) == 0;
        return shape;
    }

    void insert() {
        live.push_back(static_cast<std::uint32_t>(table.insert(any_shape())));
        lower.resize(table.size());
        upper.resize(table.size());
        place(live.back());
    }

    // Every edit that a table has.
    void edit() {
        const std::uint32_t at = below(live.size()), a = live[at], b = live[(at + 1) % live.size()];
        const std::uint32_t body = below(3), other = 3 + below(2);
        switch (below(20)) {
        case 0: return insert();
        case 1:
            table.remove(a);
            lower[a].fill(std::numeric_limits<T>::quiet_NaN());
            return void(live.erase(live.begin() + at));
        case 2: return table.set(a, below(8), below(8), 0);
        case 3: return table.set_shape(a, any_shape());
        case 4: return table.is_excluded(a, b) ? table.unexclude(a, b) : table.exclude(a, b);
        case 5: return table.is_forced(a, b) ? table.unforce(a, b) : table.force(a, b);
        case 6: return table.exclude_bodies(body, other);
        case 7: return table.unexclude_bodies(body, other);
        case 8: return table.force_bodies(body, other);
        case 9: return table.unforce_bodies(body, other);
        default: place(a), moved.push_back(a);
        }
    }

    bool overlaps(std::uint32_t shape, const Point &from, const Point &to) const {
        for (std::size_t axis = 0; axis < D; ++axis)
            if (lower[shape][axis] > to[axis] || from[axis] > upper[shape][axis]) return false;
        return true;
    }

    void step(bool has_list) {
        const auto events =
            has_list ? tracker.update_moved(table, lower, upper, moved) : tracker.update(table, lower, upper);
        moved.clear();
        for (const Pair &pair : events.ended) CHECK(pairs.erase(pair));
        for (const Pair &pair : events.began) CHECK(pairs.insert(pair).second);
        std::set<Pair> expected;
        for (std::uint32_t a : live)
            for (std::uint32_t b : live)
                if (a < b && overlaps(a, lower[b], upper[b]) && table.collides(a, b)) expected.insert({a, b});
        std::vector<Pair> listed;
        CHECK(tracker.pairs_into(listed) == pairs.size() && tracker.pair_count() == pairs.size());
        CHECK(pairs == expected && std::set<Pair>(listed.begin(), listed.end()) == pairs && !pairs.empty());
    }

    // A box from `from` to `to` moves 8 along x.
    void add_hits(Hits &hits, std::uint32_t query, const Point &from, Point to, pairsieve::Mask mask) const {
        const T front = to[0];
        to[0] += 8;
        for (std::uint32_t shape : live)
            if (overlaps(shape, from, to) && (!mask || (table.shape(shape).category & *mask)))
                hits[{query, shape}] = std::max(T(0), (lower[shape][0] - front) / 8);
    }

    void check_queries(const std::vector<Point> &origins, pairsieve::Mask mask) const {
        Hits expected, swept, boxes, rays, sweeps, batch;
        std::vector<Point> ends = origins;
        for (std::uint32_t k = 0; k < origins.size(); ++k) {
            Point corner = origins[k];
            corner[0] += 1, corner[1] += 2, ends[k][0] += 8;
            add_hits(expected, k, origins[k], origins[k], mask);
            add_hits(swept, k, origins[k], corner, mask);
            const auto into = [k](Hits &hits) {
                return [&hits, k](std::uint32_t shape, T entry) { CHECK(hits.insert({{k, shape}, entry}).second); };
            };
            tracker.raycast(origins[k], ends[k], into(rays), mask);
            tracker.sweep(origins[k], corner, {8}, into(sweeps), mask);
            const auto on_box = [&](std::uint32_t shape) { into(boxes)(shape, expected.at({k, shape})); };
            tracker.overlap(origins[k], ends[k], on_box, mask);

            T nearest = 2, least = 2;
            const auto shorten = [&](std::uint32_t, T entry) { return nearest = entry; };
            tracker.raycast(origins[k], ends[k], shorten, mask);
            for (auto [hit, entry] : expected) least = hit[0] == k ? std::min(least, entry) : least;
            CHECK(nearest == least);
        }
        CHECK(rays == expected && boxes == expected && sweeps == swept);

        std::vector<Pair> hits;
        std::vector<T> entries;
        CHECK(tracker.raycast_into(origins, ends, hits, entries, mask) == expected.size());
        for (std::size_t k = 0; k < hits.size(); ++k) batch[hits[k]] = entries.at(k);
        CHECK(batch == expected && tracker.overlaps_into(origins, ends, hits, mask) == expected.size());
        for (const Pair &hit : hits) CHECK(batch.erase(hit));
    }

    void replay() {
        for (int k = 0; k < 70; ++k) insert();
        for (int turn = 0; turn < 30; ++turn) {
            for (std::uint32_t edits = below(turn % 8 ? 5 : 60); edits > 0; --edits) edit();
            if (turn == 20) table = pairsieve::FilterTable(table);
            if (turn == 10) tracker.set_backend("scalar");
            step(below(2));
            const std::vector<Point> origins = {anywhere(), anywhere(), anywhere()};
            std::thread other([&] { check_queries(origins, {}); });
            check_queries(origins, 5);
            other.join();
        }
    }
};

static void test_visitors_and_errors() {
    const int bodies[] = {0, 1, 2};
    const auto table = pairsieve::FilterTable::builder().bodies(bodies).build();
    const float lower[3][2] = {}, upper[3][2] = {{1, 1}, {1, 1}, {1, 1}}, too_few[2][2] = {};
    pairsieve::Tracker<float, 2> tracker;
    CHECK(tracker.update(table, lower, upper).began.size() == 3);

    int calls = 0;
    tracker.overlap({0, 0}, {1, 1}, [&](std::uint32_t) { return ++calls < 2; });
    tracker.raycast({0, 0}, {1, 1}, [&](std::uint32_t, float) { return ++calls, -1; });
    CHECK(calls == 3);
    const auto step = [&](std::uint32_t) { ++calls, tracker.update(table, lower, upper); };
    THROWS(tracker.overlap({0, 0}, {1, 1}, step), BAD_ARGUMENT, "inside the callback");
    CHECK(calls == 4);

    Pair room[2];
    THROWS(tracker.pairs_into(room), OUTPUT_TOO_SMALL, "3");
    THROWS(tracker.overlaps_into(lower, upper, room), OUTPUT_TOO_SMALL, "9");
    THROWS(tracker.update(table, lower, too_few), BAD_ARGUMENT, "upper has length 2");
    CHECK(tracker.update(table, lower, upper).began.size() == 0);
}

int main() {
    History<float, 2>().replay();
    History<float, 3>().replay();
    History<double, 2>().replay();
    History<double, 3>().replay();
    test_visitors_and_errors();
}
