#include "upkeep/scan.h"

#include "base/progress.h"
#include "upkeep/verify_record.h"

enum {
    PARCEL_IDS = 128,
    /* A parcel ends once it holds this many codes, and a set that has more gets all the threads. */
    PARCEL_CODES = PARCEL_IDS * BLOCK_CODES,
    /* So many ids are listed at a time: their part of the index fits in SQLite's cache. */
    STRETCH_IDS = 32768,
};

struct item {
    struct set_id id;
    struct record *record; /* NULL if it could not be read */
    bool is_copy;          /* the record is the destination's own, and needs no proof */
    uint32_t codes;
    lockdb_status status;
    lockdb_error error;
};

struct parcel {
    struct task task;
    struct verifier *verifiers; /* by worker */
    uint32_t count;
    struct item items[PARCEL_IDS];
};

struct pipeline {
    struct set_scan *scan;
    struct set_id *named; /* the sets to scan; none means all */
    size_t named_count;
    struct pool *pool;
    struct parcel *ring;
    uint32_t ring_size;
    uint64_t read, passed; /* parcels */
    uint64_t done, total;  /* sets */
    struct set_id *ids;    /* STRETCH_IDS of them */
    uint64_t listed_in;    /* the version of the file that had those */
    struct verifier verifiers[MAX_WORKERS];
};

/* Removing a set helps only where the file around it is sound. */
static const char *cure_for(const struct set_scan *scan)
{
    if (scan->keep)
        return "what it held was left out, so build and name that again";
    return scan->source->is_damaged
               ? "restore a copy, or merge the file into a new database, which "
                 "saves what is sound, and build and name the rest again"
               : "remove it by its id and build it again";
}

static void report_fault(struct set_scan *scan, const char *id, const lockdb_error *fault)
{
    scan->faults++;
    if (scan->damaged)
        scan->damaged(scan->damage_context, id, fault->message);
}

