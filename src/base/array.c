#include "base/memory.h"

#include "base/macros.h"

#include <string.h>

bool array_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    size_t larger = *capacity ? *capacity : 64;
    while (larger < needed) {
        if (__builtin_mul_overflow(larger, 2, &larger))
            return false;
    }
    /* Copied, because a `T **` may not be read as a `void **`. */
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = reallocate(items, larger, item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = larger;
    return true;
}

bool byte_array_append(struct byte_array *array, const void *bytes, size_t count)
{
    if (count == 0)
        return true;
    if (!ARRAY_RESERVE(array, count))
        return false;
    memcpy(array->items + array->count, bytes, count);
    array->count += count;
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void sort_by_key(void *items, size_t count, size_t item_size)
{
    if (count > 1) /* qsort takes no NULL */
        qsort(items, count, item_size, compare_keys);
}
