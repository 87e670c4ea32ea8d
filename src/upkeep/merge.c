#include "base/memory.h"
#include "build/commit_queue.h"
#include "store/name_rows.h"
#include "upkeep/set_scan.h"

struct merge {
    struct commit_queue queue;
    struct set_scan scan;
    struct byte_array names;
    bool names_yield;
};

static struct store *destination(void *merge)
{
    return commit_queue_store(&((struct merge *)merge)->queue);
}

static lockdb_status copy_in(void *context, const char *id, struct record *record,
                             lockdb_error *error)
{
    struct merge *merge = context;
    struct commit_queue *queue = &merge->queue;
    struct byte_array *names = &merge->names;
    names->count = 0;
    const lockdb_status status =
        merge->scan.has_names ? names_read(merge->scan.source, id, names, error) : LOCKDB_OK;
    if (status != LOCKDB_OK && status != LOCKDB_DAMAGED) { /* which the scan has reported */
        record_free(record);
        return status;
    }
    TRY(commit_queue_add(
        queue, &(struct arrival){id, 0, record, names->items, names->count, merge->names_yield},
        error));
    return commit_queue_is_late(queue) ? commit_queue_flush(queue, error)
                                       : commit_queue_tend(queue, error);
}

lockdb_status lockdb_merge_names(lockdb *db, lockdb *source, lockdb_winner winner,
                                 lockdb_damage_fn *damaged, void *context, lockdb_error *error)
{
    TRY(database_prepare_to_write(db, error));
    const bool is_alone = db == source || pool_jobs(db->files.options.jobs) == 1;
    struct merge merge = {.queue = {.db = db, .is_alone = is_alone},
                          .names_yield = winner != LOCKDB_THEIRS};
    db->clashes = 0;
    merge.scan = (struct set_scan){.db = source,
                                   .options = &db->files.options,
                                   .stage = "merging",
                                   .damaged = damaged,
                                   .damage_context = context,
                                   .copies = destination,
                                   .keep = copy_in,
                                   .context = &merge};
    lockdb_status status = scan_sets(&merge.scan, NULL, 0, error);
    /* What was proved before a failure is kept, but one wait for a busy database is enough. */
    const lockdb_status stored =
        status == LOCKDB_BUSY ? status : commit_queue_flush(&merge.queue, error);
    commit_queue_free(&merge.queue);
    free(merge.names.items);
    TRY(stored);
    TRY(status);
    TRY(scan_verdict(&merge.scan, "; all that is sound was copied", error));
    if (winner != LOCKDB_NEITHER || db->clashes == 0)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_CLASH,
                "%s: all else was copied, but %llu name%s kept the meaning that %s gives",
                show_bare(source->files.name).text, (unsigned long long)db->clashes,
                plural(db->clashes), show_bare(db->files.name).text);
}

lockdb_status lockdb_merge(lockdb *db, lockdb *source, lockdb_damage_fn *damaged, void *context,
                           lockdb_error *error)
{
    return lockdb_merge_names(db, source, LOCKDB_OURS, damaged, context, error);
}
