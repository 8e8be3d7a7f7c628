/* pairsieve_finder_find against a loop over all pairs and images, for every combination of a query's options.
 * Lengths are multiples of 1/4, so squared distances are exact and ties at the cutoff are common. */
#include <math.h>

#include "check.h"

enum { OWN = 14, OTHERS = 9, SYSTEMS = 4, TYPES = 3, REACH = 2, SIDE = 2 * REACH + 1, IMAGES = SIDE * SIDE * SIDE };
enum { OPEN, SHARED, LENGTHS, EACH, EACH_WITH_FLAGS, CELL_FORMS };

/* The first set, and then the second. */
static struct {
    double lower[3], upper[3];
    float narrow_lower[3], narrow_upper[3], radius;
    int16_t type[2]; /* by base */
    int32_t body;
} shapes[OWN + OTHERS];
/* An empty system and one of a single shape are among them. */
static const int64_t systems[2][SYSTEMS + 1] = {{0, 6, 6, 7, OWN}, {1, 7, 7, 8, OWN + 1}};
static const uint8_t other_systems[2][SYSTEMS + 1] = {{0, 4, 5, 5, OTHERS}, {1, 5, 6, 6, OTHERS + 1}};
static const double cutoff = 1.25, cutoffs[TYPES][TYPES] = {{1.5, 1, 0.5}, {1, 0, 1.25}, {0.5, 1.25, 0.75}};
static const double lengths[3] = {2, 0, 1.25};
static const uint8_t flags[SYSTEMS][3] = {{1, 1, 0}, {0, 0, 0}, {1, 0, 1}, {0, 1, 1}};
static pairsieve_finder *finder;

static pairsieve_query query;
static const pairsieve_table *table;
/* How often each entry has yet to be seen. */
static int8_t missing[OWN][OWN][IMAGES];

static int system_of(int shape) {
    int system = 0;
    while (query.systems.data &&
           (shape < OWN ? shape >= systems[0][system + 1] : shape - OWN >= other_systems[0][system + 1]))
        system++;
    return system;
}

static int is_periodic(int system, uint32_t axis) {
    return axis < query.dimensions && (query.cells_periodic ? flags[system] : query.periodic)[axis];
}

/* Returns the square of its length. */
static double vector_between(int i, int j, const int32_t shift[3], double vector[3]) {
    const uint32_t axes = query.dimensions;
    const double *cell = query.cells ? query.cells + (uint32_t)system_of(i) * axes * axes : query.cell;
    double squared = 0;
    for (uint32_t axis = 0; axis < axes; axis++) {
        vector[axis] = shapes[j].lower[axis] - shapes[i].lower[axis];
        if (query.cell_lengths) vector[axis] += shift[axis] * lengths[axis];
        for (uint32_t k = 0; cell && k < axes; k++) vector[axis] += shift[k] * cell[k * axes + axis];
        squared += vector[axis] * vector[axis];
    }
    return squared;
}

static int is_within(double value, double bound) { return query.is_strict ? value < bound : value <= bound; }

static int meet(int i, int j, const int32_t shift[3]) {
    double vector[3], reach = cutoff;
    if (query.kind == PAIRSIEVE_BOXES) {
        for (uint32_t axis = 0; axis < query.dimensions; axis++)
            if (!is_within(shapes[i].lower[axis], shapes[j].upper[axis]) ||
                !is_within(shapes[j].lower[axis], shapes[i].upper[axis]))
                return 0;
        return 1;
    }
    if (query.kind == PAIRSIEVE_SPHERES) reach = shapes[i].radius + shapes[j].radius;
    if (query.kind == PAIRSIEVE_TYPED_POINTS) reach = cutoffs[shapes[i].type[0]][shapes[j].type[0]];
    return is_within(vector_between(i, j, shift, vector), reach * reach);
}

static uint64_t expect(uint32_t listing) {
    const int first = query.has_others ? OWN : 0, end = query.has_others ? OWN + OTHERS : OWN;
    uint64_t count = 0;
    memset(missing, 0, sizeof missing);
    for (int i = 0; i < OWN; i++)
        for (int j = listing == PAIRSIEVE_FULL || first ? first : i; j < end; j++) {
            const int system = system_of(i);
            if (system != system_of(j) || (table && shapes[i].body != -1 && shapes[i].body == shapes[j].body)) continue;
            const int a = REACH * is_periodic(system, 0), b = REACH * is_periodic(system, 1),
                      c = REACH * is_periodic(system, 2);
            int32_t s[3];
            for (s[0] = -a; s[0] <= a; s[0]++)
                for (s[1] = -b; s[1] <= b; s[1]++)
                    for (s[2] = -c; s[2] <= c; s[2]++) {
                        const int image = (s[0] * SIDE + s[1]) * SIDE + s[2];
                        if (i == j && (listing == PAIRSIEVE_FULL ? image == 0 : image <= 0)) continue;
                        if (meet(i, j, s)) missing[i][j - first][image + IMAGES / 2] = 1, count++;
                    }
        }
    return count;
}

