/* Random queries on lock_table, against the same on a plain table of the same content. */
#include "support/sandbox.h"

#include <sqlite3.h>

enum { QUERIES = 4000, ROWS = 12 };

#define PICK(choices) ((choices)[random_below(COUNT_OF(choices))])

static const char *const values[] = {
    "2",    "'2'", "'002'", "2.0",   "102",  "'102'",     "102.0",  "'011'", "11", "'11'",
    "NULL", "'x'", "0",     "'000'", "' 2'", "x'303032'", "'102 '", "'1e2'", "100"};
static const char *const columns[] = {"i", "t", "r", "b", "n", "+t", "i + 0", "t || ''"};
static const char *const partners[] = {"1", "l.distance", "l.distance - 1", "u.x", "l.reason"};

static void add_comparison(sqlite3_str *sql)
{
    const char *column = PICK(columns);
    const char *partner = PICK(partners);
    const char *value = PICK(values);
    const char *other = PICK(values);
    switch (random_below(10)) {
    case 0:
        sqlite3_str_appendf(sql, "l.code = %s", value);
        break;
    case 1:
        sqlite3_str_appendf(sql, "l.code IN (%s, %s)", value, other);
        break;
    case 2:
        sqlite3_str_appendf(sql, "l.code IN (SELECT %s FROM mine)", column);
        break;
    case 3:
        sqlite3_str_appendf(sql, "(%s, l.code) IN (SELECT x, %s FROM mine)", partner, column);
        break;
    case 4:
        sqlite3_str_appendf(sql, "(l.code, %s) IN (VALUES (%s, 1), (%s, 2))", partner, value,
                            other);
        break;
    case 5:
        sqlite3_str_appendf(sql, "l.code = u.%c", "itrbn"[random_below(5)]);
        break;
    case 6:
        sqlite3_str_appendf(sql, "(l.code, %s) = (SELECT %s, x FROM mine)", partner, column);
        break;
    case 7:
        sqlite3_str_appendall(sql, "l.distance = u.x");
        break;
    default:
        sqlite3_str_appendf(sql, "(l.code, %s) IN (SELECT %s, x FROM mine)", partner, column);
    }
}

static void add_condition(sqlite3_str *sql)
{
    add_comparison(sql);
    for (uint32_t more = random_below(3); more > 0; more--) {
        sqlite3_str_appendall(sql, random_below(3) ? " AND " : " OR ");
        add_comparison(sql);
    }
}

/* Each has a place for the table, and then one for the condition. */
static const char *const shapes[][3] = {
    {"SELECT u.rowid, l.code FROM mine u, ", " l WHERE ", " ORDER BY 1, 2"},
    {"SELECT u.rowid, l.code FROM ", " l CROSS JOIN mine u WHERE ", " ORDER BY 1, 2"},
    {"SELECT u.rowid, l.code FROM mine u CROSS JOIN ", " l ON ", " ORDER BY 1, 2"},
    {"SELECT u.rowid, l.code FROM mine u LEFT JOIN ", " l ON ", " ORDER BY 1, 2"},
    {"SELECT u.rowid, l.code FROM ", " l LEFT JOIN mine u ON ", " ORDER BY 1, 2"},
    {"SELECT u.rowid, l.code FROM mine u FULL JOIN ", " l ON ", " ORDER BY 1, 2"},
    {"SELECT (SELECT count(*) FROM ", " l WHERE ", ") FROM mine u ORDER BY u.rowid"},
};

static int collect(void *rows, int count, char **cells, char **headings)
{
    (void)headings;
    for (int i = 0; i < count; i++)
        sqlite3_str_appendf(rows, "%s;", cells[i] ? cells[i] : "NULL");
    return 0;
}

