/* Verify and merge: both read a database's sets a page at a time and prove each one. */
#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "build/commit_queue.h"
#include "store/database.h"
#include "store/id_scan.h"
#include "upkeep/verify_record.h"

#include <string.h>

/* A page ends once it holds this many codes, and a set that has more gets all the threads. */
enum { PAGE_CODES = PAGE_IDS * BLOCK_CODES };

struct item {
    struct record *record; /* NULL if it could not be read, or need not be */
    uint32_t codes;
    lockdb_status status;
    lockdb_error error;
};

struct survey {
    lockdb *db; /* the one whose options apply, and for a merge the destination */
    struct store *source;
    bool is_merge;
    struct commit_queue queue;
    struct pool *pool;
    lockdb_damage_fn *damaged;
    void *context;
    uint64_t faults, done, total;
    struct set_id ids[PAGE_IDS];
    struct item items[PAGE_IDS];
};

/* Reports damage and lets the survey go on. Any other failure ends it. */
static lockdb_status tolerate(struct survey *survey, const char *id, lockdb_status status,
                              const lockdb_error *cause, lockdb_error *error)
{
    if (status == LOCKDB_DAMAGED) {
        survey->faults++;
        if (survey->damaged)
            survey->damaged(survey->context, id, cause->message);
        return LOCKDB_OK;
    }
    if (status != LOCKDB_OK && error)
        *error = *cause;
    return status;
}

static lockdb_status read_set(struct store *source, const struct set_row *row, struct item *item)
{
    TRY(lock_check_spec(&row->info.lock, &item->codes, &item->error));
    item->record = record_new(row, item->codes);
    if (!item->record)
        return FAIL_NO_MEMORY(&item->error);
    for (uint32_t block = 0; block < item->record->block_count; block++)
        TRY(sets_read_block(source, row->info.id, block, &item->record->blocks[block],
                            &item->error));
    return LOCKDB_OK;
}

static lockdb_status read_item(struct survey *survey, const char *id, struct item *item)
{
    struct set_row row;
    TRY(sets_find_indexed(survey->source, id, &row, &item->error));
    bool is_stored = false;
    if (survey->is_merge)
        TRY(sets_contain(&survey->db->file.store, id, row.digest_tail, &is_stored, &item->error));
    return is_stored ? LOCKDB_OK : read_set(survey->source, &row, item);
}

/* Reads the first of `survey->ids`, as many as make a page, and returns their number. */
static uint32_t read_items(struct survey *survey, size_t available)
{
    uint32_t count = 0;
    for (uint32_t codes = 0; count < available && codes < PAGE_CODES; count++) {
        struct item *item = &survey->items[count];
        item->codes = 0;
        item->status = read_item(survey, survey->ids[count].text, item);
        codes += item->codes;
        if (item->status != LOCKDB_OK && item->status != LOCKDB_DAMAGED)
            return count + 1;
    }
    return count;
}

static lockdb_status inspect_small(void *context, uint32_t index, uint32_t worker,
                                   lockdb_error *error)
{
    (void)worker;
    (void)error;
    struct item *item = &((struct survey *)context)->items[index];
    if (item->status == LOCKDB_OK && item->record && item->codes < PAGE_CODES)
        item->status = verify_record(item->record, NULL, NULL, &item->error);
    return LOCKDB_OK;
}

static lockdb_status settle_items(struct survey *survey, uint32_t count, lockdb_error *error)
{
    TRY(pool_loop(survey->pool,
                  &(struct loop){.step = inspect_small, .context = survey, .count = count}, error));
    for (uint32_t i = 0; i < count; i++) {
        struct item *item = &survey->items[i];
        const char *id = survey->ids[i].text;
        if (item->status == LOCKDB_OK && item->codes >= PAGE_CODES)
            item->status =
                verify_record(item->record, survey->pool, &survey->db->file.options, &item->error);
        TRY(tolerate(survey, id, item->status, &item->error, error));
        struct record *record = item->record;
        item->record = NULL;
        if (survey->is_merge && record && item->status == LOCKDB_OK)
            TRY(commit_queue_add(&survey->queue, id, 0, record, error));
        else
            record_free(record);
    }
    if (survey->is_merge && commit_queue_is_due(&survey->queue))
        TRY(commit_queue_flush(&survey->queue, error));
    survey->done += count;
    return progress_report(&survey->db->file.options, survey->is_merge ? "merging" : "verifying",
                           survey->done, MAX(survey->done, survey->total), error);
}