static int index_at(const pairsieve_outputs *out, const void *values, uint64_t k) {
    return (int)(out->index_type >= PAIRSIEVE_U64 ? ((const int64_t *)values)[k] : ((const int32_t *)values)[k]) -
           (int)query.base;
}

static double real_at(const void *values, uint64_t k) {
    return query.real_type == PAIRSIEVE_F32 ? ((const float *)values)[k] : ((const double *)values)[k];
}

/* The arrays are exactly as long as the result, so valgrind sees a write past it. */
static pairsieve_status allocate(pairsieve_outputs *out, uint64_t entries) {
    const size_t index = out->index_type >= PAIRSIEVE_U64 ? 8 : 4, real = query.real_type == PAIRSIEVE_F32 ? 4 : 8;
    ++*(int *)out->context;
    out->capacity = entries;
    out->pairs = malloc(entries * 2 * index), out->i = malloc(entries * index), out->j = malloc(entries * index);
    out->shifts = malloc(entries * 3 * sizeof *out->shifts);
    if (query.kind == PAIRSIEVE_BOXES) return PAIRSIEVE_OK;
    out->vectors = malloc(entries * query.dimensions * real), out->distances = malloc(entries * real);
    return PAIRSIEVE_OK;
}

static void check_entry(const pairsieve_outputs *out, uint64_t k) {
    const int i = index_at(out, out->i, k), j = index_at(out, out->j, k);
    const int32_t *s = out->shifts + 3 * k;
    double vector[3];
    CHECK(i >= 0 && i < OWN && j >= 0 && j < OWN && abs(s[0]) <= REACH && abs(s[1]) <= REACH && abs(s[2]) <= REACH);
    CHECK(missing[i][j][(s[0] * SIDE + s[1]) * SIDE + s[2] + IMAGES / 2]-- == 1);
    CHECK(index_at(out, out->pairs, 2 * k) == i && index_at(out, out->pairs, 2 * k + 1) == j);
    CHECK(k == 0 || system_of(index_at(out, out->i, k - 1)) <= system_of(i));
    if (out->offsets)
        CHECK(index_at(out, out->offsets, (uint64_t)i) <= (int)k &&
              (int)k < index_at(out, out->offsets, (uint64_t)i + 1));
    if (query.kind == PAIRSIEVE_BOXES) return;
    const double squared = vector_between(i, query.has_others ? OWN + j : j, s, vector);
    for (uint32_t axis = 0; axis < query.dimensions; axis++)
        CHECK(real_at(out->vectors, k * query.dimensions + axis) == vector[axis]);
    CHECK(fabs(real_at(out->distances, k) * real_at(out->distances, k) - squared) < 1e-6);
}

static uint64_t check_list(uint32_t listing) {
    int64_t offsets[OWN + 1];
    int calls = 0;
    uint64_t found;
    const uint64_t expected = expect(listing);
    pairsieve_outputs out = {
        .size = sizeof out, .listing = listing, .index_type = PAIRSIEVE_U32 + (uint32_t)rand() % 4, .context = &calls};
    OK(pairsieve_finder_count(finder, table, &query, listing, &found));
    CHECK(found == expected);
    if (rand() % 2) out.offsets = offsets, out.offsets_capacity = COUNT(offsets);
    if (rand() % 2) out.allocate = allocate;
    else allocate(&out, expected);
    OK(pairsieve_finder_find(finder, table, &query, &out, &found));
    CHECK(found == expected && calls == 1);
    for (uint64_t k = 0; k < found; k++) check_entry(&out, k);
    if (out.offsets) CHECK(index_at(&out, offsets, 0) == 0 && index_at(&out, offsets, OWN) == (int)found);
    free(out.pairs), free(out.i), free(out.j), free(out.shifts), free(out.vectors), free(out.distances);
    return found;
}

static pairsieve_coordinates from(int first, int is_upper) {
    const void *wide = is_upper ? shapes[first].upper : shapes[first].lower;
    const void *narrow = is_upper ? shapes[first].narrow_upper : shapes[first].narrow_lower;
    return (pairsieve_coordinates){.x = query.real_type == PAIRSIEVE_F32 ? narrow : wide, .stride = sizeof *shapes};
}

