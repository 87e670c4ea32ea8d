/* The caller's thread reads pages of sets, and settles each once the pool has proved it. */
#include "upkeep/set_scan.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "store/id_scan.h"
#include "store/integrity.h"
#include "store/name_rows.h"
#include "upkeep/verify_record.h"

enum {
    PAGE_IDS = 128,
    /* A page ends once it holds this many codes, and a set that has more gets all the threads. */
    PAGE_CODES = PAGE_IDS * BLOCK_CODES,
    /* So many ids are listed at a time: their part of the index fits in SQLite's cache. */
    STRETCH_IDS = 32768,
};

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
    struct set_id *named; /* the sets to scan; none means all */
    size_t named_count;
    struct pool *pool;
    struct page *ring;
    uint32_t ring_size;
    uint64_t read, settled; /* pages */
    uint64_t done, total;   /* sets */
    struct set_id *ids;     /* STRETCH_IDS of them */
    uint64_t listed_in;     /* the version of the file that had those */
    struct verifier verifiers[MAX_WORKERS];
};

/* Removing a set helps only where the file around it is sound. */
static void give_cure(const struct set_scan *scan, lockdb_error *fault)
{
    char *advice = strstr(fault->message, SET_ADVICE);
    if (!advice)
        return;
    *advice = '\0';
    const char *cure = scan->is_file_damaged     ? "; " FILE_CURE
                       : scan->checks_file_first ? "; remove it and build it again"
                                                 : "; build it again";
    if (scan->db->files.is_folder)
        error_format(fault, "%s: %s%s", show_bare(scan->source->name).text, fault->message, cure);
    else
        error_format(fault, "%s%s", fault->message, cure);
}

/* Reports LOCKDB_DAMAGED as a fault and turns it into LOCKDB_OK. `id` may be NULL. */
static lockdb_status scan_tolerate(struct set_scan *scan, const char *id, lockdb_status status,
                                   lockdb_error *cause, lockdb_error *error)
{
    if (status != LOCKDB_DAMAGED)
        return error_pass_on(status, cause, error);
    scan->faults++;
    scan->is_file_damaged |= !id;
    give_cure(scan, cause);
    if (scan->damaged)
        scan->damaged(scan->damage_context, id, cause->message);
    return LOCKDB_OK;
}

lockdb_status scan_verdict(const struct set_scan *scan, const char *sequel, lockdb_error *error)
{
    if (scan->faults == 0)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_DAMAGED, "%s: damaged in %llu place%s%s",
                show_bare(scan->db->files.name).text, (unsigned long long)scan->faults,
                scan->faults == 1 ? "" : "s", sequel);
}

/* A fault of the source goes into the item, to be reported in its turn. */
static lockdb_status read_item(const struct scanner *scanner, struct item *item,
                               lockdb_error *error)
{
    struct store *source = scanner->scan->source;
    item->status = sets_read_record(source, item->id.text, &item->record, &item->error);
    item->codes = item->record ? code_count(&item->record->row.info.lock) : 0;
    if (item->status == LOCKDB_NOT_FOUND && store_version(source) == scanner->listed_in)
        item->status = sets_fail_unindexed(item->id.text, &item->error);
    if (item->status == LOCKDB_NOT_FOUND) /* it has been removed since */
        return scanner->named_count == 0 ? LOCKDB_OK
                                         : sets_fail_missing(source->name, item->id.text, error);
    return item->status == LOCKDB_DAMAGED ? LOCKDB_OK
                                          : error_pass_on(item->status, &item->error, error);
}

/* Reads the first of `ids`, as many as make a page. */
static lockdb_status read_page(const struct scanner *scanner, struct page *page,
                               const struct set_id *ids, size_t count, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    uint32_t codes = 0;
    page->count = 0;
    TRY(store_begin_read(scanner->scan->source, error));
    while (status == LOCKDB_OK && page->count < MIN(count, PAGE_IDS) && codes < PAGE_CODES) {
        struct item *item = &page->items[page->count];
        item->id = ids[page->count++];
        status = read_item(scanner, item, error);
        codes += item->codes;
    }
    store_end_read(scanner->scan->source);
    return status;
}

