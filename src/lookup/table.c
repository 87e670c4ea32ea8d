#include "lookup/table.h"

#include "search/search.h"

enum { SMALL_SEARCH_CODES = 1 << 20, MANY_ROUTES = 512 };

struct block_cache *database_blocks(lockdb *db)
{
    if (!db->blocks)
        db->blocks = block_cache_new(&db->files.options);
    return db->blocks;
}

/* A lock of its own stands after a table's blocks. */
static size_t bytes_for(uint32_t codes, bool has_own_lock)
{
    return sizeof(lockdb_table) + block_count(codes) * sizeof(struct cached_block) +
           (has_own_lock ? sizeof(struct lock) : 0);
}

static size_t bytes_for_starts(uint32_t codes)
{
    return sizeof(struct starts) + bits_words(codes) * sizeof(uint64_t);
}

lockdb_status table_new(struct store *store, const struct set_row *row, struct block_cache *cache,
                        lockdb_table **table, lockdb_error *error)
{
    const lockdb_lock *spec = &row->info.lock; /* checked when the row was read */
    const uint32_t codes = code_count(spec);
    const bool has_own_lock =
        cache && cache->usual_lock.wheels > 0 && !is_same_lock(&cache->usual_lock.spec, spec);
    lockdb_table *made = *table = cache ? allocate_zeroed(1, bytes_for(codes, has_own_lock)) : NULL;
    if (!made)
        return FAIL_NO_MEMORY(error);
    made->store = store;
    made->row = *row;
    made->cache = cache;
    made->lock = has_own_lock ? (void *)(made->blocks + block_count(codes)) : &cache->usual_lock;
    cache->table_bytes += bytes_for(codes, has_own_lock);
    return made->lock->wheels > 0 ? LOCKDB_OK : lock_init(made->lock, spec, error);
}

lockdb_status lockdb_load(lockdb *db, const char *name, lockdb_table **table, lockdb_error *error)
{
    *table = NULL;
    struct resolver resolver = {.word = name, .length = strlen(name), .wants_row = true};
    database_refresh(db);
    TRY(database_look_up(db, &resolver, error));
    return table_new(resolver.store, &resolver.row, database_blocks(db), table, error);
}

/* For a table that keeps no others. */
static void release(lockdb_table *table)
{
    struct block_cache *cache = table->cache;
    const uint32_t codes = table->lock->codes;
    for (uint32_t block = 0; block < block_count(codes); block++)
        block_cache_drop(cache, &table->blocks[block]);
    cache->table_bytes -= bytes_for(codes, table->lock != &cache->usual_lock) +
                          (table->starts ? bytes_for_starts(codes) : 0) +
                          (table->previous ? codes * sizeof *table->previous : 0);
    if (cache->table_bytes == 0) {
        search_free(cache->search);
        cache->search = NULL;
    }
    if (!table->store && !table->parent)
        free(cache);
    free(table->previous);
    free(table->starts);
    free(table);
}

void lockdb_unload(lockdb_table *table)
{
    if (!table || table->sharers-- > 0)
        return;
    if (table->starts) {
        for (size_t i = 0; i < table->starts->kept.count; i++)
            release(table->starts->kept.items[i]);
        free((void *)table->starts->kept.items);
        dictionary_clear(&table->starts->numbers);
    }
    release(table);
}

const lockdb_info *lockdb_table_info(const lockdb_table *table)
{
    return &table->row.info;
}

static lockdb_status read_block(lockdb_table *table, uint32_t block, struct blob *blob,
                                lockdb_error *error)
{
    if (!table->is_reading)
        TRY(store_begin_read(table->store, error));
    table->is_reading = true;
    return sets_read_block(table->store, table->row.info.id, block, blob, error);
}

/* Out of line, so that its large frame stays off the path of a lookup. */
NEVER_INLINE lockdb_status table_put_block(lockdb_table *table, uint32_t block,
                                           const struct blob *blob, lockdb_error *error)
{
    struct decoded_block decoded;
    TRY(decode_block(&table->row.info, block, blob, &decoded, error));
    return block_cache_put(table->cache, &table->blocks[block], &decoded) ? LOCKDB_OK
                                                                          : FAIL_NO_MEMORY(error);
}

static lockdb_status load_block(lockdb_table *table, uint32_t block, lockdb_error *error)
{
    if (!table->store)
        return table_search(table, block, table->cache->options, error);
    struct blob blob;
    TRY(read_block(table, block, &blob, error));
    const lockdb_status status = table_put_block(table, block, &blob, error);
    free(blob.bytes);
    return status;
}

