/* The SQL functions, through the C API and in the sqlite3 shell. */
#include "support/sandbox.h"

#include <sqlite3.h>

#define ID "'" EXAMPLE_ID "'"

static sqlite3 *db;

static void connect_to(const char *path)
{
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    sqlite3_enable_load_extension(db, 1);
    assert_int_equal(sqlite3_load_extension(db, getenv("EXTENSION"), NULL, NULL), SQLITE_OK);
}

static int set_up(void **state)
{
    const int result = sandbox_enter(state);
    run("lockdb build \"$SOURCE/data/deadends.txt\"");
    connect_to("lock.db");
    return result;
}

/* Not sqlite3_close_v2: this one fails if the extension left a statement behind. */
static int tear_down(void **state)
{
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
    return sandbox_leave(state);
}

#define CONNECTED(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static int collect(void *rows, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++)
        sqlite3_str_appendf(rows, "%s%s", values[i] ? values[i] : "NULL",
                            i + 1 < count ? "|" : ";");
    return 0;
}

static void assert_rows(const char *sql, const char *due)
{
    sqlite3_str *rows = sqlite3_str_new(NULL);
    if (sqlite3_exec(db, sql, collect, rows, NULL) != SQLITE_OK)
        fail_msg("%s: %s", sql, sqlite3_errmsg(db));
    char *text = sqlite3_str_finish(rows);
    assert_string_equal(text ? text : "", due);
    sqlite3_free(text);
}

static void assert_refused(const char *sql, const char *part)
{
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_ERROR);
    if (!strstr(sqlite3_errmsg(db), part))
        fail_msg("%s: %s", sql, sqlite3_errmsg(db));
}

TEST(answers)
{
    assert_rows("SELECT lock_distance(" ID
                ", '0202'), lock_distance('67CF2E', 202), lock_distance(" ID ", 201)",
                "6|6|-1;");
    assert_rows("SELECT lock_distance(NULL, 1), lock_distance(" ID ", NULL), lock_path(" ID
                ", 201)",
                "NULL|NULL|NULL;");
    assert_rows("SELECT json_array(lock_path(" ID ", 2)), lock_path(" ID ", 0)",
                "[[\"0000\",\"0001\",\"0002\"]]|[\"0000\"];");
    assert_rows("SELECT * FROM lock_table(" ID ") WHERE distance = 20 OR code = '0201'",
                "0201|-1|target-dead;5555|20|NULL;");
    assert_rows("SELECT count(*), sum(distance = lock_distance(" ID ", code)) FROM lock_table(" ID
                ")",
                "10000|10000;");
    assert_rows("SELECT lock_distance(" ID ", 202.0)", "6;");
    assert_rows("SELECT count(*) FROM lock_table(NULL)", "0;");
}

TEST(joins)
{
    run("echo 00001 | lockdb build --wheels 5 --slots 7");
    assert_rows("CREATE TABLE mine(code); INSERT INTO mine VALUES ('0202'), ('x'), (NULL), "
                "('0009'), (1212);"
                "SELECT m.code, t.distance FROM mine AS m CROSS JOIN lock_table(" ID
                ") AS t ON t.code = m.code",
                "0202|6;0009|1;");
    assert_rows("SELECT distance FROM lock_table(" ID ") WHERE code = 5555", "20;");
    assert_rows("SELECT wheels, lock_distance(id, 16), (SELECT count(reason) FROM lock_table(id)) "
                "FROM lockdb_sets ORDER BY 1",
                "4|5|5;5|2|1;");
    assert_refused("SELECT lock_distance(id, 70) FROM lockdb_sets", "not a code");
}

