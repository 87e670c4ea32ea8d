/* cmocka, with the headers that it needs first, and what every test shares. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call) assert_int_equal(call, LOCKDB_OK)

/* Sanitizers reserve terabytes of address space, so tests under a memory cap skip themselves. */
#ifndef IS_SANITIZED
#define IS_SANITIZED false
#endif

/* For what the test itself needs and must have. */
static inline void *must(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

/* Seeded, so that every run tests the same. */
uint32_t random_below(uint32_t limit);

struct path {
    char text[4096];
};

/* A file of the source tree. */
struct path source_path(const char *relative);

#endif
