/* Lookups in a stored table, which loads its blocks as they are needed. */
#include "engine/table.h"

#include "lock/error.h"
#include "lock/memory.h"
#include "search/explain.h"
#include "store/codec.h"
#include "store/sets.h"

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
    (*table)->source = *source;
    (*table)->codes = lock.codes;
    return LOCKDB_OK;
}

void lockdb_unload(lockdb_table *table)
{
    for (uint32_t block = 0; table && block < block_count(table->codes); block++)
        shelf_drop(table->shelf, &table->slots[block]);
    free(table);
}

const lockdb_info *lockdb_table_info(const lockdb_table *table)
{
    return &table->source.row.info;
}

/* Out of line, so that its large frame stays off the path of a lookup. */
static __attribute__((noinline)) lockdb_status load_block(lockdb_table *table, uint32_t block,
                                                          lockdb_error *error)
{
    const lockdb_info *set = &table->source.row.info;
    if (!table->is_reading)
        TRY(store_begin_read(table->source.store, error));
    table->is_reading = true;

    struct blob blob;
    int32_t entries[BLOCK_CODES];
    TRY(sets_read_block(table->source.store, set->id, block, &blob, error));
    const lockdb_status status = decode_block(set, &table->lock, block, &blob, entries, error);
    free(blob.bytes);
    TRY(status);
    if (!shelf_put(table->shelf, &table->slots[block], entries, block_codes(table->codes, block)))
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

static inline lockdb_status entry_of(void *context, lockdb_code code, int32_t *entry,
                                     lockdb_error *error)
{
    lockdb_table *table = context;
    if (code >= table->codes)
        return lock_check_codes(table->codes, &(lockdb_code){code}, 1, error);
    const struct slot *slot = &table->slots[code / BLOCK_CODES];
    if (!slot->cells)
        TRY(load_block(table, code / BLOCK_CODES, error));
    *entry = slot_entry(slot, code % BLOCK_CODES);
    return LOCKDB_OK;
}

lockdb_status lockdb_distances(lockdb_table *table, const lockdb_code *targets, size_t count,
                               int32_t *distances, size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t i = 0;
    for (int32_t entry = 0;
         i < count && (status = entry_of(table, targets[i], &entry, error)) == LOCKDB_OK; i++)
        distances[i] = MAX(entry, -1);
    if (done)
        *done = i;
    return finish(table, status);
}

lockdb_status lockdb_distance(lockdb_table *table, lockdb_code target, int32_t *distance,
                              lockdb_error *error)
{
    return lockdb_distances(table, &target, 1, distance, NULL, error);
}

lockdb_status lockdb_entries(lockdb_table *table, lockdb_code first, size_t count, int32_t *entries,
                             lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++)
        status = entry_of(table, first + (lockdb_code)i, &entries[i], error);
    return finish(table, status);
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
