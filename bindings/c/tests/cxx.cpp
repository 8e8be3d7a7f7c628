// The C++ header. Shapes 0 and 1 share a body, so theirs is the pair that is dropped.
#include <pairsieve.hpp>

#if __cplusplus >= 202002L
#include <span>
#endif

#include "check.h"

namespace ps = pairsieve;
using Ints = std::vector<int>;
using Longs = std::vector<std::int64_t>;
using Words = std::vector<std::uint64_t>;
using PairList = std::vector<std::array<std::uint32_t, 2>>;

static const int bodies[] = {7, 7, 9};

// A builder may outlive the statement that gave it a column.
using Atoms = std::vector<std::pair<int, int>>;
static_assert(std::is_constructible_v<ps::Column, Ints &> && std::is_constructible_v<ps::Column, ps::span<int>>);
static_assert(!std::is_constructible_v<ps::Column, Ints> && !std::is_constructible_v<ps::Column, const Ints>);
static_assert(!std::is_constructible_v<ps::Column, std::array<int, 2>>);
static_assert(std::is_constructible_v<ps::Column, Atoms &, int Atoms::value_type::*>);
static_assert(!std::is_constructible_v<ps::Column, Atoms, int Atoms::value_type::*>);

static void builder_reads_every_column() {
    enum class Kind : std::uint8_t { Wall = 1, Ball = 2 };
    struct Particle {
        double position[3];
        Kind kind;
        std::int16_t mask;
        bool fixed;
    };
    const std::vector<Particle> particles = {{{}, Kind::Wall, -1, true}, {{}, Kind::Ball, 1, false}};
    const Ints worlds = {3, 4}, body = {5, 6}, modes = {0, 1}, layers = {2, 1}, groups = {-8, 8};
    const bool matrix[2][2] = {{false, true}, {true, false}};
    const std::array<int, 2> excluded[] = {{1, 1}};
    auto table = ps::FilterTable::builder()
                     .engine("box2d2")
                     .one_based()
                     .categories({particles, &Particle::kind})
                     .masks({particles, &Particle::mask})
                     .statics({particles, &Particle::fixed})
                     .groups(groups)
                     .worlds(worlds)
                     .bodies(body)
                     .modes(modes)
                     .layers(layers)
                     .layer_matrix(2, matrix)
                     .exclusions(excluded)
                     .build();
    ps::Shape wall = table.shape(1), ball = table.shape(2);
    CHECK(wall.category == 1 && wall.mask == 0xffff && wall.group == -8 && wall.is_static && wall.layer == 2);
    CHECK(ball.category == 2 && ball.mask == 1 && ball.world == 4 && ball.body == 6 && ball.mode == PAIRSIEVE_MODE_OR);
    CHECK(table.size() == 2 && table.is_excluded(1, 1) && !table.is_excluded(1, 2));

    THROWS(ps::FilterTable::builder().bodies(bodies).worlds(worlds), BAD_ARGUMENT,
           "world has length 2, but should have 3");
    THROWS(ps::FilterTable::builder().exclusions(bodies), BAD_ARGUMENT, "exclusions has length 3");
    THROWS(ps::FilterTable::builder().layer_matrix(3, matrix), BAD_ARGUMENT, "should have 9");
    THROWS(ps::FilterTable::builder().engine("havok").build(), BAD_ARGUMENT, "havok");
}

static void tables_are_values(ps::FilterTable table) {
    const ps::FilterTable before = table;
    table.set(2, 1, 0, 0);
    CHECK(table.judge_pair(0, 2).line == PAIRSIEVE_LINE_MASKS && !table.judge_pair(0, 2).keep);
    CHECK(before.judge_pair(0, 2).keep);
    table = before;
    table.exclude(2, 0);
    CHECK(table.judge_pair(0, 2).line == PAIRSIEVE_LINE_EXCLUDED);
    CHECK(!table.view().collides(0, 2) && !table.collides(0, 2));
    table.force(0, 2);
    CHECK(table.is_forced(2, 0) && table.view().collides(0, 2));
    table.unforce(0, 2);
    table.exclude_bodies(7, 9);
    table.force_bodies(7, 8);
    CHECK(table.are_bodies_excluded(9, 7) && table.are_bodies_forced(8, 7) && !table.are_bodies_forced(9, 7));
    table.unexclude_bodies(7, 9);
    table.unforce_bodies(7, 8);
    THROWS(table.view().collides(0, 99), INDEX_OUT_OF_RANGE, "index 99");
    table.unexclude(0, 2);
    table.set_shape(1, table.default_shape());
    CHECK(table.judge_pair(0, 2).keep && table.judge_pair(0, 1).keep);
    table.remove(1);
    THROWS(table.shape(1), REMOVED_SHAPE, "shape 1 was removed");
    ps::FilterTable moved = std::move(table);
    CHECK(moved.insert(moved.default_shape()) == 1);
    THROWS(table.size(), BAD_POINTER, "`table` is null");
}

