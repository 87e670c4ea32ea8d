/* The threaded batch: order, commits, and failures part of the way. */
#include "store/database.h"
#include "support/sandbox.h"

#include <pthread.h>
#include <sqlite3.h>
#include <unistd.h>

enum { SETS = 700 };

static lockdb_receipt receipts[2 * SETS];
static size_t receipt_count;

/* Another connection must see each set already, which also shows that no lock is held. */
static void keep_receipts(void *context, const lockdb_receipt *fresh, size_t count)
{
    lockdb *witness = open_db(context, LOCKDB_READ);
    for (size_t i = 0; i < count; i++) {
        char id[LOCKDB_ID_SIZE];
        assert_ok(lockdb_resolve(witness, fresh[i].id, id, NULL));
        receipts[receipt_count++] = fresh[i];
    }
    lockdb_close(witness);
}

static lockdb_batch *begin(lockdb **db, const lockdb_options *options)
{
    static char path[] = "lock.db";
    lockdb_batch *batch;
    receipt_count = 0;
    assert_ok(lockdb_open(path, LOCKDB_CREATE, options, db, NULL));
    assert_ok(lockdb_batch_open(*db, keep_receipts, path, &batch, NULL));
    return batch;
}

static void end(lockdb *db, lockdb_batch *batch)
{
    lockdb_batch_close(batch);
    lockdb_close(db);
}

static lockdb_status add_single(lockdb_batch *batch, lockdb_code deadend)
{
    return lockdb_batch_add(batch, &(lockdb_set){LOCKDB_STANDARD_LOCK, &deadend, 1}, deadend, NULL);
}

TEST(receipts_come_in_order_on_any_number_of_threads)
{
    static struct puzzle puzzles[SETS];
    for (size_t i = 0; i < SETS; i++) /* one is too large for a chunk */
        puzzles[i] = i == 300 ? puzzle_dense((lockdb_lock){6, 10, 0}, 10)
                              : puzzle_random(i % 7 ? example_set.lock : (lockdb_lock){5, 6, 9},
                                              20 + random_below(3000));

    static const uint32_t jobs[] = {1, 2, 5, 1000};
    for (size_t round = 0; round < COUNT_OF(jobs); round++) {
        lockdb *db;
        unlink("lock.db");
        lockdb_batch *batch = begin(&db, &(lockdb_options){.jobs = jobs[round]});
        for (size_t i = 0; i < COUNT_OF(receipts); i++)
            assert_ok(lockdb_batch_add(batch, &puzzles[i % SETS].set, i, NULL));
        assert_ok(lockdb_batch_flush(batch, NULL));
        lockdb_batch_close(batch);

        assert_int_equal(receipt_count, COUNT_OF(receipts));
        for (size_t i = 0; i < receipt_count; i++) {
            assert_int_equal(receipts[i].tag, i);
            assert_int_equal(receipts[i].is_new, i < SETS);
            assert_string_equal(receipts[i].id, receipts[i % SETS].id);
        }
        for (size_t i = round; i < SETS; i += COUNT_OF(jobs))
            assert_stored(db, receipts[i].id, &puzzles[i]);
        assert_int_equal(count_sets(db), SETS);
        assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
        lockdb_close(db);
    }
    for (size_t i = 0; i < SETS; i++)
        puzzle_free(&puzzles[i]);
}

/* Rows are inserted in groups, so twins and a damaged set stand among new ones. */
TEST(new_repeated_and_damaged_sets_share_a_commit)
{
    lockdb *db;
    lockdb_batch *batch = begin(&db, &(lockdb_options){.jobs = 1});
    assert_ok(add_single(batch, 50));
    assert_ok(lockdb_batch_flush(batch, NULL));
    run_sql("lock.db", "DELETE FROM lockdb_blocks");
    for (lockdb_code i = 0; i < 120; i++)
        assert_ok(add_single(batch, 1 + i % 100));
    assert_ok(lockdb_batch_flush(batch, NULL));
    lockdb_batch_close(batch);
    for (size_t i = 0; i < 120; i++)
        assert_int_equal(receipts[1 + i].is_new, i < 100);
    assert_int_equal(count_sets(db), 100);
    assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    lockdb_close(db);
}

TEST(an_invalid_set_is_refused_alone)
{
    lockdb *db;
    lockdb_batch *batch = begin(&db, NULL);
    assert_ok(add_single(batch, 1));
    assert_int_equal(add_single(batch, 10000), LOCKDB_INVALID);
    assert_ok(add_single(batch, 2));
    assert_ok(lockdb_batch_flush(batch, NULL));
    assert_int_equal(receipt_count, 2);
    end(db, batch);
}

