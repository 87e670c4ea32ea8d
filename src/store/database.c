/* Opening a database, and finding and removing its sets. */
#include "store/database.h"

#include "base/error.h"
#include "base/memory.h"
#include "lookup/table_cache.h"
#include "store/set_rows.h"

#include <string.h>

enum { DEFAULT_WAIT_MS = 60000 };

lockdb_status lockdb_open(const char *path, lockdb_mode mode, const lockdb_options *options,
                          lockdb **db, lockdb_error *error)
{
    *db = NULL;
    if (mode != LOCKDB_READ && mode != LOCKDB_WRITE && mode != LOCKDB_CREATE)
        return FAIL(error, LOCKDB_INVALID, "%d is not a lockdb_mode", (int)mode);
    lockdb_options settled = options ? *options : (lockdb_options){0};
    if (settled.wait_ms == 0)
        settled.wait_ms = DEFAULT_WAIT_MS;

    lockdb *opened = allocate_zeroed(1, sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY(error);
    opened->mode = mode;
    shelf_init(&opened->shelf, SHELF_BYTES);
    const lockdb_status status = store_file_open(&opened->file, path, mode, &settled, error);
    if (status == LOCKDB_OK)
        *db = opened;
    else
        lockdb_close(opened);
    return status;
}

void lockdb_close(lockdb *db)
{
    if (db)
        store_file_close(&db->file);
    free(db);
}

lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error)
{
    struct store *store = &db->file.store;
    if (db->mode == LOCKDB_READ)
        return FAIL(error, LOCKDB_INVALID, "%s: opened only to read; open it with LOCKDB_WRITE",
                    show_bare(store->name).text);
    return store->has_tables ? LOCKDB_OK : store_create_tables(store, error);
}

lockdb_status lockdb_resolve(lockdb *db, const char *name, char id[LOCKDB_ID_SIZE],
                             lockdb_error *error)
{
    return sets_resolve(&db->file.store, name, strlen(name), id, error);
}

lockdb_status lockdb_find(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                          lockdb_error *error)
{
    struct lock lock;
    struct deadends deadends;
    struct digest digest;
    TRY(lock_init(&lock, &set->lock, error));
    TRY(lock_check_codes(lock.codes, set->deadends, set->count, error));
    TRY(deadends_copy(&deadends, &lock, set->deadends, set->count, error));
    deadends_digest(&lock, deadends.codes, deadends.count, &digest);
    deadends_free(&deadends);
    memcpy(id, digest.id, LOCKDB_ID_SIZE);

    bool is_stored;
    TRY(sets_contain(&db->file.store, digest.id, digest.tail, &is_stored, error));
    return is_stored ? LOCKDB_OK : sets_fail_missing(&db->file.store, digest.id, error);
}

static lockdb_status locate(void *context, const char *name, size_t length,
                            struct table_source *source, lockdb_error *error)
{
    lockdb *db = context;
    source->store = &db->file.store;
    TRY(store_begin_read(source->store, error));
    const lockdb_status status = table_locate(source, name, length, error);
    store_end_read(source->store);
    return status;
}

lockdb_status lockdb_cache_open(lockdb *db, lockdb_cache **cache, lockdb_error *error)
{
    TRY(cache_new(&db->shelf, locate, db, cache, error));
    (*cache)->jobs = db->file.options.jobs;
    (*cache)->store = &db->file.store;
    return LOCKDB_OK;
}

lockdb_status lockdb_load(lockdb *db, const char *name, lockdb_table **table, lockdb_error *error)
{
    *table = NULL;
    struct table_source source;
    TRY(locate(db, name, strlen(name), &source, error));
    return table_new(&source, &db->shelf, table, error);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct set_id *)a)->text, ((const struct set_id *)b)->text);
}

/* All names are resolved first: one may stand twice, and a deletion changes what a prefix means. */
static lockdb_status delete_sets(struct store *store, const char *const *names, struct set_id *ids,
                                 size_t count, lockdb_error *error)
{
    for (size_t i = 0; i < count; i++)
        TRY(sets_resolve(store, names[i], strlen(names[i]), ids[i].text, error));
    qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_ids(&ids[i - 1], &ids[i]) != 0)
            TRY(sets_delete(store, ids[i].text, error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_remove(lockdb *db, const char *const *names, size_t count, lockdb_error *error)
{
    struct store *store = &db->file.store;
    TRY(database_prepare_to_write(db, error));
    struct set_id *ids = allocate(count, sizeof *ids);
    if (!ids)
        return FAIL_NO_MEMORY(error);
    lockdb_status status = store_begin_write(store, error);
    if (status == LOCKDB_OK)
        status = store_end_write(store, delete_sets(store, names, ids, count, error), error);
    free(ids);
    return status;
}
