/* Building and editing tables, counting from 0 and from 1. */
#include "check.h"

#define COLUMN(array, type) ((pairsieve_column){array, PAIRSIEVE_##type, 0})

static pairsieve_sieve *sieve;
static uint32_t base;

static pairsieve_table *build(pairsieve_columns columns) {
    pairsieve_table *table;
    columns.size = sizeof columns;
    columns.base = base;
    OK(pairsieve_table_new(&columns, &table));
    return table;
}

static pairsieve_shape shape_of(const pairsieve_table *table, int64_t index) {
    pairsieve_shape shape;
    OK(pairsieve_table_shape(table, index + base, &shape));
    return shape;
}

/* Whether the oracle, the kernel, the view and the breakdown all give this verdict on two shapes counted from 0. */
static int decides(const pairsieve_table *table, int64_t a, int64_t b, uint8_t keep, const char *line_name) {
    int64_t pair[] = {a + base, b + base};
    pairsieve_pairs list = {.size = sizeof list,
                            .base = base,
                            .layout = PAIRSIEVE_INTERLEAVED,
                            .index_type = PAIRSIEVE_I64,
                            .entries = pair,
                            .len = 1};
    pairsieve_totals totals;
    pairsieve_view view;
    uint8_t judged, viewed;
    uint32_t line;
    uint64_t kept;
    OK(pairsieve_table_judge_pair(table, pair[0], pair[1], &judged, &line));
    OK(pairsieve_count(sieve, table, &list, &kept));
    OK(pairsieve_breakdown(sieve, table, &list, NULL, 0, &totals));
    OK(pairsieve_table_view(table, &view));
    OK(pairsieve_view_collides(&view, pair[0], pair[1], &viewed));
    return judged == keep && viewed == keep && kept == keep && totals.dropped_by[line] == !keep &&
           !strcmp(pairsieve_line_name(line), line_name);
}

static void each_line_of_the_rule_decides(void) {
    const int32_t worlds[] = {0, 4095, -1, -1, -1, -1}, bodies[] = {7, -1, 7, -1, -1, -1};
    const uint8_t statics[] = {0, 0, 2, 1, 0, 0};
    const int8_t groups[] = {0, 0, 0, -3, -3, 0}, masks[] = {-1, -1, -1, -1, -1, 2};
    const uint32_t excluded[] = {4 + base, 0 + base};
    pairsieve_table *table = build((pairsieve_columns){.len = 6,
                                                       .world = COLUMN(worlds, I32),
                                                       .body = COLUMN(bodies, I32),
                                                       .is_static = COLUMN(statics, U8),
                                                       .group = COLUMN(groups, I8),
                                                       .mask = COLUMN(masks, I8),
                                                       .exclusions = COLUMN(excluded, U32),
                                                       .exclusions_len = 1});
    CHECK(decides(table, 0, 1, 0, "world") && decides(table, 0, 2, 0, "body") && decides(table, 2, 3, 0, "static"));
    CHECK(decides(table, 0, 4, 0, "excluded") && decides(table, 3, 4, 0, "group") && decides(table, 0, 5, 0, "masks"));
    CHECK(decides(table, 1, 2, 1, "masks"));
    pairsieve_table_free(table);
}

static void columns_of_every_type_keep_their_values(void) {
    /* All ones, at an odd address. */
    unsigned char bytes[9];
    memset(bytes, 0xff, sizeof bytes);
    const struct {
        uint32_t type;
        uint64_t value;
    } cases[] = {{PAIRSIEVE_U8, UINT8_MAX},   {PAIRSIEVE_U16, UINT16_MAX}, {PAIRSIEVE_U32, UINT32_MAX},
                 {PAIRSIEVE_U64, UINT64_MAX}, {PAIRSIEVE_I8, UINT64_MAX},  {PAIRSIEVE_I16, UINT64_MAX},
                 {PAIRSIEVE_I32, UINT64_MAX}, {PAIRSIEVE_I64, UINT64_MAX}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        pairsieve_table *table = build((pairsieve_columns){.len = 1, .category = {bytes + 1, cases[k].type, 0}});
        CHECK(shape_of(table, 0).category == cases[k].value);
        pairsieve_table_free(table);
    }
}

