/* Listing sets. A page of them is read in one transaction, and visited once that has ended. */
#include "store/database.h"
#include "store/id_scan.h"
#include "store/name_rows.h"

#include <stdlib.h>

enum { PAGE_SETS = 128 };

struct page {
    size_t count;
    struct set_row rows[PAGE_SETS];
    size_t names_end[PAGE_SETS];
    struct byte_array names;
};

/* After a failure, the page has the sets that came before it. */
static lockdb_status read_page(struct page *page, struct id_scan *scan, struct store *store,
                               bool wants_names, lockdb_error *error)
{
    struct set_id ids[PAGE_SETS];
    size_t found;
    TRY(id_scan_page(scan, store, ids, PAGE_SETS, &found, error));
    if (wants_names)
        TRY(names_look_for_table(store, error));
    for (const struct set_id *id = ids; id < ids + found; id++) {
        lockdb_status status = sets_find(store, id->text, &page->rows[page->count], error);
        TRY(status == LOCKDB_NOT_FOUND ? sets_fail_unindexed(id->text, error) : status);
        if (wants_names && store->has_names)
            status = names_read(store, id->text, &page->names, error);
        page->names_end[page->count++] = page->names.count;
        TRY(status);
        id_scan_pass(scan, id);
    }
    return LOCKDB_OK;
}

static bool visit_page(const struct page *page, lockdb_info_fn *visit, lockdb_name_fn *named,
                       void *context)
{
    for (size_t set = 0, at = 0; set < page->count; set++) {
        if (!visit(context, &page->rows[set].info))
            return false;
        for (; named && at < page->names_end[set]; at += strlen(page->names.items + at) + 1)
            named(context, page->names.items + at);
    }
    return true;
}

lockdb_status lockdb_list_named(lockdb *db, lockdb_info_fn *visit, lockdb_name_fn *named,
                                void *context, lockdb_error *error)
{
    struct store *store = &db->file.store;
    struct id_scan scan = {0};
    for (;;) {
        struct page page = {0};
        TRY(store_begin_read(store, error));
        const lockdb_status status = read_page(&page, &scan, store, named != NULL, error);
        store_end_read(store);
        const bool goes_on = visit_page(&page, visit, named, context);
        free(page.names.items);
        if (!goes_on)
            return FAIL_STOPPED(error);
        if (status != LOCKDB_OK || page.count == 0)
            return status;
    }
}

lockdb_status lockdb_list(lockdb *db, lockdb_info_fn *visit, void *context, lockdb_error *error)
{
    return lockdb_list_named(db, visit, NULL, context, error);
}
