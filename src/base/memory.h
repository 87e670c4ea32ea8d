/* Every allocation passes through here, so that a test can link its own and fail each in turn. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdlib.h>
#include <string.h>

/* These return NULL only on failure, overflow included. Release with free(). */
void *allocate_zeroed(size_t count, size_t size);
void *reallocate(void *old, size_t count, size_t size);

static inline void *allocate(size_t count, size_t size)
{
    return reallocate(NULL, count, size);
}

#endif