static void a_layer_matrix_replaces_the_masks(void) {
    const uint8_t matrix[] = {0, 1, 0, /**/ 1, 0, 0, /**/ 0, 0, 1};
    const uint32_t layers[] = {base, base + 1, base + 2}, pairs[] = {0, 2, 2, 0, 0, 1, 1, 1};
    pairsieve_table *table = build((pairsieve_columns){
        .len = 3, .layer = COLUMN(layers, U32), .layer_matrix = COLUMN(matrix, U8), .layers_len = 3});
    CHECK(decides(table, 0, 1, 1, "layers") && decides(table, 0, 2, 0, "layers") && decides(table, 2, 2, 1, "layers"));

    pairsieve_pairs list = {
        .size = sizeof list, .layout = PAIRSIEVE_INTERLEAVED, .index_type = PAIRSIEVE_U32, .entries = pairs, .len = 4};
    pairsieve_dropped_kinds worst;
    pairsieve_totals totals;
    OK(pairsieve_breakdown(sieve, table, &list, &worst, 1, &totals));
    CHECK(totals.pairs == 4 && totals.kept == 1 && totals.kinds == 1 && totals.is_exact);
    CHECK(worst.dropped == 2 && worst.layer[0] == base && worst.layer[1] == base + 2 && worst.category[0] == 1);

    pairsieve_shape shape = shape_of(table, 2);
    CHECK(shape.layer == base + 2);
    shape.layer++;
    FAILS(pairsieve_table_set_shape(table, base, &shape), OUT_OF_RANGE,
          base ? "layers are 1 to 3" : "layers are 0 to 2");
    pairsieve_table_free(table);
}

static void edits_hold_from_the_next_call(void) {
    pairsieve_table *table = build((pairsieve_columns){.engine = "mujoco", .len = 2}), *copy;
    pairsieve_shape shape;
    int64_t index;
    uint64_t len;
    uint8_t excluded;
    OK(pairsieve_table_clone(table, &copy));
    OK(pairsieve_table_default_shape(table, &shape));
    CHECK(shape.category == 1 && shape.mask == 1 && shape.world == -1 && shape.body == -1 && shape.layer == base);

    OK(pairsieve_table_set(table, base, 2, 2, 0));
    CHECK(decides(table, 0, 1, 0, "masks") && decides(copy, 0, 1, 1, "masks"));
    FAILS(pairsieve_table_set(table, base, 1, 1, 5), OUT_OF_RANGE, base ? "shape 1: group 5" : "shape 0: group 5");
    CHECK(shape_of(table, 0).category == 2);

    shape.body = 8, shape.world = 9, shape.is_static = 1, shape.mode = PAIRSIEVE_MODE_OR;
    OK(pairsieve_table_set_shape(table, base, &shape));
    OK(pairsieve_table_insert(table, &shape, &index));
    shape = shape_of(table, 2);
    CHECK(index == 2 + base && shape.body == 8 && shape.world == 9 && shape.is_static &&
          shape.mode == PAIRSIEVE_MODE_OR);
    CHECK(decides(table, 0, 2, 0, "body"));

    OK(pairsieve_table_exclude(table, base + 1, base));
    OK(pairsieve_table_is_excluded(table, base, base + 1, &excluded));
    CHECK(excluded && decides(table, 0, 1, 0, "excluded"));
    OK(pairsieve_table_unexclude(table, base, base + 1));
    CHECK(decides(table, 0, 1, 1, "masks"));

    OK(pairsieve_table_remove(table, base + 1));
    CHECK(decides(table, 0, 1, 0, "removed"));
    FAILS(pairsieve_table_remove(table, base + 1), REMOVED_SHAPE, base ? "shape 2 was" : "shape 1 was");
    FAILS(pairsieve_table_shape(table, base + 1, &shape), REMOVED_SHAPE, base ? "shape 2 was" : "shape 1 was");
    OK(pairsieve_table_insert(table, &shape, &index));
    OK(pairsieve_table_len(table, &len));
    CHECK(index == base + 1 && len == 3);

    const int64_t outside[] = {(int64_t)base - 1, base + 3, INT64_MIN, INT64_MAX, ((int64_t)1 << 32) + 1};
    for (size_t k = 0; k < COUNT(outside); k++) {
        FAILS(pairsieve_table_set(table, outside[k], 1, 1, 0), INDEX_OUT_OF_RANGE, "outside the table of 3");
        FAILS(pairsieve_table_exclude(table, base, outside[k]), INDEX_OUT_OF_RANGE, "outside the table of 3");
    }
    pairsieve_table_free(copy);
    pairsieve_table_free(table);
}

