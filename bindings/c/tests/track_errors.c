/* What a tracker refuses, and that it then is as it was. */
#include <math.h>

#include "check.h"

static double lower[3][2] = {{0, 0}, {1, 0}, {5, 0}}, upper[3][2] = {{1, 1}, {2, 1}, {6, 1}};
static pairsieve_table *table;
static pairsieve_tracker *tracker;
static pairsieve_events events;
static uint64_t count;

static pairsieve_status update(void) { return pairsieve_tracker_update(tracker, table, lower, upper, 3, &events); }

static pairsieve_status update_moved(const uint32_t *moved, uint64_t len) {
    return pairsieve_tracker_update_moved(tracker, table, lower, upper, 3, moved, len, &events);
}

static double count_ray(void *calls, uint32_t shape, double entry) {
    CHECK(shape < 3 && entry >= 0);
    ++*(int *)calls;
    return NAN;
}

static int32_t reenter(void *calls, uint32_t shape) {
    OK(pairsieve_tracker_raycast(tracker, lower[shape], lower[shape], NULL, count_ray, calls));
    FAILS(update(), BAD_ARGUMENT, "inside the callback");
    FAILS(pairsieve_tracker_set_backend(tracker, "scalar"), BAD_ARGUMENT, "inside the callback");
    return 1;
}

static void test_steps(void) {
    const uint32_t last = 2, outside = 3;
    const char *backend;
    FAILS(pairsieve_tracker_update(NULL, table, lower, upper, 3, &events), BAD_POINTER, "`tracker` is null");
    FAILS(pairsieve_tracker_update(tracker, NULL, lower, upper, 3, &events), BAD_POINTER, "`table` is null");
    FAILS(pairsieve_tracker_update(tracker, table, lower, NULL, 3, &events), BAD_POINTER, "`upper` is null");
    FAILS(pairsieve_tracker_update(tracker, table, (char *)lower + 1, upper, 3, &events), BAD_POINTER, "aligned");
    FAILS(pairsieve_tracker_update(tracker, table, lower, upper, 3, NULL), BAD_POINTER, "`events` is null");
    FAILS(pairsieve_tracker_update(tracker, table, lower, upper, 4, &events), BAD_ARGUMENT, "`len` is 4");
    OK(update());
    CHECK(events.began_len == 1 && events.began[0] == 0 && events.began[1] == 1);

    FAILS(update_moved(NULL, 1), BAD_POINTER, "`moved` is null");
    CHECK(events.began_len == 0);
    FAILS(update_moved(&outside, 1), INDEX_OUT_OF_RANGE, "3");
    FAILS(pairsieve_tracker_set_backend(tracker, "abacus"), BAD_ARGUMENT, "abacus");
    FAILS(pairsieve_tracker_set_backend(tracker, strcmp(pairsieve_backend_name(2), "neon") ? "neon" : "avx2"),
          UNAVAILABLE, "");
    lower[2][0] = NAN;
    FAILS(update(), BAD_COORDINATE, "shape 2");
    OK(update_moved(NULL, 0));
    lower[2][0] = 2;
    OK(pairsieve_tracker_set_max_pairs(tracker, 1));
    FAILS(update_moved(&last, 1), TOO_MANY_PAIRS, "1");
    OK(pairsieve_tracker_set_max_pairs(tracker, 0));
    OK(pairsieve_tracker_set_backend(tracker, "portable"));
    OK(pairsieve_tracker_backend(tracker, &backend));
    CHECK(strcmp(backend, "portable") == 0);
    OK(update_moved(&last, 1));
    CHECK(events.began_len == 1 && events.began[0] == 1 && events.began[1] == 2 && events.ended_len == 0);
}

/* With an empty list of movers, only another table makes it read a box. */
static void test_identity(void) {
    pairsieve_table *copy;
    lower[2][0] = 5;
    OK(pairsieve_table_exclude(table, 0, 1));
    OK(update_moved(NULL, 0));
    CHECK(events.ended_len == 1 && events.ended[0] == 0);
    OK(pairsieve_table_clone(table, &copy));
    pairsieve_table_free(table);
    table = copy;
    OK(update_moved(NULL, 0));
    CHECK(events.ended_len == 1 && events.ended[0] == 1 && events.began_len == 0);
}

static void test_queries(void) {
    const double from[2][2] = {{0, 0}, {0, NAN}}, to[2][2] = {{9, 1}, {9, 1}};
    uint32_t hits[3][2] = {{0}};
    double entries[3] = {0};
    int calls = 0;
    OK(pairsieve_tracker_raycast(tracker, from[0], to[0], NULL, count_ray, &calls));
    CHECK(calls == 3);
    OK(pairsieve_tracker_overlap(tracker, lower[2], upper[2], NULL, reenter, &calls));
    CHECK(calls == 4);
    FAILS(pairsieve_tracker_overlap(tracker, from[0], to[0], NULL, NULL, NULL), BAD_POINTER, "`callback` is null");
    FAILS(pairsieve_tracker_overlap(tracker, to[0], from[0], NULL, reenter, NULL), BAD_ARGUMENT, "above");
    FAILS(pairsieve_tracker_raycast(tracker, from[0], NULL, NULL, count_ray, NULL), BAD_POINTER, "`end` is null");
    FAILS(pairsieve_tracker_sweep(tracker, from[0], to[0], from[1], NULL, count_ray, NULL), BAD_ARGUMENT, "path");
    FAILS(pairsieve_tracker_overlaps_into(tracker, from, to, 2, NULL, hits[0], 3, &count), BAD_ARGUMENT, "lower[1, 1]");
    FAILS(pairsieve_tracker_overlaps_into(tracker, from, to, 1, NULL, NULL, 0, &count), OUTPUT_TOO_SMALL, "3");
    CHECK(count == 3);
    hits[2][1] = 99;
    FAILS(pairsieve_tracker_raycast_into(tracker, from, to, 1, NULL, hits[0], entries, 2, &count), OUTPUT_TOO_SMALL,
          "3");
    CHECK(count == 3 && hits[2][1] == 99 && entries[2] == 0);
    FAILS(pairsieve_tracker_raycast_into(tracker, from, to, 1, NULL, (uint32_t *)entries, entries, 3, &count),
          BAD_POINTER, "overlaps");
    OK(update());
    CHECK(events.began_len == 0 && events.ended_len == 0);
}

int main(void) {
    const pairsieve_columns columns = {.size = sizeof columns, .len = 3};
    FAILS(pairsieve_tracker_new(PAIRSIEVE_I32, 2, &tracker), BAD_ARGUMENT, "`real_type` is 2");
    FAILS(pairsieve_tracker_new(PAIRSIEVE_F64, 4, &tracker), BAD_ARGUMENT, "`dimensions` is 4");
    pairsieve_tracker_free(tracker);
    OK(pairsieve_table_new(&columns, &table));
    OK(pairsieve_tracker_new(PAIRSIEVE_F64, 2, &tracker));
    test_steps();
    test_identity();
    test_queries();
    pairsieve_tracker_free(tracker);
    pairsieve_table_free(table);
    return 0;
}
