/* One scene in every layout, index type and base, through every output, on every backend.
 * Each array is a heap block of exactly its size, so valgrind sees any step outside it. */
#include "check.h"

enum { SHAPES = 61, MOST_PAIRS = 2500, PADDING = 3, FLAG = 1 << 30 };

/* Pairs in row order, counting from 0. Those within one body, index / 20, are dropped. */
typedef struct {
    uint64_t len, first[MOST_PAIRS], second[MOST_PAIRS], counts[SHAPES];
} scene;

static pairsieve_sieve *sieve;
static pairsieve_table *table;
static scene all, kept;
static uint64_t kept_positions[MOST_PAIRS];

static void add_pair(scene *to, uint64_t a, uint64_t b) {
    to->first[to->len] = a;
    to->second[to->len++] = b;
    to->counts[a]++;
}

static void make_scene(uint32_t layout, uint64_t len) {
    memset(&all, 0, sizeof all);
    memset(&kept, 0, sizeof kept);
    for (uint64_t k = 0; k < len; k++) {
        /* Rows grow shorter, and some are empty. */
        uint64_t a = layout == PAIRSIEVE_ONE_TO_MANY ? 25 : k * k * SHAPES / (len * len), b = (uint64_t)rand() % SHAPES;
        add_pair(&all, a, b);
        if (a / 20 == b / 20) continue;
        kept_positions[kept.len] = k;
        add_pair(&kept, a, b);
    }
}

static void *blocks[256];
static size_t block_count;

static void *block(uint64_t bytes) {
    CHECK(block_count < COUNT(blocks));
    return blocks[block_count++] = bytes ? malloc(bytes) : NULL;
}

static size_t width(uint32_t type) { return type == PAIRSIEVE_U32 || type == PAIRSIEVE_I32 ? 4 : 8; }

static uint64_t get(const void *array, uint32_t type, uint64_t k) {
    return width(type) == 4 ? ((const uint32_t *)array)[k] : ((const uint64_t *)array)[k];
}

static void put(void *array, uint32_t type, uint64_t k, uint64_t value) {
    if (width(type) == 4) ((uint32_t *)array)[k] = (uint32_t)value;
    else ((uint64_t *)array)[k] = value;
}

static void *array_of(const uint64_t *values, uint64_t len, uint32_t type, uint64_t plus) {
    void *array = block(len * width(type));
    for (uint64_t k = 0; k < len; k++) put(array, type, k, values[k] + plus);
    return array;
}

/* Fills the arrays of `list`, whose layout, types and base are set, with the whole scene. */
static pairsieve_pairs lay_out(pairsieve_pairs list) {
    const uint32_t type = list.index_type, flagged = list.base + (list.index_mask ? FLAG : 0);
    const uint64_t padding = list.layout == PAIRSIEVE_PADDED ? PADDING : 0;
    uint64_t starts[SHAPES + 1] = {0}, ids[SHAPES];
    for (uint64_t row = 0; row < SHAPES; row++) {
        starts[row + 1] = starts[row] + all.counts[row] + padding;
        ids[row] = row;
    }
    list.len = starts[SHAPES];
    if (list.layout >= PAIRSIEVE_OFFSETS) list.rows = SHAPES;
    if (list.layout >= PAIRSIEVE_PADDED) list.counts = array_of(all.counts, SHAPES, type, 0);

    if (list.layout == PAIRSIEVE_INTERLEAVED) {
        void *entries = block(2 * all.len * width(type));
        for (uint64_t k = 0; k < 2 * all.len; k++)
            put(entries, type, k, (k % 2 ? all.second : all.first)[k / 2] + list.base);
        list.entries = entries;
    } else if (list.layout == PAIRSIEVE_PADDED) {
        void *entries = memset(block(list.len * width(type)), 0xff, list.len * width(type));
        for (uint64_t k = 0; k < all.len; k++) put(entries, type, k + all.first[k] * PADDING, all.second[k] + flagged);
        list.entries = entries;
        list.offsets = array_of(starts, SHAPES, list.offset_type, list.base);
    } else if (list.layout == PAIRSIEVE_POINTERS) {
        void **rows = block(SHAPES * sizeof *rows);
        for (int row = 0; row < SHAPES; row++)
            rows[row] = array_of(all.second + starts[row], all.counts[row], type, flagged);
        list.pointers = rows;
        list.ids = array_of(ids, list.len = SHAPES, type, list.base);
    } else {
        list.entries = array_of(all.second, all.len, type, flagged);
        if (list.layout == PAIRSIEVE_SPLIT) list.first = array_of(all.first, all.len, type, list.base);
        if (list.layout == PAIRSIEVE_ONE_TO_MANY) list.shape = 25 + list.base;
        if (list.layout == PAIRSIEVE_OFFSETS) list.offsets = array_of(starts, SHAPES + 1, list.offset_type, list.base);
    }
    return list;
}

