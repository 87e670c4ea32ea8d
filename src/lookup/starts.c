#include "lookup/starts.h"

#include "base/memory.h"
#include "search/search.h"

enum {
    ALL_STARTS_BYTES = 32 << 20, /* of one cache */
    BYTES_PER_TABLE = 160,       /* its record and buckets, and malloc's share */
    BYTES_PER_STARTS = 2400,     /* likewise */
    SMALL_SEARCH_CODES = 1 << 20,
};

static uint32_t blocks_of(const struct starts *starts)
{
    return block_count(code_count(&starts->lock));
}

static size_t table_cost(const struct starts *starts)
{
    return BYTES_PER_TABLE + blocks_of(starts) * sizeof(struct cached_block);
}

static void set_bytes(struct starts *starts, size_t bytes)
{
    starts->cache->bytes += bytes - starts->bytes;
    starts->cache->starts_bytes += bytes - starts->bytes;
    starts->bytes = bytes;
}

static void free_table(struct starts *starts, struct start_table **link)
{
    struct start_table *table = *link;
    *link = table->older;
    for (uint32_t block = 0, count = blocks_of(starts); block < count; block++)
        block_cache_drop(starts->cache, &table->blocks[block]);
    hash_remove(&starts->by_start, &table->name);
    set_bytes(starts, starts->bytes - table_cost(starts));
    if (table->blocks != &table->only)
        free(table->blocks);
    free(table);
}

void starts_free(struct starts *starts)
{
    if (!starts)
        return;
    while (starts->newest)
        free_table(starts, &starts->newest);
    set_bytes(starts, 0);
    *starts->owner = NULL;
    *starts->link = starts->older;
    if (starts->older)
        starts->older->link = starts->link;
    if (!starts->cache->starts) {
        search_free(starts->cache->search);
        starts->cache->search = NULL;
    }
    hash_free(&starts->by_start);
    free(starts->deadends.bits);
    free(starts);
}

/* All the others go at once: that is rare, and each comes back for the price of a few lookups. */
static void grow(struct starts *starts, size_t bytes)
{
    set_bytes(starts, starts->bytes + bytes);
    if (starts->cache->starts_bytes <= ALL_STARTS_BYTES)
        return;
    for (struct starts *each = starts->cache->starts, *older; each; each = older) {
        older = each->older;
        starts_free(each == starts ? NULL : each);
    }
}

lockdb_status starts_new(struct block_cache *cache, const lockdb_lock *lock, struct starts **owner,
                         lockdb_error *error)
{
    const size_t words = bits_words(code_count(lock));
    uint64_t *bits = allocate_zeroed(words, sizeof *bits);
    struct starts *starts = *owner = bits ? allocate(1, sizeof *starts) : NULL;
    if (!starts) {
        free(bits);
        return FAIL_NO_MEMORY(error);
    }
    *starts = (struct starts){.older = cache->starts,
                              .link = &cache->starts,
                              .owner = owner,
                              .cache = cache,
                              .lock = *lock,
                              .deadends.bits = bits};
    if (starts->older)
        starts->older->link = &starts->older;
    cache->starts = starts;
    grow(starts, BYTES_PER_STARTS + words * sizeof *bits);
    return LOCKDB_OK;
}

/* Out of line, for its large frame. */
static NEVER_INLINE bool put_block(const struct starts *starts, const struct detours *detours,
                                   uint32_t block, struct cached_block *handle)
{
    const lockdb_code first = block * BLOCK_CODES;
    struct decoded_block lists;
    lists.size = block_codes(code_count(&starts->lock), block);
    lists.dead_count = bits_list(starts->deadends.bits, first, lists.size, lists.dead);
    lists.indirect_count = bits_list(detours->indirect, first, lists.size, lists.indirect);
    for (uint32_t i = 0; i < lists.indirect_count; i++)
        lists.detour[i] = detour_of(detours, first + lists.indirect[i]);
    block_cache_drop(starts->cache, handle);
    return block_cache_put(starts->cache, handle, &lists);
}

lockdb_status starts_search_into(const struct starts *starts, struct block_cache *helper,
                                 struct cached_block *blocks, uint32_t wanted, lockdb_info *counts,
                                 lockdb_error *error)
{
    enum kernel kernel;
    if (!helper->search) {
        TRY(kernel_choose(&kernel, error));
        if (!(helper->search = search_new(kernel)))
            return FAIL_NO_MEMORY(error);
    }
    const struct detours *detours;
    lockdb_status status =
        search_table(helper->search, &counts->lock, &starts->deadends, NULL, &detours, error);
    if (status == LOCKDB_OK) {
        counts->reachable = detours->reachable;
        counts->max_distance = detours->max_distance;
    }
    for (uint32_t i = 1, count = blocks_of(starts); status == LOCKDB_OK && i <= count; i++) {
        const uint32_t block = (wanted + i) % count;
        if (!put_block(starts, detours, block, &blocks[block]))
            status = FAIL_NO_MEMORY(error);
    }
    if (code_count(&starts->lock) > SMALL_SEARCH_CODES || !helper->starts) {
        search_free(helper->search);
        helper->search = NULL;
    }
    return status;
}

/* A table that has lost blocks would have to be searched again anyway. */
static void sweep(struct starts *starts)
{
    for (struct start_table **link = &starts->newest; *link;) {
        if ((*link)->blocks[0].cells && (*link)->blocks[blocks_of(starts) - 1].cells)
            link = &(*link)->older;
        else
            free_table(starts, link);
    }
    starts->swept_count = starts->by_start.count;
}

static struct start_table *add_table(struct starts *starts, lockdb_code start)
{
    if (starts->by_start.count > starts->swept_count + starts->swept_count / 4)
        sweep(starts);
    const uint32_t count = blocks_of(starts);
    struct cached_block *blocks = count > 1 ? allocate_zeroed(count, sizeof *blocks) : NULL;
    struct start_table *table =
        count == 1 || blocks
            ? HASH_ADD(&starts->by_start, (const char *)&start, sizeof start, struct start_table)
            : NULL;
    if (!table) {
        free(blocks);
        return NULL;
    }
    table->blocks = blocks ? blocks : &table->only;
    table->older = starts->newest;
    starts->newest = table;
    grow(starts, table_cost(starts));
    return table;
}

lockdb_status starts_search(struct starts *starts, lockdb_code start, uint32_t wanted,
                            lockdb_error *error)
{
    struct start_table *table = starts_match(starts_first(starts, start), start);
    if (!table && !(table = add_table(starts, start)))
        return FAIL_NO_MEMORY(error);
    lockdb_info counts = {.lock = {starts->lock.wheels, starts->lock.slots, start}};
    return starts_search_into(starts, starts->cache, table->blocks, wanted, &counts, error);
}
