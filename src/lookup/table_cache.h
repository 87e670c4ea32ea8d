/* Loaded tables by name, for `lockdb_cache` and for the SQL extension. */
#ifndef LOOKUP_TABLE_CACHE_H
#define LOOKUP_TABLE_CACHE_H

#include "base/pool.h"
#include "lookup/table.h"

/* Finds where the set called `name` is stored now. */
typedef lockdb_status locate_fn(void *context, const char *name, size_t length,
                                struct table_source *source, lockdb_error *error);

enum {
    /* That many standard tables take about 50 MB. A full cache is emptied, which needs no
       bookkeeping. */
    MAX_CACHE_WEIGHT = 16384,
    MIN_INDEX_BITS = 8,
    MAX_INDEX_BITS = 16, /* at most a quarter full */
};

/* A name, padded with zeros. */
struct cache_key {
    uint64_t words[2];
};

struct cache_entry {
    struct cache_key key;
    lockdb_table *table;
    uint64_t epoch; /* when the name was last located */
    bool is_standard;
    struct slot
        slot; /* a standard table keeps its only one here, which saves a lookup a cache miss */
};

struct lockdb_cache {
    struct shelf *shelf;
    struct store *store; /* the only one that `locate` looks in, or NULL */
    struct pool *pool;   /* made when first needed */
    uint32_t jobs;
    locate_fn *locate;
    void *context;
    uint64_t epoch;
    uint32_t count, weight, index_bits;
    uint8_t standard_free_distances[BLOCK_CODES]; /* filled in when first needed */
    /* A hash table of entry numbers, so that the entries lie together. Entry 0 stays empty. */
    uint16_t index[1 << MAX_INDEX_BITS];
    struct cache_entry entries[1 + MAX_CACHE_WEIGHT];
};

lockdb_status cache_new(struct shelf *shelf, locate_fn *locate, void *context, lockdb_cache **cache,
                        lockdb_error *error);

/* From now on, each name is located once more before its table is handed out. */
void cache_distrust(lockdb_cache *cache);

/* All zeros, which no entry has, unless `name` is the prefix of an id. */
struct cache_key cache_key_for_prefix(const char *name, size_t length);

static inline struct cache_key cache_key_for(const char *name, size_t length)
{
    if (length != ID_DIGITS)
        return cache_key_for_prefix(name, length);
    struct cache_key key;
    memcpy(key.words, name, ID_DIGITS);
    return key;
}

/* The number of the entry with this key, or the 0 where it belongs. */
static inline uint16_t *cache_probe(lockdb_cache *cache, struct cache_key key)
{
    const uint64_t hash = (key.words[0] ^ key.words[1] >> 3) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = (size_t)(hash >> (64 - cache->index_bits));;
         at = (at + 1) & ((1U << cache->index_bits) - 1)) {
        const struct cache_key *held = &cache->entries[cache->index[at]].key;
        if ((held->words[0] == key.words[0] && held->words[1] == key.words[1]) ||
            cache->index[at] == 0)
            return &cache->index[at];
    }
}

/* NULL if the name has yet to be located. */
static inline const struct cache_entry *cache_find(lockdb_cache *cache, const char *name,
                                                   size_t length)
{
    const struct cache_entry *entry =
        &cache->entries[*cache_probe(cache, cache_key_for(name, length))];
    return entry->epoch == cache->epoch ? entry : NULL;
}

#endif
