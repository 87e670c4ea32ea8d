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
    for (uint32_t file = 0; file < opened->files.count; file++)
        bloom_forget(&opened->bloom, &opened->files, file);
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
    free(db->bloom.bits);
    free(db->blocks);
    free(db);
}

lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error)
{
    struct store *store = database_store(db);
    if (db->files.mode == LOCKDB_READ)
        return FAIL(error, LOCKDB_INVALID, "%s: opened only to read; open it with LOCKDB_WRITE",
                    show_bare(db->files.name).text);
    store->read_back = 0;
    return store->has_tables ? LOCKDB_OK : store_create_tables(store, error);
}

void database_refresh(lockdb *db)
{
    for (uint32_t file = 0; db->files.is_folder && file < db->files.count; file++) {
        if (file_has_changed(&db->files.members[file])) {
            bloom_forget(&db->bloom, &db->files, file);
            db->changes++;
        }
    }
}

lockdb_status database_version(lockdb *db, uint64_t *version, lockdb_error *error)
{
    database_refresh(db);
    if (!db->files.is_folder) /* SQLite notices another's commit when it next reads */
        TRY(store_ask(database_store(db), "PRAGMA @.data_version", &(int64_t){0}, error));
    *version = db->files.is_folder ? db->changes : store_version(database_store(db));
    return LOCKDB_OK;
}

lockdb_status database_look_up(lockdb *db, struct resolver *resolver, lockdb_error *error)
{
    struct files *files = &db->files;
    TRY(bloom_expect(&db->bloom, files, 1, error));
    for (uint32_t file = 0;
         (file = bloom_next(&db->bloom, resolver->word, resolver->length, file)) < files->count;
         file++)
        TRY(resolver_consult(resolver, files_store(files, file), error));
    return resolver_verdict(resolver, files->name, error);
}

lockdb_status lockdb_resolve(lockdb *db, const char *name, char id[LOCKDB_ID_SIZE],
                             lockdb_error *error)
{
    struct resolver resolver = {.word = name, .length = strlen(name)};
    database_refresh(db);
    TRY(database_look_up(db, &resolver, error));
    memcpy(id, resolver.row.info.id, LOCKDB_ID_SIZE);
    return LOCKDB_OK;
}

lockdb_status lockdb_find(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                          lockdb_error *error)
{
    struct deadends deadends;
    TRY(deadends_from(&deadends, set, error));
    deadends_identify(&deadends, &set->lock);
    free(deadends.bits);
    memcpy(id, deadends.digest.id, LOCKDB_ID_SIZE);

    struct resolver resolver = {.word = id, .length = ID_DIGITS, .wants_row = true};
    database_refresh(db);
    TRY(database_look_up(db, &resolver, error));
    return row_check_same(&resolver.row, deadends.digest.tail, error);
}

void lockdb_on_clash(lockdb *db, lockdb_clash_fn *clashed, void *context)
{
    db->clashed = clashed;
    db->clash_context = context;
}

void database_tell_clash(lockdb *db, const struct naming *naming)
{
    db->clashes += naming->rival[0] != '\0';
    if (db->clashed && naming->rival[0])
        db->clashed(db->clash_context, naming->name, naming->rival, naming->id);
}

lockdb_status database_resolve_all(lockdb *db, const char *const *words, size_t count,
                                   struct set_id **ids, lockdb_error *error)
{
    if (!(*ids = allocate_zeroed(count, sizeof **ids)))
        return FAIL_NO_MEMORY(error);
    database_refresh(db);
    TRY(bloom_expect(&db->bloom, &db->files, count, error));
    for (size_t i = 0; i < count; i++) {
        struct resolver resolver = {.word = words[i], .length = strlen(words[i])};
        TRY(database_look_up(db, &resolver, error));
        memcpy((*ids)[i].text, resolver.row.info.id, LOCKDB_ID_SIZE);
    }
    return LOCKDB_OK;
}
