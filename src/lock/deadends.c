#include "lock/deadends.h"

#include "base/memory.h"

void deadends_add(struct deadends *deadends, const lockdb_set *set)
{
    uint64_t *bits = deadends->bits;
    const lockdb_code *codes = set->deadends;
    const size_t count = set->count;
    /* In a sorted list each update would wait for the last, so walk four parts side by side. */
    const size_t part = count / 4;
    const bool outgrows_cache = code_count(&set->lock) > 1 << 22;
    for (size_t i = 0; i < part; i++) {
        for (size_t j = 0; outgrows_cache && j < 4; j++)
            __builtin_prefetch(&bits[codes[j * part + MIN(i + 8, part - 1)] / 64]);
        for (size_t j = 0; j < 4; j++)
            bits_add(bits, codes[j * part + i]);
    }
    for (size_t i = 4 * part; i < count; i++)
        bits_add(bits, codes[i]);
}

void deadends_mark(struct deadends *deadends, const lockdb_set *set)
{
    memset(deadends->bits, 0, bits_words(code_count(&set->lock)) * sizeof *deadends->bits);
    deadends_add(deadends, set);
}

void deadends_count(struct deadends *deadends, const lockdb_lock *lock)
{
    uint32_t count = 0;
    for (size_t word = 0, words = bits_words(code_count(lock)); word < words; word++)
        count += count_bits(deadends->bits[word]);
    deadends->count = count;
}

void deadends_identify(struct deadends *deadends, const lockdb_lock *lock)
{
    struct digester digester;
    digest_begin(&digester, lock);
    deadends->count = 0;
    uint16_t stretch[DIGEST_STRETCH + LIST_SLACK];
    uint16_t *places = deadends->listed ? deadends->listed : stretch;
    for (uint32_t first = 0, codes = code_count(lock); first < codes; first += DIGEST_STRETCH) {
        const uint32_t count =
            bits_list(deadends->bits, first, MIN(codes - first, DIGEST_STRETCH), places);
        digest_add(&digester, first, places, count);
        deadends->count += count;
    }
    deadends->digest = digest_end(&digester);
}

lockdb_status deadends_from(struct deadends *deadends, const lockdb_set *set, lockdb_error *error)
{
    uint32_t codes;
    TRY(lock_check_set(set, &codes, error));
    *deadends = (struct deadends){.bits = allocate_zeroed(bits_words(codes), sizeof(uint64_t))};
    if (!deadends->bits)
        return FAIL_NO_MEMORY(error);
    deadends_add(deadends, set);
    return LOCKDB_OK;
}
