/*
 * A batch of questions is a join with the stored tables: group its rows by set, get each group's
 * table once, and answer the group. starts.c does the same within a group, by start.
 *
 * A row that is just a look into a table at hand is answered where it stands, and is in no group.
 * Tables that are not at hand are loaded in order of file and name, so that each file is locked
 * seldom and each index is read from front to back. Failures are thus met out of order, and that of
 * the earliest row is kept.
 */
#include "base/progress.h"
#include "lookup/table_cache.h"

enum {
    LOADS_PER_REPORT = 4096,
    /* With less room, tables would only push one another out, so they pass the cache by. */
    ROOM_PER_TABLE = 2048,
    LARGE_BATCH = 1 << 19,
    FEW_STARTS_BYTES = 32 << 20, /* a large batch needs the rest of the memory */
    AHEAD = 16,                  /* rows, so that no look waits for memory */
    ROUND_PAIRS = 1 << 20,
};

struct miss {
    uint64_t rank; /* the first file that may have it, then the first bytes of its name */
    uint32_t key;
};

/* A copy of what a look needs, since the tables themselves lie all over memory. */
struct at_hand {
    lockdb_table *table; /* NULL if it is not */
    const struct lock *lock;
    struct cached_block first;
};

struct join {
    lockdb_cache *cache;
    lockdb_questions *all;
    struct at_hand *at_hand; /* for each key */
    uint32_t *rows;          /* in order of key, and then of row */
    uint32_t *ends;          /* of each key's rows among those */
    ARRAY_OF(struct question) group;
    ARRAY_OF(struct miss) misses;

    bool is_reading;     /* so all names mean what they did at one moment */
    uint32_t failed_row; /* the earliest so far, or the count */
    lockdb_status failure;
    lockdb_error *error;
};

static uint32_t first_of(const struct join *join, uint32_t key)
{
    return key > 0 ? join->ends[key - 1] : 0;
}

/* Answers the rows that need only a look into a table's first block. */
static NEVER_INLINE void look_all(const lockdb_questions all, const struct at_hand *at_hand)
{
    for (size_t row = 0; row < all.count; row++) {
        const size_t later = MIN(row + AHEAD, all.count - 1);
        const struct at_hand *set = &at_hand[all.sets[row]];
        lockdb_code code;
        block_prefetch(&at_hand[all.sets[later]].first,
                       (all.targets[later] & NUMBER_MASK) % BLOCK_CODES);
        if (!set->first.cells ||
            !code_from_digits(&set->lock->spec, BLOCK_CODES, all.targets[row], &code) ||
            code >= set->lock->codes)
            continue;
        const int32_t entry = block_entry(&set->first, code, lock_free_distance(set->lock, code));
        if (entry >= 0 || !all.reasons)
            all.distances[row] = MAX(entry, -1);
    }
}

/* A counting sort of the rows that are left. */
static lockdb_status group_by_set(struct join *join)
{
    const lockdb_questions all = *join->all;
    uint32_t *ends = join->ends = allocate_zeroed((size_t)all.key_count + 1, sizeof *ends);
    if (!ends)
        return FAIL_NO_MEMORY(join->error);
    for (uint32_t row = 0; row < all.count; row++) {
        if (all.distances[row] == LOCKDB_UNANSWERED)
            ends[(all.sets ? all.sets[row] : 0) + 1]++;
    }
    for (uint32_t key = 0; key < all.key_count; key++)
        ends[key + 1] += ends[key];
    if (!(join->rows = allocate(ends[all.key_count], sizeof *join->rows)))
        return FAIL_NO_MEMORY(join->error);
    for (uint32_t row = 0; ends[all.key_count] > 0 && row < all.count; row++) {
        if (all.distances[row] == LOCKDB_UNANSWERED)
            join->rows[ends[all.sets ? all.sets[row] : 0]++] = row;
    }
    return LOCKDB_OK;
}

