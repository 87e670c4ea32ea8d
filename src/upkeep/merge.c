#include "build/commit_queue.h"
#include "store/database.h"
#include "store/set_rows.h"
#include "upkeep/set_scan.h"

static lockdb_status is_stored(void *context, const struct set_row *row, bool *is_skipped,
                               lockdb_error *error)
{
    /* While the writer has the store, it will find out for itself. */
    const struct commit_queue *queue = context;
    return queue->is_writing
               ? LOCKDB_OK
               : sets_contain(queue->store, row->info.id, row->digest_tail, is_skipped, error);
}

static lockdb_status copy_in(void *queue, struct record *record, lockdb_error *error)
{
    TRY(commit_queue_add(queue, record->row.info.id, 0, record, error));
    return commit_queue_is_late(queue) ? commit_queue_flush(queue, error)
                                       : commit_queue_tend(queue, error);
}

lockdb_status lockdb_merge(lockdb *db, lockdb *source, lockdb_damage_fn *damaged, void *context,
                           lockdb_error *error)
{
    TRY(database_prepare_to_write(db, error));
    struct commit_queue queue = {.store = &db->file.store,
                                 .jobs = db == source ? 1 : db->file.options.jobs};
    struct set_scan scan = {.source = &source->file.store,
                            .options = &db->file.options,
                            .stage = "merging",
                            .damaged = damaged,
                            .damage_context = context,
                            .skips = is_stored,
                            .keep = copy_in,
                            .context = &queue};
    const lockdb_status status = scan_sets(&scan, NULL, 0, error);
    /* What was proved before a failure is kept, but one wait for a busy database is enough. */
    const lockdb_status stored = status == LOCKDB_BUSY ? status : commit_queue_flush(&queue, error);
    commit_queue_free(&queue);
    TRY(stored);
    TRY(status);
    return scan_verdict(&scan, "; its sound sets were copied, so build the others again", error);
}