static lockdb_status skip_copied(struct page *page, struct store *copies, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    TRY(store_begin_read(copies, error));
    for (struct item *item = page->items; status == LOCKDB_OK && item < page->items + page->count;
         item++) {
        bool has_copy = false;
        if (item->record)
            status = sets_contain(copies, item->id.text, item->record->row.digest_tail, &has_copy,
                                  error);
        if (has_copy) {
            record_free(item->record);
            item->record = NULL;
        }
    }
    store_end_read(copies);
    return status;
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

static lockdb_status settle_page(struct scanner *scanner, lockdb_error *error)
{
    struct set_scan *scan = scanner->scan;
    struct page *page = &scanner->ring[scanner->settled++ % scanner->ring_size];
    pool_wait(scanner->pool, &page->task);
    for (struct item *item = page->items; item < page->items + page->count; item++) {
        if (item->status == LOCKDB_NOT_FOUND)
            continue;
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

/* Reads, proves and settles the first `count` of the scanner's ids. */
static lockdb_status scan_listed(struct scanner *scanner, size_t count, lockdb_error *error)
{
    const struct set_scan *scan = scanner->scan;
    for (size_t done = 0; done < count;) {
        struct page *page = &scanner->ring[scanner->read++ % scanner->ring_size];
        TRY(read_page(scanner, page, scanner->ids + done, count - done, error));
        struct store *copies = scan->copies ? scan->copies(scan->context) : NULL;
        if (copies)
            TRY(skip_copied(page, copies, error));
        page->task.run = prove_small_sets;
        page->verifiers = scanner->verifiers;
        pool_submit(scanner->pool, &page->task);
        done += page->count;

        const bool drains = done == count || page->items[page->count - 1].codes >= PAGE_CODES;
        while (scanner->read - scanner->settled > (drains ? 0 : scanner->ring_size - 1))
            TRY(settle_page(scanner, error));
    }
    return LOCKDB_OK;
}

/*
 * The index leads to the sets, since it also finds those beyond a damaged page. Each stretch of it
 * is then read in the order of the file.
 */
static lockdb_status scan_all(struct scanner *scanner, lockdb_error *error)
{
    struct store *source = scanner->scan->source;
    struct id_scan ids_left = {0};
    scanner->total += sets_count(source);
    for (;;) {
        lockdb_error cause;
        size_t count;
        const lockdb_status listed =
            id_scan_page(&ids_left, source, scanner->ids, STRETCH_IDS, &count, &cause);
        if (count == 0)
            return scan_tolerate(scanner->scan, NULL, listed, &cause, error);
        scanner->listed_in = store_version(source);
        id_scan_pass(&ids_left, &scanner->ids[count - 1]);
        sort_by_key(scanner->ids, count, sizeof *scanner->ids);
        TRY(scan_listed(scanner, count, error));
    }
}

/* Of a folder's files, each is asked only for the sets that it has. */
static lockdb_status scan_named(struct scanner *scanner, lockdb_error *error)
{
    struct store *source = scanner->scan->source;
    scanner->total = scanner->named_count;
    for (size_t i = 0; i < scanner->named_count; i++) {
        *scanner->ids = scanner->named[i];
        const lockdb_status status = sets_have(source, scanner->ids->text, error);
        if (status == LOCKDB_NOT_FOUND)
            continue;
        TRY(status);
        scanner->listed_in = store_version(source);
        TRY(scan_listed(scanner, 1, error));
    }
    return LOCKDB_OK;
}

static lockdb_status check_pages(struct set_scan *scan, lockdb_error *error)
{
    lockdb_error cause;
    return scan_tolerate(scan, NULL, store_check_integrity(scan->source, scan->options, &cause),
                         &cause, error);
}

static lockdb_status scan_file(struct scanner *scanner, struct store *source, lockdb_error *error)
{
    struct set_scan *scan = scanner->scan;
    lockdb_error cause;
    scan->source = source;
    scan->is_file_damaged = false;
    if (scan->checks_file_first)
        TRY(check_pages(scan, error));
    source->names_checked_in = 0;
    TRY(scan_tolerate(scan, NULL, names_check(source, NULL, NULL, &cause), &cause, error));
    const lockdb_status looked = names_look_for_table(source, error);
    if (looked != LOCKDB_DAMAGED) /* which has just been told */
        TRY(looked);
    scan->has_names = source->has_names;
    TRY(scanner->named_count == 0 ? scan_all(scanner, error) : scan_named(scanner, error));
    return scan->checks_file_first ? LOCKDB_OK : check_pages(scan, error);
}

static lockdb_status scan_files(struct scanner *scanner, const char *const *names,
                                lockdb_error *error)
{
    lockdb *db = scanner->scan->db;
    for (size_t i = 0; i < scanner->named_count; i++)
        TRY(lockdb_resolve(db, names[i], scanner->named[i].text, error));
    for (uint32_t file = 0; file < db->files.count; file++)
        TRY(scan_file(scanner, files_store(&db->files, file), error));
    return LOCKDB_OK;
}

lockdb_status scan_sets(struct set_scan *scan, const char *const *names, size_t count,
                        lockdb_error *error)
{
    struct scanner scanner = {.scan = scan,
                              .named = allocate_zeroed(count, sizeof *scanner.named),
                              .named_count = count,
                              .pool = pool_new(scan->options->jobs)};
    scanner.ring_size = scanner.pool ? 2 * pool_workers(scanner.pool) : 0;
    scanner.ring = allocate_zeroed(scanner.ring_size, sizeof *scanner.ring);
    scanner.ids = allocate_zeroed(STRETCH_IDS, sizeof *scanner.ids);
    const lockdb_status status = scanner.named && scanner.pool && scanner.ring && scanner.ids
                                     ? scan_files(&scanner, names, error)
                                     : FAIL_NO_MEMORY(error);

    pool_free(scanner.pool);
    for (size_t i = 0; scanner.ring && i < (size_t)scanner.ring_size * PAGE_IDS; i++)
        record_free(scanner.ring[i / PAGE_IDS].items[i % PAGE_IDS].record);
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        proof_free(scanner.verifiers[worker].proof);
    free(scanner.ring);
    free(scanner.ids);
    free(scanner.named);
    return status;
}
