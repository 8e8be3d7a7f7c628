/* The C side of the benchmark: what a C program would write, on arrays that main.rs hands it. */
#include <pairsieve.h>
#include <stdio.h>
#include <stdlib.h>

static pairsieve_table *table;
static pairsieve_sieve *sieve;

static void check(pairsieve_status status) {
    if (status == PAIRSIEVE_OK) return;
    fprintf(stderr, "%s\n", pairsieve_last_error());
    exit(1);
}

void prepare(const uint64_t *categories, const uint64_t *masks, const int64_t *groups, size_t len) {
    pairsieve_columns columns = {.size = sizeof columns,
                                 .len = len,
                                 .category = {categories, PAIRSIEVE_U64, 0},
                                 .mask = {masks, PAIRSIEVE_U64, 0},
                                 .group = {groups, PAIRSIEVE_I64, 0}};
    pairsieve_table_free(table);
    check(pairsieve_table_new(&columns, &table));
    if (!sieve) check(pairsieve_sieve_new(&sieve));
}

/* Filters `batch` pairs per call. */
size_t filter(const uint32_t (*pairs)[2], size_t len, size_t batch, uint32_t (*out)[2]) {
    size_t total = 0;
    for (size_t start = 0; start < len; start += batch) {
        pairsieve_pairs list = {.size = sizeof list,
                                .layout = PAIRSIEVE_INTERLEAVED,
                                .index_type = PAIRSIEVE_U32,
                                .entries = pairs + start,
                                .len = len - start < batch ? len - start : batch};
        uint64_t kept;
        check(pairsieve_filter_into(sieve, table, &list, out + total, len - total, &kept));
        total += kept;
    }
    return total;
}
