/* pairsieve: finds and filters collision pairs in bulk. The manual is docs/c.md.
 *
 * - Arrays belong to the caller, and no call keeps a pointer to one. An empty array may be NULL.
 * - An array that a call writes must not overlap another of its arrays.
 * - After an error, tables and lists are as they were, and other outputs are unspecified.
 * - Many threads may read one table while none edits it. Each thread needs its own sieve or finder.
 * - Zero a struct that starts with `size`, then set `size` to its sizeof. Such structs may grow. */
#ifndef PAIRSIEVE_H
#define PAIRSIEVE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t pairsieve_status;
enum {
    PAIRSIEVE_OK = 0,
    PAIRSIEVE_BAD_POINTER = 1,        /* null, misaligned or overlapping */
    PAIRSIEVE_BAD_ARGUMENT = 2,       /* an unknown constant or name, or arguments that disagree */
    PAIRSIEVE_INDEX_OUT_OF_RANGE = 3, /* no such shape */
    PAIRSIEVE_REMOVED_SHAPE = 4,
    PAIRSIEVE_OUT_OF_RANGE = 5,     /* a value is too wide for the engine, or there are too many */
    PAIRSIEVE_OUTPUT_TOO_SMALL = 6, /* the call's count then holds the capacity needed */
    PAIRSIEVE_BAD_OFFSET = 7,       /* an offset, count or id of a row does not fit the list */
    PAIRSIEVE_UNAVAILABLE = 8,      /* this machine lacks the backend, the threads or the memory */
    PAIRSIEVE_INTERNAL = 9,         /* a bug in the library */
    PAIRSIEVE_BAD_COORDINATE = 10,  /* a NaN, a lower bound above the upper, or an infinite point */
    PAIRSIEVE_TOO_MANY_PAIRS = 11   /* a search passed its `max_pairs` */
};

/* Why this thread's last failed call failed. The text lives until its next failure. */
const char *pairsieve_last_error(void);
const char *pairsieve_version(void);
/* The names of the engines, of the backends that this CPU runs, and of the lines of the rule.
 * Each is NULL past the last. The backends are "scalar", "portable", "avx2", "avx512" and "neon". */
const char *pairsieve_engine_name(uint32_t engine);
const char *pairsieve_backend_name(uint32_t backend);
const char *pairsieve_line_name(uint32_t line);

/* Integer types. Pair lists take the first four. */
enum {
    PAIRSIEVE_U32 = 1,
    PAIRSIEVE_I32 = 2,
    PAIRSIEVE_U64 = 3,
    PAIRSIEVE_I64 = 4,
    PAIRSIEVE_U8 = 5,
    PAIRSIEVE_I8 = 6,
    PAIRSIEVE_U16 = 7,
    PAIRSIEVE_I16 = 8
};
enum { PAIRSIEVE_F32 = 9, PAIRSIEVE_F64 = 10 }; /* float and double, for coordinates and radii */
enum { PAIRSIEVE_MODE_AND = 0, PAIRSIEVE_MODE_OR = 1 };
enum {
    PAIRSIEVE_LINE_REMOVED = 0,
    PAIRSIEVE_LINE_WORLD = 1,
    PAIRSIEVE_LINE_BODY = 2,
    PAIRSIEVE_LINE_STATIC = 3,
    PAIRSIEVE_LINE_EXCLUDED = 4,
    PAIRSIEVE_LINE_GROUP = 5,
    PAIRSIEVE_LINE_MASKS = 6,
    PAIRSIEVE_LINE_LAYERS = 7,
    PAIRSIEVE_LINE_FORCED = 8
};

/* ---- Tables ---- */

typedef struct pairsieve_table pairsieve_table;

typedef struct pairsieve_column {
    const void *data; /* NULL: every shape has the default */
    uint32_t type;    /* signed values are sign-extended, so a mask of -1 is every bit */
    uint32_t stride;  /* bytes from one value to the next; 0 if they are packed */
} pairsieve_column;