/* With no deadends yet. NULL if out of memory. */
static struct starts *starts_new(const lockdb_table *table)
{
    struct starts *starts = allocate_zeroed(1, bytes_for_starts(table->lock->codes));
    if (starts)
        starts->deadends.bits = starts->bits;
    return starts;
}

static void adopt_starts(lockdb_table *table, struct starts *starts)
{
    table->starts = starts;
    table->cache->table_bytes += bytes_for_starts(table->lock->codes);
}

static NEVER_INLINE lockdb_status add_deadends(lockdb_table *table, uint32_t block,
                                               struct deadends *deadends, lockdb_error *error)
{
    struct blob blob;
    struct decoded_block decoded;
    TRY(read_block(table, block, &blob, error));
    const lockdb_status status = decode_block(&table->row.info, block, &blob, &decoded, error);
    free(blob.bytes);
    TRY(status);
    for (uint32_t i = 0; i < decoded.dead_count; i++)
        bits_add(deadends->bits, block * BLOCK_CODES + decoded.dead[i]);
    deadends->count += decoded.dead_count;
    return LOCKDB_OK;
}

lockdb_status table_read_deadends(lockdb_table *table, lockdb_error *error)
{
    if (table->starts)
        return LOCKDB_OK;
    struct starts *starts = starts_new(table);
    lockdb_status status = starts ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    for (uint32_t block = 0; status == LOCKDB_OK && block < block_count(table->lock->codes);
         block++)
        status = add_deadends(table, block, &starts->deadends, error);
    if (status == LOCKDB_OK)
        adopt_starts(table, starts);
    else
        free(starts);
    return status;
}

lockdb_status lockdb_deadends(lockdb_table *table, lockdb_code **deadends, size_t *count,
                              lockdb_error *error)
{
    *deadends = NULL;
    TRY(table_finish(table, table_read_deadends(table, error)));
    const struct deadends *dead = &table->starts->deadends;
    lockdb_code *out = *deadends = allocate(dead->count, sizeof *out);
    if (!out)
        return FAIL_NO_MEMORY(error);
    for (uint32_t word = 0; word < bits_words(table->lock->codes); word++) {
        for (uint64_t left = dead->bits[word]; left; left &= left - 1)
            *out++ = 64 * word + lowest_bit(left);
    }
    *count = dead->count;
    return LOCKDB_OK;
}

static NEVER_INLINE bool put_searched_block(lockdb_table *table, const struct deadends *deadends,
                                            const struct detours *detours, uint32_t block)
{
    const lockdb_code first = block * BLOCK_CODES;
    struct decoded_block lists;
    lists.size = block_codes(table->lock->codes, block);
    lists.dead_count = bits_list(deadends->bits, first, lists.size, lists.dead);
    lists.indirect_count = bits_list(detours->indirect, first, lists.size, lists.indirect);
    for (uint32_t i = 0; i < lists.indirect_count; i++)
        lists.detour[i] = detour_of(detours, first + lists.indirect[i]);
    block_cache_drop(table->cache, &table->blocks[block]);
    return block_cache_put(table->cache, &table->blocks[block], &lists);
}

/* `search` is working memory, which is kept for the next time if it is small. */
static lockdb_status search_with(struct search **search, lockdb_table *table, uint32_t wanted,
                                 const lockdb_options *report_to, lockdb_error *error)
{
    lockdb_info *info = &table->row.info;
    const struct deadends *deadends = &(table->parent ? table->parent : table)->starts->deadends;
    const struct detours *detours;
    TRY(search_prepare(search, error));
    lockdb_status status = search_table(*search, &info->lock, deadends, report_to, &detours, error);
    if (status == LOCKDB_OK) {
        info->deadends = deadends->count;
        info->reachable = detours->reachable;
        info->max_distance = detours->max_distance;
    }
    for (uint32_t i = 1, count = block_count(table->lock->codes); status == LOCKDB_OK && i <= count;
         i++) {
        if (!put_searched_block(table, deadends, detours, (wanted + i) % count))
            status = FAIL_NO_MEMORY(error);
    }
    if (table->lock->codes > SMALL_SEARCH_CODES) {
        search_free(*search);
        *search = NULL;
    }
    return status;
}

lockdb_status table_search(lockdb_table *table, uint32_t wanted, const lockdb_options *report_to,
                           lockdb_error *error)
{
    return search_with(&table->cache->search, table, wanted, report_to, error);
}

