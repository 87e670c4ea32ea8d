#include "base/memory.h"

void *allocate_zeroed(size_t count, size_t size)
{
    return calloc(count ? count : 1, size);
}

void *reallocate(void *old, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return NULL;
    return realloc(old, bytes ? bytes : 1);
}
