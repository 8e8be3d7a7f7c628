/* The finder against a loop over all pairs and images: every form of coordinates and of output, on every backend.
 * Coordinates are multiples of 1/4, so distances are exact and ties at the bound are common. */
#include <math.h>

#include "check.h"

enum { SHAPES = 40, REMOVED = 5, REACH = 4, MOST = 40000 };
enum { PACKED, IN_STRUCTS, IN_COLUMNS, FORMS };

static const double cutoff = 1.5;
static double lower[SHAPES][3], upper[SHAPES][3];
static int32_t bodies[SHAPES];
static pairsieve_table *table;
static pairsieve_finder *finder;

/* Pairs with their shifts, each as one number. */
typedef struct {
    size_t len;
    uint64_t keys[MOST];
} Set;

static void add(Set *set, int64_t i, int64_t j, const int32_t shift[3]) {
    uint64_t key = (uint64_t)i << 16 | (uint64_t)j;
    for (int axis = 0; axis < 3; axis++) key = key << 8 | (uint8_t)shift[axis];
    CHECK(set->len < MOST);
    set->keys[set->len++] = key;
}

static int compare(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void sort(Set *set) { qsort(set->keys, set->len, sizeof *set->keys, compare); }

static double squared_distance(const pairsieve_query *query, int i, int j, const int32_t shift[3]) {
    double sum = 0;
    for (uint32_t axis = 0; axis < query->dimensions; axis++) {
        double offset = lower[j][axis] - lower[i][axis];
        for (uint32_t k = 0; k < query->dimensions; k++)
            if (shift[k]) offset += shift[k] * query->cell[k * query->dimensions + axis];
        sum += offset * offset;
    }
    return sum;
}

static int overlap(const pairsieve_query *query, int i, int j) {
    for (uint32_t axis = 0; axis < query->dimensions; axis++)
        if (lower[i][axis] > upper[j][axis] || lower[j][axis] > upper[i][axis]) return 0;
    return 1;
}

static void expect_pair(const pairsieve_query *query, int i, int j, Set *half, Set *full) {
    int32_t reach[3], near[64][3], s[3];
    int images = 0, is_bonded = (bodies[i] != -1 && bodies[i] == bodies[j]) || (i == 1 && j == 2);
    double nearest = INFINITY;
    for (int axis = 0; axis < 3; axis++) reach[axis] = query->periodic[axis] ? REACH : 0;
    for (s[0] = -reach[0]; s[0] <= reach[0]; s[0]++)
        for (s[1] = -reach[1]; s[1] <= reach[1]; s[1]++)
            for (s[2] = -reach[2]; s[2] <= reach[2]; s[2]++) {
                const double squared = squared_distance(query, i, j, s);
                nearest = squared < nearest ? squared : nearest;
                if (i == j && (s[0] ? s[0] : s[1] ? s[1] : s[2]) <= 0) continue;
                if (query->kind == PAIRSIEVE_BOXES ? overlap(query, i, j) : squared <= cutoff * cutoff)
                    memcpy(near[images++], s, sizeof s);
            }
    for (int k = 0; k < images; k++) {
        if (is_bonded && (!query->excludes_nearest_image_only || squared_distance(query, i, j, near[k]) == nearest))
            continue;
        add(half, i, j, near[k]);
        add(full, i, j, near[k]);
        if (j < SHAPES - (int)query->ghosts) add(full, j, i, (int32_t[]){-near[k][0], -near[k][1], -near[k][2]});
    }
}

static pairsieve_coordinates lay_out(const pairsieve_query *query, int form, double values[][3], void *room) {
    const size_t size = query->real_type == PAIRSIEVE_F32 ? 4 : 8, dimensions = query->dimensions;
    const size_t stride = form == PACKED ? dimensions * size : form == IN_STRUCTS ? 4 * size : size;
    const size_t step = form == IN_COLUMNS ? SHAPES * size : size;
    char *x = room;
    for (size_t shape = 0; shape < SHAPES; shape++)
        for (size_t axis = 0; axis < dimensions; axis++) {
            const float narrow = (float)values[shape][axis];
            memcpy(x + shape * stride + axis * step, size == 4 ? (const void *)&narrow : &values[shape][axis], size);
        }
    if (form == IN_COLUMNS) return (pairsieve_coordinates){x, x + step, dimensions == 3 ? x + 2 * step : NULL, 0};
    return (pairsieve_coordinates){.x = x, .stride = form == PACKED ? 0 : stride};
}

static size_t width(uint32_t type) { return type == PAIRSIEVE_U64 || type == PAIRSIEVE_I64 ? 8 : 4; }

static int64_t index_at(const pairsieve_query *query, uint32_t type, const void *values, size_t place) {
    return (width(type) == 8 ? ((const int64_t *)values)[place] : ((const int32_t *)values)[place]) - query->base;
}

/* `listing` is 0 for pairs. */
static pairsieve_status search(const pairsieve_query *query, uint32_t listing, void *offsets, void *out,
                               int32_t *shifts, uint64_t capacity, uint64_t *found) {
    if (!listing) return pairsieve_finder_pairs_into(finder, table, query, out, shifts, capacity, found);
    return pairsieve_finder_rows_into(finder, table, query, listing, offsets, SHAPES - query->ghosts + 1, out, shifts,
                                      capacity, found);
}

/* The outputs are exactly as long as the result, so valgrind sees a write past it. */
static void check_output(const pairsieve_query *query, uint32_t listing, const Set *expected) {
    static Set set;
    const uint32_t type = query->index_type, offset_type = query->offset_type ? query->offset_type : type;
    const size_t len = expected->len, rows = SHAPES - query->ghosts, bytes = len * width(type) * (listing ? 1 : 2);
    void *offsets = malloc((rows + 1) * width(offset_type)), *out = malloc(bytes), *plain = malloc(bytes);
    int32_t *shifts = malloc(len * 3 * sizeof *shifts);
    uint64_t found = 0;
    FAILS(search(query, listing, offsets, NULL, NULL, 0, &found), OUTPUT_TOO_SMALL, "are needed");
    CHECK(found == len);
    FAILS(search(query, listing, offsets, out, shifts, len - 1, &found), OUTPUT_TOO_SMALL, "are needed");
    CHECK(found == len);
    OK(search(query, listing, offsets, plain, NULL, len, &found));
    OK(search(query, listing, offsets, out, shifts, len, &found));
    CHECK(found == len && !memcmp(out, plain, bytes));

    set.len = 0;
    for (size_t k = 0; !listing && k < len; k++)
        add(&set, index_at(query, type, out, 2 * k), index_at(query, type, out, 2 * k + 1), shifts + 3 * k);
    for (size_t row = 0; listing && row < rows; row++)
        for (int64_t k = index_at(query, offset_type, offsets, row); k < index_at(query, offset_type, offsets, row + 1);
             k++)
            add(&set, (int64_t)row, index_at(query, type, out, (size_t)k), shifts + 3 * k);
    sort(&set);
    CHECK(set.len == len && !memcmp(set.keys, expected->keys, len * sizeof *set.keys));
    free(offsets), free(out), free(plain), free(shifts);
}

/* The backends, types and bases take turns. Returns the number of pairs. */
static size_t check_scene(pairsieve_query query) {
    static Set half, full;
    static double room[2][SHAPES * 4];
    static uint32_t turn, backend;
    half.len = full.len = 0;
    for (int i = 0; i < SHAPES - (int)query.ghosts; i++)
        for (int j = i; j < SHAPES; j++)
            if (i != REMOVED && j != REMOVED) expect_pair(&query, i, j, &half, &full);
    sort(&half), sort(&full);
    CHECK(half.len > 0);

    query.size = sizeof query;
    query.len = SHAPES;
    for (int variant = 0; variant < 2 * FORMS; variant++, turn++, backend++) {
        const char *in_use;
        if (!pairsieve_backend_name(backend)) backend = 0;
        OK(pairsieve_finder_set_backend(finder, pairsieve_backend_name(backend)));
        OK(pairsieve_finder_backend(finder, &in_use));
        CHECK(!strcmp(in_use, pairsieve_backend_name(backend)));
        query.real_type = variant < FORMS ? PAIRSIEVE_F32 : PAIRSIEVE_F64;
        query.index_type = PAIRSIEVE_U32 + turn % 4;
        query.base = turn / 4 % 2;
        query.offset_type = turn / 8 % 2 ? PAIRSIEVE_I64 : 0;
        if (query.kind == PAIRSIEVE_POINTS) {
            query.points = lay_out(&query, variant % FORMS, lower, room[0]);
            query.cutoff = cutoff;
        } else {
            query.lower = lay_out(&query, variant % FORMS, lower, room[0]);
            query.upper = lay_out(&query, (variant + 1) % FORMS, upper, room[1]);
        }
        check_output(&query, 0, &half);
        check_output(&query, PAIRSIEVE_HALF, &half);
        check_output(&query, PAIRSIEVE_FULL, &full);
    }
    return half.len;
}

int main(void) {
    /* Triclinic, and along its last vector shorter than the cutoff. */
    static const double flat[] = {3, 0, 0.5, 1.25}, solid[] = {3, 0, 0, 0.5, 2.5, 0, -0.25, 0.5, 1.25};
    const int32_t exclusion[] = {1, 2};
    for (int shape = 0; shape < SHAPES; shape++) {
        bodies[shape] = shape % 3 ? -1 : shape % 4;
        for (int axis = 0; axis < 3; axis++) {
            lower[shape][axis] = shape == REMOVED ? NAN : (rand() % 12 - 2) / 4.0;
            upper[shape][axis] = shape == 0 ? INFINITY : lower[shape][axis] + rand() % 6 / 4.0;
        }
    }
    memcpy(lower[2], lower[1], sizeof *lower), memcpy(upper[2], upper[1], sizeof *upper);
    pairsieve_columns columns = {.size = sizeof columns,
                                 .len = SHAPES,
                                 .body = {bodies, PAIRSIEVE_I32, 0},
                                 .exclusions = {exclusion, PAIRSIEVE_I32, 0},
                                 .exclusions_len = 1};
    OK(pairsieve_table_new(&columns, &table));
    OK(pairsieve_table_remove(table, REMOVED));
    OK(pairsieve_finder_new(&finder));

    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++)
        for (uint64_t ghosts = 0; ghosts < SHAPES; ghosts += 25) {
            pairsieve_query query = {.kind = PAIRSIEVE_BOXES, .dimensions = dimensions, .ghosts = ghosts};
            check_scene(query);
            query.kind = PAIRSIEVE_POINTS;
            const size_t open = check_scene(query);
            query.cell = dimensions == 2 ? flat : solid;
            query.periodic[0] = 1;
            const size_t wire = check_scene(query);
            memset(query.periodic, 1, dimensions);
            const size_t bulk = check_scene(query);
            query.excludes_nearest_image_only = 1;
            CHECK(open < wire && wire < bulk && bulk < check_scene(query));
        }
    pairsieve_finder_free(finder);
    pairsieve_table_free(table);
}