TEST(lock_table_gives_the_rows_of_a_plain_table)
{
    static const char *const conditions[] = {
        "code IN (SELECT i FROM mine)",
        "code IN (SELECT t FROM mine)",
        "code IN (SELECT b FROM mine)",
        "code IN (SELECT r FROM mine)",
        "code IN ('0202', 202, 1212, '1212', 1212.0, NULL, x'35353535')",
        "code = 202",
        "code = 5555.0",
        "code = CAST(202 AS INTEGER)",
        "code = '0202' OR code = 1212",
        "code = '0202 ' COLLATE RTRIM",
        "code NOT IN (SELECT i FROM mine WHERE i > 0)",
        "EXISTS (SELECT 1 FROM mine WHERE i = code)",
        "code BETWEEN 1212 AND '1300'",
    };
    assert_rows("CREATE TABLE plain(code TEXT, distance INTEGER); INSERT INTO plain SELECT code, "
                "distance FROM lock_table(" ID ");"
                "CREATE TABLE mine(i INTEGER, t TEXT, r REAL, b); INSERT INTO mine SELECT column1, "
                "column1, column1, column1"
                " FROM (VALUES (202), ('0202'), ('0009'), (5555), (1212.0), ('x'), (NULL))",
                "");
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        char sql[512];
        snprintf(sql, sizeof sql,
                 "SELECT (SELECT group_concat(code || distance) FROM plain WHERE %s) IS "
                 "(SELECT group_concat(code || distance) FROM lock_table(" ID ") WHERE %s)",
                 conditions[i], conditions[i]);
        assert_rows(sql, "1;");
    }
    assert_rows("SELECT count(*) FROM mine CROSS JOIN lock_table(" ID ") ON code = i", "5;");
    run("echo [] | lockdb build");
    assert_rows("SELECT distance, rowid FROM lock_table WHERE (set_id = " ID
                " AND code = '0202') OR (set_id = 'e3b0c4' AND code = '0202')"
                " OR (set_id = '67cf2e' AND code = '0202') ORDER BY 1",
                "4|202;6|202;6|202;");
}

TEST(any_start)
{
    assert_rows("SELECT lock_distance(" ID ", 202, '0203'), lock_path(" ID
                ", 202, 303), lock_distance(" ID ", 202, 201), lock_distance(" ID ", 202, NULL)",
                "1|[\"0303\",\"0203\",\"0202\"]|-1|NULL;");
    assert_rows("SELECT count(*), sum(distance = lock_distance(" ID
                ", 4321, code)) FROM lock_table(" ID ", 4321)",
                "10000|10000;");
    assert_rows("CREATE TABLE asked(start, target); INSERT INTO asked VALUES (0, '0202'), (201, "
                "'0202'), (203, '0202'), (NULL, '0202');"
                "SELECT start, distance, reason FROM asked, lock_table(" ID
                ", start) WHERE code = target",
                "0|6|NULL;201|-1|start-dead;203|1|NULL;");
    assert_rows("SELECT distance FROM lock_table(" ID
                ", (SELECT max(start) FROM asked)) WHERE code = '0202' OR distance = 0 ORDER BY 1",
                "0;1;");
    assert_refused("SELECT * FROM lock_table(" ID ") WHERE lock_start > 5", "no start here");
    assert_refused("SELECT lock_distance(" ID ", 202, '20')", "not a code");
    assert_refused("SELECT * FROM lock_table(" ID ", 10000)", "not a code");
}

TEST(errors)
{
    assert_refused("SELECT lock_distance('ffffff', 1)", "no set \"ffffff\"");
    assert_refused("SELECT lock_distance('x''; --', 1)", "no set \"x'; --\"");
    assert_refused("SELECT lock_distance(123456, 1)", "single quotes");
    assert_refused("SELECT * FROM lock_table", "needs a set");
    assert_refused("SELECT * FROM lock_table('ffffff')", "no set");
    static const char *const bad_codes[] = {
        "'202'", "'02x2'", "10000", "-1", "202.5", "x'30323032'", "'0202' || char(0)"};
    for (size_t i = 0; i < COUNT_OF(bad_codes); i++) {
        char sql[128];
        snprintf(sql, sizeof sql, "SELECT lock_path(" ID ", %s)", bad_codes[i]);
        assert_refused(sql, "not a code");
    }
    run_sql("lock.db", "UPDATE lockdb_blocks SET data = zeroblob(20)");
    assert_int_equal(sqlite3_close(db), SQLITE_OK); /* or the sound table would go on answering */
    connect_to("lock.db");
    assert_refused("SELECT lock_distance(" ID ", 1)", "damaged");
    assert_refused("SELECT count(*) FROM lock_table(" ID ")", "damaged");
}

TEST(sets_come_and_go_between_statements)
{
    sqlite3_stmt *kept;
    assert_int_equal(sqlite3_prepare_v2(db, "SELECT lock_distance(" ID ", 202)", -1, &kept, NULL),
                     SQLITE_OK);
    for (int round = 0; round < 2; round++) {
        assert_int_equal(sqlite3_step(kept), SQLITE_ROW);
        assert_int_equal(sqlite3_column_int(kept, 0), 6);
        sqlite3_reset(kept);
        run("lockdb remove 67cf2e");
        assert_int_equal(sqlite3_step(kept), SQLITE_ERROR);
        sqlite3_reset(kept);
        assert_refused("SELECT * FROM lock_table(" ID ")", "no set");
        run("echo [] | lockdb build - \"$SOURCE/data/deadends.txt\"");
    }
    sqlite3_finalize(kept);
}

