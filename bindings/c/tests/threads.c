/* No thread starts unless asked for, and any number of them gives the same pairs. Linux only. */
#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "check.h"

enum { SHAPES = 1000, PAIRS = 1000000, READERS = 4 };

static uint32_t pairs[PAIRS][2], expected[PAIRS][2], out[PAIRS][2];
static uint64_t expected_len;
static pairsieve_table *table;

static int threads_alive(void) {
    char line[256];
    int threads = 0;
    FILE *status = fopen("/proc/self/status", "r");
    CHECK(status);
    while (fgets(line, sizeof line, status)) sscanf(line, "Threads: %d", &threads);
    fclose(status);
    return threads;
}

/* The kernel may list a thread for a moment after it was joined. */
static int threads_come_to(int threads) {
    for (int tries = 0; tries < 1000 && threads_alive() != threads; tries++)
        nanosleep(&(struct timespec){0, 10000000}, NULL);
    return threads_alive() == threads;
}

static pairsieve_pairs stretch(uint64_t start, uint64_t len) {
    return (pairsieve_pairs){.size = sizeof(pairsieve_pairs),
                             .layout = PAIRSIEVE_INTERLEAVED,
                             .index_type = PAIRSIEVE_U32,
                             .entries = pairs + start,
                             .len = len};
}

static void check_filters(pairsieve_sieve *sieve) {
    pairsieve_pairs list = stretch(0, PAIRS);
    uint64_t kept;
    memset(out, 0, sizeof out);
    OK(pairsieve_filter_into(sieve, table, &list, out, PAIRS, &kept));
    CHECK(kept == expected_len && !memcmp(out, expected, kept * sizeof *out));
    /* The message reaches the caller's thread. */
    list.base = 1;
    FAILS(pairsieve_count(sieve, table, &list, &kept), INDEX_OUT_OF_RANGE, "index 0 is outside");
}

static void a_sieve_has_the_threads_asked_for(void) {
    pairsieve_sieve *sieve;
    OK(pairsieve_sieve_new(&sieve));
    check_filters(sieve);
    CHECK(threads_alive() == 1);
    /* The caller counts as one. */
    for (int threads = 2; threads >= 1; threads--) {
        OK(pairsieve_sieve_set_threads(sieve, (uint32_t)threads));
        check_filters(sieve);
        CHECK(threads_come_to(threads));
    }
    OK(pairsieve_sieve_set_threads(sieve, 0));
    check_filters(sieve);
    pairsieve_sieve_free(sieve);
    CHECK(threads_come_to(1));
}

/* Points on a line, each within reach of the next alone. */
static void a_finder_and_a_tracker_have_the_threads_asked_for(void) {
    enum { POINTS = 10000 };
    static float points[POINTS][2];
    static uint32_t serial[POINTS][2];
    for (int k = 0; k < POINTS; k++) points[k][0] = (float)k;
    pairsieve_columns columns = {.size = sizeof columns, .len = POINTS};
    pairsieve_query query = {.size = sizeof query,
                             .kind = PAIRSIEVE_POINTS,
                             .dimensions = 2,
                             .real_type = PAIRSIEVE_F32,
                             .index_type = PAIRSIEVE_U32,
                             .len = POINTS,
                             .cutoff = 1,
                             .points = {.x = points}};
    pairsieve_table *line;
    pairsieve_finder *finder;
    uint64_t found;
    OK(pairsieve_table_new(&columns, &line));
    OK(pairsieve_finder_new(&finder));
    OK(pairsieve_finder_pairs_into(finder, line, &query, serial, NULL, POINTS, &found));
    CHECK(found == POINTS - 1 && threads_alive() == 1);
    for (uint64_t k = 0; k < found; k++) CHECK(serial[k][0] + 1 == serial[k][1]);

    OK(pairsieve_finder_set_threads(finder, 2));
    FAILS(pairsieve_finder_pairs_into(finder, line, &query, out, NULL, 9, &found), OUTPUT_TOO_SMALL, "9999 are needed");
    OK(pairsieve_finder_pairs_into(finder, line, &query, out, NULL, found, &found));
    CHECK(found == POINTS - 1 && !memcmp(out, serial, found * sizeof *out) && threads_come_to(2));

    pairsieve_tracker *tracker;
    pairsieve_events events;
    OK(pairsieve_tracker_new(PAIRSIEVE_F32, 2, &tracker));
    OK(pairsieve_tracker_set_threads(tracker, 2));
    FAILS(pairsieve_tracker_set_threads(tracker, 1025), OUT_OF_RANGE, "limit of 1024");
    points[1][0] = 0;
    OK(pairsieve_tracker_update(tracker, line, points, points, POINTS, &events));
    CHECK(events.began_len == 1 && events.began[0] == 0 && events.began[1] == 1 && threads_come_to(3));
    pairsieve_tracker_free(tracker);
    pairsieve_finder_free(finder);
    pairsieve_table_free(line);
    CHECK(threads_come_to(1));
}

static void openmp_threads_share_a_table(void) {
    uint64_t total = 0;
    int readers = 0;
#pragma omp parallel num_threads(READERS) reduction(+ : total)
    {
        int reader;
        char own_error[32];
        pairsieve_sieve *sieve;
#pragma omp atomic capture
        reader = readers++;
        pairsieve_pairs list = stretch((uint64_t)reader * (PAIRS / READERS), PAIRS / READERS);
        OK(pairsieve_sieve_new(&sieve));
        OK(pairsieve_count(sieve, table, &list, &total));
        pairsieve_sieve_free(sieve);

        pairsieve_shape shape;
        CHECK(pairsieve_table_shape(table, SHAPES + reader, &shape) == PAIRSIEVE_INDEX_OUT_OF_RANGE);
#pragma omp barrier
        sprintf(own_error, "index %d ", SHAPES + reader);
        CHECK(strstr(pairsieve_last_error(), own_error));
    }
    CHECK(readers == READERS && total == expected_len);
}

int main(void) {
    int32_t bodies[SHAPES];
    for (int k = 0; k < SHAPES; k++) bodies[k] = k % 3;
    for (int k = 0; k < PAIRS; k++) {
        uint32_t a = pairs[k][0] = (uint32_t)rand() % SHAPES, b = pairs[k][1] = (uint32_t)rand() % SHAPES;
        if (bodies[a] != bodies[b]) memcpy(expected[expected_len++], pairs[k], sizeof *pairs);
    }
    pairsieve_columns columns = {.size = sizeof columns, .len = SHAPES, .body = {bodies, PAIRSIEVE_I32, 0}};
    OK(pairsieve_table_new(&columns, &table));
    a_sieve_has_the_threads_asked_for();
    a_finder_and_a_tracker_have_the_threads_asked_for();
    openmp_threads_share_a_table();
    pairsieve_table_free(table);
}