static void set_shapes(void) {
    if (query.has_others) query.others_len = OTHERS;
    if (query.kind == PAIRSIEVE_BOXES) {
        query.lower = from(0, 0), query.upper = from(0, 1);
        if (query.has_others) query.other_lower = from(OWN, 0), query.other_upper = from(OWN, 1);
        return;
    }
    query.points = from(0, 0);
    if (query.has_others) query.other_points = from(OWN, 0);
    if (query.kind == PAIRSIEVE_POINTS) query.cutoff = cutoff;
    if (query.kind == PAIRSIEVE_SPHERES)
        query.radii = (pairsieve_column){&shapes->radius, PAIRSIEVE_F32, sizeof *shapes};
    if (query.kind != PAIRSIEVE_TYPED_POINTS) return;
    query.types = (pairsieve_column){&shapes->type[query.base], PAIRSIEVE_I16, sizeof *shapes};
    query.cutoffs = *cutoffs, query.cutoffs_len = TYPES;
}

static void set_cells(int form) {
    static double cells[SYSTEMS * 9];
    const uint32_t axes = query.dimensions;
    for (uint32_t system = 0, k = 0; system < SYSTEMS; system++)
        for (uint32_t row = 0; row < axes; row++)
            for (uint32_t axis = 0; axis < axes; axis++)
                cells[k++] = row == axis ? 1.5 + (system + row) % 3 / 2.0 : row == axis + 1 ? 0.25 : 0;
    if (form != OPEN) query.periodic[0] = query.periodic[2] = 1, query.periodic[1] = form != LENGTHS;
    if (form == SHARED) query.cell = cells;
    if (form == LENGTHS) query.cell_lengths = lengths;
    if (form >= EACH) query.cells = cells;
    if (form == EACH_WITH_FLAGS) query.cells_periodic = *flags;
}

int main(void) {
    pairsieve_table *tables[2];
    for (int k = 0; k < OWN + OTHERS; k++) {
        for (int axis = 0; axis < 3; axis++) {
            shapes[k].lower[axis] = shapes[k].narrow_lower[axis] = (float)(rand() % 7) / 4;
            shapes[k].upper[axis] = shapes[k].narrow_upper[axis] =
                shapes[k].narrow_lower[axis] + (float)(1 + rand() % 5) / 4;
        }
        shapes[k].radius = (float)(k % 4) / 4;
        shapes[k].type[0] = (int16_t)(k % TYPES), shapes[k].type[1] = (int16_t)(k % TYPES + 1);
        shapes[k].body = k % 5 - 1;
    }
    for (uint64_t k = 0; k < 2; k++) {
        pairsieve_columns columns = {
            .size = sizeof columns, .len = OWN + k * OTHERS, .body = {&shapes->body, PAIRSIEVE_I32, sizeof *shapes}};
        OK(pairsieve_table_new(&columns, &tables[k]));
    }
    OK(pairsieve_finder_new(&finder));

    for (uint32_t kind = PAIRSIEVE_BOXES; kind <= PAIRSIEVE_TYPED_POINTS; kind++) {
        uint64_t by_strictness[2] = {0, 0};
        for (int form = OPEN; form < (kind == PAIRSIEVE_BOXES ? SHARED : CELL_FORMS); form++)
            for (uint32_t bits = 0; bits < 32; bits++) {
                const uint32_t has_systems = bits >> 2 & 1, base = (uint32_t)rand() % 2;
                if (form >= EACH && !has_systems) continue;
                query = (pairsieve_query){.size = sizeof query,
                                          .base = base,
                                          .kind = kind,
                                          .dimensions = 2 + (bits >> 3 & 1),
                                          .real_type = PAIRSIEVE_F32 + (uint32_t)rand() % 2,
                                          .len = OWN,
                                          .is_strict = bits & 1,
                                          .has_others = bits >> 1 & 1};
                table = bits >> 4 ? tables[query.has_others] : NULL;
                set_shapes();
                set_cells(form);
                if (has_systems)
                    query.systems = (pairsieve_column){systems[base], PAIRSIEVE_I64, 0}, query.systems_len = SYSTEMS;
                if (has_systems && query.has_others)
                    query.other_systems = (pairsieve_column){other_systems[base], PAIRSIEVE_U8, 0};
                by_strictness[query.is_strict] += check_list(PAIRSIEVE_HALF) + check_list(PAIRSIEVE_FULL);
            }
        CHECK(0 < by_strictness[1] && by_strictness[1] < by_strictness[0]);
        OK(pairsieve_finder_release_memory(finder));
    }
    pairsieve_finder_free(finder);
    pairsieve_table_free(tables[0]), pairsieve_table_free(tables[1]);
}
