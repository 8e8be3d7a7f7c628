/* Bad input to the finder. Each case spoils a search that finds three pairs. */
#include <math.h>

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
    FAILS(pairsieve_finder_pairs_into(finder, NULL, &good, out, NULL, 8, &found), BAD_POINTER, "`table` is null");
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

static void empty_searches_succeed(void) {
    pairsieve_columns columns = {.size = sizeof columns};
    pairsieve_table *empty;
    int32_t offset = -1;
    query = good, query.ghosts = 3;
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
    empty_searches_succeed();
    query = good, query.max_pairs = 3;
    CHECK(find() == PAIRSIEVE_OK && found == 3);
    pairsieve_finder_free(finder);
    pairsieve_finder_free(NULL);
    pairsieve_table_free(table);
}
