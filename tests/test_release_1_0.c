/*
 * A program written against release 1.0.0: it sees only that release's header, and runs on today's
 * shared library. It calls every function. Never change it to suit a later release.
 */
#include "fixtures/1.0.0/lockdb.h"

/* The one step that the changelog asks of it: this takes the place of lockdb_merge. */
enum { LOCKDB_OURS = 1 };
lockdb_status lockdb_merge_names(lockdb *db, lockdb *source, unsigned winner,
                                 lockdb_damage_fn *damaged, void *context, lockdb_error *error);

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define assert_ok(call) assert_int_equal(call, LOCKDB_OK)
#define ID "67cf2e8fb930da9d"

static const lockdb_set example = {LOCKDB_STANDARD_LOCK,
                                   (const lockdb_code[]){201, 101, 102, 1212, 2002}, 5};
static const lockdb_set small = {{2, 3, 1}, (const lockdb_code[]){0}, 1};

static char directory[] = "/tmp/lockdb-test-XXXXXX";

static int enter(void **state)
{
    (void)state;
    return mkdtemp(directory) ? chdir(directory) : -1;
}

static int leave(void **state)
{
    (void)state;
    return unlink("a.db") || unlink("b.db") || unlink("c.db") || rmdir(directory);
}

static void calls_without_a_database(void **state)
{
    (void)state;
    const char *kernel;
    char text[LOCKDB_CODE_SIZE];
    lockdb_code code;
    lockdb_code *route;
    lockdb_answer answer;
    lockdb_error error = {""};
    assert_true(strcmp(lockdb_version(), LOCKDB_VERSION) >= 0);
    assert_ok(lockdb_kernel(&kernel, &error));
    assert_true(*kernel);
    assert_ok(lockdb_code_parse(&small.lock, "21", &code, &error));
    assert_int_equal(code, 7);
    assert_ok(lockdb_code_format(&example.lock, code, text, &error));
    assert_string_equal(text, "0007");
    assert_int_equal(lockdb_code_parse(&small.lock, "31", &code, &error), LOCKDB_INVALID);
    assert_true(error.message[0]);

    assert_ok(lockdb_solve(&example, 202, &answer, &route, &error));
    assert_int_equal(answer.distance, 6);
    assert_int_equal(route[6], 202);
    lockdb_route_free(route);
    assert_ok(lockdb_solve(&example, 201, &answer, NULL, NULL));
    assert_string_equal(lockdb_reason_name(answer.reason), "target-dead");
}

static void looking_up(void **state)
{
    (void)state;
    lockdb *db;
    lockdb_table *table;
    char id[LOCKDB_ID_SIZE];
    assert_int_equal(lockdb_open("a.db", LOCKDB_READ, NULL, &db, NULL), LOCKDB_IO);
    assert_ok(lockdb_open("a.db", LOCKDB_CREATE, NULL, &db, NULL));
    assert_int_equal(lockdb_find(db, &example, id, NULL), LOCKDB_NOT_FOUND);
    assert_string_equal(id, ID);
    assert_ok(lockdb_add(db, &example, id, NULL));
    assert_ok(lockdb_resolve(db, "67CF2E", id, NULL));
    assert_string_equal(id, ID);
    assert_int_equal(lockdb_resolve(db, "ffffff", id, NULL), LOCKDB_NOT_FOUND);
    assert_int_equal(lockdb_resolve(db, "no\nid", id, NULL), LOCKDB_INVALID);

    int32_t found[2];
    size_t done;
    lockdb_answer answer;
    lockdb_code *route;
    assert_ok(lockdb_load(db, ID, &table, NULL));
    const lockdb_info *info = lockdb_table_info(table);
    assert_true(info->lock.wheels == 4 && info->deadends == 5 && info->reachable == 9995 &&
                info->max_distance == 20 && info->bytes == 18);
    assert_ok(lockdb_distance(table, 202, found, NULL));
    assert_int_equal(found[0], 6);
    assert_ok(lockdb_distances(table, (const lockdb_code[]){9, 201}, 2, found, &done, NULL));
    assert_true(done == 2 && found[0] == 1 && found[1] == -1);
    assert_ok(lockdb_entries(table, 201, 2, found, NULL));
    assert_true(found[0] == LOCKDB_DEADEND && found[1] == 6);
    assert_ok(lockdb_explain(table, 12, &answer, &route, NULL));
    assert_memory_equal(route, ((const lockdb_code[]){0, 10, 11, 12}), 4 * sizeof *route);
    lockdb_route_free(route);
    lockdb_unload(table);

    lockdb_cache *cache;
    const lockdb_pair pairs[] = {{ID, "0202", 16, 4}, {ID, "02x2", 6, 4}};
    assert_ok(lockdb_cache_open(db, &cache, NULL));
    assert_ok(lockdb_cache_get(cache, ID, 8, &table, NULL));
    assert_string_equal(lockdb_table_info(table)->id, ID);
    assert_int_equal(lockdb_cache_distances(cache, pairs, 2, found, &done, NULL), LOCKDB_INVALID);
    assert_true(done == 1 && found[0] == 6);
    lockdb_cache_close(cache);
    lockdb_close(db);
}

static void add_up_tags(void *sum, const lockdb_receipt *receipts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *(uint64_t *)sum +=
            receipts[i].is_new && strlen(receipts[i].id) == 16 ? receipts[i].tag : 0;
}

static bool add_up_deadends(void *sum, const lockdb_info *info)
{
    *(uint64_t *)sum += info->deadends;
    return true;
}

static bool go_on(void *may_go_on, const char *stage, uint64_t done, uint64_t total)
{
    assert_true(*stage && done <= total);
    return *(const bool *)may_go_on;
}

static void report_damage(void *context, const char *id, const char *problem)
{
    (void)context;
    fail_msg("%s: %s", id ? id : "the file", problem);
}

static void batches_and_upkeep(void **state)
{
    (void)state;
    bool may_go_on = true;
    const lockdb_options options = {2, 1000, go_on, &may_go_on};
    uint64_t sum = 0;
    lockdb *db;
    lockdb *copy;
    lockdb_batch *batch;
    assert_ok(lockdb_open("b.db", LOCKDB_CREATE, &options, &db, NULL));
    assert_ok(lockdb_batch_open(db, add_up_tags, &sum, &batch, NULL));
    assert_ok(lockdb_batch_add(batch, &example, 1, NULL));
    assert_ok(lockdb_batch_add(batch, &example, 10, NULL));
    assert_ok(lockdb_batch_add(batch, &small, 100, NULL));
    assert_ok(lockdb_batch_flush(batch, NULL));
    lockdb_batch_close(batch);
    assert_int_equal(sum, 101);

    assert_ok(lockdb_open("c.db", LOCKDB_CREATE, NULL, &copy, NULL));
    assert_ok(lockdb_merge_names(copy, db, LOCKDB_OURS, report_damage, NULL, NULL));
    assert_ok(lockdb_remove(copy, (const char *[]){ID}, 1, NULL));
    assert_ok(lockdb_list(copy, add_up_deadends, &sum, NULL));
    assert_int_equal(sum, 102);
    assert_ok(lockdb_verify(db, (const char *[]){ID}, 1, report_damage, NULL, NULL));
    may_go_on = false;
    assert_int_equal(lockdb_verify(db, NULL, 0, NULL, NULL, NULL), LOCKDB_STOPPED);
    lockdb_close(copy);
    lockdb_close(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_without_a_database),
        cmocka_unit_test(looking_up),
        cmocka_unit_test(batches_and_upkeep),
    };
    return cmocka_run_group_tests(tests, enter, leave);
}