TEST(a_scan_keeps_its_table_when_the_name_moves)
{
    sqlite3_stmt *scan;
    assert_rows("SELECT lock_add('[1]', 'gate') IS NULL", "0;");
    assert_int_equal(
        sqlite3_prepare_v2(db, "SELECT distance FROM lock_table('gate')", -1, &scan, NULL),
        SQLITE_OK);
    assert_int_equal(sqlite3_step(scan), SQLITE_ROW);
    assert_rows("SELECT lock_add('[2]', 'gate') IS NULL; SELECT lock_distance('gate', 1)", "0;1;");
    assert_int_equal(sqlite3_step(scan), SQLITE_ROW);
    assert_int_equal(sqlite3_column_int(scan, 0), -1);
    assert_int_equal(sqlite3_step(scan), SQLITE_ROW);
    assert_int_equal(sqlite3_column_int(scan, 0), 4);
    sqlite3_finalize(scan);
}

TEST(a_statement_keeps_its_names_to_its_end)
{
    static const char *const questions[] = {
        "SELECT lock_distance('gate', 2) FROM three",
        "SELECT lock_distance(iif(n = 1, " ID ", 'gate'), 2) + 2 * (n = 1) FROM three",
        "SELECT distance FROM three CROSS JOIN lock_table('gate') WHERE code = printf('%04d', 2 + "
        "0 * n)",
        "SELECT (SELECT distance FROM lock_table('gate') WHERE code = printf('%04d', 2 + 0 * n)) "
        "FROM three"};
    assert_rows("CREATE TABLE three(n); INSERT INTO three VALUES (1), (2), (3)", "");
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        sqlite3_stmt *asking;
        run("echo 0001 | lockdb build --name gate 2>/dev/null");
        assert_int_equal(sqlite3_prepare_v2(db, questions[i], -1, &asking, NULL), SQLITE_OK);
        for (int row = 0; row < 3; row++) {
            assert_int_equal(sqlite3_step(asking), SQLITE_ROW);
            assert_int_equal(sqlite3_column_int(asking, 0), 4);
            assert_rows("SELECT lock_add('[8888]', 'gate') IS NULL", "0;");
            assert_rows("SELECT lock_distance('gate', 2)", "2;");
        }
        sqlite3_finalize(asking);
    }
}

TEST(names)
{
    assert_rows("SELECT lock_add('[1]', 19) IS NULL; SELECT lock_distance(19, 2), "
                "lock_distance(19.0, 2), lock_distance('19', 2), count(*) FROM lock_table(19)",
                "0;4|4|4|10000;");
    assert_rows("SELECT count(lock_add(column1, 'twice')) FROM (VALUES ('[1,2]'), ('[2,1]'))",
                "2;");
    assert_refused("SELECT lock_add(column1, 'twice') FROM (VALUES ('[1]'), ('[2]'))",
                   "two different sets");
    assert_refused("SELECT lock_add('[1]', char(233)), lock_add('[2]', char(101, 769))",
                   "two different sets");
    /* As a number, the start of an id could have lost zeros and lead to another set. */
    assert_rows("SELECT count(lock_add(json_array(rowid))) FROM lock_table(" ID
                ") WHERE rowid < 60",
                "60;");
    assert_refused("SELECT lock_distance(substr(id, 1, 6) + 0, 1) FROM lockdb_sets WHERE id GLOB "
                   "'[1-9][0-9][0-9][0-9][0-9][0-9]*'",
                   "single quotes");
}

TEST(a_row_value_matches_as_in_a_plain_table)
{
    assert_rows("CREATE TABLE mine(i INTEGER, t TEXT, d INTEGER); INSERT INTO mine VALUES (202, "
                "'0202', 6), (5555, '5555', 20)",
                "");
    assert_rows("SELECT code FROM lock_table(" ID
                ") WHERE (code, distance) IN (SELECT t, d FROM mine)",
                "0202;5555;");
    assert_rows("SELECT code FROM lock_table(" ID ") WHERE code = '202'", "");
    assert_rows("SELECT code FROM lock_table(" ID
                ") WHERE (code, distance) IN (SELECT i, d FROM mine)",
                "0202;5555;");
    assert_rows("SELECT code FROM lock_table(" ID
                ") WHERE (distance, code) IN (SELECT d, i + 0.0 FROM mine UNION SELECT 0, 'x')",
                "");
}