TEST(closing_drops_what_has_no_receipt)
{
    lockdb *db;
    lockdb_batch *batch = begin(&db, &(lockdb_options){.jobs = 3});
    assert_ok(add_single(batch, 1));
    assert_ok(lockdb_batch_flush(batch, NULL));
    /* However slow the machine, go on until a set is waiting. */
    lockdb_code last = 1;
    while (last < SETS || receipt_count == last)
        assert_ok(add_single(batch, ++last));
    lockdb_batch_close(batch);
    assert_in_range(receipt_count, 1, last - 1);
    assert_int_equal(count_sets(db), receipt_count);
    lockdb_close(db);
}

TEST(a_slow_feed_is_committed_without_a_flush)
{
    lockdb *db;
    lockdb_batch *batch = begin(&db, NULL);
    assert_ok(add_single(batch, 1));
    sqlite3_sleep(1100);
    assert_ok(add_single(batch, 2));
    assert_int_equal(receipt_count, 2);
    end(db, batch);
}

/* Stands in for a collision of SHA-256's first 64 bits: another set's row under this one's id. */
static void plant_impostor(lockdb *db, const lockdb_set *set)
{
    struct record *record = must(record_new(&(struct set_row){.info.lock = set->lock}, 1));
    record->blocks[0] = (struct blob){must(calloc(1, 9)), 9};
    bool is_new;
    assert_int_equal(lockdb_find(db, set, record->row.info.id, NULL), LOCKDB_NOT_FOUND);
    assert_ok(sets_insert(database_store(db), record, &is_new, NULL));
    record_free(record);
}

TEST(a_collision_is_an_error_that_keeps_the_sets_before_it)
{
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    plant_impostor(db, &(lockdb_set){LOCKDB_STANDARD_LOCK, (lockdb_code[]){500}, 1});
    lockdb_close(db);

    lockdb_batch *batch = begin(&db, &(lockdb_options){.jobs = 2});
    lockdb_status status = LOCKDB_OK;
    for (lockdb_code code = 1; code <= SETS && status == LOCKDB_OK; code++)
        status = add_single(batch, code);
    assert_int_equal(lockdb_batch_flush(batch, NULL), LOCKDB_COLLISION);
    assert_int_equal(add_single(batch, 1), LOCKDB_COLLISION);
    assert_int_equal(receipt_count, 499);
    end(db, batch);

    expect("echo 0500 > set && lockdb query set 0001", 3, "", "a different set");
    expect("lockdb build --db other.db set >/dev/null && lockdb merge other.db", 3, "",
           "a different set");
}

struct tally {
    uint64_t receipts, waits;
    pthread_t caller;
    sqlite3 *rival;
};

static void count_receipts(void *context, const lockdb_receipt *fresh, size_t count)
{
    struct tally *tally = context;
    assert_true(pthread_equal(pthread_self(), tally->caller));
    for (size_t i = 0; i < count; i++)
        assert_int_equal(fresh[i].tag, ++tally->receipts);
}

static bool let_go(void *context, const char *stage, uint64_t done, uint64_t total)
{
    struct tally *tally = context;
    assert_true(*stage && done <= total && pthread_equal(pthread_self(), tally->caller));
    tally->waits++;
    sqlite3_exec(tally->rival, "COMMIT", NULL, NULL, NULL);
    return true;
}

