#include "base/kernel.h"

#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *kernel_name(enum kernel kernel)
{
    static const char *const names[KERNEL_COUNT] = {"avx2", "avx512", "neon", "portable", "queue"};
    return names[kernel];
}

bool kernel_runs_here(enum kernel kernel)
{
#if defined __x86_64__
    if (kernel <= KERNEL_AVX512)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
               (kernel == KERNEL_AVX2 || __builtin_cpu_supports("avx512f"));
#elif defined __ARM_NEON
    if (kernel == KERNEL_NEON) /* every aarch64 has it, so the portable build uses it too */
        return true;
#endif
    return kernel >= KERNEL_PORTABLE;
}

atomic_bool kernel_has_avx2;

__attribute__((constructor)) static void choose_first(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
#endif
    kernel_choose(&(enum kernel){0}, NULL); /* a bad choice is for the search to report */
}

lockdb_status kernel_choose(enum kernel *kernel, lockdb_error *error)
{
    const char *wanted = getenv("LOCKDB_KERNEL");
    char choices[64] = "";
    for (*kernel = 0; *kernel < KERNEL_COUNT; ++*kernel) {
        if (!kernel_runs_here(*kernel))
            continue;
        if (!wanted || !*wanted || strcmp(wanted, kernel_name(*kernel)) == 0) {
            atomic_store_explicit(&kernel_has_avx2, *kernel <= KERNEL_AVX512, memory_order_relaxed);
            return LOCKDB_OK;
        }
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, " %s", kernel_name(*kernel));
    }
    return FAIL(error, LOCKDB_INVALID,
                "LOCKDB_KERNEL: no kernel %s runs on this processor; unset it or choose from:%s",
                show_string(wanted ? wanted : "").text, choices);
}

/* The public calls that describe the library itself. */

const char *lockdb_version(void)
{
    return LOCKDB_VERSION;
}

lockdb_status lockdb_kernel(const char **name, lockdb_error *error)
{
    enum kernel kernel;
    TRY(kernel_choose(&kernel, error));
    *name = kernel_name(kernel);
    return LOCKDB_OK;
}
