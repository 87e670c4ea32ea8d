/*
 * Many lookups, each in a set of its own, in two passes over a round of pairs.
 *
 * First all threads answer the pairs whose blocks are in memory. They change nothing, so they need
 * no lock. Then the caller's thread takes the rest in order of file and name, so that it loads
 * each table once a round however little the cache holds, and reads each index from front to back.
 *
 * The second pass meets failures out of order. It keeps that of the earliest pair and goes on with
 * the pairs before it, so the outcome is that of answering one by one.
 */
#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"
#include "lookup/table_cache.h"

#include <stdatomic.h>

enum {
    /* A sort key is a name's likely file, its first 3 bytes, a byte of its hash, and its place. */
    FILE_SHIFT = 52,
    PLACE_BITS = 20,
    ROUND_PAIRS = 1 << PLACE_BITS,
    SLICE_PAIRS = 1024,
    MIN_THREADED_SLICES = 8,
    PAIRS_PER_LOCK = 4096,
};

struct round {
    lockdb_cache *cache;
    const lockdb_pair *pairs;
    int32_t *distances;
    size_t count; /* a failure cuts it back to the pairs before */
    bool goes_on; /* unless this is set */
    atomic_bool has_misses;
};

/* It reads nothing of the table itself, which may still be on its way from memory. */
static inline struct lookup aim(const struct named_table *named, const lockdb_pair *pair)
{
    static const struct cached_block absent;
    lockdb_code code;
    if (named && code_read(&named->lock->spec, pair->target, pair->target_length, &code))
        return table_aim(named->table, named->lock, code);
    return (struct lookup){.block = &absent};
}

static lockdb_status answer_at_hand(void *context, uint32_t slice, uint32_t worker,
                                    lockdb_error *error)
{
    (void)worker;
    (void)error;
    struct round *round = context;
    const lockdb_cache cache = *round->cache; /* a copy can stay in registers */
    const size_t end = MIN(((size_t)slice + 1) * SLICE_PAIRS, round->count);
    for (size_t at = (size_t)slice * SLICE_PAIRS; at < end; at += LOOKUP_GROUP) {
        struct lookup lookups[LOOKUP_GROUP];
        const size_t count = MIN(end - at, LOOKUP_GROUP);
        const lockdb_pair *pairs = round->pairs + at;
        struct hashed *firsts[LOOKUP_GROUP];
        for (size_t i = 0; i < count; i++) {
            firsts[i] = hash_first(&cache.by_name, pairs[i].name, pairs[i].name_length);
            __builtin_prefetch(firsts[i]);
        }
        for (size_t i = 0; i < count; i++) {
            lookups[i] =
                aim(table_cache_match(&cache, firsts[i], pairs[i].name, pairs[i].name_length),
                    &pairs[i]);
            __builtin_prefetch(lookups[i].block);
        }
        if (!look_up_group(lookups, count, round->distances + at))
            round->has_misses = true;
    }
    return LOCKDB_OK;
}

static lockdb_status answer_one(const struct round *round, size_t at, lockdb_error *error)
{
    const lockdb_pair *pair = &round->pairs[at];
    lockdb_table *table;
    lockdb_code code;
    TRY(lockdb_cache_get(round->cache, pair->name, pair->name_length, &table, error));
    TRY(code_parse(&table->source.row.info.lock, pair->target, pair->target_length, &code, error));
    int32_t distance;
    TRY(lockdb_distance(table, code, &distance, error));
    round->distances[at] = distance;
    return LOCKDB_OK;
}

static uint64_t sort_key(const lockdb *db, const lockdb_pair *pair, size_t at)
{
    const uint64_t file =
        sieve_next(&db->sieve, pair->name, pair->name_length, 0) % db->files.count;
    const uint64_t head = __builtin_bswap64(ends_of(pair->name, pair->name_length).first) >> 40;
    return file << FILE_SHIFT |
           (head << 8 | hash_of(pair->name, pair->name_length) >> 56) << PLACE_BITS | at;
}