static void pairs_of_shapes_and_of_bodies_are_excluded_and_forced(void) {
    const int64_t far = INT64_MAX, bodies[] = {7, 7, far, 0};
    pairsieve_table *table = build((pairsieve_columns){.len = 4, .body = COLUMN(bodies, I64)});
    uint8_t answer;
    OK(pairsieve_table_exclude_bodies(table, far, 7));
    OK(pairsieve_table_are_bodies_excluded(table, 7, far, &answer));
    CHECK(answer && decides(table, 1, 2, 0, "excluded") && decides(table, 1, 3, 1, "masks"));
    OK(pairsieve_table_force(table, base + 2, base));
    OK(pairsieve_table_is_forced(table, base, base + 2, &answer));
    CHECK(answer && decides(table, 0, 2, 1, "forced") && decides(table, 1, 2, 0, "excluded"));
    OK(pairsieve_table_unforce(table, base, base + 2));
    OK(pairsieve_table_force_bodies(table, 7, 7));
    OK(pairsieve_table_are_bodies_forced(table, 7, 7, &answer));
    CHECK(answer && decides(table, 0, 1, 1, "forced") && decides(table, 0, 2, 0, "excluded"));
    OK(pairsieve_table_unforce_bodies(table, 7, 7));
    OK(pairsieve_table_unexclude_bodies(table, 7, far));
    CHECK(decides(table, 0, 1, 0, "body") && decides(table, 0, 2, 1, "masks"));
    FAILS(pairsieve_table_exclude_bodies(table, 7, -1), OUT_OF_RANGE, "no body");
    pairsieve_table_free(table);
}

/* `key_bytes` is 0 where the library has to decide. */
static void a_view_is_the_oracle(int classes, int groups, int has_ids, uint32_t key_bytes) {
    enum { LEN = 3000 };
    static int32_t category[LEN], mask[LEN], group[LEN], world[LEN], body[LEN];
    for (int k = 0; k < LEN; k++) {
        category[k] = 1 << k % classes % 3, mask[k] = k % classes + 1;
        group[k] = k / 2 % (groups + 1) - groups / 2;
        world[k] = has_ids ? k % 7 / 2 - 1 : -1, body[k] = has_ids ? k / 3 % 50 - 1 : -1;
    }
    pairsieve_table *table = build((pairsieve_columns){.len = LEN,
                                                       .category = COLUMN(category, I32),
                                                       .mask = COLUMN(mask, I32),
                                                       .group = COLUMN(group, I32),
                                                       .world = COLUMN(world, I32),
                                                       .body = COLUMN(body, I32)});
    pairsieve_view view;
    uint8_t viewed, asked, judged;
    uint32_t line;
    OK(pairsieve_table_view(table, &view));
    CHECK(view.key_bytes == key_bytes);
    /* What a later library may give. */
    const pairsieve_view declined = {.table = table, .base = base};
    for (int64_t k = 0; k < LEN; k++) {
        const int64_t a = k + base, b = (k + k / 2 % 11) % LEN + base;
        OK(pairsieve_view_collides(&view, a, b, &viewed));
        OK(pairsieve_view_collides(&declined, a, b, &asked));
        OK(pairsieve_table_judge_pair(table, a, b, &judged, &line));
        CHECK(viewed == judged && asked == judged);
    }
    FAILS(pairsieve_view_collides(&view, base, LEN + base, &viewed), INDEX_OUT_OF_RANGE, "outside the table of 3000");
    FAILS(pairsieve_view_collides(&view, (int64_t)base - 1, base, &viewed), INDEX_OUT_OF_RANGE, "outside");
    pairsieve_table_free(table);
}

int main(void) {
    OK(pairsieve_sieve_new(&sieve));
    for (base = 0; base <= 1; base++) {
        each_line_of_the_rule_decides();
        columns_of_every_type_keep_their_values();
        a_layer_matrix_replaces_the_masks();
        edits_hold_from_the_next_call();
        pairs_of_shapes_and_of_bodies_are_excluded_and_forced();
        for (int has_ids = 0; has_ids <= 1; has_ids++) {
            a_view_is_the_oracle(7, 4, has_ids, 1);
            a_view_is_the_oracle(20, 300, has_ids, 2);
            a_view_is_the_oracle(64, 1400, has_ids, 4);
            a_view_is_the_oracle(100, 4, has_ids, 0);
        }
        for (uint32_t k = 0; pairsieve_engine_name(k); k++)
            pairsieve_table_free(build((pairsieve_columns){.engine = pairsieve_engine_name(k)}));
    }
    CHECK(pairsieve_engine_name(13) && !pairsieve_line_name(UINT32_MAX) && strchr(pairsieve_version(), '.'));
    pairsieve_sieve_free(sieve);
}
