#include "base/memory.h"
#include "store/database.h"
#include "store/name_rows.h"

static int compare_ids(const void *a, const void *b)
{
    return strcmp(((const struct set_id *)a)->text, ((const struct set_id *)b)->text);
}

/* All names are resolved first: one may stand twice, and a deletion changes what a prefix means. */
static lockdb_status delete_sets(lockdb *db, const char *const *names, struct set_id *ids,
                                 size_t count, lockdb_error *error)
{
    struct store *store = database_store(db);
    for (size_t i = 0; i < count; i++)
        TRY(lockdb_resolve(db, names[i], ids[i].text, error));
    qsort(ids, count, sizeof *ids, compare_ids);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_ids(&ids[i - 1], &ids[i]) == 0)
            continue;
        TRY(sets_delete(store, ids[i].text, error));
        TRY(names_delete_all(store, ids[i].text, error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_remove(lockdb *db, const char *const *names, size_t count, lockdb_error *error)
{
    struct store *store = database_store(db);
    TRY(database_prepare_to_write(db, error));
    struct set_id *ids = allocate(count, sizeof *ids);
    if (!ids)
        return FAIL_NO_MEMORY(error);
    lockdb_status status = store_begin_write(store, error);
    if (status == LOCKDB_OK)
        status = store_end_write(store, delete_sets(db, names, ids, count, error), error);
    free(ids);
    return status;
}