/* So many sets that bursts are written behind: one meets a busy database, and one a collision. */
TEST(the_writer_leaves_waits_and_callbacks_to_the_caller)
{
    enum { IMPOSTOR = 5000 };
    struct tally tally = {.caller = pthread_self()};
    lockdb *db;
    lockdb_batch *batch;
    assert_ok(lockdb_open("lock.db", LOCKDB_CREATE,
                          &(lockdb_options){.jobs = 2, .progress = let_go, .context = &tally}, &db,
                          NULL));
    plant_impostor(db, &(lockdb_set){LOCKDB_STANDARD_LOCK, (lockdb_code[]){IMPOSTOR}, 1});
    assert_int_equal(sqlite3_open("lock.db", &tally.rival), SQLITE_OK);
    assert_int_equal(sqlite3_exec(tally.rival, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    assert_ok(lockdb_batch_open(db, count_receipts, &tally, &batch, NULL));
    for (lockdb_code code = 1; code < 9000 && add_single(batch, code) == LOCKDB_OK;)
        code++;
    assert_int_equal(lockdb_batch_flush(batch, NULL), LOCKDB_COLLISION);
    lockdb_batch_close(batch);
    assert_int_equal(tally.receipts, IMPOSTOR - 1);
    assert_int_equal(count_sets(db), IMPOSTOR);
    assert_true(tally.waits > 0);
    sqlite3_close(tally.rival);
    lockdb_close(db);
}

static bool count_and_stop(void *calls, const char *stage, uint64_t done, uint64_t total)
{
    assert_true(*stage && done <= total);
    return --*(int *)calls > 0;
}

TEST(a_large_set_can_be_stopped_and_is_not_computed_twice)
{
    const lockdb_set large = {.lock = {7, 10, 0}};
    int calls = 1;
    const lockdb_options options = {.jobs = 1, .progress = count_and_stop, .context = &calls};
    lockdb *db;
    lockdb_batch *batch = begin(&db, &options);
    assert_ok(add_single(batch, 1));
    assert_int_equal(lockdb_batch_add(batch, &large, 0, NULL), LOCKDB_STOPPED);
    assert_int_equal(receipt_count, 1);
    lockdb_batch_close(batch);

    calls = 1000000;
    add_set(db, &large);
    assert_true(calls < 1000000);
    calls = 1;
    add_set(db, &large);
    assert_int_equal(calls, 1);
    lockdb_close(db);
}

TEST(a_large_crowd_is_the_same_on_any_number_of_threads)
{
    struct puzzle crowd = puzzle_dense((lockdb_lock){7, 8, 0}, 55);
    char ids[2][LOCKDB_ID_SIZE];
    for (uint32_t jobs = 1; jobs <= 2; jobs++) {
        int calls = 1000000;
        lockdb *db;
        unlink("lock.db");
        lockdb_batch *batch = begin(
            &db, &(lockdb_options){.jobs = jobs, .progress = count_and_stop, .context = &calls});
        assert_ok(lockdb_batch_add_named(batch, &crowd.set, "crowd", 7, NULL));
        assert_ok(add_single(batch, 1));
        assert_ok(lockdb_batch_flush(batch, NULL));
        lockdb_batch_close(batch);
        assert_true(receipt_count == 2 && receipts[0].tag == 7);
        assert_ok(lockdb_resolve(db, "crowd", ids[jobs - 1], NULL));
        assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
        calls = 1; /* a second search would be stopped */
        add_set(db, &crowd.set);
        lockdb_close(db);
    }
    assert_string_equal(ids[0], ids[1]);
    puzzle_free(&crowd);
}

static pthread_t caller;

static int count_commit_elsewhere(void *count)
{
    *(size_t *)count += !pthread_equal(pthread_self(), caller);
    return 0;
}

static size_t commits_on_other_threads(int threading)
{
    sqlite3_shutdown();
    assert_int_equal(sqlite3_config(threading), SQLITE_OK);
    lockdb *db;
    lockdb_batch *batch;
    size_t count = 0;
    caller = pthread_self();
    unlink("lock.db");
    assert_ok(lockdb_open("lock.db", LOCKDB_CREATE, &(lockdb_options){.jobs = 2}, &db, NULL));
    sqlite3_commit_hook(database_store(db)->sql, count_commit_elsewhere, &count);
    assert_ok(lockdb_batch_open(db, NULL, NULL, &batch, NULL));
    for (lockdb_code code = 0; code < 10000; code++)
        assert_ok(add_single(batch, code));
    assert_ok(lockdb_batch_flush(batch, NULL));
    end(db, batch);
    return count;
}

TEST(sqlite_stays_on_one_thread_if_it_was_configured_so)
{
    assert_int_equal(commits_on_other_threads(SQLITE_CONFIG_SINGLETHREAD), 0);
    assert_true(commits_on_other_threads(SQLITE_CONFIG_SERIALIZED) > 0 || IS_SANITIZED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(receipts_come_in_order_on_any_number_of_threads),
        SANDBOXED(new_repeated_and_damaged_sets_share_a_commit),
        SANDBOXED(an_invalid_set_is_refused_alone),
        SANDBOXED(closing_drops_what_has_no_receipt),
        SANDBOXED(a_slow_feed_is_committed_without_a_flush),
        SANDBOXED(a_collision_is_an_error_that_keeps_the_sets_before_it),
        SANDBOXED(the_writer_leaves_waits_and_callbacks_to_the_caller),
        SANDBOXED(a_large_crowd_is_the_same_on_any_number_of_threads),
        SANDBOXED(sqlite_stays_on_one_thread_if_it_was_configured_so),
        SANDBOXED(a_large_set_can_be_stopped_and_is_not_computed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
