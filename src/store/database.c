/* Opening a database, and finding its sets. */
#include "store/database.h"

#include "base/memory.h"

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
    const lockdb_status status = files_open(&opened->files, path, mode, &settled, error);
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
    files_close(&db->files);
    free(db->sieve.bits);
    free(db->blocks);
    free(db);
}

lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error)
{
    struct store *store = database_store(db);
    if (db->files.mode == LOCKDB_READ)
        return FAIL(error, LOCKDB_INVALID, "%s: opened only to read; open it with LOCKDB_WRITE",
                    show_bare(db->files.name).text);
    return store->has_tables ? LOCKDB_OK : store_create_tables(store, error);
}

lockdb_status database_look_up(lockdb *db, struct meaning *meaning, lockdb_error *error)
{
    struct files *files = &db->files;
    sieve_expect(&db->sieve, files, 1);
    meaning->met_names = files->has_names;
    for (uint32_t file = 0;
         (file = sieve_next(&db->sieve, meaning->word, meaning->length, file)) < files->count;
         file++)
        TRY(meaning_consult(meaning, files_store(files, file), error));
    return meaning_settle(meaning, files->name, error);
}

lockdb_status lockdb_resolve(lockdb *db, const char *name, char id[LOCKDB_ID_SIZE],
                             lockdb_error *error)
{
    struct meaning meaning = {.word = name, .length = strlen(name)};
    TRY(database_look_up(db, &meaning, error));
    memcpy(id, meaning.row.info.id, LOCKDB_ID_SIZE);
    return LOCKDB_OK;
}

lockdb_status lockdb_find(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                          lockdb_error *error)
{
    struct deadends deadends;
    TRY(deadends_from(&deadends, set, error));
    free(deadends.bits);
    memcpy(id, deadends.digest.id, LOCKDB_ID_SIZE);

    struct meaning meaning = {.word = id, .length = ID_DIGITS, .wants_row = true};
    TRY(database_look_up(db, &meaning, error));
    return row_check_same(&meaning.row, deadends.digest.tail, error);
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
