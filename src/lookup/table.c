/* Lookups in a stored table, which loads its blocks as they are needed. */
#include "lookup/table.h"

#include "base/memory.h"
#include "search/explain.h"
#include "store/set_rows.h"

struct block_cache *database_blocks(lockdb *db)
{
    if (!db->blocks)
        db->blocks = block_cache_new();
    return db->blocks;
}

/* A lock of its own stands after a table's blocks. */
static size_t bytes_for(uint32_t codes, bool has_own_lock)
{
    return sizeof(lockdb_table) + block_count(codes) * sizeof(struct cached_block) +
           (has_own_lock ? sizeof(struct lock) : 0);
}

size_t table_bytes(const lockdb_table *table)
{
    return bytes_for(table->lock->codes, table->lock != &table->cache->usual_lock);
}

lockdb_status table_new(const struct table_source *source, struct block_cache *cache,
                        lockdb_table **table, lockdb_error *error)
{
    const lockdb_lock *spec = &source->row.info.lock; /* checked when the row was read */
    const uint32_t codes = code_count(spec);
    const bool has_own_lock =
        cache->usual_lock.wheels > 0 && !is_same_lock(&cache->usual_lock.spec, spec);
    lockdb_table *made = *table = allocate_zeroed(1, bytes_for(codes, has_own_lock));
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->source = *source;
    made->cache = cache;
    made->lock = has_own_lock ? (void *)(made->blocks + block_count(codes)) : &cache->usual_lock;
    return made->lock->wheels > 0 ? LOCKDB_OK : lock_init(made->lock, spec, error);
}

lockdb_status table_locate(void *context, const char *name, size_t length,
                           struct table_source *source, lockdb_error *error)
{
    struct meaning meaning = {.word = name, .length = length, .wants_row = true};
    TRY(database_look_up(context, &meaning, error));
    *source = (struct table_source){meaning.store, meaning.row};
    return LOCKDB_OK;
}

lockdb_status lockdb_load(lockdb *db, const char *name, lockdb_table **table, lockdb_error *error)
{
    *table = NULL;
    struct table_source source;
    TRY(table_locate(db, name, strlen(name), &source, error));
    return database_blocks(db) ? table_new(&source, db->blocks, table, error)
                               : FAIL_NO_MEMORY(error);
}

void lockdb_unload(lockdb_table *table)
{
    if (!table || table->sharers-- > 0)
        return;
    for (uint32_t block = 0; block < block_count(table->lock->codes); block++)
        block_cache_drop(table->cache, &table->blocks[block]);
    starts_free(table->starts);
    if (!table->source.store)
        free(table->cache);
    free(table);
}

const lockdb_info *lockdb_table_info(const lockdb_table *table)
{
    return &table->source.row.info;
}

lockdb_status table_decode(lockdb_table *table, uint32_t block, struct decoded_block *decoded,
                           lockdb_error *error)
{
    const lockdb_info *set = &table->source.row.info;
    if (!table->is_reading)
        TRY(store_begin_read(table->source.store, error));
    table->is_reading = true;

    struct blob blob;
    TRY(sets_read_block(table->source.store, set->id, block, &blob, error));
    const lockdb_status status = decode_block(set, block, &blob, decoded, error);
    free(blob.bytes);
    return status;
}

/* Out of line, so that its large frame stays off the path of a lookup. */
static NEVER_INLINE lockdb_status load_block(lockdb_table *table, uint32_t block,
                                             lockdb_error *error)
{
    if (!table->source.store)
        return starts_search_into(table->starts, table->cache, table->blocks, block,
                                  &table->source.row.info, error);
    struct decoded_block decoded;
    TRY(table_decode(table, block, &decoded, error));
    return block_cache_put(table->cache, &table->blocks[block], &decoded) ? LOCKDB_OK
                                                                          : FAIL_NO_MEMORY(error);
}

lockdb_status table_finish(lockdb_table *table, lockdb_status status)
{
    if (table->is_reading)
        store_end_read(table->source.store);
    table->is_reading = false;
    return status;
}

static inline lockdb_status entry_of(lockdb_table *table, lockdb_code code, int32_t *entry,
                                     lockdb_error *error)
{
    if (code >= table->lock->codes)
        return lock_fail_code(table->lock->codes, code, error);
    const struct lookup lookup = table_aim(table, table->lock, code);
    if (!lookup.block->cells)
        TRY(load_block(table, code / BLOCK_CODES, error));
    *entry = block_entry(lookup.block, lookup.index, lookup.free_distance);
    return LOCKDB_OK;
}

