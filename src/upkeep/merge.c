/*
 * Merge: a scan of the source, whose sound sets go into the commit queue with their names.
 *
 * The source is not kept locked, since two merges could then wait for each other. Instead the names
 * of each file are read at one moment, before its sets. A set never changes but it may go, and the
 * names that it had are then looked up again.
 */
#include "build/commit_queue.h"
#include "upkeep/scan.h"
#include "upkeep/verify_record.h"

enum { PAGE_IDS = 256 };

/* The names of one set, among the merge's `names`. */
struct name_span {
    size_t first, bytes;
    bool is_copied;
};

struct merge {
    struct commit_queue queue;
    struct set_scan scan;
    bool names_yield;

    struct dictionary named_ids;
    ARRAY_OF(struct name_span) spans; /* for each of those */
    struct byte_array names;
};

static struct store *destination(void *merge)
{
    return commit_queue_store(&((struct merge *)merge)->queue);
}

/* The scan reports damage, so here it only costs the names that it has struck. */
static lockdb_status unless_damaged(lockdb_status status)
{
    return status == LOCKDB_DAMAGED ? LOCKDB_OK : status;
}

static lockdb_status read_names_of(struct merge *merge, const char *id, lockdb_error *error)
{
    const size_t first = merge->names.count;
    TRY(unless_damaged(names_read(merge->scan.source, id, &merge->names, error)));
    if (merge->names.count == first)
        return LOCKDB_OK;
    if (!ARRAY_RESERVE(&merge->spans, 1) ||
        dictionary_add(&merge->named_ids, id, ID_DIGITS) == NO_ENTRY)
        return FAIL_NO_MEMORY(error);
    merge->spans.items[merge->spans.count++] =
        (struct name_span){.first = first, .bytes = merge->names.count - first};
    return LOCKDB_OK;
}

/* Set by set, which also finds the names that lie beyond a damaged page. */
static lockdb_status read_all_names(struct merge *merge, lockdb_error *error)
{
    struct store *source = merge->scan.source;
    TRY(names_look_for_table(source, error));
    for (struct id_scan left = {0}; source->has_names;) {
        struct set_id ids[PAGE_IDS];
        size_t count;
        TRY(id_scan_page(&left, source, ids, PAGE_IDS, &count, error));
        if (count == 0)
            break;
        for (size_t i = 0; i < count; i++)
            TRY(read_names_of(merge, ids[i].text, error));
        id_scan_pass(&left, &ids[count - 1]);
    }
    return LOCKDB_OK;
}

static lockdb_status remember_names(void *context, lockdb_error *error)
{
    struct merge *merge = context;
    dictionary_clear(&merge->named_ids);
    merge->spans.count = merge->names.count = 0;
    TRY(store_begin_read(merge->scan.source, error));
    const lockdb_status status = read_all_names(merge, error);
    store_end_read(merge->scan.source);
    return unless_damaged(status);
}

static lockdb_status enqueue(struct merge *merge, struct arrival set, lockdb_error *error)
{
    struct commit_queue *queue = &merge->queue;
    set.names_yield = merge->names_yield;
    TRY(commit_queue_add(queue, &set, error));
    return commit_queue_is_late(queue) ? commit_queue_flush(queue, error)
                                       : commit_queue_tend(queue, error);
}

static lockdb_status copy_in(void *context, struct record *record, bool is_copy,
                             lockdb_error *error)
{
    struct merge *merge = context;
    struct arrival set = {.record = record, .was_stored = is_copy};
    const uint32_t number = dictionary_find(&merge->named_ids, record->row.info.id, ID_DIGITS);
    if (number != NO_ENTRY) {
        struct name_span *span = &merge->spans.items[number];
        span->is_copied = true;
        set.names = merge->names.items + span->first;
        set.names_bytes = span->bytes;
    }
    return enqueue(merge, set, error);
}

static lockdb_status read_named_set(struct store *source, const char *name, struct record **record,
                                    lockdb_error *error)
{
    struct found_name found;
    TRY(store_begin_read(source, error));
    lockdb_status status = names_find(source, name, strlen(name), &found, error);
    if (status == LOCKDB_OK)
        status = sets_read_record(source, found.id, record, error);
    store_end_read(source);
    return status;
}

/* Copies the set that a name means now, if any. */
static lockdb_status follow_name(struct merge *merge, const char *name, lockdb_error *error)
{
    struct record *record = NULL;
    struct verifier verifier = {0};
    lockdb_status status = read_named_set(merge->scan.source, name, &record, error);
    if (status == LOCKDB_OK)
        status = verify_record(&verifier, record, NULL, merge->scan.options, error);
    proof_free(verifier.proof);
    if (status != LOCKDB_OK) {
        record_free(record);
        return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
    }
    const struct arrival set = {.record = record, .names = name, .names_bytes = strlen(name) + 1};
    return enqueue(merge, set, error);
}

/* After a fault the merge fails anyway, and a set that was not copied may just be damaged. */
static lockdb_status follow_names_of_removed_sets(void *context, lockdb_error *error)
{
    struct merge *merge = context;
    for (size_t i = 0; i < merge->spans.count && merge->scan.faults == 0; i++) {
        const struct name_span *span = &merge->spans.items[i];
        const char *names = merge->names.items + span->first;
        for (size_t at = 0; !span->is_copied && at < span->bytes; at += strlen(names + at) + 1)
            TRY(follow_name(merge, names + at, error));
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_merge_names(lockdb *db, lockdb *source, lockdb_winner winner,
                                 lockdb_damage_fn *damaged, void *context, lockdb_error *error)
{
    if (winner != LOCKDB_NEITHER && winner != LOCKDB_OURS && winner != LOCKDB_THEIRS)
        return FAIL(error, LOCKDB_INVALID, "%d is not a lockdb_winner", (int)winner);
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
                                   .begin_file = remember_names,
                                   .end_file = follow_names_of_removed_sets,
                                   .copies = destination,
                                   .keep = copy_in,
                                   .context = &merge};
    const lockdb_status status = scan_sets(&merge.scan, NULL, 0, error);
    /* What was proved before a failure is kept, but one wait for a busy database is enough. */
    const lockdb_status stored =
        status == LOCKDB_BUSY ? status : commit_queue_flush(&merge.queue, error);
    commit_queue_free(&merge.queue);
    dictionary_clear(&merge.named_ids);
    free(merge.spans.items);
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