typedef struct pairsieve_columns {
    uint32_t size;
    uint32_t base;      /* 0 or 1: the first shape and layer, here and in pairsieve_table_* calls */
    const char *engine; /* NULL: the default rule */
    uint64_t len;       /* shapes */
    pairsieve_column category;
    pairsieve_column mask;
    pairsieve_column group;
    pairsieve_column world;
    pairsieve_column body;
    pairsieve_column is_static; /* 0, or anything else */
    pairsieve_column mode;
    pairsieve_column layer;
    pairsieve_column layer_matrix; /* layers_len squared flags, symmetric; it replaces the masks */
    uint64_t layers_len;
    pairsieve_column exclusions; /* a, b, a, b, ... */
    uint64_t exclusions_len;     /* pairs */
} pairsieve_columns;

typedef struct pairsieve_shape {
    uint64_t category;
    uint64_t mask;
    int64_t group;
    int64_t world; /* -1: every world */
    int64_t body;  /* -1: none */
    uint32_t layer;
    uint8_t is_static;
    uint8_t mode;
} pairsieve_shape;

/* These two give NULL after an error, which the free functions accept. */
pairsieve_status pairsieve_table_new(const pairsieve_columns *columns, pairsieve_table **table);
pairsieve_status pairsieve_table_clone(const pairsieve_table *table, pairsieve_table **copy);
void pairsieve_table_free(pairsieve_table *table);
/* Slots, those of removed shapes too. */
pairsieve_status pairsieve_table_len(const pairsieve_table *table, uint64_t *len);
/* What the table's engine gives a new shape: start from this, since 0 is a body and a world. */
pairsieve_status pairsieve_table_default_shape(const pairsieve_table *table, pairsieve_shape *shape);
pairsieve_status pairsieve_table_shape(const pairsieve_table *table, int64_t index, pairsieve_shape *shape);
pairsieve_status pairsieve_table_set(pairsieve_table *table, int64_t index, uint64_t category, uint64_t mask,
                                     int64_t group);
