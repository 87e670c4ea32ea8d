#include "lookup/table_cache.h"

enum {
    BYTES_PER_ID = 300, /* in the dictionary and a name map, with malloc's share of its table */
    MOST_NAMES = 1 << 18,
    CACHE_BYTES = 32 << 20, /* a batch loads each table once, however many there are */
};

void table_cache_clear(struct table_cache *cache)
{
    for (size_t i = 0; i < cache->tables.count; i++)
        lockdb_unload(cache->tables.items[i]);
    free((void *)cache->tables.items);
    dictionary_clear(&cache->ids);
    *cache = (struct table_cache){cache->blocks, cache->look_up, cache->context,
                                  .budget = cache->budget};
}

/* Looks a word up, and gives its table, which the cache may have already. Unload it. */
static lockdb_status load(struct table_cache *cache, const char *word, size_t length,
                          lockdb_table **table, lockdb_error *error)
{
    /* Most tables have no other block, and it comes with the same statement. */
    struct blob first = {0};
    struct resolver resolver = {word, length, .wants_row = true, .first_block = &first};
    lockdb_status status = cache->look_up(cache->context, &resolver, error);
    const uint32_t number = dictionary_find(&cache->ids, resolver.row.info.id, ID_DIGITS);
    *table = status == LOCKDB_OK && number != NO_ENTRY ? cache->tables.items[number] : NULL;
    if (*table && row_is_same(&(*table)->row, &resolver.row)) {
        (*table)->store = resolver.store;
        (*table)->sharers++;
    } else if (status == LOCKDB_OK) {
        status = table_new(resolver.store, &resolver.row, cache->blocks, table, error);
        /* If the block is bad, that comes up again when it is needed. */
        if (status == LOCKDB_OK && (*table)->lock->codes <= BLOCK_CODES)
            table_put_block(*table, 0, &first, NULL);
    }
    free(first.bytes);
    return status;
}

static void make_room(struct table_cache *cache)
{
    const size_t id_bytes = (size_t)cache->ids.count * BYTES_PER_ID;
    if (id_bytes > cache->budget / 3) /* most of them have lost their tables long ago */
        table_cache_clear(cache);
    while (cache->held > 0 &&
           cache->blocks->bytes + cache->blocks->table_bytes + id_bytes > cache->budget) {
        lockdb_table **table = &cache->tables.items[cache->next_to_go++ % cache->tables.count];
        cache->held -= *table != NULL;
        lockdb_unload(*table);
        *table = NULL;
    }
}

/* Takes the table over, even on failure. */
static lockdb_status keep(struct table_cache *cache, lockdb_table *table, lockdb_error *error)
{
    make_room(cache);
    const uint32_t number = ARRAY_RESERVE(&cache->tables, 1)
                                ? dictionary_intern(&cache->ids, table->row.info.id, ID_DIGITS)
                                : NO_ENTRY;
    if (number == NO_ENTRY) {
        lockdb_unload(table);
        return FAIL_NO_MEMORY(error);
    }
    if (number == cache->tables.count)
        cache->tables.items[cache->tables.count++] = NULL;
    cache->held += !cache->tables.items[number];
    lockdb_unload(cache->tables.items[number]);
    cache->tables.items[number] = table;
    return LOCKDB_OK;
}

lockdb_status table_cache_get(struct table_cache *cache, struct name_map *names, const char *name,
                              size_t length, lockdb_table **table, lockdb_error *error)
{
    if ((*table = table_cache_find(cache, names, name, length)))
        return LOCKDB_OK;
    const char *id = name_map_find(names, name, length);
    lockdb_table *loaded;
    TRY(load(cache, id ? id : name, id ? ID_DIGITS : length, &loaded, error));
    TRY(keep(cache, loaded, error));
    TRY(name_map_add(names, name, length, loaded->row.info.id, error));
    *table = loaded;
    return LOCKDB_OK;
}

static lockdb_status look_up_in_database(void *db, struct resolver *resolver, lockdb_error *error)
{
    return database_look_up(db, resolver, error);
}

lockdb_status lockdb_cache_open(lockdb *db, lockdb_cache **cache, lockdb_error *error)
{
    if (!(*cache = database_blocks(db) ? allocate(1, sizeof **cache) : NULL))
        return FAIL_NO_MEMORY(error);
    **cache =
        (lockdb_cache){db, .tables = {db->blocks, look_up_in_database, db, .budget = CACHE_BYTES}};
    return LOCKDB_OK;
}

void lockdb_cache_close(lockdb_cache *cache)
{
    if (!cache)
        return;
    table_cache_clear(&cache->tables);
    name_map_clear(&cache->names);
    free(cache);
}

lockdb_status cache_refresh(lockdb_cache *cache, lockdb_error *error)
{
    const uint64_t before = cache->version;
    TRY(database_version(cache->db, &cache->version, error));
    if (cache->version != before || cache->names.names.count > MOST_NAMES)
        name_map_clear(&cache->names);
    return LOCKDB_OK;
}

lockdb_status lockdb_cache_get(lockdb_cache *cache, const char *name, size_t length,
                               lockdb_table **table, lockdb_error *error)
{
    *table = is_whole_id(name, length)
                 ? table_cache_find(&cache->tables, &cache->names, name, length)
                 : NULL;
    if (*table)
        return LOCKDB_OK;
    TRY(database_begin_read(cache->db, error));
    lockdb_status status = cache_refresh(cache, error);
    if (status == LOCKDB_OK)
        status = table_cache_get(&cache->tables, &cache->names, name, length, table, error);
    database_end_read(cache->db);
    return status;
}
