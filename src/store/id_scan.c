#include "store/id_scan.h"

#include "base/error.h"
#include "store/database.h"

#include <string.h>

lockdb_status walk_page(struct walk *walk, struct store *store, struct set_id ids[PAGE_IDS],
                        size_t *count, lockdb_error *error)
{
    size_t found;
    const lockdb_status status = sets_ids_from(store, walk->lowest, ids, PAGE_IDS, &found, error);
    /* Keeping only ids that ascend makes the walk end, whatever the index holds. */
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        if (strcmp(ids[i].text, *count ? ids[*count - 1].text : walk->lowest) > 0)
            ids[(*count)++] = ids[i];
        else
            walk->met_garbage = true;
    }
    if (*count > 0)
        return LOCKDB_OK; /* a failure comes up again on the next page */
    if (status == LOCKDB_OK && walk->met_garbage)
        return FAIL(error, LOCKDB_DAMAGED,
                    "%s: some ids are damaged; save the sound sets with `lockdb merge` into a new "
                    "database and build the rest again",
                    show_bare(store->name).text);
    return status;
}

void walk_pass(struct walk *walk, const struct set_id *id)
{
    memcpy(walk->lowest, id->text, ID_DIGITS);
    walk->lowest[ID_DIGITS] = '+'; /* any suffix sorts after the id and before the next */
}

static lockdb_status read_page(struct walk *walk, struct store *store,
                               struct set_row rows[PAGE_IDS], size_t *count, lockdb_error *error)
{
    struct set_id ids[PAGE_IDS];
    size_t found;
    TRY(walk_page(walk, store, ids, &found, error));
    for (; *count < found; ++*count) {
        TRY(sets_find_indexed(store, ids[*count].text, &rows[*count], error));
        walk_pass(walk, &ids[*count]);
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_list(lockdb *db, lockdb_info_fn *visit, void *context, lockdb_error *error)
{
    struct store *store = &db->file.store;
    struct walk walk = {0};
    for (;;) {
        struct set_row rows[PAGE_IDS];
        size_t count = 0;
        TRY(store_begin_read(store, error));
        const lockdb_status status = read_page(&walk, store, rows, &count, error);
        store_end_read(store);
        for (size_t i = 0; i < count; i++) {
            if (!visit(context, &rows[i].info))
                return FAIL_STOPPED(error);
        }
        if (status != LOCKDB_OK || count == 0)
            return status;
    }
}