/* Notes a failure that is one row's own. Any other comes back, and ends the call. */
static lockdb_status note_failure(struct join *join, uint32_t row, lockdb_status status,
                                  const lockdb_error *cause)
{
    if (is_system_failure(status))
        return error_pass_on(status, cause, join->error);
    if (status != LOCKDB_OK && row < join->failed_row) {
        join->failed_row = row;
        join->failure = error_pass_on(status, cause, join->error);
    }
    return LOCKDB_OK;
}

static void note_bad_code(struct join *join, const lockdb_lock *lock, uint32_t row)
{
    lockdb_error cause;
    lockdb_code code;
    if (row < join->failed_row) {
        if (lockdb_code_of(lock, join->all->targets[row], &code, &cause) == LOCKDB_OK)
            lockdb_code_of(lock, join->all->starts[row], &code, &cause);
        note_failure(join, row, LOCKDB_INVALID, &cause);
    }
}

static lockdb_status answer_group(struct join *join, uint32_t key, lockdb_table *table)
{
    const lockdb_questions all = *join->all;
    const lockdb_lock lock = all.keys[key].lock = table->lock->spec;
    const uint32_t codes = table->lock->codes;
    memcpy(all.keys[key].id, table->row.info.id, LOCKDB_ID_SIZE);
    const uint32_t count = join->ends[key] - first_of(join, key);
    if (count == 0)
        return LOCKDB_OK;
    struct question *const questions =
        ARRAY_RESERVE(&join->group, count) ? join->group.items : NULL;
    if (!questions)
        return FAIL_NO_MEMORY(join->error);
    struct question *next = questions;
    for (uint32_t at = first_of(join, key), end = join->ends[key]; at < end; at++) {
        const uint32_t row = join->rows[at];
        __builtin_prefetch(&all.targets[join->rows[MIN(at + AHEAD, end - 1)]]);
        *next = (struct question){.row = row, .start = lock.start};
        if (code_from_digits(&lock, codes, all.targets[row], &next->target) &&
            (!all.starts || all.starts[row] == LOCKDB_OWN_START ||
             code_from_digits(&lock, codes, all.starts[row], &next->start)))
            next++;
        else
            note_bad_code(join, &lock, row);
    }
    lockdb_error cause;
    const lockdb_status status = all.keys[key].status = table_finish(
        table, table_answer(table, questions, (size_t)(next - questions), &all, &cause));
    const struct question *failed = questions;
    while (status != LOCKDB_OK && failed + 1 < next &&
           all.distances[failed->row] != LOCKDB_UNANSWERED)
        failed++;
    return status == LOCKDB_OK ? status : note_failure(join, failed->row, status, &cause);
}

static lockdb_status load_and_answer(struct join *join, uint32_t key)
{
    lockdb_cache *cache = join->cache;
    lockdb_key *set = &join->all->keys[key];
    const bool keeps = join->misses.count <= cache->tables.budget / ROOM_PER_TABLE;
    lockdb_table *table;
    lockdb_error cause;
    lockdb_status status = set->status =
        keeps
            ? table_cache_get(&cache->tables, &cache->names, set->name, set->length, &table, &cause)
            : table_cache_load(&cache->tables, set->name, set->length, &table, &cause);
    if (status != LOCKDB_OK)
        return note_failure(join, join->rows[first_of(join, key)], status, &cause);
    status = answer_group(join, key, table);
    lockdb_unload(keeps ? NULL : table);
    return status;
}

