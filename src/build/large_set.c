#include "build/large_set.h"

#include "base/memory.h"
#include "store/set_rows.h"

struct marking {
    struct deadends *deadends;
    const lockdb_set *set;
    uint32_t span; /* codes, in whole words */
};

/* Marking waits for memory, so threads gain although each reads the whole list for its own span. */
static lockdb_status mark_span(void *context, uint32_t index, uint32_t worker, lockdb_error *error)
{
    (void)worker;
    (void)error;
    const struct marking marking = *(struct marking *)context;
    lockdb_code own[4096];
    for (size_t at = 0; at < marking.set->count;) {
        size_t count = 0;
        for (const size_t end = MIN(at + COUNT_OF(own), marking.set->count); at < end; at++) {
            const lockdb_code code = own[count] = marking.set->deadends[at];
            count += code - index * marking.span < marking.span;
        }
        deadends_add(marking.deadends, &(lockdb_set){marking.set->lock, own, count});
    }
    return LOCKDB_OK;
}

lockdb_status large_set_fill(struct large_set *large, const lockdb_set *set, const char *name,
                             uint64_t tag, struct pool *pool, lockdb_error *error)
{
    uint64_t *bits = allocate_zeroed(bits_words(code_count(&set->lock)), sizeof *bits);
    if (!bits)
        return FAIL_NO_MEMORY(error);
    *large = (struct large_set){.lock = set->lock, .deadends.bits = bits, .tag = tag};
    if (name)
        memcpy(large->name, name, strlen(name) + 1);
    const uint32_t spans = set->count < CROWD ? 1 : MIN(pool_workers(pool), 4);
    struct marking marking = {&large->deadends, set,
                              64 * (code_count(&set->lock) / 64 / spans + 1)};
    if (spans > 1)
        return pool_loop(pool, &(struct loop){mark_span, &marking, spans, NULL, NULL}, error);
    deadends_add(&large->deadends, set);
    return LOCKDB_OK;
}

static void identify(struct task *task, uint32_t worker)
{
    (void)worker;
    struct large_set *large = (struct large_set *)task;
    deadends_identify(&large->deadends, &large->lock);
}

lockdb_status large_set_build(struct large_set *large, lockdb *db, struct builder *builder,
                              struct pool *pool, struct record **record, lockdb_error *error)
{
    /* Where no stored set has as many deadends, the search need not wait for the id. */
    struct deadends nameless = {.bits = large->deadends.bits};
    deadends_count(&nameless, &large->lock);
    const bool is_hashed_meanwhile = nameless.count >= CROWD && pool_workers(pool) > 1 &&
                                     !sets_may_have(database_store(db), nameless.count);
    *record = NULL;
    if (is_hashed_meanwhile) {
        large->task.run = identify;
        pool_start(pool, &large->task);
    } else {
        bool is_stored;
        identify(&large->task, 0);
        const struct digest *digest = &large->deadends.digest;
        TRY(sets_contain(database_store(db), digest->id, digest->tail, &is_stored, error));
        if (is_stored)
            return LOCKDB_OK;
    }
    const lockdb_status status =
        build_record(builder, 0, pool, &db->files.options, &large->lock, &nameless, record, error);
    pool_wait(pool, &large->task);
    if (status == LOCKDB_OK)
        record_seal(*record, &large->deadends.digest);
    return status;
}
