#include "lookup/misses.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/progress.h"

enum { PAIRS_PER_LOCK = 4096, PREFETCH_KEYS = 16 };

/* Keys sort by a name's likely file, its first two bytes, its hash, and the pair's place. */
struct misses {
    struct round *round;
    struct loader *loader;
    uint64_t *keys;
    size_t count;
    uint32_t file_shift;
    lockdb_status status;
    lockdb_error *error;
};

static uint64_t sort_key(const struct misses *misses, size_t at)
{
    const lockdb *db = misses->round->cache->db;
    const lockdb_pair *pair = &misses->round->pairs[at];
    const uint64_t file =
        sieve_next(&db->sieve, pair->name, pair->name_length, 0) % db->files.count;
    const uint64_t head = __builtin_bswap64(ends_of(pair->name, pair->name_length).first) >> 48;
    const uint64_t name = head << 48 | hash_of(pair->name, pair->name_length) >> 16;
    const uint64_t rank = file << misses->file_shift | name >> (64 - misses->file_shift);
    return rank >> PLACE_BITS << PLACE_BITS | at;
}

/* How many of the first keys agree in all but their lowest `shift` bits. */
static size_t count_alike(const uint64_t *keys, size_t count, uint32_t shift)
{
    size_t alike = 1;
    while (alike < count && (keys[alike] ^ keys[0]) >> shift == 0)
        alike++;
    return alike;
}

/* One wait for a busy database is enough. */
static bool is_final(lockdb_status status)
{
    return status == LOCKDB_BUSY || status == LOCKDB_STOPPED;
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

static void answer_alone(struct misses *misses, const uint64_t *keys, size_t count)
{
    struct round *round = misses->round;
    for (size_t i = 0; i < count && !is_final(misses->status); i++) {
        const size_t at = keys[i] % ROUND_PAIRS;
        const lockdb_status status = at < round->count && round->distances[at] == NOT_AT_HAND
                                         ? answer_one(round, at, misses->error)
                                         : LOCKDB_OK;
        if (status != LOCKDB_OK) {
            round->count = round->goes_on ? round->count : at;
            misses->status = status;
        }
    }
}

static void load_tables(struct misses *misses, const uint64_t *keys, size_t count)
{
    const struct round *round = misses->round;
    for (size_t done = 0, ahead = 0, alike; done < count && !is_final(misses->status);
         done += alike) {
        /* In order of name, the pairs and their texts lie all over memory. */
        for (; ahead < MIN(done + PREFETCH_KEYS, count); ahead++) {
            __builtin_prefetch(&round->pairs[keys[ahead] % ROUND_PAIRS]);
            __builtin_prefetch(round->pairs[keys[(done + ahead) / 2] % ROUND_PAIRS].name);
        }
        alike = count_alike(keys + done, count - done, PLACE_BITS);
        lockdb_error cause;
        const lockdb_status status = keys[done] % ROUND_PAIRS < round->count
                                         ? loader_add(misses->loader, keys + done, alike, &cause)
                                         : LOCKDB_OK;
        if (is_final(status))
            misses->status = error_pass_on(status, &cause, misses->error);
    }
}

/* Takes some keys of one file from `first` on, under one lock. Returns how many. */
static size_t answer_some(struct misses *misses, size_t first)
{
    const uint64_t *keys = misses->keys + first;
    const size_t left = misses->count - first;
    size_t count = count_alike(keys, MIN(left, PAIRS_PER_LOCK), misses->file_shift);
    count += count_alike(keys + count - 1, left - count + 1, PLACE_BITS) - 1; /* a whole name */

    struct store *store =
        files_store(&misses->round->cache->db->files, (uint32_t)(keys[0] >> misses->file_shift));
    const bool is_reading = store_begin_read(store, NULL) == LOCKDB_OK; /* it only saves time */
    load_tables(misses, keys, count);
    if (!loader_finish(misses->loader))
        answer_alone(misses, keys, count);
    if (is_reading)
        store_end_read(store);
    return count;
}

static void answer_in_order(struct misses *misses, size_t first)
{
    struct round *round = misses->round;
    lockdb *db = round->cache->db;
    for (size_t at = first; at < round->count; at++) {
        if (round->distances[at] == NOT_AT_HAND)
            misses->keys[misses->count++] = at;
    }
    sieve_expect(&db->sieve, &db->files, misses->count - 1);
    /* The first goes first: if the database is busy or the input bad, nothing more is tried. */
    answer_alone(misses, misses->keys, 1);
    for (size_t i = 1; i < misses->count; i++)
        misses->keys[i] = sort_key(misses, misses->keys[i]);
    sort_by_key(misses->keys + 1, misses->count - 1, sizeof *misses->keys);

    for (size_t done = 1;
         done < misses->count && round->count > first && !is_final(misses->status);) {
        done += answer_some(misses, done);
        if (done >= PAIRS_PER_LOCK && done < misses->count &&
            progress_report(&db->files.options, "loading", done, misses->count, misses->error) !=
                LOCKDB_OK)
            misses->status = LOCKDB_STOPPED;
    }
}

lockdb_status answer_misses(struct round *round, lockdb_error *error)
{
    size_t first = 0;
    while (round->distances[first] != NOT_AT_HAND)
        first++;
    struct misses misses = {
        .round = round,
        .loader = loader_new(round->cache, round->pool, round->pairs, round->distances),
        .keys = allocate(round->count - first, sizeof *misses.keys),
        .file_shift = 63 - highest_bit(round->cache->db->files.count),
        .error = error,
    };
    const bool has_memory = misses.loader && misses.keys;
    if (has_memory)
        answer_in_order(&misses, first);
    if (!has_memory || is_final(misses.status))
        round->count = first;
    free(misses.loader);
    free(misses.keys);
    return has_memory ? misses.status : FAIL_NO_MEMORY(error);
}