/* Reads the list back as its owner would, and finds the kept pairs. */
static void check_holds_the_kept(const pairsieve_pairs *list) {
    const uint32_t type = list->index_type, base = list->base, flagged = base + (list->index_mask ? FLAG : 0);
    for (uint64_t k = 0; list->layout < PAIRSIEVE_OFFSETS && k < kept.len; k++) {
        const int interleaved = list->layout == PAIRSIEVE_INTERLEAVED;
        CHECK(get(list->entries, type, interleaved ? 2 * k + 1 : k) == kept.second[k] + base);
        if (interleaved) CHECK(get(list->entries, type, 2 * k) == kept.first[k] + base);
        if (list->first) CHECK(get(list->first, type, k) == kept.first[k] + base);
    }
    for (uint64_t row = 0, k = 0; row < list->rows; row++) {
        const void *entries = list->pointers ? ((void *const *)list->pointers)[row] : list->entries;
        uint64_t start = list->offsets ? get(list->offsets, list->offset_type, row) - base : list->pointers ? 0 : k;
        uint64_t count =
            list->counts ? get(list->counts, type, row) : get(list->offsets, list->offset_type, row + 1) - base - start;
        CHECK(count == kept.counts[row]);
        for (uint64_t n = 0; n < count; n++) CHECK(get(entries, type, start + n) == kept.second[k++] + flagged);
    }
}

/* Filters into new arrays that lack `short_by` items, which `result` then describes. */
static pairsieve_status filter(const pairsieve_pairs *list, uint64_t short_by, pairsieve_pairs *result,
                               uint64_t *count) {
    const uint64_t capacity = (list->layout == PAIRSIEVE_PADDED ? list->len : kept.len) - short_by;
    const uint64_t bytes = capacity * width(list->index_type) * (list->layout == PAIRSIEVE_INTERLEAVED ? 2 : 1);
    void *entries = block(bytes), *other;
    *result = *list;
    result->entries = entries;
    result->pointers = NULL;
    switch (list->layout) {
    case PAIRSIEVE_SPLIT:
        result->first = other = block(bytes);
        return pairsieve_filter_split_into(sieve, table, list, other, entries, capacity, count);
    case PAIRSIEVE_OFFSETS:
        result->offsets = other = block((SHAPES + 1) * width(list->offset_type));
        return pairsieve_filter_neighbors_into(sieve, table, list, other, SHAPES + 1, entries, capacity, count);
    case PAIRSIEVE_PADDED:
    case PAIRSIEVE_POINTERS:
        result->counts = other = block(SHAPES * width(list->index_type));
        return pairsieve_filter_neighbors_into(sieve, table, list, other, SHAPES, entries, capacity, count);
    default: return pairsieve_filter_into(sieve, table, list, entries, capacity, count);
    }
}

static void check_outputs(const pairsieve_pairs *list) {
    const uint64_t words_len = (all.len + 63) / 64;
    uint64_t *words = block(words_len * 8), *positions = block(kept.len * 8), expected[MOST_PAIRS / 64 + 1] = {0},
             count;
    pairsieve_totals totals;
    pairsieve_pairs result;
    CHECK(!pairsieve_count(sieve, table, list, &count) && count == kept.len);
    CHECK(!pairsieve_mask_into(sieve, table, list, words, words_len, &count) && count == kept.len);
    CHECK(!pairsieve_positions_into(sieve, table, list, positions, kept.len, &count) && count == kept.len);
    for (uint64_t k = 0; k < kept.len; k++) {
        CHECK(positions[k] == kept_positions[k] + list->base);
        expected[kept_positions[k] / 64] |= (uint64_t)1 << kept_positions[k] % 64;
    }
    for (uint64_t k = 0; k < words_len; k++) CHECK(words[k] == expected[k]);
    OK(pairsieve_breakdown(sieve, table, list, NULL, 0, &totals));
    CHECK(totals.pairs == all.len && totals.dropped_by[PAIRSIEVE_LINE_BODY] == all.len - kept.len);

    if (kept.len) {
        CHECK(filter(list, 1, &result, &count) == PAIRSIEVE_OUTPUT_TOO_SMALL);
        CHECK(count == (list->layout == PAIRSIEVE_PADDED ? list->len : kept.len));
        CHECK(pairsieve_mask_into(sieve, table, list, words, words_len - 1, &count) == PAIRSIEVE_OUTPUT_TOO_SMALL);
        CHECK(count == words_len);
        CHECK(pairsieve_positions_into(sieve, table, list, NULL, 0, &count) == PAIRSIEVE_OUTPUT_TOO_SMALL &&
              count == kept.len);
    }
    CHECK(!filter(list, 0, &result, &count) && count == kept.len);
    check_holds_the_kept(&result);
    CHECK(!pairsieve_retain(sieve, table, list, &count) && count == kept.len);
    check_holds_the_kept(list);
}

