/*
 * Listing and exporting sets, with their names. Each file is read a page at a time, in one
 * transaction, and the pages are merged by id and visited once that has ended.
 */
#include "codec/codec.h"
#include "store/database.h"

enum { PAGE_SETS = 128, SETS_IN_ALL_PAGES = 1 << 16 };

/* The names that one set has in any file. */
struct name_pile {
    struct byte_array texts;
    ARRAY_OF(const char *) order;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Leaves each name in `order` once, in order, and empties the pile for the next set. */
static lockdb_status pile_sort(struct name_pile *pile, lockdb_error *error)
{
    size_t count = 0;
    for (size_t at = 0; at < pile->texts.count; at += strlen(pile->texts.items + at) + 1) {
        pile->order.count = count;
        if (!ARRAY_RESERVE(&pile->order, 1))
            return FAIL_NO_MEMORY(error);
        pile->order.items[count++] = pile->texts.items + at;
    }
    const char **names = pile->order.items;
    if (count > 1)
        qsort((void *)names, count, sizeof *names, compare_names);
    pile->texts.count = pile->order.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i - 1], names[i]) != 0)
            names[pile->order.count++] = names[i];
    }
    return LOCKDB_OK;
}

static lockdb_status pile_visit(struct name_pile *pile, lockdb_name_fn *visit, void *context,
                                lockdb_error *error)
{
    TRY(pile_sort(pile, error));
    for (size_t i = 0; i < pile->order.count; i++)
        visit(context, pile->order.items[i]);
    return LOCKDB_OK;
}

static void pile_free(struct name_pile *pile)
{
    free(pile->texts.items);
    free((void *)pile->order.items);
}

