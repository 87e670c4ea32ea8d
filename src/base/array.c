#include "base/array.h"

#include "base/macros.h"
#include "base/memory.h"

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

static inline uint8_t key_byte(const char *item, size_t byte)
{
    uint64_t key;
    memcpy(&key, item, sizeof key);
    return (uint8_t)(key >> 8 * byte);
}

/* Copies the items in order of one byte of their keys, and otherwise in the order they had. */
static void distribute(const char *from, char *to, size_t count, size_t item_size, size_t byte)
{
    size_t places[256] = {0};
    for (size_t i = 0; i < count; i++)
        places[key_byte(from + i * item_size, byte)] += item_size;
    for (size_t value = 0, sum = 0; value < COUNT_OF(places); value++) {
        sum += places[value];
        places[value] = sum;
    }
    for (const char *item = from + count * item_size; item > from;) {
        item -= item_size;
        char *place = to + (places[key_byte(item, byte)] -= item_size);
        for (size_t at = 0; at < item_size; at += sizeof(uint64_t))
            memcpy(place + at, item + at, sizeof(uint64_t));
    }
}

void sort_by_key(void *items, size_t count, size_t item_size)
{
    enum { WORTH_RADIX = 1024 };
    char *spare = count >= WORTH_RADIX ? allocate(count, item_size) : NULL;
    for (size_t byte = 0; spare && byte < sizeof(uint64_t); byte += 2) {
        distribute(items, spare, count, item_size, byte);
        distribute(spare, items, count, item_size, byte + 1);
    }
    if (!spare && count > 1) /* qsort takes no NULL */
        qsort(items, count, item_size, compare_keys);
    free(spare);
}