/* NULL if the query is refused. */
static char *rows_of(sqlite3 *db, const char *const shape[3], const char *table,
                     const char *condition)
{
    char *sql = sqlite3_mprintf("%s%s%s%s%s", shape[0], table, shape[1], condition, shape[2]);
    sqlite3_str *rows = sqlite3_str_new(NULL);
    sqlite3_str_appendall(rows, "rows: ");
    const int result = sqlite3_exec(db, sql, collect, rows, NULL);
    sqlite3_free(sql);
    char *text = sqlite3_str_finish(rows);
    sqlite3_free(result == SQLITE_OK ? NULL : text);
    return result == SQLITE_OK ? text : NULL;
}

static void execute(sqlite3 *db, char *sql)
{
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_free(sql);
}

static sqlite3 *connect_to_tables(void)
{
    sqlite3 *db;
    run("echo 001 011 | lockdb build --wheels 3 --slots 3 --name n");
    assert_int_equal(sqlite3_open("lock.db", &db), SQLITE_OK);
    sqlite3_enable_load_extension(db, 1);
    assert_int_equal(sqlite3_load_extension(db, getenv("EXTENSION"), NULL, NULL), SQLITE_OK);
    execute(db, sqlite3_mprintf(
                    "PRAGMA automatic_index = OFF;"
                    "CREATE TEMP TABLE plain(code TEXT, distance INTEGER, reason TEXT);"
                    "INSERT INTO plain SELECT * FROM lock_table('n');"
                    "CREATE TEMP TABLE mine(i INTEGER, t TEXT, r REAL, b, n NUMERIC, x INTEGER)"));
    return db;
}

TEST(random_queries_give_the_rows_of_a_plain_table)
{
    sqlite3 *db = connect_to_tables();
    for (int row = 0; row < ROWS; row++) {
        const char *value = values[row];
        execute(db, sqlite3_mprintf("INSERT INTO mine VALUES (%s, %s, %s, %s, %s, %u)", value,
                                    value, value, value, value, 1 + random_below(2)));
    }
    int compared = 0;
    for (int query = 0; query < QUERIES; query++) {
        const char *const *shape = PICK(shapes);
        sqlite3_str *text = sqlite3_str_new(NULL);
        add_condition(text);
        char *condition = sqlite3_str_finish(text);
        char *due = must(rows_of(db, shape, "plain", condition));
        char *got = rows_of(db, shape, "lock_table('n')", condition);
        if (got && strcmp(got, due) != 0)
            fail_msg("%slock_table%s%s", shape[0], shape[1], condition);
        compared += got != NULL;
        sqlite3_free(got);
        sqlite3_free(due);
        sqlite3_free(condition);
    }
    assert_true(compared > QUERIES * 3 / 4);
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

/* SQLite counts the steps of its machine, and a scan would take one or more for each code. */
TEST(a_lookup_by_code_is_no_scan)
{
    static const char *const lookups[] = {
        "SELECT distance FROM lock_table('wide') WHERE code = '00002'",
        "SELECT distance FROM lock_table('wide') WHERE code = ifnull(?, '00002')",
        "SELECT distance FROM lock_table('wide') WHERE code IN (SELECT t FROM mine)",
        "SELECT distance FROM mine LEFT JOIN lock_table('wide') ON code = t",
        "SELECT distance FROM mine CROSS JOIN lock_table('wide') ON code = t",
        "SELECT (SELECT distance FROM lock_table('wide') WHERE code = t) FROM mine"};
    sqlite3 *db = connect_to_tables();
    run("echo [] | lockdb build --wheels 5 --name wide");
    execute(db, sqlite3_mprintf("INSERT INTO mine (t) VALUES ('00002')"));
    for (size_t i = 0; i < COUNT_OF(lookups); i++) {
        sqlite3_stmt *statement;
        assert_int_equal(sqlite3_prepare_v2(db, lookups[i], -1, &statement, NULL), SQLITE_OK);
        assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
        assert_int_equal(sqlite3_column_int(statement, 0), 2);
        assert_int_equal(sqlite3_step(statement), SQLITE_DONE);
        assert_in_range(sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0), 1, 100);
        sqlite3_finalize(statement);
    }
    assert_int_equal(sqlite3_close(db), SQLITE_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(random_queries_give_the_rows_of_a_plain_table),
        SANDBOXED(a_lookup_by_code_is_no_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