static void check_layout(uint32_t layout) {
    const int has_offsets = layout == PAIRSIEVE_OFFSETS || layout == PAIRSIEVE_PADDED;
    for (uint32_t type = PAIRSIEVE_U32; type <= PAIRSIEVE_I64; type++)
        for (uint32_t offset_type = PAIRSIEVE_U32; offset_type <= PAIRSIEVE_I64; offset_type++)
            for (uint32_t base = 0; base <= 1; base++) {
                if (offset_type != type && !(has_offsets && width(offset_type) == 8)) continue;
                pairsieve_pairs list = lay_out(
                    (pairsieve_pairs){.size = sizeof list,
                                      .base = base,
                                      .layout = layout,
                                      .index_type = type,
                                      .offset_type = offset_type,
                                      .index_mask = layout >= PAIRSIEVE_OFFSETS && (type + base) % 2 ? FLAG - 1 : 0});
                check_outputs(&list);
                while (block_count) free(blocks[--block_count]);
            }
}

/* Items of each size, at each alignment, under a bitmask that keeps two in three. */
static void check_payloads(void) {
    enum { LEN = 150, KEPT = 100 };
    uint64_t words[3] = {0}, count;
    for (int k = 0; k < LEN; k++) words[k / 64] |= (uint64_t)(k % 3 != 0) << k % 64;
    for (uint64_t size = 1; size <= 24; size++)
        for (uint64_t shift = 0; shift <= 4; shift++) {
            unsigned char *items = block(LEN * size), *out = (unsigned char *)block(KEPT * size + shift) + shift;
            for (uint64_t k = 0; k < LEN * size; k++) items[k] = (unsigned char)rand();
            FAILS(pairsieve_compact_into(sieve, words, 3, items, LEN, size, out, KEPT - 1, &count), OUTPUT_TOO_SMALL,
                  "99 items");
            CHECK(count == KEPT);
            CHECK(!pairsieve_compact_into(sieve, words, 3, items, LEN, size, out, KEPT, &count) && count == KEPT);
            for (uint64_t k = 0; k < KEPT; k++) CHECK(!memcmp(out + k * size, items + (k + k / 2 + 1) * size, size));
            CHECK(!pairsieve_compact(sieve, words, 3, items, LEN, size, &count) && count == KEPT);
            CHECK(!memcmp(items, out, KEPT * size));
            while (block_count) free(blocks[--block_count]);
        }
}

static void check_changes(void) {
    const uint64_t before[] = {3, 0}, after[] = {2, 4};
    pairsieve_change changes[2];
    uint64_t count;
    CHECK(pairsieve_changes(before, after, 2, changes, 1, &count) == PAIRSIEVE_OUTPUT_TOO_SMALL && count == 2);
    CHECK(!pairsieve_changes(before, after, 2, changes, 2, &count) && count == 2);
    CHECK(changes[0].position == 0 && !changes[0].began && changes[1].position == 66 && changes[1].began);
}

int main(void) {
    const uint64_t lens[] = {0, 1, 65, MOST_PAIRS};
    int32_t bodies[SHAPES];
    for (int k = 0; k < SHAPES; k++) bodies[k] = k / 20;
    pairsieve_columns columns = {.size = sizeof columns, .len = SHAPES, .body = {bodies, PAIRSIEVE_I32, 0}};
    OK(pairsieve_table_new(&columns, &table));
    OK(pairsieve_sieve_new(&sieve));
    CHECK(pairsieve_backend_name(1));
    for (uint32_t backend = 0; pairsieve_backend_name(backend); backend++) {
        OK(pairsieve_sieve_set_backend(sieve, pairsieve_backend_name(backend)));
        for (uint32_t layout = PAIRSIEVE_INTERLEAVED; layout <= PAIRSIEVE_POINTERS; layout++)
            for (size_t k = 0; k < COUNT(lens); k++) {
                make_scene(layout, lens[k]);
                check_layout(layout);
            }
        check_payloads();
    }
    check_changes();
    pairsieve_sieve_free(sieve);
    pairsieve_table_free(table);
}