/* Reports LOCKDB_DAMAGED as a fault and turns it into LOCKDB_OK. `id` may be NULL. */
static lockdb_status scan_tolerate(struct set_scan *scan, const char *id, lockdb_status status,
                                   lockdb_error *cause, lockdb_error *error)
{
    if (status != LOCKDB_DAMAGED)
        return error_pass_on(status, cause, error);
    scan->source->is_damaged |= !id;
    const bool names_file = id && scan->db->files.is_folder;
    error_format(cause, "%s%s%s; %s", names_file ? show_bare(scan->source->name).text : "",
                 names_file ? ": " : "", cause->message, cure_for(scan));
    report_fault(scan, id, cause);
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
static lockdb_status read_item(const struct pipeline *pipeline, struct item *item,
                               lockdb_error *error)
{
    struct store *source = pipeline->scan->source;
    item->status = sets_read_record(source, item->id.text, &item->record, &item->error);
    item->is_copy = false;
    item->codes = item->record ? code_count(&item->record->row.info.lock) : 0;
    if (item->status == LOCKDB_NOT_FOUND && store_version(source) == pipeline->listed_in)
        item->status = sets_fail_unindexed(item->id.text, &item->error);
    if (item->status == LOCKDB_NOT_FOUND) /* it has been removed since */
        return pipeline->named_count == 0 ? LOCKDB_OK
                                          : sets_fail_missing(source->name, item->id.text, error);
    return item->status == LOCKDB_DAMAGED ? LOCKDB_OK
                                          : error_pass_on(item->status, &item->error, error);
}

/* Reads the first of `ids`, as many as make a parcel. */
static lockdb_status read_parcel(const struct pipeline *pipeline, struct parcel *parcel,
                                 const struct set_id *ids, size_t count, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    uint32_t codes = 0;
    parcel->count = 0;
    TRY(store_begin_read(pipeline->scan->source, error));
    while (status == LOCKDB_OK && parcel->count < MIN(count, PARCEL_IDS) && codes < PARCEL_CODES) {
        struct item *item = &parcel->items[parcel->count];
        item->id = ids[parcel->count++];
        status = read_item(pipeline, item, error);
        codes += item->codes;
    }
    store_end_read(pipeline->scan->source);
    return status;
}

static lockdb_status take_copies(struct parcel *parcel, struct store *copies, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    TRY(store_begin_read(copies, error));
    for (struct item *item = parcel->items;
         status == LOCKDB_OK && item < parcel->items + parcel->count; item++) {
        struct record *copy = NULL;
        if (item->record)
            status =
                sets_read_copy(copies, item->id.text, item->record->row.digest_tail, &copy, error);
        if ((item->is_copy = copy != NULL)) {
            record_free(item->record);
            item->record = copy;
        }
    }
    store_end_read(copies);
    return status;
}

static void prove_small_sets(struct task *task, uint32_t worker)
{
    struct parcel *parcel = (struct parcel *)task;
    for (struct item *item = parcel->items; item < parcel->items + parcel->count; item++) {
        if (item->record && !item->is_copy && item->codes < PARCEL_CODES)
            item->status =
                verify_record(&parcel->verifiers[worker], item->record, NULL, NULL, &item->error);
    }
}

static lockdb_status pass_on_parcel(struct pipeline *pipeline, lockdb_error *error)
{
    struct set_scan *scan = pipeline->scan;
    struct parcel *parcel = &pipeline->ring[pipeline->passed++ % pipeline->ring_size];
    pool_wait(pipeline->pool, &parcel->task);
    for (struct item *item = parcel->items; item < parcel->items + parcel->count; item++) {
        if (item->status == LOCKDB_NOT_FOUND)
            continue;
        if (item->record && !item->is_copy && item->codes >= PARCEL_CODES)
            item->status = verify_record(&pipeline->verifiers[0], item->record, pipeline->pool,
                                         scan->options, &item->error);
        TRY(scan_tolerate(scan, item->id.text, item->status, &item->error, error));
        struct record *record = item->record;
        item->record = NULL;
        if (item->status == LOCKDB_OK && scan->keep)
            TRY(scan->keep(scan->context, record, item->is_copy, error));
        else
            record_free(record);
    }
    pipeline->done += parcel->count;
    return progress_report(scan->options, scan->stage, pipeline->done,
                           MAX(pipeline->done, pipeline->total), error);
}

/* Reads, proves and passes on the first `count` of the pipeline's ids. */
static lockdb_status scan_listed(struct pipeline *pipeline, size_t count, lockdb_error *error)
{
    const struct set_scan *scan = pipeline->scan;
    for (size_t done = 0; done < count;) {
        struct parcel *parcel = &pipeline->ring[pipeline->read++ % pipeline->ring_size];
        TRY(read_parcel(pipeline, parcel, pipeline->ids + done, count - done, error));
        struct store *copies = scan->copies ? scan->copies(scan->context) : NULL;
        if (copies)
            TRY(take_copies(parcel, copies, error));
        parcel->task.run = prove_small_sets;
        parcel->verifiers = pipeline->verifiers;
        pool_submit(pipeline->pool, &parcel->task);
        done += parcel->count;

        const bool drains = done == count || parcel->items[parcel->count - 1].codes >= PARCEL_CODES;
        while (pipeline->read - pipeline->passed > (drains ? 0 : pipeline->ring_size - 1))
            TRY(pass_on_parcel(pipeline, error));
    }
    return LOCKDB_OK;
}

/*
 * The index leads to the sets, since it also finds those beyond a damaged page. Each stretch of it
 * is then read in the order of the file.
 */
static lockdb_status scan_all(struct pipeline *pipeline, lockdb_error *error)
{
    struct store *source = pipeline->scan->source;
    struct id_scan ids_left = {0};
    uint64_t sets;
    sets_count(source, &sets, NULL); /* only for the reports */
    pipeline->total += sets;
    for (;;) {
        lockdb_error cause;
        size_t count;
        const lockdb_status listed =
            id_scan_page(&ids_left, source, pipeline->ids, STRETCH_IDS, &count, &cause);
        if (count == 0)
            return scan_tolerate(pipeline->scan, NULL, listed, &cause, error);
        pipeline->listed_in = store_version(source);
        id_scan_pass(&ids_left, &pipeline->ids[count - 1]);
        sort_by_key(pipeline->ids, count, sizeof *pipeline->ids);
        TRY(scan_listed(pipeline, count, error));
    }
}

/* Each named set waits at the next file that may have it, whose number is its `key`. */
static lockdb_status scan_named(struct pipeline *pipeline, uint32_t file, lockdb_error *error)
{
    const struct set_scan *scan = pipeline->scan;
    for (struct set_id *id = pipeline->named; id < pipeline->named + pipeline->named_count; id++) {
        if (id->key != file)
            continue;
        id->key = bloom_next(&scan->db->bloom, id->text, ID_DIGITS, file + 1);
        const lockdb_status status = sets_have(scan->source, id->text, error);
        if (status == LOCKDB_NOT_FOUND)
            continue;
        TRY(status);
        *pipeline->ids = *id;
        pipeline->listed_in = store_version(scan->source);
        TRY(scan_listed(pipeline, 1, error));
    }
    return LOCKDB_OK;
}

static lockdb_status check_pages(struct set_scan *scan, lockdb_error *error)
{
    lockdb_error cause;
    return scan_tolerate(scan, NULL,
                         store_check_integrity(scan->source, ALL_PARTS, scan->options, &cause),
                         &cause, error);
}

/* Releases before 3.0.0 could leave such names, and so can a DELETE by hand. */
static lockdb_status report_lost_names(struct set_scan *scan, lockdb_error *error)
{
    struct found_names lost = {0};
    lockdb_error cause;
    const lockdb_status status = names_without_sets(scan->source, &lost, &cause);
    for (size_t i = 0; i < lost.count; i++) {
        lockdb_error fault;
        names_fail_lost(scan->source->name, &lost.items[i], &fault);
        report_fault(scan, lost.items[i].id, &fault);
    }
    free(lost.items);
    return scan_tolerate(scan, NULL, status, &cause, error);
}

static lockdb_status scan_file(struct pipeline *pipeline, uint32_t file, lockdb_error *error)
{
    struct set_scan *scan = pipeline->scan;
    lockdb_error cause;
    struct store *source = scan->source = files_store(&scan->db->files, file);
    const lockdb_status opened = store_keep_open(source, &cause);
    if (opened == LOCKDB_DAMAGED) /* with a cure of its own */
        report_fault(scan, NULL, &cause);
    if (opened != LOCKDB_OK)
        return opened == LOCKDB_DAMAGED ? LOCKDB_OK : error_pass_on(opened, &cause, error);
    scan->source->is_damaged = false;
    if (scan->checks_file_first)
        TRY(check_pages(scan, error));
    source->names_checked_in = 0;
    TRY(scan_tolerate(scan, NULL, names_check(source, NULL, NULL, &cause), &cause, error));
    if (pipeline->named_count == 0 && !source->is_damaged)
        TRY(report_lost_names(scan, error));
    if (scan->begin_file)
        TRY(scan->begin_file(scan->context, error));
    TRY(pipeline->named_count == 0 ? scan_all(pipeline, error) : scan_named(pipeline, file, error));
    if (scan->end_file)
        TRY(scan->end_file(scan->context, error));
    return scan->checks_file_first ? LOCKDB_OK : check_pages(scan, error);
}

static lockdb_status scan_files(struct pipeline *pipeline, const char *const *names,
                                lockdb_error *error)
{
    lockdb *db = pipeline->scan->db;
    const size_t count = pipeline->named_count;
    TRY(database_resolve_all(db, names, count, &pipeline->named, error));
    struct set_id *named = pipeline->named;
    for (size_t i = 0; i < count; i++)
        named[i].key = bloom_next(&db->bloom, named[i].text, ID_DIGITS, 0);
    for (uint32_t file = 0; file < db->files.count; file++) {
        bool is_wanted = count == 0;
        for (size_t i = 0; i < count; i++)
            is_wanted |= named[i].key == file;
        if (is_wanted)
            TRY(scan_file(pipeline, file, error));
    }
    return LOCKDB_OK;
}

lockdb_status scan_sets(struct set_scan *scan, const char *const *names, size_t count,
                        lockdb_error *error)
{
    struct pipeline pipeline = {
        .scan = scan, .named_count = count, .total = count, .pool = pool_new(scan->options->jobs)};
    pipeline.ring_size = pipeline.pool ? 2 * pool_workers(pipeline.pool) : 0;
    pipeline.ring = allocate_zeroed(pipeline.ring_size, sizeof *pipeline.ring);
    pipeline.ids = allocate_zeroed(STRETCH_IDS, sizeof *pipeline.ids);
    const lockdb_status status = pipeline.pool && pipeline.ring && pipeline.ids
                                     ? scan_files(&pipeline, names, error)
                                     : FAIL_NO_MEMORY(error);

    pool_free(pipeline.pool);
    for (size_t i = 0; pipeline.ring && i < (size_t)pipeline.ring_size * PARCEL_IDS; i++)
        record_free(pipeline.ring[i / PARCEL_IDS].items[i % PARCEL_IDS].record);
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        proof_free(pipeline.verifiers[worker].proof);
    free(pipeline.ring);
    free(pipeline.ids);
    free(pipeline.named);
    return status;
}

lockdb_status lockdb_verify(lockdb *db, const char *const *names, size_t count,
                            lockdb_damage_fn *damaged, void *context, lockdb_error *error)
{
    struct set_scan scan = {.db = db,
                            .options = &db->files.options,
                            .stage = "verifying",
                            .checks_file_first = true,
                            .damaged = damaged,
                            .damage_context = context};
    TRY(scan_sets(&scan, names, count, error));
    return scan_verdict(&scan, "", error);
}