static lockdb_status answer_misses(struct join *join)
{
    lockdb *db = join->cache->db;
    struct miss *const misses = join->misses.items;
    const size_t count = join->misses.count;
    TRY(bloom_expect(&db->bloom, &db->files, count - 1, join->error));
    for (struct miss *miss = misses; miss < misses + count; miss++) {
        const lockdb_key *key = &join->all->keys[miss->key];
        const uint64_t file = bloom_next(&db->bloom, key->name, key->length, 0) % db->files.count;
        miss->rank = file << 40 | __builtin_bswap64(slot_for(key->name, key->length).first) >> 24;
    }
    sort_by_key(misses, count, sizeof *misses);

    for (size_t done = 0; done < count;) {
        const uint32_t file = (uint32_t)(misses[done].rank >> 40);
        struct store *store = files_store(&db->files, file);
        lockdb_status status = store_begin_read(store, join->error);
        TRY(status);
        for (const size_t end = MIN(done + LOADS_PER_REPORT, count);
             status == LOCKDB_OK && done < end && misses[done].rank >> 40 == file;)
            status = load_and_answer(join, misses[done++].key);
        store_end_read(store);
        TRY(status);
        if (done >= LOADS_PER_REPORT && done < count)
            TRY(progress_report(&db->files.options, "loading", done, count, join->error));
    }
    return LOCKDB_OK;
}

static void stop_reading(struct join *join)
{
    if (join->is_reading)
        database_end_read(join->cache->db);
    join->is_reading = false;
}

static lockdb_status answer_all(struct join *join)
{
    lockdb_cache *cache = join->cache;
    const lockdb_questions *all = join->all;
    uint32_t highest = 0;
    for (uint32_t row = 0; all->sets && row < all->count; row++)
        highest = MAX(highest, all->sets[row]);
    if (all->count > 0 && highest >= all->key_count)
        return FAIL(join->error, LOCKDB_INVALID, "a question is about a set that has no key");
    /* Only a lone id that is at hand needs no look at the database, which may well be busy. */
    if (all->key_count != 1 || !is_whole_id(all->keys->name, all->keys->length) ||
        !table_cache_find(&cache->tables, &cache->names, all->keys->name, ID_DIGITS)) {
        TRY(database_begin_read(cache->db, join->error));
        join->is_reading = true;
        TRY(cache_refresh(cache, join->error));
    }
    if (!(join->at_hand = allocate_zeroed(all->key_count, sizeof *join->at_hand)))
        return FAIL_NO_MEMORY(join->error);
    bool has_misses = false;
    for (uint32_t key = 0; key < all->key_count; key++) {
        lockdb_table *table = table_cache_find(&cache->tables, &cache->names, all->keys[key].name,
                                               all->keys[key].length);
        if (table)
            join->at_hand[key] = (struct at_hand){table, table->lock, *table->blocks};
        has_misses |= !table;
    }
    if (!has_misses)
        stop_reading(join);
    if (all->sets && !all->starts && !all->routes)
        look_all(*all, join->at_hand);
    TRY(group_by_set(join));
    for (uint32_t key = 0; key < all->key_count; key++) {
        if (join->at_hand[key].table)
            TRY(answer_group(join, key, join->at_hand[key].table));
        else if (join->ends[key] == first_of(join, key))
            continue;
        else if (ARRAY_RESERVE(&join->misses, 1))
            join->misses.items[join->misses.count++].key = key;
        else
            return FAIL_NO_MEMORY(join->error);
    }
    return join->misses.count > 0 ? answer_misses(join) : LOCKDB_OK;
}