pairsieve_status pairsieve_table_set_shape(pairsieve_table *table, int64_t index, const pairsieve_shape *shape);
/* Takes the slot last removed, or else a new one at the end. */
pairsieve_status pairsieve_table_insert(pairsieve_table *table, const pairsieve_shape *shape, int64_t *index);
/* Other indices stay valid, and the slot collides with nothing until it is reused. */
pairsieve_status pairsieve_table_remove(pairsieve_table *table, int64_t index);
pairsieve_status pairsieve_table_exclude(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_unexclude(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_is_excluded(const pairsieve_table *table, int64_t a, int64_t b, uint8_t *excluded);
/* A forced pair is kept unless its shapes are in different worlds. */
pairsieve_status pairsieve_table_force(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_unforce(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_is_forced(const pairsieve_table *table, int64_t a, int64_t b, uint8_t *forced);
/* The same for every shape of body `a` against every shape of body `b`, now and later. `base` does not apply. */
pairsieve_status pairsieve_table_exclude_bodies(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_unexclude_bodies(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_are_bodies_excluded(const pairsieve_table *table, int64_t a, int64_t b,
                                                     uint8_t *excluded);
pairsieve_status pairsieve_table_force_bodies(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_unforce_bodies(pairsieve_table *table, int64_t a, int64_t b);
pairsieve_status pairsieve_table_are_bodies_forced(const pairsieve_table *table, int64_t a, int64_t b, uint8_t *forced);
/* One pair by the whole rule. In a loop, a view is faster. */
pairsieve_status pairsieve_table_collides(const pairsieve_table *table, int64_t a, int64_t b, uint8_t *keep);
/* One pair by the plain reference rule, and the PAIRSIEVE_LINE_* that decided it. */
pairsieve_status pairsieve_table_judge_pair(const pairsieve_table *table, int64_t a, int64_t b, uint8_t *keep,
                                            uint32_t *line);

/* ---- One pair at a time, inline ---- */

/* Only the functions below may read the fields. A library whose keys no longer have this form gives a `len` of 0,
 * and then decides each pair itself. So a program stays right with every later library. */
typedef struct pairsieve_view_v1 {
    const pairsieve_table *table;
    const uint8_t *keys;   /* little-endian; the low 6 bits pick a word and a bit in it */
    const uint64_t *words; /* 64 */
    const uint32_t *ids;   /* NULL, or a code for each shape's world and body; 0 is none */
    uint64_t len;
    uint32_t base;
    uint32_t key_bytes;
    uint32_t group_mask;
    uint32_t join_mask;
    uint64_t asks_if_kept; /* the table has exclusions */
} pairsieve_view_v1;
typedef pairsieve_view_v1 pairsieve_view;

pairsieve_status pairsieve_table_view_v1(const pairsieve_table *table, pairsieve_view_v1 *view);

/* A view borrows the table: after an edit, take a new one. It needs no freeing. */
static inline pairsieve_status pairsieve_table_view(const pairsieve_table *table, pairsieve_view *view) {
    return pairsieve_table_view_v1(table, view);
}

static inline uint32_t pairsieve_view_key_(const pairsieve_view *view, uint64_t shape) {
    const uint8_t *key = view->keys + shape * view->key_bytes;
    if (view->key_bytes == 1) return key[0];
    if (view->key_bytes == 2) return key[0] | (uint32_t)key[1] << 8;
    return key[0] | (uint32_t)key[1] << 8 | (uint32_t)key[2] << 16 | (uint32_t)key[3] << 24;
}

/* pairsieve_table_collides, compiled into the caller. */
static inline pairsieve_status pairsieve_view_collides(const pairsieve_view *view, int64_t a, int64_t b,
                                                       uint8_t *keep) {
    const uint64_t i = (uint64_t)a - view->base, j = (uint64_t)b - view->base;
    if (i < view->len && j < view->len) {
        const uint32_t first = pairsieve_view_key_(view, i), second = pairsieve_view_key_(view, j);
        const int in_one_group = ((first & view->group_mask) != 0) & (((first ^ second) & view->group_mask) == 0);
        const int joins = ((first | second) & view->join_mask) != 0;
        const int classes_meet = (int)(view->words[first % 64] >> second % 64 & 1);
        int is_kept = (in_one_group & joins) | ((in_one_group == 0) & classes_meet);
        if (view->ids) {
            const uint32_t *p = view->ids + 2 * i, *q = view->ids + 2 * j;
            is_kept &= ((p[0] == q[0]) | (p[0] == 0) | (q[0] == 0)) & ((p[1] != q[1]) | (p[1] == 0));
        }
        *keep = (uint8_t)is_kept;
        if (!view->asks_if_kept || !is_kept) return PAIRSIEVE_OK;
    }
    return pairsieve_table_collides(view->table, a, b, keep);
}

/* ---- Pair lists ---- */

enum {
    PAIRSIEVE_INTERLEAVED = 1, /* entries[len][2] */
    PAIRSIEVE_SPLIT = 2,       /* first[len], entries[len] */
    PAIRSIEVE_ONE_TO_MANY = 3, /* shape, entries[len] */
    PAIRSIEVE_OFFSETS = 4,     /* offsets[rows + 1], entries[len] */
    PAIRSIEVE_PADDED = 5,      /* offsets[rows] (the starts), counts[rows], entries[len] */
    PAIRSIEVE_POINTERS = 6     /* ids[len], counts[rows], pointers[rows]: LAMMPS's ilist, numneigh, firstneigh */
};

/* Only pairsieve_retain writes through these pointers. `ids` may name no shape twice.
 * With POINTERS, id i reads counts[i - base] and pointers[i - base], so `base` decides which rows are read. Each of
 * those with a positive count must be NULL, which is an error, or hold that many entries and overlap no other array. */
typedef struct pairsieve_pairs {
    uint32_t size;
    uint32_t base; /* 0 or 1, whatever the table's: the first shape, offset and position, in messages too */
    uint32_t layout;
    uint32_t index_type;  /* of every array but `offsets` */
    uint32_t offset_type; /* 0: as index_type; or a type of 64 bits */
    uint32_t reserved;    /* 0 */
    uint64_t index_mask;  /* the bits of a row's entry that name the shape, as NEIGHMASK; 0: all */
    uint64_t len;
    uint64_t rows;
    int64_t shape;
    const void *entries;
    const void *first;
    const void *offsets;
    const void *counts;
    const void *ids;
    const void *pointers;
} pairsieve_pairs;

/* ---- The host's threads ---- */

/* A parallel loop of the host's, such as OpenMP's or a job system's. It calls `task(data)` `count` times, on any
 * threads and in any order, and returns once all have returned. No task waits for another.
 * It is called on the thread that uses the handle. It must not use that handle, throw or longjmp. */
typedef void (*pairsieve_task)(void *data);
typedef void (*pairsieve_parallel_for)(void *context, uint32_t count, pairsieve_task task, void *data);

/* ---- Filtering ---- */

typedef struct pairsieve_sieve pairsieve_sieve;

/* A sieve on the best backend, which works on the calling thread. */
pairsieve_status pairsieve_sieve_new(pairsieve_sieve **sieve);
void pairsieve_sieve_free(pairsieve_sieve *sieve);
pairsieve_status pairsieve_sieve_set_backend(pairsieve_sieve *sieve, const char *name);
pairsieve_status pairsieve_sieve_backend(const pairsieve_sieve *sieve, const char **name);
/* Shares large lists among so many threads, the caller's included, and starts the others: 0 is one per core. */
pairsieve_status pairsieve_sieve_set_threads(pairsieve_sieve *sieve, uint32_t threads);
/* Shares them through the host's loop instead, with a `count` of at most `threads`, and starts none.
 * The sieve keeps `parallel_for` and `context` until it is freed or given other threads. */
pairsieve_status pairsieve_sieve_set_parallel_for(pairsieve_sieve *sieve, pairsieve_parallel_for parallel_for,
                                                  void *context, uint32_t threads);

/* Each call gives the number of pairs kept. Outputs are in input order, in the type of their input.
 * Capacities count what `len` counts, and slots past the result may be overwritten. */

/* INTERLEAVED or ONE_TO_MANY. */
pairsieve_status pairsieve_filter_into(pairsieve_sieve *sieve, const pairsieve_table *table,
                                       const pairsieve_pairs *pairs, void *out, uint64_t capacity, uint64_t *kept);
pairsieve_status pairsieve_filter_split_into(pairsieve_sieve *sieve, const pairsieve_table *table,
                                             const pairsieve_pairs *pairs, void *first, void *second, uint64_t capacity,
                                             uint64_t *kept);
/* OFFSETS: new offsets, packed entries. PADDED: new counts, and `len` entries with the rows where
 * they were. POINTERS: new counts, and packed entries in the order of `ids`.
 * `bounds` must be as long as the offsets or counts of the list; if not, that is a BAD_ARGUMENT. */
pairsieve_status pairsieve_filter_neighbors_into(pairsieve_sieve *sieve, const pairsieve_table *table,
                                                 const pairsieve_pairs *pairs, void *bounds, uint64_t bounds_capacity,
                                                 void *entries, uint64_t capacity, uint64_t *kept);
/* In place, in any layout. Offsets or counts are updated; `len` is left for the caller to shorten.
 * The first offset stays as it is, so kept entries begin there, where a copy begins at the front. */
pairsieve_status pairsieve_retain(pairsieve_sieve *sieve, const pairsieve_table *table, const pairsieve_pairs *pairs,
                                  uint64_t *kept);
/* Pair k is bit k % 64 of word k / 64. `capacity` counts words. */
pairsieve_status pairsieve_mask_into(pairsieve_sieve *sieve, const pairsieve_table *table, const pairsieve_pairs *pairs,
                                     uint64_t *words, uint64_t capacity, uint64_t *kept);
pairsieve_status pairsieve_positions_into(pairsieve_sieve *sieve, const pairsieve_table *table,
                                          const pairsieve_pairs *pairs, uint64_t *positions, uint64_t capacity,
                                          uint64_t *kept);
pairsieve_status pairsieve_count(pairsieve_sieve *sieve, const pairsieve_table *table, const pairsieve_pairs *pairs,
                                 uint64_t *kept);

/* Apply a bitmask to `len` items of `item_size` bytes that travel beside the pairs. */
pairsieve_status pairsieve_compact_into(pairsieve_sieve *sieve, const uint64_t *words, uint64_t words_len,
                                        const void *items, uint64_t len, uint64_t item_size, void *out,
                                        uint64_t capacity, uint64_t *kept);
pairsieve_status pairsieve_compact(pairsieve_sieve *sieve, const uint64_t *words, uint64_t words_len, void *items,
                                   uint64_t len, uint64_t item_size, uint64_t *kept);

/* ---- Finding ---- */

enum {
    PAIRSIEVE_BOXES = 1,       /* `lower` and `upper` overlap or touch */
    PAIRSIEVE_POINTS = 2,      /* `points` are at most `cutoff` apart */
    PAIRSIEVE_SPHERES = 3,     /* `points` are at most the sum of their `radii` apart */
    PAIRSIEVE_TYPED_POINTS = 4 /* `points` are at most the `cutoffs` of their `types` apart */
};
/* A list holds a pair once, under its lower shape, or under both. */
enum { PAIRSIEVE_HALF = 1, PAIRSIEVE_FULL = 2 };

/* Where the first shape's coordinates are. Unless they are one packed array, the finder copies them. */
typedef struct pairsieve_coordinates {
    const void *x;
    const void *y;   /* NULL: a shape's other coordinates follow its x */
    const void *z;   /* NULL with y, and in two dimensions */
    uint64_t stride; /* bytes from one shape to the next; 0 if each array is packed */
} pairsieve_coordinates;

typedef struct pairsieve_query {
    uint32_t size;
    uint32_t base;       /* 0 or 1, whatever the table's: the first shape, offset, type and axis, in messages too */
    uint32_t kind;       /* BOXES, POINTS, SPHERES or TYPED_POINTS */
    uint32_t dimensions; /* 2 or 3 */
    uint32_t real_type;  /* of the coordinates, and of the vectors and distances written */
    uint32_t index_type; /* these two are as in pairsieve_outputs, and only the short forms read them */
    uint32_t offset_type;
    uint8_t periodic[3];                 /* by vector of the cell: 0, or anything else */
    uint8_t excludes_nearest_image_only; /* bodies and exclusions spare a pair's other images */
    uint64_t len;                        /* shapes; a removed slot's coordinates may hold anything */
    uint64_t ghosts;                     /* the last so many shapes have no row, and no pair with each other */
    uint64_t max_pairs;                  /* 0: the default of 10^9; UINT64_MAX: no limit */
    double cutoff;                       /* rounded to real_type */
    const double *cell; /* cell[dimensions][dimensions], a vector in each row; NULL if none is periodic */
    pairsieve_coordinates points;
    pairsieve_coordinates lower;
    pairsieve_coordinates upper;
    uint32_t is_strict; /* not 0: touching, or lying exactly at the cutoff, is no pair */

    /* A second set, of the same kind. Each pair is then shape i of the first set and shape j of this one.
     * The table, `radii` and `types` list the first set and then this one. */
    uint32_t has_others; /* not 0: there is one, though it may be empty */
    uint64_t others_len;
    pairsieve_coordinates other_points;
    pairsieve_coordinates other_lower;
    pairsieve_coordinates other_upper;

    pairsieve_column radii; /* F32 or F64, rounded to real_type */
    pairsieve_column types;
    const double *cutoffs; /* cutoffs[cutoffs_len][cutoffs_len], symmetric, rounded to real_type */
    uint64_t cutoffs_len;

    /* Systems that do not meet. System s has the shapes from systems[s] up to systems[s + 1]. */
    pairsieve_column systems;       /* systems_len + 1 offsets */
    pairsieve_column other_systems; /* as many, into the second set */
    uint64_t systems_len;
    const double *cells;           /* in place of `cell`: cells[systems_len][dimensions][dimensions] */
    const uint8_t *cells_periodic; /* cells_periodic[systems_len][3]; NULL: `periodic` holds for all */

    const double *cell_lengths; /* in place of `cell`: the lengths of a rectangular one, positive where periodic */
} pairsieve_query;

/* Called once, on the calling thread, when the number of entries is known. It sets the arrays and capacities of
 * `outputs`, and returns PAIRSIEVE_OK, or anything else to end the call as UNAVAILABLE.
 * It must not use the finder, change the call's inputs, throw or longjmp. */
struct pairsieve_outputs;
typedef pairsieve_status (*pairsieve_allocate)(struct pairsieve_outputs *outputs, uint64_t entries);

/* The result is a list of entries [i, j]. Each array that is not NULL gets an item for each. */
typedef struct pairsieve_outputs {
    uint32_t size;
    uint32_t listing;            /* HALF or FULL; 0: HALF */
    uint32_t index_type;         /* of `pairs`, `i` and `j` */
    uint32_t offset_type;        /* 0: as index_type; or a type of 64 bits */
    uint64_t capacity;           /* the entries that every array has room for; UINT64_MAX for `offsets` alone */
    uint64_t offsets_capacity;   /* 0, or at least len - ghosts + 1; anything between is a BAD_ARGUMENT */
    void *offsets;               /* groups the entries in rows: shape i has offsets[i] up to offsets[i + 1] */
    void *pairs;                 /* pairs[capacity][2] */
    void *i;                     /* i[capacity] */
    void *j;                     /* j[capacity] */
    int32_t *shifts;             /* shifts[capacity][3], in two dimensions too */
    void *vectors;               /* vectors[capacity][dimensions]: points[j] - points[i] + shift * cell */
    void *distances;             /* distances[capacity] */
    pairsieve_allocate allocate; /* NULL: the arrays are there already */
    void *context;               /* for `allocate` */
} pairsieve_outputs;

typedef struct pairsieve_finder pairsieve_finder;

/* These are as for a sieve. */
pairsieve_status pairsieve_finder_new(pairsieve_finder **finder);
void pairsieve_finder_free(pairsieve_finder *finder);
pairsieve_status pairsieve_finder_set_backend(pairsieve_finder *finder, const char *name);
pairsieve_status pairsieve_finder_backend(const pairsieve_finder *finder, const char **name);
pairsieve_status pairsieve_finder_set_threads(pairsieve_finder *finder, uint32_t threads);
pairsieve_status pairsieve_finder_set_parallel_for(pairsieve_finder *finder, pairsieve_parallel_for parallel_for,
                                                   void *context, uint32_t threads);
/* Gives back its scratch space, which is as large as its largest search has needed. */
pairsieve_status pairsieve_finder_release_memory(pairsieve_finder *finder);

/* Finds the pairs that the table keeps, or all if it is NULL, once for each periodic image. Their order is not sorted,
 * but is the same on any backend and any number of threads. `found` counts entries. Past `capacity` the search only
 * counts, and ends as OUTPUT_TOO_SMALL. Slots past the result may be overwritten. */
pairsieve_status pairsieve_finder_find(pairsieve_finder *finder, const pairsieve_table *table,
                                       const pairsieve_query *query, pairsieve_outputs *outputs, uint64_t *found);
/* The entries of a HALF or FULL list. It stores no pair, but `max_pairs` holds. */
pairsieve_status pairsieve_finder_count(pairsieve_finder *finder, const pairsieve_table *table,
                                        const pairsieve_query *query, uint32_t listing, uint64_t *found);

/* Short forms of pairsieve_finder_find. `shifts` may be NULL. */

/* A half list in pairs[capacity][2]. */
pairsieve_status pairsieve_finder_pairs_into(pairsieve_finder *finder, const pairsieve_table *table,
                                             const pairsieve_query *query, void *pairs, int32_t *shifts,
                                             uint64_t capacity, uint64_t *found);
/* A list in the OFFSETS layout, HALF or FULL, whose `entries` are the output `j`.
 * `offsets` must have room for len - ghosts + 1; if not, that is a BAD_ARGUMENT. */
pairsieve_status pairsieve_finder_rows_into(pairsieve_finder *finder, const pairsieve_table *table,
                                            const pairsieve_query *query, uint32_t listing, void *offsets,
                                            uint64_t offsets_capacity, void *entries, int32_t *shifts,
                                            uint64_t capacity, uint64_t *found);

/* ---- Tracking ---- */

/* Follows boxes from step to step. Coordinates are packed, as real[len][dimensions], and of
 * the tracker's type. Shapes and queries count from 0, whatever the table's `base`. An error leaves it as it was. */
typedef struct pairsieve_tracker pairsieve_tracker;

/* Each pair has its lower shape first. Apply `ended` before `began`. The arrays are the tracker's: they live until
 * its next step, even one that fails, and cannot be an argument of that. */
typedef struct pairsieve_events {
    const uint32_t *began; /* began[began_len][2] */
    uint64_t began_len;
    const uint32_t *ended; /* ended[ended_len][2] */
    uint64_t ended_len;
} pairsieve_events;

/* PAIRSIEVE_F32 or PAIRSIEVE_F64, and 2 or 3. It gives NULL after an error. */
pairsieve_status pairsieve_tracker_new(uint32_t real_type, uint32_t dimensions, pairsieve_tracker **tracker);
void pairsieve_tracker_free(pairsieve_tracker *tracker);
pairsieve_status pairsieve_tracker_set_backend(pairsieve_tracker *tracker, const char *name);
pairsieve_status pairsieve_tracker_backend(const pairsieve_tracker *tracker, const char **name);
/* These two are as for a sieve. Threads share a step in which most boxes move. */
pairsieve_status pairsieve_tracker_set_threads(pairsieve_tracker *tracker, uint32_t threads);
pairsieve_status pairsieve_tracker_set_parallel_for(pairsieve_tracker *tracker, pairsieve_parallel_for parallel_for,
                                                    void *context, uint32_t threads);
/* The most pairs of a step, and hits of a batch. 0: the default of 10^9; UINT64_MAX: no limit. */
pairsieve_status pairsieve_tracker_set_max_pairs(pairsieve_tracker *tracker, uint64_t max_pairs);

/* Takes a step. There is a box for each slot of the table, and a removed slot's may hold anything. It finds the movers
 * itself, and learns of edits from the table. After an error, `events` is empty. */
pairsieve_status pairsieve_tracker_update(pairsieve_tracker *tracker, const pairsieve_table *table, const void *lower,
                                          const void *upper, uint64_t len, pairsieve_events *events);
/* The same, reading only the boxes of `moved` and of shapes inserted since the last step. At the first step, and with
 * another table than last time, it reads all. A clone is another table. */
pairsieve_status pairsieve_tracker_update_moved(pairsieve_tracker *tracker, const pairsieve_table *table,
                                                const void *lower, const void *upper, uint64_t len,
                                                const uint32_t *moved, uint64_t moved_len, pairsieve_events *events);
pairsieve_status pairsieve_tracker_pair_count(const pairsieve_tracker *tracker, uint64_t *count);
/* The pairs of the last step, in pairs[capacity][2]. None is stored, so this takes as long as a search. */
pairsieve_status pairsieve_tracker_pairs_into(pairsieve_tracker *tracker, uint32_t *pairs, uint64_t capacity,
                                              uint64_t *found);

/* Queries see the last step. Many threads may ask at once, while no call has the tracker without const.
 * Unless `mask` is NULL, they find only shapes whose category shares a bit with it.
 * A callback may query. It must not free the tracker, throw or longjmp, and a step from it is a BAD_ARGUMENT. */

/* Returns 0 to stop. */
typedef int32_t (*pairsieve_overlap_callback)(void *context, uint32_t shape);
/* `entry` runs from 0 at the origin to 1 at the end. Returns up to where the ray still counts: 1 for all hits, `entry`
 * for the nearest, or less than 0 to stop. Nearer shapes tend to come first. */
typedef double (*pairsieve_ray_callback)(void *context, uint32_t shape, double entry);

pairsieve_status pairsieve_tracker_overlap(const pairsieve_tracker *tracker, const void *lower, const void *upper,
                                           const uint64_t *mask, pairsieve_overlap_callback callback, void *context);
pairsieve_status pairsieve_tracker_raycast(const pairsieve_tracker *tracker, const void *origin, const void *end,
                                           const uint64_t *mask, pairsieve_ray_callback callback, void *context);
/* A raycast for a box that moves by `path`. */
pairsieve_status pairsieve_tracker_sweep(const pairsieve_tracker *tracker, const void *lower, const void *upper,
                                         const void *path, const uint64_t *mask, pairsieve_ray_callback callback,
                                         void *context);
/* Batches of `len` queries. They write [query, shape] to hits[capacity][2], query by query. */
pairsieve_status pairsieve_tracker_overlaps_into(const pairsieve_tracker *tracker, const void *lower, const void *upper,
                                                 uint64_t len, const uint64_t *mask, uint32_t *hits, uint64_t capacity,
                                                 uint64_t *found);
/* entries[capacity] has the tracker's type. */
pairsieve_status pairsieve_tracker_raycast_into(const pairsieve_tracker *tracker, const void *origins, const void *ends,
                                                uint64_t len, const uint64_t *mask, uint32_t *hits, void *entries,
                                                uint64_t capacity, uint64_t *found);

/* ---- Reports ---- */

typedef struct pairsieve_change {
    uint64_t position; /* from 0 */
    uint64_t began;    /* 1: now kept; 0: now dropped */
} pairsieve_change;

/* The pairs whose verdict differs between two bitmasks of one list. */
pairsieve_status pairsieve_changes(const uint64_t *before, const uint64_t *after, uint64_t words_len,
                                   pairsieve_change *changes, uint64_t capacity, uint64_t *count);

typedef struct pairsieve_dropped_kinds {
    uint64_t category[2];
    uint64_t mask[2];
    uint32_t layer[2];
    uint64_t dropped;
} pairsieve_dropped_kinds;

typedef struct pairsieve_totals {
    uint64_t pairs;
    uint64_t kept;
    uint64_t dropped_by[16]; /* by PAIRSIEVE_LINE_* */
    uint64_t kinds;          /* how many were written */
    uint64_t is_exact;       /* 0 if there were so many kinds that their counts are lower bounds */
} pairsieve_totals;

/* Why pairs are dropped, with up to `capacity` of the kinds that lost most. Far slower than filtering. */
pairsieve_status pairsieve_breakdown(pairsieve_sieve *sieve, const pairsieve_table *table, const pairsieve_pairs *pairs,
                                     pairsieve_dropped_kinds *kinds, uint64_t capacity, pairsieve_totals *totals);

#ifdef __cplusplus
}
#endif
#endif