lockdb_status table_entry(void *table, lockdb_code code, int32_t *entry, lockdb_error *error)
{
    return entry_of(table, code, entry, error);
}

lockdb_status lockdb_distance(lockdb_table *table, lockdb_code target, int32_t *distance,
                              lockdb_error *error)
{
    int32_t entry = 0;
    const lockdb_status status = entry_of(table, target, &entry, error);
    *distance = MAX(entry, -1);
    return table_finish(table, status);
}

bool look_up_group(const struct lookup *lookups, size_t count, int32_t *distances)
{
    bool has_all = true;
    for (const struct lookup *each = lookups; each < lookups + count; each++) {
        if (each->block->cells)
            __builtin_prefetch(each->block->cells + each->index * each->block->bits / 8);
        else
            has_all = false;
    }
    for (const struct lookup *each = lookups; each < lookups + count; each++) {
        const int32_t entry = each->block->cells
                                  ? block_entry(each->block, each->index, each->free_distance)
                                  : NOT_AT_HAND;
        *distances++ = entry + (entry == LOCKDB_DEADEND);
    }
    return has_all;
}

static lockdb_status find_distances(lockdb_table *table, const lockdb_code *targets, size_t count,
                                    int32_t *distances, size_t *done, lockdb_error *error)
{
    for (*done = 0; *done < count;) {
        struct lookup lookups[LOOKUP_GROUP];
        const size_t first = *done;
        const size_t size = MIN(count - first, LOOKUP_GROUP);
        size_t aimed = 0;
        for (; aimed < size && targets[first + aimed] < table->lock->codes; aimed++)
            lookups[aimed] = table_aim(table, table->lock, targets[first + aimed]);
        if (look_up_group(lookups, aimed, distances + first))
            *done += aimed;
        for (; *done < first + size; ++*done) {
            TRY(entry_of(table, targets[*done], &distances[*done], error));
            distances[*done] = MAX(distances[*done], -1);
        }
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_distances(lockdb_table *table, const lockdb_code *targets, size_t count,
                               int32_t *distances, size_t *done, lockdb_error *error)
{
    size_t ignored;
    return table_finish(
        table, find_distances(table, targets, count, distances, done ? done : &ignored, error));
}

/* Goes by runs of codes that share all but their last two digits. */
static void fill_free_distances(const struct lock *lock, lockdb_code code, uint32_t count,
                                int32_t *restrict distances)
{
    const uint32_t pair_codes = lock->stride[MIN(lock->wheels, 2)];
    int32_t turns[MAX_SLOTS * MAX_SLOTS];
    for (uint32_t i = 0; i < COUNT_OF(turns); i++)
        turns[i] = lock->pair_turns[0][i];
    for (uint32_t run, low = code % pair_codes; count > 0;
         code += run, distances += run, count -= run, low = 0) {
        const int32_t outer_turns = (int32_t)lock_free_distance(lock, code) - turns[low];
        run = MIN(count, pair_codes - low);
        for (size_t i = 0; i < run; i++)
            distances[i] = outer_turns + turns[low + i];
    }
}

static lockdb_status find_entries(lockdb_table *table, lockdb_code code, size_t count,
                                  int32_t *entries, lockdb_error *error)
{
    for (uint32_t run; count > 0; code += run, entries += run, count -= run) {
        TRY(entry_of(table, code, entries, error));
        const uint32_t block = code / BLOCK_CODES;
        run = (uint32_t)MIN(count, block_codes(table->lock->codes, block) - code % BLOCK_CODES);
        fill_free_distances(table->lock, code, run, entries);
        block_entries(&table->blocks[block], code % BLOCK_CODES, run, entries);
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_entries(lockdb_table *table, lockdb_code first, size_t count, int32_t *entries,
                             lockdb_error *error)
{
    return table_finish(table, find_entries(table, first, count, entries, error));
}

lockdb_status lockdb_explain(lockdb_table *table, lockdb_code target, lockdb_answer *answer,
                             lockdb_code **route, lockdb_error *error)
{
    const struct table_view view = {table->lock, table_entry, table};
    return table_finish(table, explain_target(&view, target, answer, route, error));
}
