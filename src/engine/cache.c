#include "engine/cache.h"

#include "lock/error.h"
#include "lock/memory.h"

enum {
    /* 8,192 standard tables take about 85 MB. A full cache is emptied, which needs no bookkeeping.
     */
    MAX_WEIGHT = 8192,
    BLOCKS_PER_WEIGHT = 512, /* a large table's slots take room too */
    ENTRY_BITS = 14,         /* at most half full */
    ENTRIES = 1 << ENTRY_BITS,
};

struct entry {
    uint64_t name[2]; /* padded with zeros */
    lockdb_table *table;
    uint64_t epoch; /* when the name was last located */
};

struct lockdb_cache {
    struct shelf *shelf;
    locate_fn *locate;
    void *context;
    uint64_t epoch;
    uint32_t weight;
    struct entry entries[ENTRIES];
};

lockdb_status cache_new(struct shelf *shelf, locate_fn *locate, void *context, lockdb_cache **cache,
                        lockdb_error *error)
{
    *cache = allocate_zeroed(1, sizeof **cache);
    if (!*cache)
        return FAIL_NO_MEMORY(error);
    (*cache)->shelf = shelf;
    (*cache)->locate = locate;
    (*cache)->context = context;
    return LOCKDB_OK;
}

void cache_distrust(lockdb_cache *cache)
{
    cache->epoch++;
}

static void empty(lockdb_cache *cache)
{
    for (size_t i = 0; cache->weight > 0 && i < ENTRIES; i++) {
        if (cache->entries[i].table) {
            lockdb_unload(cache->entries[i].table);
            cache->entries[i].table = NULL;
        }
    }
    cache->weight = 0;
}

void lockdb_cache_close(lockdb_cache *cache)
{
    if (cache)
        empty(cache);
    free(cache);
}

/* The entry with this name, or the free one where it belongs. */
static inline struct entry *probe(lockdb_cache *cache, const uint64_t name[2])
{
    size_t at =
        (size_t)((name[0] ^ name[1] >> 3) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - ENTRY_BITS));
    for (;; at = (at + 1) % ENTRIES) {
        struct entry *entry = &cache->entries[at];
        if (!entry->table || (entry->name[0] == name[0] && entry->name[1] == name[1]))
            return entry;
    }
}

static void pad_name(const char *name, size_t length, uint64_t padded[2])
{
    padded[0] = padded[1] = 0;
    if (length == ID_DIGITS)
        memcpy(padded, name, ID_DIGITS);
    else if (is_id_prefix(name, length))
        memcpy(padded, name, length);
}

static bool is_same_set(const struct set_row *a, const struct set_row *b)
{
    return strcmp(a->info.id, b->info.id) == 0 &&
           row_check_same(a, b->digest_tail, NULL) == LOCKDB_OK;
}

static __attribute__((noinline)) lockdb_status locate_afresh(lockdb_cache *cache, const char *name,
                                                             size_t length, lockdb_table **table,
                                                             lockdb_error *error)
{
    struct table_source source;
    uint64_t padded[2];
    *table = NULL;
    TRY(cache->locate(cache->context, name, length, &source, error));
    pad_name(name, length, padded);

    struct entry *entry = probe(cache, padded);
    if (entry->table && is_same_set(&entry->table->source.row, &source.row)) {
        *table = entry->table;
        (*table)->source = source;
    } else {
        if (cache->weight >= MAX_WEIGHT) {
            empty(cache);
            entry = probe(cache, padded);
        }
        TRY(table_new(&source, cache->shelf, table, error));
        cache->weight += 1 + block_count((*table)->codes) / BLOCKS_PER_WEIGHT;
        lockdb_unload(entry->table);
    }
    *entry = (struct entry){{padded[0], padded[1]}, *table, cache->epoch};
    return LOCKDB_OK;
}

lockdb_status lockdb_cache_get(lockdb_cache *cache, const char *name, size_t length,
                               lockdb_table **table, lockdb_error *error)
{
    uint64_t padded[2];
    pad_name(name, length, padded);
    const struct entry *entry = probe(cache, padded);
    if (!entry->table || entry->epoch != cache->epoch)
        return locate_afresh(cache, name, length, table, error);
    *table = entry->table;
    return LOCKDB_OK;
}
