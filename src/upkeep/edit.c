/* Changes that are all or none: giving names, taking them away, and removing sets. */
#include "base/progress.h"
#include "store/database.h"

/* So that a long list of words can be stopped. */
static lockdb_status report_word(lockdb *db, size_t done, size_t count, lockdb_error *error)
{
    enum { WORDS_PER_REPORT = 256 };
    return (done + 1) % WORDS_PER_REPORT == 0
               ? progress_report(&db->files.options, "changing names and sets", done, count, error)
               : LOCKDB_OK;
}

static lockdb_status give_names(lockdb *db, const char *set, char id[LOCKDB_ID_SIZE],
                                struct naming *namings, size_t count, lockdb_error *error)
{
    struct store *store = database_store(db);
    TRY(store_begin_write(store, error));
    lockdb_status status = lockdb_resolve(db, set, id, error);
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++) {
        if ((status = report_word(db, i, count, error)) == LOCKDB_OK)
            status = sets_name(store, &namings[i], error);
    }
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
static lockdb_status take_names(lockdb *db, const char *const *names, size_t count,
                                struct byte_array *spellings, lockdb_error *error)
{
    struct store *store = database_store(db);
    TRY(store_check_before_deleting(store, PART_NAMES, &db->files.options, error));
    for (size_t i = 0; i < count; i++) {
        struct found_name found;
        TRY(report_word(db, i, count, error));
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
    const lockdb_status status = take_names(db, names, count, &spellings, error);
    free(spellings.items);
    return store_end_write(store, status, error);
}

void lockdb_on_removal(lockdb *db, lockdb_removal_fn *removed, void *context)
{
    db->removed = removed;
    db->removal_context = context;
}

/* What has been deleted, to be told once that is true. */
struct deleted {
    struct byte_array ids;   /* each with its terminator */
    struct byte_array names; /* the same, with an empty one after those of each set; or none */
};

static lockdb_status end_removal(lockdb *db, struct deleted *gone, lockdb_status status,
                                 lockdb_error *error)
{
    status = store_end_write(database_store(db), status, error);
    const char *name = gone->names.items;
    for (size_t at = 0; status == LOCKDB_OK && db->removed && at < gone->ids.count;
         at += LOCKDB_ID_SIZE) {
        db->removed(db->removal_context, gone->ids.items + at, NULL);
        for (; name && *name; name += strlen(name) + 1)
            db->removed(db->removal_context, gone->ids.items + at, name);
        name = name ? name + 1 : NULL;
    }
    free(gone->ids.items);
    free(gone->names.items);
    return status;
}

struct removal {
    char id[LOCKDB_ID_SIZE];
    char name[LOCKDB_NAME_SIZE]; /* as it is stored; empty if the set was given by its id */
};

/* A name serves even if it has lost its set. */
static lockdb_status find_removal(lockdb *db, const char *word, struct removal *removal,
                                  lockdb_error *error)
{
    struct found_name found;
    const lockdb_status status =
        is_whole_id(word, strlen(word))
            ? LOCKDB_NOT_FOUND
            : names_find(database_store(db), word, strlen(word), &found, error);
    if (status == LOCKDB_NOT_FOUND)
        return lockdb_resolve(db, word, removal->id, error);
    TRY(status);
    memcpy(removal->id, found.id, sizeof removal->id);
    memcpy(removal->name, found.spelling, sizeof removal->name);
    /* Damage could hide the name that should keep the set. */
    return names_check(database_store(db), NULL, NULL, error);
}

/* Deletes a set with its names, if it is still there. */
static lockdb_status delete_set(lockdb *db, const char *id, struct deleted *gone,
                                lockdb_error *error)
{
    struct store *store = database_store(db);
    lockdb_status status = sets_have(store, id, error);
    if (status != LOCKDB_OK)
        return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
    TRY(store_check_before_deleting(store, PART_SETS, &db->files.options, error));
    if ((status = names_read(store, id, &gone->names, error)) != LOCKDB_DAMAGED)
        TRY(status);
    if (!byte_array_append(&gone->ids, id, LOCKDB_ID_SIZE) ||
        !byte_array_append(&gone->names, "", 1))
        return FAIL_NO_MEMORY(error);
    TRY(sets_delete(store, id, error));
    return names_delete_all(store, id, error);
}

static lockdb_status remove_one(lockdb *db, const struct removal *removal, struct deleted *gone,
                                lockdb_error *error)
{
    bool has_other_name = false;
    if (*removal->name) {
        TRY(names_delete(database_store(db), removal->name, error));
        TRY(names_exist_for(database_store(db), removal->id, &has_other_name, error));
    }
    return has_other_name ? LOCKDB_OK : delete_set(db, removal->id, gone, error);
}

/* All are found first: one may stand twice, and a deletion changes what a prefix means. */
static lockdb_status remove_all(lockdb *db, const char *const *words, struct removal *removals,
                                size_t count, struct deleted *gone, lockdb_error *error)
{
    for (size_t i = 0; i < count; i++) {
        TRY(report_word(db, i, 2 * count, error));
        TRY(find_removal(db, words[i], &removals[i], error));
    }
    TRY(store_check_before_deleting(database_store(db), PART_NAMES, &db->files.options, error));
    for (size_t i = 0; i < count; i++) {
        TRY(report_word(db, count + i, 2 * count, error));
        TRY(remove_one(db, &removals[i], gone, error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_remove(lockdb *db, const char *const *names, size_t count, lockdb_error *error)
{
    struct deleted gone = {0};
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(database_store(db), error));
    struct removal *removals = allocate_zeroed(count, sizeof *removals);
    const lockdb_status status =
        removals ? remove_all(db, names, removals, count, &gone, error) : FAIL_NO_MEMORY(error);
    free(removals);
    return end_removal(db, &gone, status, error);
}

static lockdb_status remove_unnamed(lockdb *db, struct deleted *gone, lockdb_error *error)
{
    struct store *store = database_store(db);
    int64_t has_names = false;
    TRY(store_check_before_deleting(store, ALL_PARTS, &db->files.options, error));
    TRY(names_check(store, NULL, NULL, error));
    if (store->has_names)
        TRY(store_ask(store, "SELECT EXISTS (SELECT 1 FROM @.lockdb_names)", &has_names, error));
    if (!has_names)
        return FAIL(error, LOCKDB_INVALID,
                    "%s has no names, so every set would go; name those to keep, or remove the "
                    "others by id",
                    show_bare(store->name).text);
    return sets_delete_unnamed(store, &gone->ids, error);
}

lockdb_status lockdb_remove_unnamed(lockdb *db, lockdb_error *error)
{
    struct deleted gone = {0};
    TRY(database_prepare_to_write(db, error));
    TRY(store_begin_write(database_store(db), error));
    return end_removal(db, &gone, remove_unnamed(db, &gone, error), error);
}
