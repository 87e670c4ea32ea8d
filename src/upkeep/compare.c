/* What has changed from one collection to another. Ids tell that; tables only tell how much. */
#include "base/progress.h"
#include "upkeep/collection.h"

enum { MOST_ATTEMPTS = 100 };

struct comparison {
    lockdb *old_db, *new_db;
    bool counts_codes;
    struct collection old, new;
    ARRAY_OF(lockdb_change) changes; /* their texts lie in those two */
};

static lockdb_status add_change(struct comparison *all, const char *name, const char *old_id,
                                const char *new_id, lockdb_error *error)
{
    if (!ARRAY_RESERVE(&all->changes, 1))
        return FAIL_NO_MEMORY(error);
    all->changes.items[all->changes.count++] = (lockdb_change){name, old_id, new_id, -1};
    return LOCKDB_OK;
}

static lockdb_status compare_names(struct comparison *all, lockdb_error *error)
{
    for (uint32_t i = 0; i < all->old.names.count; i++) {
        const char *name = dictionary_text(&all->old.names, i);
        const char *old_id = collection_id_of(&all->old, name);
        const char *new_id = collection_id_of(&all->new, name);
        if (!new_id || strcmp(old_id, new_id) != 0)
            TRY(add_change(all, name, old_id, new_id, error));
    }
    for (uint32_t i = 0; i < all->new.names.count; i++) {
        const char *name = dictionary_text(&all->new.names, i);
        if (!collection_id_of(&all->old, name))
            TRY(add_change(all, name, NULL, collection_id_of(&all->new, name), error));
    }
    return LOCKDB_OK;
}

static lockdb_status compare_unnamed(struct comparison *all, bool is_new, lockdb_error *error)
{
    const struct collection *side = is_new ? &all->new : &all->old;
    for (uint32_t i = 0; i < side->ids.count; i++) {
        const char *id = dictionary_text(&side->ids, i);
        if (!side->members.items[i].is_named && !collection_has(is_new ? &all->old : &all->new, id))
            TRY(add_change(all, id, is_new ? NULL : id, is_new ? id : NULL, error));
    }
    return LOCKDB_OK;
}

static bool count_code(void *count, lockdb_code code, int32_t before, int32_t after)
{
    (void)code;
    *(int32_t *)count += MAX(before, after) >= 0; /* else both distances are -1 */
    return true;
}

static lockdb_status count_between(lockdb_table *before, lockdb_table *after, int32_t *count,
                                   lockdb_error *error)
{
    const lockdb_lock *old = &lockdb_table_info(before)->lock;
    const lockdb_lock *new = &lockdb_table_info(after)->lock;
    if (old->wheels != new->wheels || old->slots != new->slots)
        return LOCKDB_OK;
    *count = 0;
    return lockdb_diff(before, after, NULL, count_code, count, error);
}

static lockdb_status count_codes(const struct comparison *all, lockdb_change *change,
                                 lockdb_error *error)
{
    lockdb_table *before;
    lockdb_table *after = NULL;
    lockdb_status status = lockdb_load(all->old_db, change->old_id, &before, error);
    if (status == LOCKDB_OK)
        status = lockdb_load(all->new_db, change->new_id, &after, error);
    if (status == LOCKDB_OK)
        status = count_between(before, after, &change->codes, error);
    lockdb_unload(before);
    lockdb_unload(after);
    return status;
}

static lockdb_status find_changes(struct comparison *all, lockdb_error *error)
{
    TRY(collection_read(&all->old, all->old_db, error));
    TRY(collection_read(&all->new, all->new_db, error));
    TRY(compare_names(all, error));
    TRY(compare_unnamed(all, false, error));
    TRY(compare_unnamed(all, true, error));
    for (size_t i = 0; all->counts_codes && i < all->changes.count; i++) {
        lockdb_change *change = &all->changes.items[i];
        TRY(progress_report(&all->new_db->files.options, "comparing", i, all->changes.count,
                            error));
        if (change->old_id && change->new_id)
            TRY(count_codes(all, change, error));
    }
    return LOCKDB_OK;
}

static lockdb_status hold(lockdb *db, lockdb_error *error)
{
    TRY(database_begin_read(db, error));
    const lockdb_status status =
        database_version(db, &(uint64_t){0}, error); /* which takes the lock */
    if (status != LOCKDB_OK)
        database_end_read(db);
    return status;
}

/* Whoever holds two files takes them in order of path, so that none waits for another in a ring. */
static lockdb_status find_at_one_moment(struct comparison *all, lockdb_error *error)
{
    const int order = strcmp(all->old_db->files.members->path, all->new_db->files.members->path);
    lockdb *first = order < 0 ? all->old_db : all->new_db;
    lockdb *second = order < 0 ? all->new_db : all->old_db;
    if (order == 0 && !first->files.is_folder && !second->files.is_folder)
        all->old_db = all->new_db = second = first;
    TRY(hold(first, error));
    lockdb_status status = hold(second, error);
    if (status == LOCKDB_OK) {
        status = find_changes(all, error);
        database_end_read(second);
    }
    database_end_read(first);
    return status;
}

static void forget(struct comparison *all)
{
    collection_clear(&all->old);
    collection_clear(&all->new);
    all->changes.count = 0;
}

static int compare_changes(const void *a, const void *b)
{
    return strcmp(((const lockdb_change *)a)->name, ((const lockdb_change *)b)->name);
}

lockdb_status lockdb_compare(lockdb *before, lockdb *after, bool counts_codes,
                             lockdb_change_fn *visit, void *context, lockdb_error *error)
{
    struct comparison all = {before, after, .counts_codes = counts_codes};
    /* The files of a folder cannot all be held, so a set may be gone when its table is wanted. */
    lockdb_status status = LOCKDB_NOT_FOUND;
    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS && status == LOCKDB_NOT_FOUND; attempt++) {
        forget(&all);
        status = find_at_one_moment(&all, error);
    }
    if (status == LOCKDB_OK && all.changes.count > 1)
        qsort(all.changes.items, all.changes.count, sizeof *all.changes.items, compare_changes);
    for (size_t i = 0; status == LOCKDB_OK && i < all.changes.count; i++)
        status = visit(context, &all.changes.items[i]) ? LOCKDB_OK : FAIL_STOPPED(error);
    forget(&all);
    free(all.changes.items);
    return status;
}