/* Cuts the round back to its pair `at`, if that failed. */
static void note_outcome(struct round *round, size_t at, lockdb_status outcome,
                         lockdb_status *status)
{
    if (outcome != LOCKDB_OK) {
        round->count = round->goes_on ? round->count : at;
        *status = outcome;
    }
}

/* One wait for a busy database is enough. */
static bool is_final(lockdb_status status)
{
    return status == LOCKDB_BUSY || status == LOCKDB_STOPPED;
}

/* Takes the first keys, as long as their file is the same, under one lock. Returns how many. */
static size_t answer_in_one_file(struct round *round, const uint64_t *keys, size_t count,
                                 lockdb_status *status, lockdb_error *error)
{
    const uint64_t file = keys[0] >> FILE_SHIFT;
    struct store *store = files_store(&round->cache->db->files, (uint32_t)file);
    const bool is_reading = store_begin_read(store, NULL) == LOCKDB_OK; /* it only saves time */
    size_t done = 0;
    for (; done < count && keys[done] >> FILE_SHIFT == file && !is_final(*status); done++) {
        const size_t at = keys[done] % ROUND_PAIRS;
        if (at < round->count)
            note_outcome(round, at, answer_one(round, at, error), status);
    }
    if (is_reading)
        store_end_read(store);
    return done;
}

static lockdb_status answer_misses(struct round *round, lockdb_error *error)
{
    lockdb *db = round->cache->db;
    uint64_t *keys = allocate(round->count, sizeof *keys);
    size_t first = 0;
    while (round->distances[first] != NOT_AT_HAND)
        first++;
    if (!keys) {
        round->count = first;
        return FAIL_NO_MEMORY(error);
    }
    size_t count = 0;
    for (size_t at = first; at < round->count; at++) {
        if (round->distances[at] == NOT_AT_HAND)
            keys[count++] = at;
    }
    sieve_expect(&db->sieve, &db->files, count - 1);
    for (size_t i = 0; i < count; i++)
        keys[i] = sort_key(db, &round->pairs[keys[i]], keys[i]);
    /* The first goes first: if the database is busy or the input bad, nothing more is tried. */
    sort_by_key(keys + 1, count - 1, sizeof *keys);

    lockdb_status status = LOCKDB_OK;
    for (size_t done = 0; done < count && round->count > first;) {
        done += answer_in_one_file(round, keys + done, MIN(count - done, PAIRS_PER_LOCK), &status,
                                   error);
        if (done >= PAIRS_PER_LOCK && done < count &&
            progress_report(&db->files.options, "loading", done, count, error) != LOCKDB_OK)
            status = LOCKDB_STOPPED;
        if (is_final(status))
            round->count = first;
    }
    free(keys);
    return status;
}

/* Leaves `count` at the pairs before a failure. */
static lockdb_status answer_round(struct round *round, lockdb_error *error)
{
    lockdb_cache *cache = round->cache;
    const uint32_t slices = (uint32_t)((round->count + SLICE_PAIRS - 1) / SLICE_PAIRS);
    const bool is_worth_threads = slices >= MIN_THREADED_SLICES;
    if (is_worth_threads && !cache->pool)
        cache->pool = pool_new(cache->db->files.options.jobs); /* else this thread does it all */
    pool_loop(is_worth_threads ? cache->pool : NULL,
              &(struct loop){.step = answer_at_hand, .context = round, .count = slices}, NULL);
    return round->has_misses ? answer_misses(round, error) : LOCKDB_OK;
}

lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                                     int32_t *distances, size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    while (at < count && status == LOCKDB_OK) {
        struct round round = {cache, pairs + at, NULL, MIN(count - at, ROUND_PAIRS), false, false};
        round.distances = distances + at;
        status = answer_round(&round, error);
        at += round.count;
    }
    if (done)
        *done = at;
    return status;
}

size_t lockdb_cache_try(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                        int32_t *distances)
{
    const size_t loads = cache->loads;
    for (size_t at = 0; at < count; at += ROUND_PAIRS) {
        struct round round = {cache, pairs + at, NULL, MIN(count - at, ROUND_PAIRS), true, false};
        round.distances = distances + at;
        answer_round(&round, NULL);
    }
    return cache->loads - loads;
}
