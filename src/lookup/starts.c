#include "lookup/starts.h"

#include "base/memory.h"
#include "search/search.h"

enum {
    ALL_STARTS_BYTES = 32 << 20, /* of one cache */
    SMALL_SEARCH_CODES = 1 << 20,
};

static uint32_t blocks_of(const struct starts *starts)
{
    return block_count(code_count(&starts->lock));
}

static size_t pages_for(const lockdb_lock *lock)
{
    return (code_count(lock) + PAGE_STARTS - 1) / PAGE_STARTS;
}

/* Without any table. */
static size_t bare_bytes(const lockdb_lock *lock)
{
    return sizeof(struct starts) + pages_for(lock) * sizeof(struct start_table *) +
           bits_words(code_count(lock)) * sizeof(uint64_t);
}

static void set_bytes(struct starts *starts, size_t bytes)
{
    starts->cache->bytes += bytes - starts->bytes;
    starts->cache->starts_bytes += bytes - starts->bytes;
    starts->bytes = bytes;
}

static void free_tables(struct starts *starts)
{
    const uint32_t blocks = blocks_of(starts);
    for (size_t number = 0, pages = pages_for(&starts->lock); number < pages; number++) {
        struct start_table *page = starts->pages[number];
        for (size_t i = 0; page && i < PAGE_STARTS; i++) {
            for (uint32_t block = 0; page[i].blocks && block < blocks; block++)
                block_cache_drop(starts->cache, &page[i].blocks[block]);
            free(blocks > 1 ? page[i].blocks : NULL);
        }
        if (page) /* else its memory need never be backed */
            starts->pages[number] = NULL;
        free(page);
    }
    starts->searched = 0;
    set_bytes(starts, bare_bytes(&starts->lock));
}

void starts_free(struct starts *starts)
{
    if (!starts)
        return;
    if (starts->bytes > bare_bytes(&starts->lock))
        free_tables(starts);
    set_bytes(starts, 0);
    *starts->owner = NULL;
    *starts->link = starts->older;
    if (starts->older)
        starts->older->link = starts->link;
    if (!starts->cache->starts) {
        search_free(starts->cache->search);
        starts->cache->search = NULL;
    }
    free(starts->deadends.bits);
    free(starts);
}

/* All go at once: that is rare, and each comes back for the price of some lookups. */
static void make_room(struct starts *starts)
{
    struct block_cache *cache = starts->cache;
    if (cache->starts_bytes <= ALL_STARTS_BYTES)
        return;
    for (struct starts *each = cache->starts, *older; each; each = older) {
        older = each->older;
        starts_free(each == starts ? NULL : each);
    }
    if (cache->starts_bytes > ALL_STARTS_BYTES)
        free_tables(starts);
}

lockdb_status starts_new(struct block_cache *cache, const lockdb_lock *lock, struct starts **owner,
                         lockdb_error *error)
{
    const size_t words = bits_words(code_count(lock));
    uint64_t *bits = allocate_zeroed(words, sizeof *bits);
    struct starts *starts = *owner =
        bits ? allocate_zeroed(1, sizeof *starts + pages_for(lock) * sizeof(struct start_table *))
             : NULL;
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
    set_bytes(starts, bare_bytes(lock));
    make_room(starts);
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

/* NULL if out of memory. */
static struct cached_block *blocks_for(struct starts *starts, lockdb_code start)
{
    struct start_table **page = &starts->pages[start / PAGE_STARTS];
    if (!*page && (*page = allocate_zeroed(PAGE_STARTS, sizeof **page)))
        set_bytes(starts, starts->bytes + PAGE_STARTS * sizeof **page);
    struct start_table *table = *page ? &(*page)[start % PAGE_STARTS] : NULL;
    const uint32_t count = blocks_of(starts);
    if (table && !table->blocks && count == 1)
        table->blocks = &table->only;
    else if (table && !table->blocks &&
             (table->blocks = allocate_zeroed(count, sizeof *table->blocks)))
        set_bytes(starts, starts->bytes + count * sizeof *table->blocks);
    return table ? table->blocks : NULL;
}

lockdb_status starts_search(struct starts *starts, lockdb_code start, uint32_t wanted,
                            lockdb_error *error)
{
    make_room(starts);
    struct cached_block *blocks = blocks_for(starts, start);
    if (!blocks)
        return FAIL_NO_MEMORY(error);
    starts->searched++;
    lockdb_info counts = {.lock = {starts->lock.wheels, starts->lock.slots, start}};
    return starts_search_into(starts, starts->cache, blocks, wanted, &counts, error);
}
