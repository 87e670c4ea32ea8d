/* Which instructions the fast loops use: the one choice that all of them obey. */
#ifndef BASE_KERNEL_H
#define BASE_KERNEL_H

#include "lockdb.h"

#include <stdatomic.h>

/* Best first. */
enum kernel {
    KERNEL_AVX2,
    KERNEL_AVX512, /* quicker at a sweep, but a whole build was measured to be slower with it */
    KERNEL_NEON,
    KERNEL_PORTABLE,
    KERNEL_QUEUE, /* the textbook search, with no vectors at all */
    KERNEL_COUNT
};

/* Marks a function that is called only if uses_avx2(). */
#ifdef __x86_64__
#define FOR_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define FOR_AVX2
#endif

const char *kernel_name(enum kernel kernel);
bool kernel_runs_here(enum kernel kernel);

/* The one that $LOCKDB_KERNEL names, else the best that runs here. KERNEL_COUNT on failure. */
lockdb_status kernel_choose(enum kernel *kernel, lockdb_error *error);

/* By the last choice. The first is made when the program is loaded. */
static inline bool uses_avx2(void)
{
    extern atomic_bool kernel_has_avx2;
    return atomic_load_explicit(&kernel_has_avx2, memory_order_relaxed);
}

#endif
