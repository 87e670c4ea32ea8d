/* lock_distance over a million rows, against a join with an indexed table of the distances. */
#include "support/measure.h"
#include "support/workload.h"

#include <sqlite3.h>

enum { ROWS = 1000000 };

struct question {
    sqlite3 *db;
    const char *sql;
    int64_t *answer;
};

static void ask(const void *context)
{
    const struct question *question = context;
    sqlite3_stmt *statement;
    CHECK(sqlite3_prepare_v2(question->db, question->sql, -1, &statement, NULL) == SQLITE_OK);
    CHECK(sqlite3_step(statement) == SQLITE_ROW);
    *question->answer = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
}

static void compare(sqlite3 *db, const char *id, const char *what, const char *type)
{
    char *setup = sqlite3_mprintf(
        "DROP TABLE IF EXISTS targets; DROP TABLE IF EXISTS distances;"
        "CREATE TABLE distances (code %s PRIMARY KEY, distance INTEGER) WITHOUT ROWID;"
        "INSERT INTO distances SELECT code, distance FROM lock_table(%Q);"
        "CREATE TABLE targets (code %s);"
        "WITH RECURSIVE random(n, state) AS (SELECT 1, 752 UNION ALL SELECT n + 1, state * 48271 "
        "%% 2147483647 FROM random WHERE n < %d)"
        " INSERT INTO targets SELECT printf('%%04d', state %% 10000) FROM random",
        type, id, type, ROWS);
    char *call = sqlite3_mprintf("SELECT sum(lock_distance(%Q, code)) FROM targets", id);
    char *by_row =
        sqlite3_mprintf("SELECT sum(lock_distance(iif(rowid, %Q, NULL), code)) FROM targets", id);
    CHECK(sqlite3_exec(db, setup, NULL, NULL, NULL) == SQLITE_OK);

    int64_t sums[] = {0, -1, -2};
    const struct question questions[] = {
        {db, "SELECT sum(distance) FROM targets JOIN distances USING (code)", &sums[0]},
        {db, call, &sums[1]},
        {db, by_row, &sums[2]}};
    struct contender all[COUNT_OF(questions)];
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = (struct contender){.call = ask, .context = &questions[i]};
    race(all, COUNT_OF(all), 5);
    CHECK(sums[1] == sums[0] && sums[2] == sums[0]);
    print_ratio(what, &all[1], &all[0], ROWS, (struct goal){AT_LEAST, 1});
    print_ratio("  where each row gives its set", &all[2], &all[0], ROWS, (struct goal){0});
    sqlite3_free(by_row);
    sqlite3_free(call);
    sqlite3_free(setup);
}

struct single_questions {
    sqlite3 *db;
    const char *sql;
};

enum { STATEMENTS = 10000 };

static void ask_one_by_one(const void *context)
{
    const struct single_questions *questions = context;
    sqlite3_stmt *statement;
    CHECK(sqlite3_prepare_v2(questions->db, questions->sql, -1, &statement, NULL) == SQLITE_OK);
    for (int code = 0; code < STATEMENTS; code++) {
        sqlite3_bind_int(statement, 1, code);
        CHECK(sqlite3_step(statement) == SQLITE_ROW);
        sqlite3_reset(statement);
    }
    sqlite3_finalize(statement);
}

static void compare_statements(sqlite3 *db, const char *id)
{
    char *call = sqlite3_mprintf("SELECT lock_distance(%Q, ?)", id);
    const struct single_questions questions[] = {
        {db, "SELECT distance FROM distances WHERE code = ?"}, {db, call}};
    struct contender all[] = {{.call = ask_one_by_one, .context = &questions[0]},
                              {.call = ask_one_by_one, .context = &questions[1]}};
    race(all, COUNT_OF(all), 5);
    print_ratio("a statement for each question", &all[1], &all[0], STATEMENTS,
                (struct goal){AT_MOST, 2.5});
    sqlite3_free(call);
}

int main(void)
{
    char id[LOCKDB_ID_SIZE];
    write_sets("set", 4, 1, 500, false);
    run_once(WORDS("lockdb", "build", "set"), NULL, "ids");
    read_id("ids", 0, id);

    sqlite3 *db;
    CHECK(sqlite3_open_v2("lock.db", &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) ==
          SQLITE_OK);
    sqlite3_enable_load_extension(db, 1);
    CHECK(sqlite3_load_extension(db, getenv("LOCKDB_EXTENSION"), NULL, NULL) == SQLITE_OK);
    print_heading("lock_distance, a row, against an indexed join");
    compare(db, id, "codes as text", "TEXT");
    compare(db, id, "codes as integers", "INTEGER");
    compare_statements(db, id);
    CHECK(sqlite3_close(db) == SQLITE_OK);
    return 0;
}
