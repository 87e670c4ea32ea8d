/* A benchmark that goes wrong, or gets a wrong answer, stops. */
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, __FILE__, __LINE__, #condition)

static inline void check(bool holds, const char *file, int line, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
        exit(EXIT_FAILURE);
    }
}

static inline void *must_allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    CHECK(memory != NULL);
    return memory;
}

#endif
