/* Pairs of a name and a target as text, answered by the join. */
#include "base/dictionary.h"
#include "lock/code.h"

enum { ROUND_PAIRS = 1 << 20 };

/* Turns pairs into questions, and answers those. */
static lockdb_status answer_pairs(lockdb_cache *cache, const lockdb_pair *pairs,
                                  lockdb_questions *all, lockdb_error *error)
{
    struct dictionary names = {0};
    uint32_t *sets = allocate(all->count, sizeof *sets);
    lockdb_digits *targets = allocate(all->count, sizeof *targets);
    lockdb_key *keys = sets && targets ? allocate(all->count, sizeof *keys) : NULL;
    lockdb_status status = keys ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    for (uint32_t row = 0; row < all->count; row++)
        all->distances[row] = LOCKDB_UNANSWERED;
    for (uint32_t row = 0; status == LOCKDB_OK && row < all->count; row++) {
        const lockdb_pair *pair = &pairs[row];
        targets[row] = digits_read(pair->target, pair->target_length, false);
        if ((sets[row] = dictionary_intern(&names, pair->name, pair->name_length)) == NO_ENTRY)
            status = FAIL_NO_MEMORY(error);
        else if (names.count > all->key_count)
            keys[all->key_count++] = (lockdb_key){.name = pair->name, .length = pair->name_length};
    }
    dictionary_clear(&names);
    if (status == LOCKDB_OK) {
        all->keys = keys;
        all->sets = sets;
        all->targets = targets;
        status = lockdb_cache_answer(cache, all, error);
    }
    uint32_t bad = 0; /* the digits cannot show a target that is not made of them */
    while (status == LOCKDB_INVALID && all->distances[bad] != LOCKDB_UNANSWERED)
        bad++;
    if (status == LOCKDB_INVALID && keys[sets[bad]].id[0])
        code_parse(&keys[sets[bad]].lock, pairs[bad].target, pairs[bad].target_length,
                   &(lockdb_code){0}, error);
    free(keys);
    free(sets);
    free(targets);
    return status;
}

lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                                     int32_t *distances, size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    while (at < count && status == LOCKDB_OK) {
        lockdb_questions round = {.count = (uint32_t)MIN(count - at, ROUND_PAIRS)};
        round.distances = distances + at;
        status = answer_pairs(cache, pairs + at, &round, error);
        for (const size_t end = at + round.count; at < end && distances[at] != LOCKDB_UNANSWERED;)
            at++;
    }
    if (done)
        *done = at;
    return status;
}
