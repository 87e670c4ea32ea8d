/* Giving names, and taking them away. */
#include "base/memory.h"
#include "lock/name.h"
#include "store/database.h"
#include "store/name_rows.h"

static lockdb_status give_names(lockdb *db, const char *set, char id[LOCKDB_ID_SIZE],
                                struct naming *namings, size_t count, lockdb_error *error)
{
    struct store *store = database_store(db);
    TRY(store_begin_write(store, error));
    lockdb_status status = lockdb_resolve(db, set, id, error);
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++)
        status = sets_name(store, &namings[i], error);
    TRY(store_end_write(store, status, error));
    for (size_t i = 0; i < count; i++)
        database_tell_clash(db, &namings[i]);
    return LOCKDB_OK;
}

lockdb_status lockdb_name_many(lockdb *db, const char *set, const char *const *names, size_t count,
                               lockdb_error *error)
{
    char id[LOCKDB_ID_SIZE];
    for (size_t i = 0; i < count; i++)
        TRY(name_check(names[i], strlen(names[i]), error));
    TRY(database_prepare_to_write(db, error));
    struct naming *namings = allocate(count, sizeof *namings);
    if (!namings)
        return FAIL_NO_MEMORY(error);
    for (size_t i = 0; i < count; i++)
        namings[i] = (struct naming){.name = names[i], .id = id};
    const lockdb_status status = give_names(db, set, id, namings, count, error);
    free(namings);
    return status;
}

lockdb_status lockdb_name(lockdb *db, const char *set, const char *name, lockdb_error *error)
{
    return lockdb_name_many(db, set, &name, 1, error);
}

static bool is_repeat(const char *const *names, size_t at)
{
    for (size_t i = 0; i < at; i++) {
        if (strcmp(names[i], names[at]) == 0)
            return true;
    }
    return false;
}

static lockdb_status take_names(struct store *store, const char *const *names, size_t count,
                                lockdb_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const lockdb_status status = names_delete(store, names[i], error);
        if (status != LOCKDB_NOT_FOUND)
            TRY(status);
        else if (!is_repeat(names, i))
            return FAIL(error, status, "%s: no set has the name %s; check it against `lockdb list`",
                        show_bare(store->name).text, show_string(names[i]).text);
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_unname(lockdb *db, const char *const *names, size_t count, lockdb_error *error)
{
    struct store *store = database_store(db);
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(store, error));
    return store_end_write(store, take_names(store, names, count, error), error);
}