static lockdb_status gather_names(lockdb *db, const char *id, struct name_pile *pile,
                                  lockdb_error *error)
{
    for (uint32_t file = 0; (file = bloom_next(&db->bloom, id, strlen(id), file)) < db->files.count;
         file++) {
        struct store *store = files_store(&db->files, file);
        const lockdb_status status = sets_have(store, id, error);
        if (status == LOCKDB_NOT_FOUND)
            continue;
        TRY(status);
        TRY(names_read(store, id, &pile->texts, error));
        TRY(names_check(store, NULL, NULL, error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_names(lockdb *db, const char *id, lockdb_name_fn *visit, void *context,
                           lockdb_error *error)
{
    struct name_pile pile = {0};
    database_refresh(db);
    const lockdb_status gathered = gather_names(db, id, &pile, error);
    const lockdb_status visited = pile_visit(&pile, visit, context, error);
    pile_free(&pile);
    return visited == LOCKDB_OK ? gathered : visited;
}

struct listed {
    struct set_row row;
    struct store *store;
    struct blob first_block; /* only for an export */
    size_t names_begin, names_end;
};

/* One file's place in the listing. It has ended once its page is empty. */
struct file_cursor {
    struct store *store;
    struct id_scan scan;
    struct listed *sets;
    size_t at, count;
    uint64_t listed; /* on all its pages */
    struct byte_array names;
};

struct listing {
    struct file_cursor *pages;
    uint32_t page_count;
    size_t page_sets;
    struct name_pile pile;
    struct code_array deadends;

    lockdb_info_fn *visit; /* with `named`, unless that is NULL; or else `export` alone */
    lockdb_name_fn *named;
    lockdb_set_fn *export;
    void *context;
};

static lockdb_status add_deadends(struct listing *listing, const struct listed *set, uint32_t block,
                                  lockdb_error *error)
{
    struct blob blob = set->first_block;
    struct decoded_block decoded;
    if (block > 0)
        TRY(sets_read_block(set->store, set->row.info.id, block, &blob, error));
    const lockdb_status status = decode_block(&set->row.info, block, &blob, &decoded, error);
    free(block > 0 ? blob.bytes : NULL);
    TRY(status);
    if (!ARRAY_RESERVE(&listing->deadends, decoded.dead_count))
        return FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < decoded.dead_count; i++)
        listing->deadends.items[listing->deadends.count++] = block * BLOCK_CODES + decoded.dead[i];
    return LOCKDB_OK;
}

/* Its names are on the pile. */
static lockdb_status visit_set(struct listing *listing, const struct listed *set,
                               lockdb_error *error)
{
    const lockdb_info *info = &set->row.info;
    struct name_pile *pile = &listing->pile;
    if (!listing->export) {
        if (!listing->visit(listing->context, info))
            return FAIL_STOPPED(error);
        return listing->named ? pile_visit(pile, listing->named, listing->context, error)
                              : LOCKDB_OK;
    }
    listing->deadends.count = 0;
    for (uint32_t block = 0; block < block_count(code_count(&info->lock)); block++)
        TRY(add_deadends(listing, set, block, error));
    TRY(pile_sort(pile, error));
    const lockdb_set whole = {info->lock, listing->deadends.items, listing->deadends.count};
    return listing->export(listing->context, info->id, &whole, pile->order.items, pile->order.count)
               ? LOCKDB_OK
               : FAIL_STOPPED(error);
}

static lockdb_status read_page(const struct listing *listing, struct file_cursor *page,
                               lockdb_error *error)
{
    struct store *store = page->store;
    struct set_id ids[PAGE_SETS];
    size_t found;
    TRY(id_scan_page(&page->scan, store, ids, listing->page_sets, &found, error));
    const bool wants_names = listing->named || listing->export;
    if (wants_names)
        TRY(names_look_for_table(store, error));
    const bool has_names = wants_names && store->has_names;
    for (const struct set_id *id = ids; id < ids + found; id++) {
        struct listed *set = &page->sets[page->count];
        free(set->first_block.bytes);
        *set = (struct listed){.store = store};
        const lockdb_status status =
            listing->export
                ? sets_find_with_block(store, id->text, &set->row, &set->first_block, error)
                : sets_find(store, id->text, &set->row, error);
        TRY(status == LOCKDB_NOT_FOUND ? sets_fail_unindexed(id->text, error) : status);
        set->names_begin = page->names.count;
        if (has_names)
            TRY(names_read(store, id->text, &page->names, error));
        set->names_end = page->names.count;
        page->count++;
        page->listed++;
        id_scan_pass(&page->scan, id);
    }
    if (found > 0)
        return LOCKDB_OK;
    /* All came through indexes. If sets are missing, either a writer or damage has been at work. */
    if (page->listed != sets_count(store))
        TRY(store_check_integrity(store, &(lockdb_options){0}, error));
    return has_names ? names_check(store, NULL, NULL, error) : LOCKDB_OK;
}

static lockdb_status turn_page(const struct listing *listing, struct file_cursor *page,
                               lockdb_error *error)
{
    page->at = page->count = page->names.count = 0;
    TRY(store_begin_read(page->store, error));
    const lockdb_status status = read_page(listing, page, error);
    store_end_read(page->store);
    return page->count > 0 ? LOCKDB_OK : status; /* a failure comes up again on the next page */
}

/* NULL once all pages have ended. */
static const struct listed *lowest_set(const struct listing *listing)
{
    const struct listed *lowest = NULL;
    const char *lowest_id = "g"; /* after every id */
    for (const struct file_cursor *page = listing->pages;
         page < listing->pages + listing->page_count; page++) {
        if (page->count > 0 && strcmp(page->sets[page->at].row.info.id, lowest_id) < 0) {
            lowest = &page->sets[page->at];
            lowest_id = lowest->row.info.id;
        }
    }
    return lowest;
}

/* Takes the set off every page that has it next, and piles up its names. */
static lockdb_status take_set(struct listing *listing, const struct set_row *row,
                              lockdb_error *error)
{
    for (struct file_cursor *page = listing->pages; page < listing->pages + listing->page_count;
         page++) {
        const struct listed *set = &page->sets[page->at];
        if (page->count == 0 || strcmp(set->row.info.id, row->info.id) != 0)
            continue;
        TRY(row_check_same(row, set->row.digest_tail, error));
        if (set->names_end > set->names_begin &&
            !byte_array_append(&listing->pile.texts, page->names.items + set->names_begin,
                               set->names_end - set->names_begin))
            return FAIL_NO_MEMORY(error);
        page->at++;
    }
    return LOCKDB_OK;
}

static lockdb_status visit_sets(struct listing *listing, lockdb_error *error)
{
    for (bool is_first = true;; is_first = false) {
        for (struct file_cursor *page = listing->pages; page < listing->pages + listing->page_count;
             page++) {
            if (is_first || (page->count > 0 && page->at == page->count))
                TRY(turn_page(listing, page, error));
        }
        const struct listed *set = lowest_set(listing);
        if (!set)
            return LOCKDB_OK;
        TRY(take_set(listing, &set->row, error));
        TRY(visit_set(listing, set, error));
    }
}

static lockdb_status list_all(lockdb *db, struct listing *listing, lockdb_error *error)
{
    const uint32_t count = listing->page_count = db->files.count;
    const size_t page_sets = listing->page_sets = MIN(SETS_IN_ALL_PAGES / count + 1, PAGE_SETS);
    struct file_cursor *pages = listing->pages =
        allocate_zeroed(count, sizeof *pages + page_sets * sizeof(struct listed));
    if (!pages)
        return FAIL_NO_MEMORY(error);
    struct listed *sets = (void *)(pages + count);
    for (uint32_t i = 0; i < count; i++)
        pages[i] =
            (struct file_cursor){.store = files_store(&db->files, i), .sets = sets + i * page_sets};
    database_refresh(db);
    const lockdb_status status = visit_sets(listing, error);
    for (size_t i = 0; i < count * page_sets; i++)
        free(sets[i].first_block.bytes);
    for (uint32_t i = 0; i < count; i++)
        free(pages[i].names.items);
    free(pages);
    return status;
}

static lockdb_status export_one(lockdb *db, struct listing *listing, const char *id,
                                lockdb_error *error)
{
    struct listed set = {0};
    struct resolver resolver = {id, ID_DIGITS, .wants_row = true, .first_block = &set.first_block};
    lockdb_status status = database_look_up(db, &resolver, error);
    set.row = resolver.row;
    set.store = resolver.store;
    if (status == LOCKDB_OK)
        status = gather_names(db, id, &listing->pile, error);
    if (status == LOCKDB_OK)
        status = visit_set(listing, &set, error);
    free(set.first_block.bytes);
    return status;
}

lockdb_status lockdb_export(lockdb *db, const char *const *names, size_t count,
                            lockdb_set_fn *visit, void *context, lockdb_error *error)
{
    struct listing listing = {.export = visit, .context = context};
    struct set_id *ids = NULL;
    lockdb_status status =
        count ? database_resolve_all(db, names, count, &ids, error) : list_all(db, &listing, error);
    for (size_t i = 0; i < count && status == LOCKDB_OK; i++)
        status = export_one(db, &listing, ids[i].text, error);
    free(ids);
    free(listing.deadends.items);
    pile_free(&listing.pile);
    return status;
}

lockdb_status lockdb_list_named(lockdb *db, lockdb_info_fn *visit, lockdb_name_fn *named,
                                void *context, lockdb_error *error)
{
    struct listing listing = {.visit = visit, .named = named, .context = context};
    const lockdb_status status = list_all(db, &listing, error);
    pile_free(&listing.pile);
    return status;
}

lockdb_status lockdb_list(lockdb *db, lockdb_info_fn *visit, void *context, lockdb_error *error)
{
    return lockdb_list_named(db, visit, NULL, context, error);
}
