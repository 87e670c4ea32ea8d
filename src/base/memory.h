/* Memory, and arrays that grow. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "lockdb.h"

#include <stdlib.h>
#include <string.h>

/*
 * Every allocation passes through these two, so that a test can link its own and fail each in turn.
 * They return NULL only on failure, overflow included. Release with free().
 */
void *allocate_zeroed(size_t count, size_t size);
void *reallocate(void *old, size_t count, size_t size);

static inline void *allocate(size_t count, size_t size)
{
    return reallocate(NULL, count, size);
}

/* A zeroed array is empty; free its `items` when done. */
#define ARRAY_OF(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

struct byte_array {
    char *items;
    size_t count, capacity;
};

struct code_array {
    lockdb_code *items;
    size_t count, capacity;
};

/* Makes room for `extra` more items in any struct of that shape. False if out of memory. */
#define ARRAY_RESERVE(array, extra)                                            \
    ((array)->capacity - (array)->count >= (extra) ||                          \
     array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra), \
                sizeof(__typeof__(*(array)->items))))

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);
bool byte_array_append(struct byte_array *array, const void *bytes, size_t count);

/* Sorts items that each begin with a uint64_t, by that. */
void sort_by_key(void *items, size_t count, size_t item_size);

#endif
