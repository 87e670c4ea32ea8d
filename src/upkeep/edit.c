/* Changes that are all or none: giving names, taking them away, and removing sets. */
#include "store/database.h"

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
    TRY(names_are_possible(names, count, error));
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

/* All are found before any goes, since one may stand twice. */
static lockdb_status take_names(struct store *store, const char *const *names, size_t count,
                                struct byte_array *spellings, lockdb_error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct found_name found;
        const lockdb_status status = names_find(store, names[i], strlen(names[i]), &found, error);
        if (status == LOCKDB_NOT_FOUND)
            return FAIL(error, status, "%s: no set has the name %s; check it against `lockdb list`",
                        show_bare(store->name).text, show_string(names[i]).text);
        if (status != LOCKDB_DAMAGED) /* which is no reason to keep a name */
            TRY(status);
        const char *spelling = status == LOCKDB_OK ? found.spelling : names[i];
        if (!byte_array_append(spellings, spelling, strlen(spelling) + 1))
            return FAIL_NO_MEMORY(error);
    }
    for (size_t at = 0; at < spellings->count; at += strlen(spellings->items + at) + 1)
        TRY(names_delete(store, spellings->items + at, error));
    return LOCKDB_OK;
}

lockdb_status lockdb_unname(lockdb *db, const char *const *names, size_t count, lockdb_error *error)
{
    struct store *store = database_store(db);
    struct byte_array spellings = {0};
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(store, error));
    const lockdb_status status = take_names(store, names, count, &spellings, error);
    free(spellings.items);
    return store_end_write(store, status, error);
}

void lockdb_on_removal(lockdb *db, lockdb_removal_fn *removed, void *context)
{
    db->removed = removed;
    db->removal_context = context;
}

/* `gone` has each set's id, then its names, then an empty text. They are told once that is true. */
static lockdb_status end_removal(lockdb *db, struct byte_array *gone, lockdb_status status,
                                 lockdb_error *error)
{
    status = store_end_write(database_store(db), status, error);
    for (size_t at = 0; status == LOCKDB_OK && db->removed && at < gone->count; at++) {
        const char *id = gone->items + at;
        db->removed(db->removal_context, id, NULL);
        for (at += LOCKDB_ID_SIZE; gone->items[at]; at += strlen(gone->items + at) + 1)
            db->removed(db->removal_context, id, gone->items + at);
    }
    free(gone->items);
    return status;
}

/* Deletes a set that is still there, unless it `yields` to a name that it has left. */
static lockdb_status delete_set(struct store *store, const char *id, bool yields,
                                struct byte_array *gone, lockdb_error *error)
{
    const size_t before = gone->count;
    lockdb_status status = sets_have(store, id, error);
    if (status != LOCKDB_OK)
        return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
    if (!byte_array_append(gone, id, LOCKDB_ID_SIZE))
        return FAIL_NO_MEMORY(error);
    if ((status = names_read(store, id, gone, error)) != LOCKDB_DAMAGED || yields)
        TRY(status);
    if (yields && gone->count > before + LOCKDB_ID_SIZE) {
        gone->count = before;
        return LOCKDB_OK;
    }
    TRY(sets_delete(store, id, error));
    TRY(names_delete_all(store, id, error));
    return byte_array_append(gone, "", 1) ? LOCKDB_OK : FAIL_NO_MEMORY(error);
}

struct removal {
    char id[LOCKDB_ID_SIZE];
    struct found_name name; /* empty if the set was given by its id */
};

/* All are resolved first: one may stand twice, and a deletion changes what a prefix means. */
static lockdb_status remove_all(lockdb *db, const char *const *words, struct removal *removals,
                                size_t count, struct byte_array *gone, lockdb_error *error)
{
    struct store *store = database_store(db);
    for (size_t i = 0; i < count; i++) {
        TRY(lockdb_resolve(db, words[i], removals[i].id, error));
        const size_t length = strlen(words[i]);
        const lockdb_status status =
            is_whole_id(words[i], length)
                ? LOCKDB_OK
                : names_find(store, words[i], length, &removals[i].name, error);
        if (status != LOCKDB_NOT_FOUND)
            TRY(status);
        if (*removals[i].name.spelling) /* damage could hide the name that should keep the set */
            TRY(names_check(store, NULL, NULL, error));
    }
    for (struct removal *each = removals; each < removals + count; each++) {
        const bool is_name = *each->name.spelling;
        if (is_name)
            TRY(names_delete(store, each->name.spelling, error));
        TRY(delete_set(store, each->id, is_name, gone, error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_remove(lockdb *db, const char *const *names, size_t count, lockdb_error *error)
{
    struct byte_array gone = {0};
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(database_store(db), error));
    struct removal *removals = allocate_zeroed(count, sizeof *removals);
    const lockdb_status status =
        removals ? remove_all(db, names, removals, count, &gone, error) : FAIL_NO_MEMORY(error);
    free(removals);
    return end_removal(db, &gone, status, error);
}

static lockdb_status remove_unnamed(struct store *store, struct byte_array *gone,
                                    lockdb_error *error)
{
    int64_t has_names = false;
    TRY(names_check(store, NULL, NULL, error));
    if (store->has_names)
        TRY(store_ask(store, "SELECT EXISTS (SELECT 1 FROM @.lockdb_names)", &has_names, error));
    if (!has_names)
        return FAIL(error, LOCKDB_INVALID,
                    "%s has no names, so every set would go; name those to keep, or remove the "
                    "others by id",
                    show_bare(store->name).text);
    return sets_delete_unnamed(store, gone, error);
}

lockdb_status lockdb_remove_unnamed(lockdb *db, lockdb_error *error)
{
    struct byte_array gone = {0};
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(database_store(db), error));
    return end_removal(db, &gone, remove_unnamed(database_store(db), &gone, error), error);
}
