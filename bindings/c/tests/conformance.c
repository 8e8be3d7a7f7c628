/* conformance ENGINE.csv...: every backend gives the verdicts that were recorded from each engine. */
#include <inttypes.h>

#include "check.h"

enum { ROWS = 2000 };

typedef struct {
    uint64_t category, mask;
    int64_t group;
    uint8_t mode;
} record;

static record shapes[2 * ROWS];
static uint32_t pairs[ROWS][2];
static int collides[ROWS];

static void read_rows(const char *path) {
    char line[256];
    uint32_t row = 0;
    FILE *file = fopen(path, "r");
    CHECK(file && fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); row++) {
        CHECK(row < ROWS);
        record *a = &shapes[2 * row], *b = a + 1;
        char modes[2][4] = {"and", "and"};
        int fields = sscanf(
            line, "%" SCNx64 ",%" SCNx64 ",%" SCNd64 ",%" SCNx64 ",%" SCNx64 ",%" SCNd64 ",%d,%3[a-z],%3[a-z]",
            &a->category, &a->mask, &a->group, &b->category, &b->mask, &b->group, &collides[row], modes[0], modes[1]);
        CHECK(fields == 7 || fields == 9);
        a->mode = strcmp(modes[0], "or") ? PAIRSIEVE_MODE_AND : PAIRSIEVE_MODE_OR;
        b->mode = strcmp(modes[1], "or") ? PAIRSIEVE_MODE_AND : PAIRSIEVE_MODE_OR;
        pairs[row][0] = 2 * row;
        pairs[row][1] = 2 * row + 1;
    }
    CHECK(row == ROWS);
    fclose(file);
}

static void check_file(const char *path, pairsieve_sieve *sieve) {
    char engine[32];
    const char *slash = strrchr(path, '/');
    CHECK(sscanf(slash ? slash + 1 : path, "%31[^.]", engine) == 1);
    read_rows(path);

    pairsieve_columns columns = {.size = sizeof columns,
                                 .engine = engine,
                                 .len = COUNT(shapes),
                                 .category = {&shapes->category, PAIRSIEVE_U64, sizeof *shapes},
                                 .mask = {&shapes->mask, PAIRSIEVE_U64, sizeof *shapes},
                                 .group = {&shapes->group, PAIRSIEVE_I64, sizeof *shapes},
                                 .mode = {&shapes->mode, PAIRSIEVE_U8, sizeof *shapes}};
    pairsieve_pairs list = {.size = sizeof list,
                            .layout = PAIRSIEVE_INTERLEAVED,
                            .index_type = PAIRSIEVE_U32,
                            .entries = pairs,
                            .len = ROWS};
    pairsieve_table *table;
    OK(pairsieve_table_new(&columns, &table));

    const char *backend, *in_use;
    for (uint32_t k = 0; (backend = pairsieve_backend_name(k)); k++) {
        uint64_t words[(ROWS + 63) / 64], kept;
        OK(pairsieve_sieve_set_backend(sieve, backend));
        OK(pairsieve_sieve_backend(sieve, &in_use));
        OK(pairsieve_mask_into(sieve, table, &list, words, COUNT(words), &kept));
        CHECK(kept == ROWS / 2 && !strcmp(in_use, backend));
        for (int row = 0; row < ROWS; row++) CHECK((int)(words[row / 64] >> row % 64 & 1) == collides[row]);
        printf("%s on %s: %d verdicts agree\n", engine, backend, ROWS);
    }
    pairsieve_table_free(table);
}

int main(int argc, char **argv) {
    pairsieve_sieve *sieve;
    CHECK(argc > 1 && pairsieve_backend_name(1));
    OK(pairsieve_sieve_new(&sieve));
    for (int k = 1; k < argc; k++) check_file(argv[k], sieve);
    pairsieve_sieve_free(sieve);
}
