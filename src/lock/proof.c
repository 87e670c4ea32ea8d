#include "lock/proof.h"

#include "base/macros.h"

/* A part is all the codes that differ only in the last four wheels. */
enum { PART_WHEELS = 4, MAX_PART_CODES = 10000 };

static uint32_t part_codes(const struct lock *lock)
{
    return lock->stride[MIN(lock->wheels, PART_WHEELS)];
}

uint32_t proof_parts(const struct lock *lock)
{
    return lock->codes / part_codes(lock);
}

/* Read as unsigned, the two negative entries are greater than any distance. */
static inline void lower(uint32_t *restrict least, const int32_t *restrict entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        least[i] = MIN(least[i], (uint32_t)entries[i]);
}

static void find_least_neighbours(const struct lock *lock, const int32_t *entries,
                                  lockdb_code first, uint32_t *least)
{
    const size_t size = part_codes(lock);
    const int32_t *own = entries + first;
    for (size_t base = 0, last = lock->slots - 1; base < size; base += last + 1) {
        for (size_t digit = 0; digit <= last; digit++) {
            const uint32_t up = (uint32_t)own[base + (digit == last ? 0 : digit + 1)];
            const uint32_t down = (uint32_t)own[base + (digit == 0 ? last : digit - 1)];
            least[base + digit] = MIN(up, down);
        }
    }
    for (uint32_t wheel = 1; wheel < MIN(lock->wheels, PART_WHEELS); wheel++) {
        const size_t step = lock->stride[wheel];
        const size_t wrap = lock->stride[wheel + 1] - step;
        for (size_t base = 0; base < size; base += step + wrap) {
            lower(least + base, own + base + step, wrap);
            lower(least + base + step, own + base, wrap);
            lower(least + base, own + base + wrap, step);
            lower(least + base + wrap, own + base, step);
        }
    }
    lockdb_code neighbours[MAX_NEIGHBOURS];
    const uint32_t count = lock_neighbours(lock, first, neighbours);
    for (uint32_t i = 2 * PART_WHEELS; i < count; i++)
        lower(least, entries + neighbours[i], size);
}

static inline bool follows(int32_t entry, uint32_t least_neighbour)
{
    const int32_t due =
        (int32_t)least_neighbour < 0 ? LOCKDB_UNREACHED : (int32_t)least_neighbour + 1;
    return entry == LOCKDB_DEADEND || entry == due;
}

bool proof_holds(const struct lock *lock, const int32_t *entries, uint32_t part, lockdb_code *fault)
{
    const uint32_t size = part_codes(lock);
    const lockdb_code first = part * size;
    uint32_t least[MAX_PART_CODES] = {0};
    find_least_neighbours(lock, entries, first, least);

    for (lockdb_code code = first; code < first + size; code++) {
        const int32_t entry = entries[code];
        const bool right = code == lock->start ? entry == 0 || entry == LOCKDB_DEADEND
                                               : follows(entry, least[code - first]);
        if (!right) {
            *fault = code;
            return false;
        }
    }
    return true;
}