/* A table that stands alone. Its deadends are `bits`, or else those of `set`. */
static lockdb_status table_in_memory(const lockdb_set *set, const uint64_t *bits,
                                     struct search **search, lockdb_table **table,
                                     lockdb_error *error)
{
    struct block_cache *cache = block_cache_new(NULL);
    if (table_new(NULL, &(struct set_row){.info.lock = set->lock}, cache, table, error) !=
        LOCKDB_OK) {
        free(cache);
        return LOCKDB_NO_MEMORY;
    }
    struct starts *starts = starts_new(*table);
    lockdb_status status = starts ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    if (starts) {
        adopt_starts(*table, starts);
        if (bits)
            memcpy(starts->bits, bits, bits_words((*table)->lock->codes) * sizeof *bits);
        deadends_add(&starts->deadends, set);
        deadends_identify(&starts->deadends, &set->lock);
        memcpy((*table)->row.info.id, starts->deadends.digest.id, LOCKDB_ID_SIZE);
        status = search_with(search, *table, 0, NULL, error);
    }
    if (status != LOCKDB_OK) {
        lockdb_unload(*table);
        *table = NULL;
    }
    return status;
}

lockdb_status lockdb_table_of(const lockdb_set *set, lockdb_table **table, lockdb_error *error)
{
    uint32_t codes;
    *table = NULL;
    TRY(lock_check_set(set, &codes, error));
    struct search *search = NULL; /* which most tables would never use again */
    const lockdb_status status = table_in_memory(set, NULL, &search, table, error);
    search_free(search);
    return status;
}

lockdb_status lockdb_table_from(lockdb_table *table, lockdb_code start, lockdb_table **other,
                                lockdb_error *error)
{
    const lockdb_set set = {.lock = {table->lock->wheels, table->lock->slots, start}};
    *other = NULL;
    TRY(lock_check_codes(table->lock->codes, &start, 1, error));
    TRY(table_finish(table, table_read_deadends(table, error)));
    return table_in_memory(&set, table->starts->bits, &table->cache->search, other, error);
}

lockdb_status table_finish(lockdb_table *table, lockdb_status status)
{
    if (table->is_reading)
        store_end_read(table->store);
    table->is_reading = false;
    return status;
}

static inline lockdb_status entry_of(lockdb_table *table, lockdb_code code, int32_t *entry,
                                     lockdb_error *error)
{
    if (code >= table->lock->codes)
        return lock_fail_code(table->lock->codes, code, error);
    const struct cached_block *block = &table->blocks[code / BLOCK_CODES];
    if (!block->cells)
        TRY(load_block(table, code / BLOCK_CODES, error));
    *entry = block_entry(block, code % BLOCK_CODES, lock_free_distance(table->lock, code));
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

lockdb_status lockdb_distances(lockdb_table *table, const lockdb_code *targets, size_t count,
                               int32_t *distances, size_t *done, lockdb_error *error)
{
    enum { AHEAD = 8 }; /* or each lookup would wait for memory */
    const uint32_t codes = table->lock->codes;
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    for (int32_t entry;
         at < count && (status = entry_of(table, targets[at], &entry, error)) == LOCKDB_OK; at++) {
        distances[at] = MAX(entry, -1);
        if (at + AHEAD < count && targets[at + AHEAD] < codes)
            block_prefetch(&table->blocks[targets[at + AHEAD] / BLOCK_CODES],
                           targets[at + AHEAD] % BLOCK_CODES);
    }
    if (done)
        *done = at;
    return table_finish(table, status);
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

lockdb_status table_explain(lockdb_table *table, lockdb_code target, lockdb_answer *answer,
                            lockdb_code **route, lockdb_error *error)
{
    const uint32_t codes = table->lock->codes;
    /* Without the memory for it, it is only slower. */
    if (route && codes <= BLOCK_CODES && !table->previous && ++table->routes > MANY_ROUTES &&
        (table->previous = allocate_zeroed(codes, sizeof *table->previous)))
        table->cache->table_bytes += codes * sizeof *table->previous;
    const struct table_view view = {table->lock, table_entry, table, table->previous};
    return explain_target(&view, target, answer, route, error);
}

lockdb_status lockdb_explain(lockdb_table *table, lockdb_code target, lockdb_answer *answer,
                             lockdb_code **route, lockdb_error *error)
{
    return table_finish(table, table_explain(table, target, answer, route, error));
}
