/* Bad input to the finder. Each case spoils a search that finds three pairs. */
#include <math.h>
#include <stddef.h>

#include "check.h"

static pairsieve_table *table;
static pairsieve_finder *finder;
static double points[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, cell[9] = {9, 0, 0, 0, 9, 0, 0, 0, 9};
static int32_t out[8][2];
static uint64_t found;

static const pairsieve_query good = {.size = sizeof good,
                                     .kind = PAIRSIEVE_POINTS,
                                     .dimensions = 3,
                                     .real_type = PAIRSIEVE_F64,
                                     .index_type = PAIRSIEVE_I32,
                                     .len = 3,
                                     .cutoff = 2,
                                     .points = {.x = points}};
static pairsieve_query query;

static pairsieve_status find(void) { return pairsieve_finder_pairs_into(finder, table, &query, out, NULL, 8, &found); }

#define SPOILT(change, status, text) (query = good, change, FAILS(find(), status, text))

static void as_boxes(void *upper) {
    query.kind = PAIRSIEVE_BOXES;
    query.cutoff = 0;
    query.points.x = NULL;
    query.lower.x = points;
    query.upper.x = upper;
}

static void in_cell(const double *vectors) {
    query.cell = vectors;
    memset(query.periodic, 1, 3);
}

static void bad_fields(void) {
    SPOILT(query.size = 0, BAD_ARGUMENT, "`query.size` is 0");
    SPOILT(query.base = 2, BAD_ARGUMENT, "`query.base` is 2");
    SPOILT(query.kind = 0, BAD_ARGUMENT, "`query.kind` is 0");
    SPOILT(query.dimensions = 4, BAD_ARGUMENT, "`query.dimensions` is 4");
    SPOILT(query.real_type = PAIRSIEVE_I32, BAD_ARGUMENT, "`query.real_type` is 2");
    SPOILT(query.index_type = PAIRSIEVE_U16, BAD_ARGUMENT, "`query.index_type` is 7");
    SPOILT(query.offset_type = PAIRSIEVE_U8, BAD_ARGUMENT, "`query.offset_type` is 5");
    SPOILT(query.len = UINT64_MAX, BAD_ARGUMENT, "but the table has 3");
    SPOILT(query.ghosts = 4, BAD_ARGUMENT, "`query.ghosts` is 4");
    SPOILT(query.max_pairs = 2, TOO_MANY_PAIRS, "limit of 2 pairs");
    SPOILT(query.cutoff = 0, BAD_ARGUMENT, "`cutoff` must be positive");
    SPOILT(query.cutoff = NAN, BAD_ARGUMENT, "`cutoff` must be positive");
    SPOILT(query.lower.x = points, BAD_ARGUMENT, "no `lower` or `upper`");
    SPOILT((as_boxes(points), query.cutoff = 1), BAD_ARGUMENT, "no `points` or `cutoff`");
}

static void bad_cells(void) {
    static const double singular[9] = {1, 0, 0, 2, 0, 0, 0, 0, 1}, tiny[9] = {1e-3, 0, 0, 0, 1e-3, 0, 0, 0, 1e-3};
    SPOILT(query.cell = cell, BAD_ARGUMENT, "no axis is `periodic`");
    SPOILT(in_cell(NULL), BAD_POINTER, "`query.cell` is null");
    SPOILT(in_cell(singular), BAD_ARGUMENT, "`cell` is singular");
    SPOILT(in_cell(tiny), BAD_ARGUMENT, "`cell`");
    SPOILT((as_boxes(points), in_cell(cell)), BAD_ARGUMENT, "only for points");
}

static void bad_coordinates(void) {
    double other[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 0}};
    SPOILT(query.points.x = NULL, BAD_POINTER, "`query.points.x` is null");
    SPOILT(query.points.y = other, BAD_POINTER, "`query.points.z` is null");
    SPOILT(query.points.z = other, BAD_POINTER, "`query.points.y` is null");
    SPOILT((query.dimensions = 2, query.points.y = query.points.z = other), BAD_ARGUMENT, "only 2 dimensions");
    SPOILT(query.points.x = (char *)points + 1, BAD_POINTER, "not aligned");
    SPOILT(query.points.stride = 3, BAD_ARGUMENT, "`query.points.stride` is 3");
    SPOILT(query.points.stride = (uint64_t)-24, BAD_ARGUMENT, "more than memory can hold");
    SPOILT(as_boxes(NULL), BAD_POINTER, "`query.upper.x` is null");
    SPOILT(as_boxes(other), BAD_COORDINATE, "shape 2, axis 1: the lower bound is above");
    other[1][2] = INFINITY;
    SPOILT(query.points.x = other, BAD_COORDINATE, "shape 1, axis 2: the coordinate is infinite");
    other[1][2] = NAN;
    SPOILT((query.points.x = other, query.base = 1), BAD_COORDINATE, "shape 2, axis 3: the coordinate is NaN");
}