TEST(counts_of_routes)
{
    assert_rows("SELECT lock_count(" ID ", 202), lock_count(" ID ", 201), lock_count(" ID
                ", 202, 303), lock_count(" ID ", NULL)",
                "58|0|2|NULL;");
    /* Many in a row come from one pass, and a subquery for each row asks for one at a time. */
    assert_rows("CREATE TABLE passed AS SELECT code, lock_count(" ID
                ", code) AS n FROM lock_table(" ID ") WHERE code < '0300';"
                "SELECT count(*) FROM passed WHERE n = lock_count(" ID
                ", code) + 0 * lock_count(" ID ", code, 1)",
                "300;");
    run("echo [] | lockdb build --wheels 6 --name wide");
    assert_rows(
        "SELECT typeof(lock_count('wide', 555555)), printf('%.5e', lock_count('wide', 555555))",
        "real|5.68529e+21;");
}

TEST(attached_databases)
{
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
    connect_to(":memory:");
    assert_refused("CREATE TABLE mine(x); SELECT lock_distance(" ID ", 202)", "no lockdb database");
    run("echo [] | lockdb build --db other.db");
    assert_rows("ATTACH 'other.db' AS other; ATTACH 'lock.db' AS \"odd\"\"name\"; BEGIN;"
                "INSERT INTO mine SELECT lock_distance(" ID
                ", 202) + lock_distance('e3b0c4', 202); COMMIT; SELECT x FROM mine",
                "10;");
    assert_refused("DETACH \"odd\"\"name\"; SELECT lock_distance(" ID ", 202)", "no set");
    run_sql("lock.db", "PRAGMA user_version = 2");
    assert_refused("ATTACH 'lock.db' AS later; SELECT lock_distance(" ID ", 202)", "newer format");
}

TEST(a_prefix_must_be_unique_across_databases)
{
    run("echo 0945 | lockdb build && echo '[2286] [0201 0101 0102 1212 2002]' | lockdb build --db "
        "other.db");
    assert_rows("SELECT lock_distance('80db8d', 945)", "-1;");
    assert_refused("ATTACH 'other.db' AS other; SELECT lock_distance('80db8d', 945)", "ambiguous");
    assert_rows("SELECT lock_distance('67cf2e', 202)", "6;"); /* the same set in both */
}

#define ASK_GATE                                                                              \
    "SELECT lock_distance('gate', 2), (SELECT distance FROM lock_table('gate') WHERE code = " \
    "'0002')"

static void deserialize(const char *path)
{
    size_t size;
    char *bytes = read_file(path, &size);
    unsigned char *copy = memcpy(must(sqlite3_malloc64(size)), bytes, size);
    free(bytes);
    assert_int_equal(sqlite3_deserialize(db, "locks", copy, (sqlite3_int64)size,
                                         (sqlite3_int64)size, SQLITE_DESERIALIZE_FREEONCLOSE),
                     SQLITE_OK);
}

TEST(an_answer_never_comes_from_a_database_that_is_gone)
{
    run("echo 0001 | lockdb build --db a.db --name gate && echo 8888 | lockdb build --db b.db "
        "--name gate");
    run("cp a.db now.db");
    assert_rows("ATTACH 'now.db' AS locks;" ASK_GATE "; DETACH locks", "4|4;");
    run("cp b.db now.db");
    assert_rows("ATTACH 'now.db' AS locks;" ASK_GATE, "2|2;");
    deserialize("a.db");
    assert_rows(ASK_GATE, "4|4;");
    deserialize("b.db");
    assert_rows(ASK_GATE, "2|2;");
    assert_rows("BEGIN; CREATE TABLE mine(x); SAVEPOINT s; DELETE FROM locks.lockdb_names", "");
    assert_rows("ROLLBACK TO s; SAVEPOINT t; UPDATE locks.lockdb_names SET name = 'x'", "");
    assert_refused(ASK_GATE, "no set");
    assert_rows("ROLLBACK TO t;" ASK_GATE "; DROP TABLE locks.lockdb_names", "2|2;");
    assert_refused(ASK_GATE, "no set");
}

#define ROWS "SELECT count(*) FROM lockdb_sets UNION ALL SELECT count(*) FROM lockdb_blocks"

static int count_down(void *calls_left)
{
    return --*(int *)calls_left < 0;
}

static int interrupt_at_zero(void *calls_left)
{
    if (--*(int *)calls_left == 0)
        sqlite3_interrupt(db);
    return 0;
}

