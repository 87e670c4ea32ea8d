/* Opening a database, and finding and naming its sets. */
#include "store/database.h"

#include "base/memory.h"
#include "lock/name.h"
#include "store/name_rows.h"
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
    const lockdb_status status = store_file_open(&opened->file, path, mode, &settled, error);
    if (status == LOCKDB_OK)
        *db = opened;
    else
        lockdb_close(opened);
    return status;
}

void lockdb_close(lockdb *db)
{
    if (!db)
        return;
    store_file_close(&db->file);
    free(db->blocks);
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
    struct deadends deadends;
    TRY(deadends_from(&deadends, set, error));
    free(deadends.bits);
    memcpy(id, deadends.digest.id, LOCKDB_ID_SIZE);

    struct set_row row;
    TRY(sets_locate(&db->file.store, id, ID_DIGITS, &row, error));
    return row_check_same(&row, deadends.digest.tail, error);
}

void lockdb_on_clash(lockdb *db, lockdb_clash_fn *clashed, void *context)
{
    db->clashed = clashed;
    db->clash_context = context;
}

void database_tell_clash(const lockdb *db, const struct naming *naming)
{
    if (db->clashed && naming->rival[0])
        db->clashed(db->clash_context, naming->name, naming->rival, naming->id);
}

lockdb_status lockdb_name(lockdb *db, const char *set, const char *name, lockdb_error *error)
{
    struct store *store = &db->file.store;
    char id[LOCKDB_ID_SIZE];
    struct naming naming = {.name = name, .id = id};
    TRY(name_check(name, strlen(name), error));
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(store, error));
    lockdb_status status = sets_resolve(store, set, strlen(set), id, error);
    if (status == LOCKDB_OK)
        status = sets_name(store, &naming, error);
    TRY(store_end_write(store, status, error));
    database_tell_clash(db, &naming);
    return LOCKDB_OK;
}

lockdb_status lockdb_names(lockdb *db, const char *id, lockdb_name_fn *visit, void *context,
                           lockdb_error *error)
{
    struct byte_array names = {0};
    const lockdb_status status = names_read(&db->file.store, id, &names, error);
    for (size_t at = 0; at < names.count; at += strlen(names.items + at) + 1)
        visit(context, names.items + at);
    free(names.items);
    return status;
}