static void bad_arguments(void) {
    int32_t offsets[4];
    FAILS(pairsieve_finder_new(NULL), BAD_POINTER, "`finder` is null");
    FAILS(pairsieve_finder_set_backend(finder, "sse9"), BAD_ARGUMENT, "neon");
#ifdef __x86_64__
    FAILS(pairsieve_finder_set_backend(finder, "neon"), UNAVAILABLE, "cannot run the neon backend");
#endif
    FAILS(pairsieve_finder_set_threads(finder, UINT32_MAX), OUT_OF_RANGE, "limit of 1024");
    FAILS(pairsieve_finder_pairs_into(NULL, table, &good, out, NULL, 8, &found), BAD_POINTER, "`finder` is null");
    FAILS(pairsieve_finder_pairs_into(finder, table, NULL, out, NULL, 8, &found), BAD_POINTER, "`query` is null");
    FAILS(pairsieve_finder_pairs_into(finder, table, &good, NULL, NULL, 8, &found), BAD_POINTER, "`pairs` is null");
    FAILS(pairsieve_finder_pairs_into(finder, table, &good, out, NULL, 8, NULL), BAD_POINTER, "`found` is null");
    FAILS(pairsieve_finder_pairs_into(finder, table, &good, out, out[1], 3, &found), BAD_POINTER, "overlaps `pairs`");
    FAILS(pairsieve_finder_pairs_into(finder, table, &good, points, NULL, 3, &found), BAD_POINTER,
          "overlaps `query.points`");
    FAILS(pairsieve_finder_rows_into(finder, table, &good, 0, offsets, 4, out, NULL, 8, &found), BAD_ARGUMENT,
          "`listing` is 0");
    FAILS(pairsieve_finder_rows_into(finder, table, &good, PAIRSIEVE_HALF, offsets, 3, out, NULL, 8, &found),
          BAD_ARGUMENT, "room for 3 items, but 4");
}

static void as_spheres(const double *radii) {
    query.kind = PAIRSIEVE_SPHERES;
    query.cutoff = 0;
    query.radii = (pairsieve_column){radii, PAIRSIEVE_F64, 0};
}

static void as_typed(const int64_t *types, const double *cutoffs) {
    query.kind = PAIRSIEVE_TYPED_POINTS;
    query.cutoff = 0;
    query.types = (pairsieve_column){types, PAIRSIEVE_I64, 0};
    query.cutoffs = cutoffs;
    query.cutoffs_len = 2;
}

static void bad_radii_and_types(void) {
    const double radii[] = {1, 1, 1}, cutoffs[] = {1, 2, 2, 1};
    const int64_t types[] = {0, 1, 0};
    SPOILT(as_spheres(NULL), BAD_POINTER, "`query.radii` is null");
    SPOILT(as_spheres((double[]){1, -1, 1}), BAD_ARGUMENT, "`radii[1]` is negative");
    SPOILT((as_spheres((double[]){1, 1, NAN}), query.base = 1), BAD_ARGUMENT, "`radii[3]` is NaN");
    SPOILT((as_spheres(radii), query.radii.type = PAIRSIEVE_I64), BAD_ARGUMENT, "`query.radii.type` is 4");
    SPOILT((as_spheres(radii), query.cutoff = 1), BAD_ARGUMENT, "has no `cutoff`");
    SPOILT(query.radii.data = radii, BAD_ARGUMENT, "only a query of PAIRSIEVE_SPHERES");
    SPOILT(query.cutoffs = cutoffs, BAD_ARGUMENT, "only a query of PAIRSIEVE_TYPED_POINTS");
    SPOILT(as_typed(types, NULL), BAD_POINTER, "`query.cutoffs` is null");
    SPOILT(as_typed((int64_t[]){0, (int64_t)1 << 32, 0}, cutoffs), BAD_ARGUMENT, "`types[1]` lies outside");
    SPOILT((as_typed(types, cutoffs), query.base = 1), BAD_ARGUMENT, "`types[1]` lies outside");
    SPOILT(as_typed(types, (double[]){1, 2, 3, 1}), BAD_ARGUMENT, "`cutoffs[0, 1]` differs");
    SPOILT((as_typed(types, cutoffs), query.cutoffs_len = (uint64_t)1 << 32), BAD_ARGUMENT, "more than memory");
}

