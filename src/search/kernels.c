/* Which kernel runs. */
#include "base/error.h"
#include "search/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool always(void)
{
    return true;
}

#ifdef __x86_64__
static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("popcnt");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512f");
}
#endif

const struct kernel search_kernels[] = {
#ifdef __x86_64__
    {"avx512", sweep_avx512, has_avx512}, {"avx2", sweep_avx2, has_avx2},
#endif
#ifdef __ARM_NEON
    {"neon", sweep_portable, always}, /* every aarch64 has NEON, so the portable build uses it */
#endif
    {"portable", sweep_portable, always}, {"queue", NULL, always},        {NULL, NULL, NULL},
};

lockdb_status search_choose_kernel(const struct kernel **kernel, lockdb_error *error)
{
    const char *wanted = getenv("LOCKDB_KERNEL");
    char choices[64] = "";
    for (*kernel = search_kernels; (*kernel)->name; ++*kernel) {
        if (!(*kernel)->runs_here())
            continue;
        if (!wanted || !*wanted || strcmp(wanted, (*kernel)->name) == 0)
            return LOCKDB_OK;
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, " %s", (*kernel)->name);
    }
    return FAIL(error, LOCKDB_INVALID,
                "LOCKDB_KERNEL: no kernel %s runs on this processor; unset it or choose from:%s",
                show_string(wanted ? wanted : "").text, choices);
}
