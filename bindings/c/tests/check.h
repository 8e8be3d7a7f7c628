/* Assertions that hold in every build type. */
#ifndef CHECK_H
#define CHECK_H

#include <pairsieve.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check_at((condition) ? 1 : 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == PAIRSIEVE_OK)
/* The call gives `status`, and its message holds `text`. */
#define FAILS(call, status, text) CHECK((call) == PAIRSIEVE_##status && strstr(pairsieve_last_error(), text))
#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void check_at(int holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, condition, pairsieve_last_error());
    exit(1);
}

#ifdef __cplusplus
#include <pairsieve.hpp>

template <class Call> static bool throws(pairsieve_status status, const char *text, Call call) {
    try {
        call();
    } catch (const pairsieve::Error &error) {
        return error.status() == status && strstr(error.what(), text);
    }
    return false;
}
#define THROWS(call, status, text) CHECK(throws(PAIRSIEVE_##status, text, [&] { call; }))
#endif

#endif