lockdb_status lockdb_cache_answer(lockdb_cache *cache, lockdb_questions *questions,
                                  lockdb_error *error)
{
    for (size_t row = 0, count = questions->count; row < count; row++)
        questions->distances[row] = LOCKDB_UNANSWERED;
    if (questions->reasons)
        memset(questions->reasons, LOCKDB_REACHED, questions->count);
    for (uint32_t row = 0; questions->routes && row < questions->count; row++)
        questions->routes[row] = NULL;
    for (lockdb_key *key = questions->keys; key < questions->keys + questions->key_count; key++)
        *key = (lockdb_key){key->name, key->length, .status = LOCKDB_OK};

    struct join join = {cache, questions, .failed_row = questions->count, .error = error};
    struct block_cache *blocks = cache->tables.blocks;
    const size_t loads = blocks->loads;
    const size_t starts_budget = blocks->starts_budget;
    blocks->starts_budget = questions->count < LARGE_BATCH ? starts_budget : FEW_STARTS_BYTES;
    const size_t budget = cache->tables.budget;
    cache->tables.budget = questions->keep_bytes ? MIN(budget, questions->keep_bytes) : budget;
    const lockdb_status status = answer_all(&join);
    stop_reading(&join);
    cache->tables.budget = budget;
    blocks->starts_budget = starts_budget;
    questions->loads = blocks->loads - loads;
    free(join.at_hand);
    free(join.rows);
    free(join.ends);
    free(join.group.items);
    free(join.misses.items);
    return status == LOCKDB_OK ? join.failure : status;
}

/* Turns pairs into questions, and answers those. */
static lockdb_status answer_pairs(lockdb_cache *cache, const lockdb_pair *pairs,
                                  lockdb_questions *all, lockdb_error *error)
{
    struct dictionary names = {0};
    uint32_t *sets = allocate(all->count, 2 * sizeof *sets);
    lockdb_key *keys = sets ? allocate(all->count, sizeof *keys) : NULL;
    lockdb_status status = keys ? LOCKDB_OK : FAIL_NO_MEMORY(error);
    for (uint32_t row = 0; row < all->count; row++)
        all->distances[row] = LOCKDB_UNANSWERED;
    for (uint32_t row = 0; status == LOCKDB_OK && row < all->count; row++) {
        const lockdb_pair *pair = &pairs[row];
        sets[all->count + row] = digits_read(pair->target, pair->target_length, false);
        if ((sets[row] = dictionary_intern(&names, pair->name, pair->name_length)) == NO_ENTRY)
            status = FAIL_NO_MEMORY(error);
        else if (names.count > all->key_count)
            keys[all->key_count++] = (lockdb_key){.name = pair->name, .length = pair->name_length};
    }
    dictionary_clear(&names);
    if (status == LOCKDB_OK) {
        *all = (lockdb_questions){keys,
                                  all->key_count,
                                  all->count,
                                  sets,
                                  NULL,
                                  sets + all->count,
                                  .distances = all->distances};
        status = lockdb_cache_answer(cache, all, error);
    }
    uint32_t bad = 0; /* the digits cannot show a target that is not made of them */
    while (status == LOCKDB_INVALID && all->distances[bad] != LOCKDB_UNANSWERED)
        bad++;
    if (status == LOCKDB_INVALID && keys[sets[bad]].id[0])
        code_parse(&keys[sets[bad]].lock, pairs[bad].target, pairs[bad].target_length,
                   &(lockdb_code){0}, error);
    free(keys);
    free(sets);
    return status;
}

lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                                     int32_t *distances, size_t *done, lockdb_error *error)
{
    lockdb_status status = LOCKDB_OK;
    size_t at = 0;
    while (at < count && status == LOCKDB_OK) {
        lockdb_questions round = {.count = (uint32_t)MIN(count - at, ROUND_PAIRS)};
        round.distances = distances + at;
        status = answer_pairs(cache, pairs + at, &round, error);
        for (const size_t end = at + round.count; at < end && distances[at] != LOCKDB_UNANSWERED;)
            at++;
    }
    if (done)
        *done = at;
    return status;
}

size_t lockdb_cache_try(lockdb_cache *cache, const lockdb_pair *pairs, size_t count,
                        int32_t *distances)
{
    size_t loads = 0;
    for (size_t at = 0; at < count; at += ROUND_PAIRS) {
        lockdb_questions round = {.count = (uint32_t)MIN(count - at, ROUND_PAIRS)};
        round.distances = distances + at;
        answer_pairs(cache, pairs + at, &round, NULL);
        loads += round.loads;
    }
    return loads;
}