static void flat_lists(ps::Sieve &sieve, const ps::FilterTable &table) {
    PairList pairs = {{0, 1}, {0, 2}, {1, 2}}, kept(9);
    const PairList expected = {{0, 2}, {1, 2}};
    CHECK(sieve.filter_into(table, pairs, kept) == 2 && kept == expected);
    Words words(5), positions;
    CHECK(sieve.mask_into(table, pairs, words) == 2 && words == Words{0b110});
    CHECK(sieve.positions_into(table, pairs, positions) == 2 && positions == Words({1, 2}));
    ps::Breakdown why = sieve.breakdown(table, pairs);
    CHECK(why.totals.dropped_by[PAIRSIEVE_LINE_BODY] == 1 && why.kinds.size() == 1);
    THROWS(sieve.filter_into(table, pairs, ps::span(kept.data(), 1)), OUTPUT_TOO_SMALL, "2 are needed");
    THROWS(sieve.filter_into(table, pairs, pairs), BAD_POINTER, "overlaps");
    CHECK(sieve.retain(table, pairs) == 2 && pairs == expected);
    pairs.clear();
    CHECK(sieve.mask_into(table, pairs, words) == 0 && words.empty());

    Longs flat = {1, 2, 1, 3}, flat_kept;
    CHECK(sieve.filter_into(table, ps::interleaved(flat).one_based(), flat_kept) == 1 && flat_kept == Longs({1, 3}));
    THROWS(sieve.retain(table, flat), INDEX_OUT_OF_RANGE, "pair 1: index 3");
    THROWS(sieve.count(table, bodies), BAD_ARGUMENT, "pairs has length 3");
    int built_in[2][2] = {{0, 1}, {2, 1}};
    CHECK(sieve.retain(table, built_in) == 1 && built_in[0][0] == 2);
#if __cplusplus >= 202002L
    CHECK(sieve.count(table, std::span(expected).first(1)) == 1);
#endif

    Ints first = {0, 0}, second = {1, 2}, a, b;
    CHECK(sieve.filter_split_into(table, ps::split(first, second), a, b) == 1 && a == Ints{0} && b == Ints{2});
    CHECK(sieve.filter_into(table, ps::one_to_many(0, second), a) == 1 && a == Ints{2});
    THROWS(ps::split(first, a), BAD_ARGUMENT, "has length 1");
    THROWS(sieve.filter_split_into(table, ps::split(first, second), first, second), BAD_POINTER, "overlaps");
    CHECK(sieve.retain(table, ps::split(first, second)) == 1 && second[0] == 2);
}

static void neighbor_lists(ps::Sieve &sieve, const ps::FilterTable &table) {
    Longs offsets = {0, 2, 3}, new_offsets;
    Ints entries = {1, 2, 2, -1}, kept, new_counts;
    CHECK(sieve.filter_neighbors_into(table, ps::from_offsets(offsets, entries), new_offsets, kept) == 2);
    CHECK(new_offsets == Longs({0, 1, 2}) && kept == Ints({2, 2}));

    const std::size_t starts[] = {0, 2};
    Ints counts = {2, 1};
    CHECK(sieve.filter_neighbors_into(table, ps::from_padded(starts, counts, entries), new_counts, kept) == 2);
    CHECK(new_counts == Ints({1, 1}) && kept.size() == 4 && kept[0] == 2 && kept[2] == 2);

    const int flagged = 0x40000002, ids[] = {1, 0};
    int row0[] = {1, flagged}, row1[] = {2}, *rows[] = {row0, row1};
    auto lammps = ps::from_pointers(ps::span(ids, 2), counts, ps::span(rows, 2)).with_index_mask(0x1fffffff);
    Words words, positions;
    CHECK(sieve.mask_into(table, lammps, words) == 2 && words == Words{0b101});
    THROWS((void)lammps.with_index_mask(0), BAD_ARGUMENT, "no bit");
    CHECK(sieve.positions_into(table, lammps, positions) == 2 && positions == Words({0, 2}));
    CHECK(sieve.filter_neighbors_into(table, lammps, new_counts, kept) == 2 && kept == Ints({2, flagged}));
    CHECK(sieve.retain(table, lammps) == 2 && counts == Ints({1, 1}) && row0[0] == flagged);
}

static void payloads(ps::Sieve &sieve) {
    const Words words = {0b101}, later = {0b110};
    std::vector<std::array<float, 3>> shifts = {{1, 1, 1}, {2, 2, 2}, {3, 3, 3}}, kept;
    CHECK(sieve.compact_into(words, shifts, kept) == 2 && kept.size() == 2 && kept[1] == shifts[2]);
    CHECK(sieve.compact(words, shifts) == 2 && shifts == kept);
    auto found = ps::changes(words, later);
    CHECK(found.size() == 2 && !found[0].began && found[1].began && found[1].position == 1);
    CHECK(ps::changes(words, words).empty());
}

int main() {
    const auto table = ps::FilterTable::builder().bodies(bodies).build();
    CHECK(ps::engines().front() == "matter" && ps::available_backends().size() >= 2);
    builder_reads_every_column();
    tables_are_values(table);
    for (const std::string &backend : ps::available_backends()) {
        ps::Sieve sieve;
        sieve.set_backend(backend);
        sieve.set_threads(1);
        CHECK(sieve.backend() == backend);
        flat_lists(sieve, table);
        neighbor_lists(sieve, table);
        payloads(sieve);
    }
}
