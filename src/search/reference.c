/* The textbook breadth-first search: what every kernel must agree with. LOCKDB_KERNEL=queue. */
#include "base/memory.h"
#include "search/state.h"

#include <string.h>

bool reference_search(struct search *search)
{
    const struct lock *lock = &search->lock;
    struct detours *table = &search->table;
    lockdb_code *queue = allocate(lock->codes, sizeof *queue);
    if (!queue)
        return false;

    uint32_t *distance = table->detour; /* turned into detours at the end */
    uint32_t length = 0;
    if (bits_has(table->unreached, lock->start)) {
        bits_remove(table->unreached, lock->start);
        distance[lock->start] = 0;
        queue[length++] = lock->start;
    }
    for (uint32_t head = 0; head < length; head++) {
        lockdb_code neighbours[MAX_NEIGHBOURS];
        const uint32_t count = lock_neighbours(lock, queue[head], neighbours);
        for (uint32_t i = 0; i < count; i++) {
            if (bits_has(table->unreached, neighbours[i])) {
                bits_remove(table->unreached, neighbours[i]);
                distance[neighbours[i]] = distance[queue[head]] + 1;
                queue[length++] = neighbours[i];
            }
        }
    }

    search->unsettled -= length;
    table->max_distance = length ? (int32_t)distance[queue[length - 1]] : -1;
    memcpy(table->indirect, table->unreached, bits_words(lock->codes) * sizeof(uint64_t));
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t detour = distance[queue[i]] - lock_free_distance(lock, queue[i]);
        set_detour(table, queue[i], detour);
        if (detour > 0)
            bits_add(table->indirect, queue[i]);
    }
    free(queue);
    return true;
}
