/* The caller's thread reads pages of sets, and settles them in order once the pool has proved them.
 */
#include "upkeep/set_scan.h"

#include "base/memory.h"
#include "base/progress.h"
#include "store/id_scan.h"
#include "store/name_rows.h"
#include "upkeep/verify_record.h"

/* A page ends once it holds this many codes, and a set that has more gets all the threads. */
enum { PAGE_CODES = PAGE_IDS * BLOCK_CODES };

struct item {
    struct set_id id;
    struct record *record; /* NULL if it could not be read, or need not be */
    uint32_t codes;
    lockdb_status status;
    lockdb_error error;
};

struct page {
    struct task task;
    struct verifier *verifiers; /* by worker */
    uint32_t count;
    struct item items[PAGE_IDS];
};

struct scanner {
    struct set_scan *scan;
    struct pool *pool;
    struct page *ring;
    uint32_t ring_size;
    uint64_t read, settled; /* pages */
    uint64_t done, total;   /* sets */
    struct verifier verifiers[MAX_WORKERS];
};

lockdb_status scan_tolerate(struct set_scan *scan, const char *id, lockdb_status status,
                            const lockdb_error *cause, lockdb_error *error)
{
    if (status == LOCKDB_DAMAGED) {
        scan->faults++;
        if (scan->damaged)
            scan->damaged(scan->damage_context, id, cause->message);
        return LOCKDB_OK;
    }
    return error_pass_on(status, cause, error);
}

lockdb_status scan_verdict(const struct set_scan *scan, const char *sequel, lockdb_error *error)
{
    if (scan->faults == 0)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_DAMAGED, "%s: damaged in %llu place%s%s",
                show_bare(scan->source->name).text, (unsigned long long)scan->faults,
                scan->faults == 1 ? "" : "s", sequel);
}

/* A fault of the source goes into the item, to be reported in its turn. */
static lockdb_status read_item(const struct set_scan *scan, struct item *item, lockdb_error *error)
{
    bool is_skipped = false;
    item->status = sets_read_record(scan->source, item->id.text, &item->record, &item->error);
    if (item->status == LOCKDB_NOT_FOUND)
        item->status = sets_fail_unindexed(item->id.text, &item->error);
    if (item->record && scan->skips)
        TRY(scan->skips(scan->context, &item->record->row, &is_skipped, error));
    if (is_skipped) {
        record_free(item->record);
        item->record = NULL;
    }
    item->codes = item->record ? code_count(&item->record->row.info.lock) : 0;
    return item->status == LOCKDB_DAMAGED ? LOCKDB_OK
                                          : error_pass_on(item->status, &item->error, error);
}

static void prove_small_sets(struct task *task, uint32_t worker)
{
    struct page *page = (struct page *)task;
    for (struct item *item = page->items; item < page->items + page->count; item++) {
        if (item->record && item->codes < PAGE_CODES)
            item->status =
                verify_record(&page->verifiers[worker], item->record, NULL, NULL, &item->error);
    }
}

/* Reads the first of `ids`, as many as make a page, and sends them off. */
static lockdb_status read_page(struct scanner *scanner, const struct set_id *ids, size_t *count,
                               lockdb_error *error)
{
    struct page *page = &scanner->ring[scanner->read % scanner->ring_size];
    page->count = 0;
    for (uint32_t codes = 0; page->count < *count && codes < PAGE_CODES; page->count++) {
        struct item *item = &page->items[page->count];
        item->id = ids[page->count];
        TRY(read_item(scanner->scan, item, error));
        codes += item->codes;
    }
    *count = page->count;
    page->task.run = prove_small_sets;
    page->verifiers = scanner->verifiers;
    pool_submit(scanner->pool, &page->task);
    scanner->read++;
    return LOCKDB_OK;
}