static void in_two_systems(const int32_t *offsets) {
    query.systems = (pairsieve_column){offsets, PAIRSIEVE_I32, 0};
    query.systems_len = 2;
}

static void bad_sets_and_systems(void) {
    const int32_t offsets[] = {0, 1, 3};
    const double cells[18] = {9, 0, 0, 0, 9, 0, 0, 0, 9}, far[3] = {0, INFINITY, 0};
    SPOILT(query.other_points.x = far, BAD_ARGUMENT, "`query.has_others` is 0");
    SPOILT((query.has_others = 1, query.others_len = 1), BAD_ARGUMENT, "has 4 shapes, but the table has 3");
    SPOILT((query.has_others = 1, query.others_len = 1, query.len = 2), BAD_POINTER, "`query.other_points.x` is null");
    SPOILT((query.has_others = 1, query.others_len = 1, query.len = 2, query.other_points.x = far), BAD_COORDINATE,
           "shape 0 of `others`, axis 1");
    SPOILT(in_two_systems(NULL), BAD_POINTER, "`query.systems` is null");
    SPOILT(in_two_systems((int32_t[]){0, -1, 3}), BAD_ARGUMENT, "`query.systems[1]` is -1");
    SPOILT(in_two_systems((int32_t[]){0, 1, 2}), BAD_ARGUMENT, "`query.systems[2]` is 2, but must be 3");
    SPOILT((in_two_systems(offsets), query.systems_len = UINT64_MAX), BAD_ARGUMENT, "more than memory");
    SPOILT((in_two_systems(offsets), query.ghosts = 1), BAD_ARGUMENT, "ghosts cannot");
    SPOILT((in_two_systems(offsets), query.has_others = 1), BAD_ARGUMENT, "offsets for the second set");
    SPOILT((in_two_systems(offsets), query.other_systems = query.systems), BAD_ARGUMENT, "and a second set");
    SPOILT(query.cells = cells, BAD_ARGUMENT, "needs `systems`");
    SPOILT((in_two_systems(offsets), query.cells = cells), BAD_ARGUMENT, "no axis is `periodic`");
    SPOILT((in_two_systems(offsets), in_cell(NULL), query.cells = cells), BAD_ARGUMENT, "`cell[1]` is singular");
    SPOILT((in_cell(cell), query.cell_lengths = cell), BAD_ARGUMENT, "only one of");
    SPOILT((in_cell(NULL), query.cell_lengths = cell), BAD_ARGUMENT, "[1]` is 0, but a `periodic` axis");
    SPOILT((in_cell(NULL), query.cell_lengths = (double[]){-9, 9, 9}), BAD_ARGUMENT, "[0]` is -9, but a `periodic`");
    query = good, query.len = UINT64_MAX;
    FAILS(pairsieve_finder_count(finder, NULL, &query, PAIRSIEVE_HALF, &found), OUT_OF_RANGE, "more than the limit");
}

static pairsieve_status refuse(pairsieve_outputs *outputs, uint64_t entries) {
    CHECK(outputs->context == out && entries == 3);
    return PAIRSIEVE_UNAVAILABLE;
}

static pairsieve_status allocate_too_few(pairsieve_outputs *outputs, uint64_t entries) {
    outputs->j = out;
    outputs->capacity = entries - 1;
    return PAIRSIEVE_OK;
}

