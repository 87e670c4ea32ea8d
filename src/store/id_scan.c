#include "store/id_scan.h"

#include "store/database.h"

#include <string.h>

enum { PAGE_IDS = 128 };

lockdb_status id_scan_page(struct id_scan *scan, struct store *store, struct set_id *ids,
                           size_t capacity, size_t *count, lockdb_error *error)
{
    size_t found;
    const lockdb_status status = sets_ids_from(store, scan->lowest, ids, capacity, &found, error);
    /* Keeping only ids that ascend makes the scan end, whatever the index holds. */
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        if (strcmp(ids[i].text, *count ? ids[*count - 1].text : scan->lowest) > 0)
            ids[(*count)++] = ids[i];
        else
            scan->met_garbage = true;
    }
    if (*count > 0)
        return LOCKDB_OK; /* a failure comes up again on the next page */
    if (status == LOCKDB_OK && scan->met_garbage)
        return FAIL(error, LOCKDB_DAMAGED,
                    "%s: some ids are damaged; merge the file into a new database, which "
                    "saves its sound sets, and build the rest again",
                    show_bare(store->name).text);
    return status;
}

void id_scan_pass(struct id_scan *scan, const struct set_id *id)
{
    memcpy(scan->lowest, id->text, ID_DIGITS);
    scan->lowest[ID_DIGITS] = '+'; /* any suffix sorts after the id and before the next */
}

lockdb_status lockdb_list(lockdb *db, lockdb_info_fn *visit, void *context, lockdb_error *error)
{
    struct store *store = &db->file.store;
    struct id_scan scan = {0};
    for (;;) {
        struct set_row rows[PAGE_IDS];
        struct set_id ids[PAGE_IDS];
        size_t found;
        size_t count = 0;
        TRY(store_begin_read(store, error));
        lockdb_status status = id_scan_page(&scan, store, ids, PAGE_IDS, &found, error);
        while (count < found &&
               (status = sets_find(store, ids[count].text, &rows[count], error)) == LOCKDB_OK)
            id_scan_pass(&scan, &ids[count++]);
        if (status == LOCKDB_NOT_FOUND)
            status = sets_fail_unindexed(ids[count].text, error);
        store_end_read(store);
        for (size_t i = 0; i < count; i++) {
            if (!visit(context, &rows[i].info))
                return FAIL_STOPPED(error);
        }
        if (status != LOCKDB_OK || count == 0)
            return status;
    }
}