static lockdb_status settle_page(struct scanner *scanner, lockdb_error *error)
{
    struct set_scan *scan = scanner->scan;
    struct page *page = &scanner->ring[scanner->settled++ % scanner->ring_size];
    pool_wait(scanner->pool, &page->task);
    for (struct item *item = page->items; item < page->items + page->count; item++) {
        if (item->record && item->codes >= PAGE_CODES)
            item->status = verify_record(&scanner->verifiers[0], item->record, scanner->pool,
                                         scan->options, &item->error);
        TRY(scan_tolerate(scan, item->id.text, item->status, &item->error, error));
        struct record *record = item->record;
        item->record = NULL;
        if (item->status == LOCKDB_OK && scan->keep)
            TRY(scan->keep(scan->context, item->id.text, record, error));
        else
            record_free(record);
    }
    scanner->done += page->count;
    return progress_report(scan->options, scan->stage, scanner->done,
                           MAX(scanner->done, scanner->total), error);
}

/* Settles pages until the ring has room; or all, after the last or one with a large set. */
static lockdb_status make_room(struct scanner *scanner, lockdb_error *error)
{
    const struct page *newest = &scanner->ring[(scanner->read - 1) % scanner->ring_size];
    const bool drains = newest->count == 0 || newest->items[newest->count - 1].codes >= PAGE_CODES;
    while (scanner->read - scanner->settled > (drains ? 0 : scanner->ring_size - 1))
        TRY(settle_page(scanner, error));
    return LOCKDB_OK;
}

static lockdb_status scan_all(struct scanner *scanner, lockdb_error *error)
{
    struct store *source = scanner->scan->source;
    struct id_scan ids_left = {0};
    scanner->total = sets_estimate_count(source);
    for (;;) {
        struct set_id ids[PAGE_IDS];
        lockdb_error cause;
        size_t count;
        TRY(store_begin_read(source, error));
        const lockdb_status listed = id_scan_page(&ids_left, source, ids, &count, &cause);
        const lockdb_status status = read_page(scanner, ids, &count, error);
        store_end_read(source);
        TRY(status);
        TRY(make_room(scanner, error));
        if (count == 0)
            return scan_tolerate(scanner->scan, NULL, listed, &cause, error);
        id_scan_pass(&ids_left, &ids[count - 1]);
    }
}

static lockdb_status scan_named(struct scanner *scanner, const char *const *names, size_t count,
                                lockdb_error *error)
{
    struct store *source = scanner->scan->source;
    scanner->total = count;
    for (size_t i = 0; i < count; i++) {
        struct set_id id;
        TRY(store_begin_read(source, error));
        lockdb_status status = sets_resolve(source, names[i], strlen(names[i]), id.text, error);
        if (status == LOCKDB_OK)
            status = read_page(scanner, &id, &(size_t){1}, error);
        store_end_read(source);
        TRY(status);
        TRY(settle_page(scanner, error));
    }
    return LOCKDB_OK;
}

lockdb_status scan_sets(struct set_scan *scan, const char *const *names, size_t count,
                        lockdb_error *error)
{
    /* A merge needs this too: a damaged index could hide sets from the scan. */
    lockdb_error cause;

    TRY(scan_tolerate(scan, NULL, store_check_integrity(scan->source, scan->options, &cause),
                      &cause, error));

    TRY(scan_tolerate(scan, NULL, names_read(scan->source, NULL, NULL, &cause), &cause, error));

    scan->has_names = scan->source->has_names;

    struct scanner scanner = {.scan = scan, .pool = pool_new(scan->options->jobs)};
    scanner.ring_size = scanner.pool ? 2 * pool_workers(scanner.pool) : 0;
    scanner.ring = allocate_zeroed(scanner.ring_size, sizeof *scanner.ring);
    lockdb_status status;
    if (!scanner.pool || !scanner.ring)
        status = FAIL_NO_MEMORY(error);
    else
        status = count > 0 ? scan_named(&scanner, names, count, error) : scan_all(&scanner, error);

    pool_free(scanner.pool);
    for (size_t i = 0; scanner.ring && i < (size_t)scanner.ring_size * PAGE_IDS; i++)
        record_free(scanner.ring[i / PAGE_IDS].items[i % PAGE_IDS].record);
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        proof_free(scanner.verifiers[worker].proof);
    free(scanner.ring);
    return status;
}