/* Cancels the statement at every point in turn, until it succeeds. */
static void cancel_everywhere(const char *sql, int (*handler)(void *), int period)
{
    for (int calls = 0, result = SQLITE_INTERRUPT; result != SQLITE_OK; calls++) {
        int calls_left = calls + 1;
        sqlite3_progress_handler(db, period, handler, &calls_left);
        result = sqlite3_exec(db, sql, NULL, NULL, NULL);
        sqlite3_progress_handler(db, 0, NULL, NULL);
        assert_true(result == SQLITE_OK || result == SQLITE_INTERRUPT);
        if (!sqlite3_get_autocommit(db))
            fail_msg("%s, stopped at call %d of every %d steps, left a transaction", sql, calls,
                     period);
        assert_rows("SELECT count(*) FROM lockdb_sets WHERE deadends NOT IN (5, 40) OR key * 10000 "
                    "NOT IN (SELECT key FROM lockdb_blocks)",
                    "0;");
    }
    assert_rows("SELECT lock_distance('gate', 40)", "-1;");
    assert_rows("DELETE FROM lockdb_names; DELETE FROM lockdb_sets WHERE key > 1; DELETE FROM "
                "lockdb_blocks WHERE key > 10000",
                "");
}

TEST(a_cancelled_statement_stores_no_partial_set_and_leaves_no_transaction)
{
    assert_rows("PRAGMA synchronous = OFF; CREATE TABLE ids(id); CREATE TABLE jams AS SELECT code "
                "FROM lock_table(" ID ") WHERE code BETWEEN '0001' AND '0040'",
                "");
    static const char *const statements[] = {
        "SELECT lock_add(json_group_array(code), 'gate') FROM jams",
        "INSERT INTO ids SELECT lock_add(json_group_array(code), 'gate') FROM jams"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        cancel_everywhere(statements[i], count_down, 1);
        cancel_everywhere(statements[i], count_down, 100);
        cancel_everywhere(statements[i], interrupt_at_zero, 1);
    }
}

TEST(a_failed_statement_stores_no_partial_set)
{
    assert_rows("CREATE TABLE jams(code); INSERT INTO jams VALUES (1), (2), (-9223372036854775808)",
                "");
    assert_refused("SELECT lock_add(json_group_array(abs(code))) FROM jams", "overflow");
    assert_refused("SELECT lock_add(json_group_array(rowid)), sum(lock_distance(" ID
                   ", code)) FROM jams",
                   "not a code");
    assert_refused("SELECT lock_add('[1, 10000]')", "not a code");
    assert_refused("CREATE VIEW v AS SELECT lock_add('[]'); SELECT * FROM v", "unsafe use");
    assert_rows(ROWS, "1;1;");
    assert_rows(
        "SELECT lock_add(NULL, 'x'), lock_add('[null]', NULL), lock_add('[\"8888\"]', 'far'), "
        "lock_distance('far', 8888)",
        "NULL|e3b0c44298fc1c14|45894a0597e59217|-1;");
}

TEST(a_row_and_its_block_come_together_inside_a_statement_that_writes)
{
    sqlite3_extended_result_codes(db, 1);
    assert_rows("CREATE TABLE ids(id)", "");
    static const char *const tables[] = {"lockdb_sets", "lockdb_blocks"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        char *sql =
            sqlite3_mprintf("BEGIN; CREATE TEMP TRIGGER no BEFORE INSERT ON main.%s BEGIN SELECT "
                            "raise(ABORT, 'planted'); END; INSERT INTO ids SELECT lock_add('[7]')",
                            tables[i]);
        assert_refused(sql, "planted");
        sqlite3_free(sql);
        assert_rows("DROP TRIGGER temp.no; COMMIT;" ROWS, "1;1;");
    }
}

TEST(the_shell)
{
    expect("sqlite3 -batch -init /dev/null lock.db \".load '$PLAIN_EXTENSION'\" \"SELECT "
           "lock_distance(" ID ", 202)\"",
           0, "6\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONNECTED(answers),
        CONNECTED(joins),
        CONNECTED(lock_table_gives_the_rows_of_a_plain_table),
        CONNECTED(any_start),
        CONNECTED(errors),
        CONNECTED(sets_come_and_go_between_statements),
        CONNECTED(a_scan_keeps_its_table_when_the_name_moves),
        CONNECTED(a_statement_keeps_its_names_to_its_end),
        CONNECTED(names),
        CONNECTED(a_row_value_matches_as_in_a_plain_table),
        CONNECTED(counts_of_routes),
        CONNECTED(attached_databases),
        CONNECTED(a_prefix_must_be_unique_across_databases),
        CONNECTED(an_answer_never_comes_from_a_database_that_is_gone),
        CONNECTED(a_cancelled_statement_stores_no_partial_set_and_leaves_no_transaction),
        CONNECTED(a_failed_statement_stores_no_partial_set),
        CONNECTED(a_row_and_its_block_come_together_inside_a_statement_that_writes),
        CONNECTED(the_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
