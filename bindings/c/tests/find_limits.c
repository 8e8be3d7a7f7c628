/* A heap of equal points has more pairs than memory. It is too slow for valgrind, and reads its own peak memory. */
#include <sys/resource.h>

#include "check.h"

enum { MANY = 45000, SOME = 10000, CAPACITY = 1000 };

int main(void) {
    static float points[MANY][2];
    static int64_t pairs[CAPACITY][2];
    pairsieve_query query = {.size = sizeof query,
                             .kind = PAIRSIEVE_POINTS,
                             .dimensions = 2,
                             .real_type = PAIRSIEVE_F32,
                             .index_type = PAIRSIEVE_I64,
                             .len = SOME,
                             .cutoff = 1,
                             .points = {.x = points}};
    pairsieve_outputs nothing = {.size = sizeof nothing, .listing = PAIRSIEVE_FULL};
    pairsieve_finder *finder;
    uint64_t found;
    struct rusage usage;
    OK(pairsieve_finder_new(&finder));

    FAILS(pairsieve_finder_pairs_into(finder, NULL, &query, pairs, NULL, CAPACITY, &found), OUTPUT_TOO_SMALL, "needed");
    CHECK(found == SOME * (SOME - 1) / 2);
    FAILS(pairsieve_finder_find(finder, NULL, &query, &nothing, &found), OUTPUT_TOO_SMALL, "needed");
    CHECK(found == SOME * (SOME - 1));

    query.len = MANY;
    FAILS(pairsieve_finder_count(finder, NULL, &query, PAIRSIEVE_HALF, &found), TOO_MANY_PAIRS, "1000000000");
    query.max_pairs = UINT64_MAX;
    OK(pairsieve_finder_count(finder, NULL, &query, PAIRSIEVE_HALF, &found));
    CHECK(found == (uint64_t)MANY * (MANY - 1) / 2);

    /* In kilobytes. The pairs of the smaller heap would take 200 MB. */
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss < 64000);
    pairsieve_finder_free(finder);
}