static lockdb_status survey_all(struct survey *survey, lockdb_error *error)
{
    struct id_scan walk = {0};
    survey->total = sets_estimate_count(survey->source);
    for (;;) {
        lockdb_error cause;
        size_t found;
        TRY(store_begin_read(survey->source, error));
        const lockdb_status status =
            id_scan_page(&walk, survey->source, survey->ids, &found, &cause);
        const uint32_t count = read_items(survey, found);
        store_end_read(survey->source);
        if (count == 0)
            return tolerate(survey, NULL, status, &cause, error);
        id_scan_pass(&walk, &survey->ids[count - 1]);
        TRY(settle_items(survey, count, error));
    }
}

static lockdb_status survey_named(struct survey *survey, const char *const *names, size_t count,
                                  lockdb_error *error)
{
    survey->total = count;
    for (size_t i = 0; i < count; i++) {
        TRY(store_begin_read(survey->source, error));
        const lockdb_status status =
            sets_resolve(survey->source, names[i], strlen(names[i]), survey->ids[0].text, error);
        const uint32_t read = read_items(survey, status == LOCKDB_OK);
        store_end_read(survey->source);
        TRY(status);
        TRY(settle_items(survey, read, error));
    }
    return LOCKDB_OK;
}

static lockdb_status run(struct survey *survey, const char *const *names, size_t count,
                         lockdb_error *error)
{
    survey->pool = pool_new(survey->db->file.options.jobs);
    if (!survey->pool)
        return FAIL_NO_MEMORY(error);
    /* A merge needs this too: a damaged index could hide sets from the walk. */
    lockdb_error cause;
    TRY(progress_report(&survey->db->file.options, "checking the file", 0, 0, error));
    TRY(tolerate(survey, NULL, store_check_integrity(survey->source, &cause), &cause, error));

    const lockdb_status status =
        count > 0 ? survey_named(survey, names, count, error) : survey_all(survey, error);
    /* What was proved before a failure is kept. */
    if (survey->is_merge && status != LOCKDB_BUSY)
        TRY(commit_queue_flush(&survey->queue, error));
    TRY(status);
    if (survey->faults > 0)
        return FAIL(
            error, LOCKDB_DAMAGED, "%s: damaged in %llu %s%s", show_bare(survey->source->name).text,
            (unsigned long long)survey->faults, survey->faults == 1 ? "place" : "places",
            survey->is_merge ? "; its sound sets were copied, so build the others again" : "");
    return LOCKDB_OK;
}

/* With a `source`, a merge into `db`; without, a check of `db`. */
static lockdb_status survey_sets(lockdb *db, lockdb *source, const char *const *names, size_t count,
                                 lockdb_damage_fn *damaged, void *context, lockdb_error *error)
{
    struct survey *survey = allocate_zeroed(1, sizeof *survey);
    if (!survey)
        return FAIL_NO_MEMORY(error);
    survey->db = db;
    survey->source = source ? &source->file.store : &db->file.store;
    survey->is_merge = source != NULL;
    survey->damaged = damaged;
    survey->context = context;
    commit_queue_init(&survey->queue, &db->file.store, NULL, NULL);

    const lockdb_status status = run(survey, names, count, error);
    for (size_t i = 0; i < PAGE_IDS; i++)
        record_free(survey->items[i].record);
    commit_queue_free(&survey->queue);
    pool_free(survey->pool);
    free(survey);
    return status;
}

lockdb_status lockdb_verify(lockdb *db, const char *const *names, size_t count,
                            lockdb_damage_fn *damaged, void *context, lockdb_error *error)
{
    return survey_sets(db, NULL, names, count, damaged, context, error);
}

lockdb_status lockdb_merge(lockdb *db, lockdb *source, lockdb_damage_fn *damaged, void *context,
                           lockdb_error *error)
{
    TRY(database_prepare_to_write(db, error));
    return survey_sets(db, source, NULL, 0, damaged, context, error);
}