#define ASK(...)                                                                                                       \
    pairsieve_finder_find(finder, NULL, &query, &(pairsieve_outputs){.size = sizeof(pairsieve_outputs), __VA_ARGS__},  \
                          &found)

static void bad_outputs(void) {
    double distances[8];
    query = good;
    FAILS(pairsieve_finder_find(finder, NULL, &query, NULL, &found), BAD_POINTER, "`outputs` is null");
    FAILS(pairsieve_finder_find(finder, NULL, &query, &(pairsieve_outputs){0}, &found), BAD_ARGUMENT, "`outputs.size`");
    FAILS(pairsieve_finder_count(finder, NULL, &query, 3, &found), BAD_ARGUMENT, "`listing` is 3");
    FAILS(pairsieve_finder_release_memory(NULL), BAD_POINTER, "`finder` is null");
    FAILS(ASK(.listing = 3), BAD_ARGUMENT, "`listing` is 3");
    FAILS(ASK(.capacity = 8), BAD_POINTER, "every array of `outputs` is null");
    FAILS(ASK(.capacity = 8, .j = out), BAD_ARGUMENT, "`outputs.index_type` is 0");
    FAILS(ASK(.index_type = PAIRSIEVE_I32, .capacity = 8, .i = out, .j = out), BAD_POINTER, "`j` overlaps `i`");
    FAILS(ASK(.index_type = PAIRSIEVE_I32, .offsets_capacity = 4), BAD_POINTER, "`offsets` is null");
    FAILS(ASK(.index_type = PAIRSIEVE_I32, .offsets = out), BAD_ARGUMENT, "room for 0 items, but 4");
    FAILS(ASK(.capacity = 3, .vectors = points), BAD_POINTER, "overlaps `query.points`");
    FAILS(ASK(.capacity = 2, .distances = distances), OUTPUT_TOO_SMALL, "3 are needed");
    FAILS(ASK(.allocate = refuse, .context = out), UNAVAILABLE, "`outputs.allocate` failed");
    FAILS(ASK(.index_type = PAIRSIEVE_I32, .allocate = allocate_too_few), OUTPUT_TOO_SMALL, "3 are needed");
    as_boxes(points);
    FAILS(ASK(.capacity = 8, .distances = distances), BAD_ARGUMENT, "`distances` are only for points");
}

/* It is on the heap, so valgrind sees a read past its end. */
static void the_first_header_still_works(void) {
    const uint32_t size = 168;
    pairsieve_query *old = memcpy(malloc(size), &good, size);
    CHECK(size == offsetof(pairsieve_query, is_strict));
    memcpy(old, &size, sizeof size);
    CHECK(pairsieve_finder_pairs_into(finder, table, old, out, NULL, 8, &found) == PAIRSIEVE_OK && found == 3);
    free(old);
    SPOILT(query.size = size - 8, BAD_ARGUMENT, "`query.size` is 160");
}

static void empty_searches_succeed(void) {
    pairsieve_columns columns = {.size = sizeof columns};
    pairsieve_table *empty;
    int32_t offset = -1;
    query = good, query.ghosts = 3;
    CHECK(find() == PAIRSIEVE_OK && found == 0);
    query = good, query.has_others = 1;
    CHECK(find() == PAIRSIEVE_OK && found == 0);
    query = good, query.len = 0, query.points.x = NULL, query.base = 1;
    OK(pairsieve_table_new(&columns, &empty));
    OK(pairsieve_finder_rows_into(finder, empty, &query, PAIRSIEVE_FULL, &offset, 1, NULL, NULL, 0, &found));
    CHECK(found == 0 && offset == 1);
    pairsieve_table_free(empty);
}

int main(void) {
    pairsieve_columns columns = {.size = sizeof columns, .len = 3};
    OK(pairsieve_table_new(&columns, &table));
    OK(pairsieve_finder_new(&finder));
    bad_fields();
    bad_cells();
    bad_coordinates();
    bad_arguments();
    bad_radii_and_types();
    bad_sets_and_systems();
    bad_outputs();
    the_first_header_still_works();
    empty_searches_succeed();
    query = good, query.max_pairs = 3;
    CHECK(find() == PAIRSIEVE_OK && found == 3);
    pairsieve_finder_free(finder);
    pairsieve_finder_free(NULL);
    pairsieve_table_free(table);
}
