/* A caller's mistakes: each is a status whose message names it, and none harms the caller's data. */
#include "check.h"

#define COLUMNS(...) (&(pairsieve_columns){.size = sizeof(pairsieve_columns), __VA_ARGS__})
#define LIST(form, ...)                                                                                                \
    (&(pairsieve_pairs){                                                                                               \
        .size = sizeof(pairsieve_pairs), .layout = PAIRSIEVE_##form, .index_type = PAIRSIEVE_I32, __VA_ARGS__})
#define INTS(...) ((int32_t[]){__VA_ARGS__})
#define COLUMN(...)                                                                                                    \
    { INTS(__VA_ARGS__), PAIRSIEVE_I32, 0 }
#define IS_NULL(call, name) FAILS(call, BAD_POINTER, "`" name "` is null")

static pairsieve_sieve *sieve;
static pairsieve_table *table; /* three shapes, of which 0 and 1 share a body */
static uint64_t kept;

static pairsieve_status build(const pairsieve_columns *columns) {
    pairsieve_table *made = table;
    pairsieve_status status = pairsieve_table_new(columns, &made);
    CHECK((made == NULL) == (status != PAIRSIEVE_OK));
    pairsieve_table_free(made);
    return status;
}

static pairsieve_status count(const pairsieve_pairs *pairs) { return pairsieve_count(sieve, table, pairs, &kept); }

static void null_pointers(void) {
    const pairsieve_pairs *list = LIST(INTERLEAVED, .entries = INTS(0, 2), .len = 1);
    pairsieve_table *copy = table;
    pairsieve_shape shape;
    pairsieve_totals totals;
    uint64_t word = 1;
    uint8_t keep;
    int64_t index;
    OK(pairsieve_table_default_shape(table, &shape));
    IS_NULL(build(NULL), "columns");
    IS_NULL(build(COLUMNS(.exclusions_len = 1)), "exclusions");
    IS_NULL(build(COLUMNS(.layers_len = 2)), "layer_matrix");
    IS_NULL(pairsieve_table_new(COLUMNS(.len = 1), NULL), "table");
    IS_NULL(pairsieve_table_clone(NULL, &copy), "table");
    CHECK(!copy);
    IS_NULL(pairsieve_table_clone(table, NULL), "copy");
    IS_NULL(pairsieve_table_len(NULL, &kept), "table");
    IS_NULL(pairsieve_table_default_shape(table, NULL), "shape");
    IS_NULL(pairsieve_table_shape(table, 0, NULL), "shape");
    IS_NULL(pairsieve_table_set(NULL, 0, 1, 1, 0), "table");
    IS_NULL(pairsieve_table_set_shape(table, 0, NULL), "shape");
    IS_NULL(pairsieve_table_insert(table, NULL, &index), "shape");
    IS_NULL(pairsieve_table_insert(table, &shape, NULL), "index");
    CHECK(!pairsieve_table_len(table, &kept) && kept == 3);
    IS_NULL(pairsieve_table_remove(NULL, 0), "table");
    IS_NULL(pairsieve_table_exclude(NULL, 0, 1), "table");
    IS_NULL(pairsieve_table_unexclude(NULL, 0, 1), "table");
    IS_NULL(pairsieve_table_is_excluded(table, 0, 1, NULL), "excluded");
    IS_NULL(pairsieve_table_judge_pair(table, 0, 1, &keep, NULL), "line");
    IS_NULL(pairsieve_sieve_new(NULL), "sieve");
    IS_NULL(pairsieve_sieve_set_backend(sieve, NULL), "name");
    IS_NULL(pairsieve_sieve_backend(sieve, NULL), "name");
    IS_NULL(pairsieve_sieve_set_threads(NULL, 2), "sieve");
    IS_NULL(pairsieve_count(NULL, table, list, &kept), "sieve");
    IS_NULL(pairsieve_count(sieve, NULL, list, &kept), "table");
    IS_NULL(pairsieve_retain(sieve, table, list, NULL), "kept");
    IS_NULL(count(NULL), "pairs");
    IS_NULL(count(LIST(INTERLEAVED, .len = 1)), "pairs.entries");
    IS_NULL(count(LIST(SPLIT, .entries = INTS(0), .len = 1)), "pairs.first");
    IS_NULL(count(LIST(OFFSETS, .rows = 1)), "pairs.offsets");
    IS_NULL(count(LIST(PADDED, .offsets = INTS(0), .rows = 1)), "pairs.counts");
    IS_NULL(count(LIST(POINTERS, .len = 1)), "pairs.ids");
    IS_NULL(count(LIST(POINTERS, .counts = INTS(0), .rows = 1)), "pairs.pointers");
    IS_NULL(pairsieve_filter_into(sieve, table, list, NULL, 1, &kept), "out");
    IS_NULL(pairsieve_filter_split_into(sieve, table, LIST(SPLIT, .len = 0), &word, NULL, 1, &kept), "second");
    IS_NULL(pairsieve_filter_neighbors_into(sieve, table, LIST(OFFSETS, .len = 0), NULL, 1, NULL, 0, &kept), "bounds");
    IS_NULL(pairsieve_mask_into(sieve, table, list, NULL, 1, &kept), "words");
    IS_NULL(pairsieve_positions_into(sieve, table, list, NULL, 1, &kept), "positions");
    IS_NULL(pairsieve_compact(sieve, &word, 1, NULL, 1, 4, &kept), "items");
    IS_NULL(pairsieve_compact_into(sieve, &word, 1, INTS(5), 1, 4, NULL, 1, &kept), "out");
    IS_NULL(pairsieve_changes(&word, NULL, 1, NULL, 0, &kept), "after");
    IS_NULL(pairsieve_breakdown(sieve, table, list, NULL, 1, &totals), "kinds");
    pairsieve_table_free(NULL);
    pairsieve_sieve_free(NULL);
}

static void bad_columns(void) {
    const uint64_t huge = UINT64_MAX;
    FAILS(build(COLUMNS(.base = 2)), BAD_ARGUMENT, "`columns.base` is 2");
    FAILS(build(COLUMNS(.engine = "box2d")), BAD_ARGUMENT, "choose from matter");
    FAILS(build(COLUMNS(.len = (uint64_t)1 << 32)), OUT_OF_RANGE, "4294967296 shapes");
    FAILS(build(COLUMNS(.len = 1, .mask = {&huge, 0, 0})), BAD_ARGUMENT, "`mask.type` is 0");
    FAILS(build(COLUMNS(.len = 1, .mask = {&huge, PAIRSIEVE_U64, 1})), BAD_ARGUMENT, "`mask.stride` is 1");
    FAILS(build(COLUMNS(.len = 1, .body = {&huge, PAIRSIEVE_U64, 0})), OUT_OF_RANGE,
          "shape 0: body 18446744073709551615");
    FAILS(build(COLUMNS(.engine = "box2d2", .base = 1, .len = 2, .category = COLUMN(1, 1 << 24))), OUT_OF_RANGE,
          "shape 2: category");
    FAILS(build(COLUMNS(.len = 2, .mode = COLUMN(1, 256))), BAD_ARGUMENT, "shape 1: mode 256");
    FAILS(build(COLUMNS(.base = 1, .len = 1, .layer = COLUMN(0))), OUT_OF_RANGE, "shape 1: layer 0");
    FAILS(build(COLUMNS(.len = 2, .exclusions = COLUMN(0, 1, 1, -1), .exclusions_len = 2)), INDEX_OUT_OF_RANGE,
          "exclusion 1: index -1");
    FAILS(build(COLUMNS(.exclusions = COLUMN(0), .exclusions_len = huge)), BAD_ARGUMENT, "more than memory");
    FAILS(build(COLUMNS(.layer_matrix = COLUMN(0, 1, 0, 0), .layers_len = 2)), BAD_ARGUMENT, "between layers 0 and 1");
    FAILS(build(COLUMNS(.layer_matrix = COLUMN(1))), BAD_ARGUMENT, "`layers_len` is 0");
    FAILS(build(COLUMNS(.layer_matrix = COLUMN(1), .layers_len = huge)), OUT_OF_RANGE, "layers are more than");
    FAILS(build(COLUMNS(.engine = "newton", .layer_matrix = COLUMN(1), .layers_len = 1)), BAD_ARGUMENT, "newton");
}

static void bad_lists(void) {
    int32_t entries[] = {0, 1, 0, 2, 1, 3}, out[6];
    void *rows[] = {entries, NULL, (char *)entries + 1};
    pairsieve_pairs list = *LIST(INTERLEAVED, .entries = entries, .len = 3);
    FAILS(pairsieve_retain(sieve, table, &list, &kept), INDEX_OUT_OF_RANGE, "pair 2: index 3");
    CHECK(!memcmp(entries, INTS(0, 1, 0, 2, 1, 3), sizeof entries));
    FAILS(pairsieve_filter_into(sieve, table, &list, entries + 4, 1, &kept), BAD_POINTER,
          "`out` overlaps `pairs.entries`");
    FAILS(pairsieve_retain(sieve, table, LIST(SPLIT, .first = entries, .entries = entries, .len = 1), &kept),
          BAD_POINTER, "overlaps");
    OK(count(LIST(SPLIT, .first = entries, .entries = entries, .len = 1)));
    FAILS(pairsieve_filter_into(sieve, table, LIST(SPLIT, .len = 0), out, 3, &kept), BAD_ARGUMENT,
          "takes PAIRSIEVE_INTERLEAVED");
    FAILS(count(LIST(INTERLEAVED, .entries = rows[2], .len = 1)), BAD_POINTER, "not aligned");
    FAILS(count(LIST(INTERLEAVED, .entries = entries, .len = UINT64_MAX)), BAD_ARGUMENT, "more than memory");
    FAILS(count(LIST(INTERLEAVED, .entries = entries, .len = 1, .base = 1)), INDEX_OUT_OF_RANGE, "pair 1: index 0");
    FAILS(count(LIST(INTERLEAVED, .entries = INTS(0, -1), .len = 1)), INDEX_OUT_OF_RANGE, "index -1");
    /* The same bits in each type. */
    const char *indices[] = {"index 4294967295 ", "index -1 ", "index 18446744073709551615 ", "index -1 "};
    const char *offsets[] = {"is 4294967295, which lies", "is -1, which is negative",
                             "is 18446744073709551615, which lies", "is -1, which is negative"};
    const int64_t ones[] = {-1, -1};
    for (uint32_t type = PAIRSIEVE_U32; type <= PAIRSIEVE_I64; type++) {
        pairsieve_pairs *same = LIST(INTERLEAVED, .entries = ones, .len = 1);
        same->index_type = type;
        FAILS(count(same), INDEX_OUT_OF_RANGE, indices[type - PAIRSIEVE_U32]);
        same->layout = PAIRSIEVE_ONE_TO_MANY;
        same->shape = -7;
        FAILS(count(same), INDEX_OUT_OF_RANGE, " -7");
        same->layout = PAIRSIEVE_OFFSETS;
        same->offsets = ones;
        same->rows = 1;
        FAILS(count(same), BAD_OFFSET, offsets[type - PAIRSIEVE_U32]);
    }
    FAILS(count(LIST(OFFSETS, .offset_type = PAIRSIEVE_U64, .offsets = ones, .rows = 1)), BAD_OFFSET, offsets[2]);
    /* The sign is checked before any entry is read. */
    FAILS(count(LIST(OFFSETS, .offsets = INTS(0, INT32_MIN), .rows = 1, .entries = entries, .len = UINT32_MAX)),
          BAD_OFFSET, "offset 1 is -2147483648, which is negative");
    FAILS(count(LIST(INTERLEAVED, .base = 2)), BAD_ARGUMENT, "`pairs.base` is 2");
    FAILS(count(LIST(INTERLEAVED, .reserved = 1)), BAD_ARGUMENT, "reserved");
    FAILS(count(LIST(INTERLEAVED, .index_mask = 7)), BAD_ARGUMENT, "index_mask");
    FAILS(count(LIST(ONE_TO_MANY, .shape = (int64_t)1 << 32, .entries = entries, .len = 1)), INDEX_OUT_OF_RANGE,
          "4294967296");
    FAILS(count(LIST(OFFSETS, .offset_type = PAIRSIEVE_U16)), BAD_ARGUMENT, "offset_type");
    FAILS(count(LIST(OFFSETS, .offsets = INTS(0, 2, INT32_MIN), .rows = 2, .entries = entries, .len = 4)), BAD_OFFSET,
          "offset 2 is -2147483648");
    FAILS(count(LIST(OFFSETS, .offsets = INTS(1, 6), .rows = 1, .entries = entries, .len = 4, .base = 1)), BAD_OFFSET,
          "offset 2 is 6");
    FAILS(count(LIST(OFFSETS, .offsets = INTS(0, 1), .rows = 1, .entries = INTS(0x40000002), .len = 1)),
          INDEX_OUT_OF_RANGE, "1073741826");
    FAILS(pairsieve_filter_neighbors_into(sieve, table, LIST(OFFSETS, .offsets = INTS(0, 0), .rows = 1), out, 1, NULL,
                                          0, &kept),
          BAD_ARGUMENT, "`bounds` has room for 1 items, but 2 are needed");
    FAILS(pairsieve_filter_neighbors_into(sieve, table,
                                          LIST(OFFSETS, .offsets = INTS(0, 1), .rows = 1, .entries = INTS(2), .len = 1),
                                          out, 2, NULL, 0, &kept),
          OUTPUT_TOO_SMALL, "1 are needed");
    FAILS(pairsieve_retain(sieve, table,
                           LIST(POINTERS, .ids = INTS(0, 0), .len = 2, .counts = INTS(4), .pointers = rows, .rows = 1),
                           &kept),
          BAD_OFFSET, "names shape 0 twice");
    FAILS(count(LIST(PADDED, .offsets = INTS(0), .counts = INTS(5), .rows = 1, .entries = entries, .len = 4)),
          BAD_OFFSET, "count 0 is 5");
#define ROW(id) count(LIST(POINTERS, .ids = INTS(id), .len = 1, .counts = INTS(-1, 1, 1), .pointers = rows, .rows = 3))
    FAILS(ROW(0), BAD_OFFSET, "count 0 is -1, which is negative");
    FAILS(ROW(-2), BAD_OFFSET, "row id 0 is -2, which is negative");
    FAILS(ROW(1), BAD_OFFSET, "null");
    FAILS(ROW(2), BAD_POINTER, "shape 2 is not aligned");
    FAILS(ROW(3), BAD_OFFSET, "row id 0 is 3");
    list.index_type = PAIRSIEVE_U8;
    FAILS(count(&list), BAD_ARGUMENT, "`pairs.index_type` is 5");
    list.layout = 0;
    FAILS(count(&list), BAD_ARGUMENT, "`pairs.layout` is 0");
}

static void bad_options(void) {
    const uint64_t words[] = {1, 1};
    FAILS(pairsieve_sieve_set_backend(sieve, "sse9"), BAD_ARGUMENT, "choose from scalar");
    FAILS(pairsieve_sieve_set_threads(sieve, (uint32_t)-1), OUT_OF_RANGE, "4294967295 threads");
    FAILS(pairsieve_compact(sieve, words, 2, INTS(5), 1, 4, &kept), BAD_ARGUMENT, "bitmask has length 2");
    FAILS(pairsieve_compact(sieve, words, 1, INTS(5), 1, 0, &kept), BAD_ARGUMENT, "item_size");
    FAILS(pairsieve_compact(sieve, words, 1, INTS(5), 2, UINT64_MAX, &kept), BAD_ARGUMENT, "more than memory");
}

static void a_newer_header_works_until_it_uses_a_new_field(void) {
    struct {
        pairsieve_pairs known;
        uint64_t newer;
    } list = {*LIST(INTERLEAVED, .entries = INTS(0, 2), .len = 1), 0};
    list.known.size = sizeof list;
    CHECK(!count(&list.known) && kept == 1);
    list.newer = 1;
    FAILS(count(&list.known), BAD_ARGUMENT, "newer library");
    list.known.size = 0;
    FAILS(count(&list.known), BAD_ARGUMENT, "`pairs.size` is 0");
}

int main(void) {
    CHECK(!strcmp(pairsieve_last_error(), ""));
    OK(pairsieve_table_new(COLUMNS(.len = 3, .body = COLUMN(7, 7, 9)), &table));
    OK(pairsieve_sieve_new(&sieve));
    null_pointers();
    bad_columns();
    bad_lists();
    bad_options();
    a_newer_header_works_until_it_uses_a_new_field();
    pairsieve_sieve_free(sieve);
    pairsieve_table_free(table);
}
