#include "support/sandbox.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 20000, TEST_SECONDS = 600 };

const lockdb_set example_set = {LOCKDB_STANDARD_LOCK,
                                (const lockdb_code[]){201, 101, 102, 1212, 2002}, 5};

static struct path sandbox;

int sandbox_enter(void **state)
{
    (void)state;
    alarm(TEST_SECONDS); /* a hang is a failure */
    const char *temporary = getenv("TMPDIR");
    snprintf(sandbox.text, sizeof sandbox.text, "%s/lockdb-test-XXXXXX",
             temporary ? temporary : "/tmp");
    return mkdtemp(sandbox.text) && setenv("SANDBOX", sandbox.text, 1) == 0 ? chdir(sandbox.text)
                                                                            : -1;
}

int sandbox_leave(void **state)
{
    (void)state;
    if (chdir("/") != 0)
        return -1;
    struct child child = child_start("chmod -R u+w \"$SANDBOX\" && rm -r \"$SANDBOX\"");
    return child_wait(&child);
}

void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = must(fopen(path, "wb"));
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = must(fopen(path, "rb"));
    fseek(file, 0, SEEK_END);
    const size_t length = (size_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    char *bytes = must(calloc(length + 1, 1));
    assert_int_equal(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

void write_random_sets(const char *path, size_t sets, size_t deadends)
{
    FILE *file = must(fopen(path, "w"));
    for (size_t set = 0; set < sets; set++) {
        for (size_t i = 0; i < deadends; i++)
            fprintf(file, "%c\"%04u\"", i ? ',' : '[', 1 + random_below(9999));
        fputs("]\n", file);
    }
    assert_int_equal(fclose(file), 0);
}

static void open_pipe(int ends[2])
{
    if (pipe(ends) != 0)
        abort();
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

struct child child_start(const char *command)
{
    int in[2];
    int out[2];
    open_pipe(in);
    open_pipe(out);
    const struct child child = {fork(), in[1], out[0]};
    if (child.pid == 0) {
        /* A shell starts a background job with SIGINT ignored, and lockdb would respect that. */
        signal(SIGINT, SIG_DFL);
        signal(SIGPIPE, SIG_DFL);
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    assert_true(child.pid > 0);
    close(in[0]);
    close(out[1]);
    return child;
}

void child_send(const struct child *child, const char *text)
{
    assert_int_equal(write(child->in, text, strlen(text)), strlen(text));
}

void child_expect(const struct child *child, const char *text)
{
    char got[256] = "";
    for (size_t length = 0; length < strlen(text); length++) {
        if (poll(&(struct pollfd){.fd = child->out, .events = POLLIN}, 1, PATIENCE_MS) != 1 ||
            read(child->out, got + length, 1) != 1)
            break;
    }
    assert_string_equal(got, text);
}

int child_wait(struct child *child)
{
    int status = 0;
    assert_int_equal(waitpid(child->pid, &status, 0), child->pid);
    close(child->in);
    close(child->out);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void expect(const char *command, int status, const char *out, const char *err)
{
    char wrapped[8192];
    snprintf(wrapped, sizeof wrapped, "exec </dev/null >\"$SANDBOX/.out\" 2>\"$SANDBOX/.err\"; %s",
             command);
    struct child child = child_start(wrapped);
    const int exited = child_wait(&child);
    char *printed = read_file(".out", NULL);
    char *said = read_file(".err", NULL);
    const bool is_right = exited == status && (!out || strcmp(printed, out) == 0) &&
                          (!err || (*err ? strstr(said, err) != NULL : !*said));
    if (!is_right)
        print_error("%s\nexit %d, due %d\nstdout: %.400s\ndue: %.400s\nstderr: %.600s\n", command,
                    exited, status, printed, out ? out : "", said);
    free(printed);
    free(said);
    assert_true(is_right);
}

void run(const char *command)
{
    char strict[8000];
    snprintf(strict, sizeof strict, "set -e; %s", command);
    expect(strict, 0, NULL, "");
}

void expect_all(const struct example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect(examples[i].command, examples[i].status, examples[i].out, examples[i].err);
}

lockdb *open_db(const char *path, lockdb_mode mode)
{
    lockdb *db;
    assert_ok(lockdb_open(path, mode, NULL, &db, NULL));
    return db;
}

struct id add_set(lockdb *db, const lockdb_set *set)
{
    struct id id;
    lockdb_error error;
    if (lockdb_add(db, set, id.text, &error) != LOCKDB_OK)
        fail_msg("%s", error.message);
    return id;
}

static bool count_set(void *count, const lockdb_info *info)
{
    (void)info;
    ++*(size_t *)count;
    return true;
}

size_t count_sets(lockdb *db)
{
    size_t count = 0;
    assert_ok(lockdb_list(db, count_set, &count, NULL));
    return count;
}

void assert_stored(lockdb *db, const char *id, const struct puzzle *puzzle)
{
    lockdb_table *table;
    int32_t *entries = must(calloc(puzzle->codes, sizeof *entries));
    assert_ok(lockdb_load(db, id, &table, NULL));
    assert_ok(lockdb_entries(table, 0, puzzle->codes, entries, NULL));
    assert_true(memcmp(entries, puzzle->entries, puzzle->codes * sizeof *entries) == 0);
    lockdb_unload(table);
    free(entries);
}

void run_sql(const char *path, const char *sql)
{
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    assert_int_equal(sqlite3_exec(db, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}
