/* Lookups in a stored table, which loads its blocks as they are needed. */
#include "lookup/table.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/codec.h"
#include "search/explain.h"
#include "store/set_rows.h"

lockdb_status table_locate(struct table_source *source, const char *name, size_t length,
                           lockdb_error *error)
{
    char id[LOCKDB_ID_SIZE];
    TRY(sets_resolve(source->store, name, length, id, error));
    const lockdb_status status = sets_find(source->store, id, &source->row, error);
    return status == LOCKDB_NOT_FOUND ? sets_fail_missing(source->store, id, error) : status;
}

lockdb_status table_new(const struct table_source *source, struct shelf *shelf,
                        lockdb_table **table, lockdb_error *error)
{
    struct lock lock;
    TRY(lock_init(&lock, &source->row.info.lock, error));
    *table = allocate_zeroed(1, sizeof **table + block_count(lock.codes) * sizeof(struct slot));
    if (!*table)
        return FAIL_NO_MEMORY(error);
    (*table)->lock = lock;
    (*table)->shelf = shelf;
    (*table)->slots = (*table)->own_slots;
    (*table)->source = *source;
    return LOCKDB_OK;
}

void lockdb_unload(lockdb_table *table)
{
    for (uint32_t block = 0; table && block < block_count(table->lock.codes); block++)
        shelf_drop(table->shelf, &table->slots[block]);
    free(table);
}

const lockdb_info *lockdb_table_info(const lockdb_table *table)
{
    return &table->source.row.info;
}

/* Out of line, so that its large frame stays off the path of a lookup. */
static NEVER_INLINE lockdb_status load_block(lockdb_table *table, uint32_t block,
                                             lockdb_error *error)
{
    const lockdb_info *set = &table->source.row.info;
    if (!table->is_reading)
        TRY(store_begin_read(table->source.store, error));
    table->is_reading = true;

    struct blob blob;
    int32_t detours[BLOCK_CODES];
    TRY(sets_read_block(table->source.store, set->id, block, &blob, error));
    const lockdb_status status = decode_block(set, &table->lock, block, &blob, detours, error);
    free(blob.bytes);
    TRY(status);
    if (!shelf_put(table->shelf, &table->slots[block], detours,
                   block_codes(table->lock.codes, block)))
        return FAIL_NO_MEMORY(error);
    return LOCKDB_OK;
}

static lockdb_status finish(lockdb_table *table, lockdb_status status)
{
    if (table->is_reading)
        store_end_read(table->source.store);
    table->is_reading = false;
    return status;
}

static inline lockdb_status slot_for(lockdb_table *table, lockdb_code code,
                                     const struct slot **slot, lockdb_error *error)
{
    if (code >= table->lock.codes)
        return lock_fail_code(table->lock.codes, code, error);
    *slot = &table->slots[code / BLOCK_CODES];
    return (*slot)->cells ? LOCKDB_OK : load_block(table, code / BLOCK_CODES, error);
}

static inline lockdb_status entry_of(void *context, lockdb_code code, int32_t *entry,
                                     lockdb_error *error)
{
    lockdb_table *table = context;
    const struct slot *slot;
    TRY(slot_for(table, code, &slot, error));
    *entry = slot_entry(slot, code % BLOCK_CODES, lock_free_distance(&table->lock, code));
    return LOCKDB_OK;
}

static lockdb_status look_up_group(lockdb_table *table, const lockdb_code *targets, size_t count,
                                   int32_t *distances, size_t *done, lockdb_error *error)
{
    struct lookup lookups[LOOKUP_GROUP];
    size_t aimed = 0;
    for (; aimed < count && targets[aimed] < table->lock.codes; aimed++) {
        lookups[aimed] = table_aim(table, targets[aimed]);
        __builtin_prefetch(lookups[aimed].slot);
    }
    for (*done = 0;;) {
        *done += shelf_look_up(lookups + *done, aimed - *done, distances + *done);
        if (*done == count)
            return LOCKDB_OK;
        const struct slot *slot;
        TRY(slot_for(table, targets[*done], &slot, error));
    }
}

lockdb_status lockdb_distances(lockdb_table *table, const lockdb_code *targets, size_t count,
                               int32_t *distances, size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    for (size_t answered; at < count && status == LOCKDB_OK; at += answered)
        status = look_up_group(table, targets + at, MIN(count - at, LOOKUP_GROUP), distances + at,
                               &answered, error);
    if (done)
        *done = at;
    return finish(table, status);
}

lockdb_status lockdb_distance(lockdb_table *table, lockdb_code target, int32_t *distance,
                              lockdb_error *error)
{
    int32_t entry = 0;
    const lockdb_status status = entry_of(table, target, &entry, error);
    *distance = MAX(entry, -1);
    return finish(table, status);
}

static lockdb_status copy_entries(lockdb_table *table, lockdb_code first, size_t count,
                                  int32_t *entries, lockdb_error *error)
{
    while (count > 0) {
        const struct slot *slot;
        TRY(slot_for(table, first, &slot, error));
        const uint32_t offset = first % BLOCK_CODES;
        const uint32_t run =
            (uint32_t)MIN(count, block_codes(table->lock.codes, first / BLOCK_CODES) - offset);
        lock_free_distances(&table->lock, first, run, entries);
        for (uint32_t i = 0; i < run; i++)
            entries[i] = slot_entry(slot, offset + i, (uint32_t)entries[i]);
        first += run;
        entries += run;
        count -= run;
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_entries(lockdb_table *table, lockdb_code first, size_t count, int32_t *entries,
                             lockdb_error *error)
{
    return finish(table, copy_entries(table, first, count, entries, error));
}

static lockdb_status explain(lockdb_table *table, lockdb_code target, lockdb_answer *answer,
                             lockdb_code **route, lockdb_error *error)
{
    const struct table_view view = {&table->lock, entry_of, table};
    int32_t entry = 0;
    TRY(entry_of(table, target, &entry, error));
    *answer = (lockdb_answer){MAX(entry, -1), LOCKDB_REACHED};
    if (entry < 0)
        return explain_reason(&view, target, &answer->reason, error);
    if (!route)
        return LOCKDB_OK;
    *route = allocate((size_t)entry + 1, sizeof **route);
    if (!*route)
        return FAIL_NO_MEMORY(error);
    return explain_route(&view, target, entry, *route, error);
}

lockdb_status lockdb_explain(lockdb_table *table, lockdb_code target, lockdb_answer *answer,
                             lockdb_code **route, lockdb_error *error)
{
    lockdb_code *found = NULL;
    const lockdb_status status = explain(table, target, answer, route ? &found : NULL, error);
    if (status != LOCKDB_OK)
        free(found);
    if (route)
        *route = status == LOCKDB_OK ? found : NULL;
    return finish(table, status);
}
