/* A fresh directory for each test, with files, shell commands and databases in it. */
#ifndef SUPPORT_SANDBOX_H
#define SUPPORT_SANDBOX_H

#include "support/oracle.h"

#include <sys/types.h>

#define EXAMPLE_ID "67cf2e8fb930da9d"
extern const lockdb_set example_set;

int sandbox_enter(void **state);
int sandbox_leave(void **state);
#define SANDBOXED(test) cmocka_unit_test_setup_teardown(test, sandbox_enter, sandbox_leave)

void write_file(const char *path, const void *bytes, size_t size);

/* With a terminator after them. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

/* Lines of ["0201","0101"], all different. */
void write_random_sets(const char *path, size_t sets, size_t deadends);

/* A shell command that is still running. Its standard input and output are the pipes. */
struct child {
    pid_t pid;
    int in, out;
};

struct child child_start(const char *command);
void child_send(const struct child *child, const char *text);

/* Fails unless exactly this is printed next, and soon. */
void child_expect(const struct child *child, const char *text);

/* Returns the exit code, or 128 plus the signal. The pipes stay open until it has ended. */
int child_wait(struct child *child);

/* Fails unless the command exits and prints so. `err` is a part of its stderr; "" demands none. */
void expect(const char *command, int status, const char *out, const char *err);

/* For setting up: every step must succeed, and say nothing on standard error. */
void run(const char *command);

struct example {
    const char *command;
    int status;
    const char *out, *err;
};

#define EXPECT_ALL(examples) expect_all(examples, COUNT_OF(examples))
void expect_all(const struct example *examples, size_t count);

lockdb *open_db(const char *path, lockdb_mode mode);

struct id {
    char text[LOCKDB_ID_SIZE];
};

struct id add_set(lockdb *db, const lockdb_set *set);
size_t count_sets(lockdb *db);
void assert_stored(lockdb *db, const char *id, const struct puzzle *puzzle);

/* Runs SQL on a connection of its own. */
void run_sql(const char *path, const char *sql);

#endif
