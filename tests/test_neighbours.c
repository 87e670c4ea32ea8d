/*
 * lockdb beside other users of SQLite. Each check is made through the library, which has a VFS of
 * its own, and where it can be through the program, which uses SQLite's.
 */
#include "support/sandbox.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, PENDING = 0x40000000, RESERVED };

static bool lacks_open_file_locks;
static int write_locks;

/* The linker sends the library's calls here. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __real_fcntl64(int fd, int command, ...);
int __wrap_fcntl64(int fd, int command, struct flock *lock);

int __wrap_fcntl64(int fd, int command, struct flock *lock)
{
    write_locks += command == F_OFD_SETLK && lock->l_type == F_WRLCK;
    if (!lacks_open_file_locks || (command != F_OFD_SETLK && command != F_OFD_GETLK))
        return __real_fcntl64(fd, command, lock);
    errno = EINVAL;
    return -1;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static int set_up(void **state)
{
    const int result = sandbox_enter(state);
    run("echo 8888 | lockdb build --name n && cp \"$(command -v lockdb)\" . && chmod 755 .");
    return result;
}

#define WITH_DATABASE(test) cmocka_unit_test_setup_teardown(test, set_up, sandbox_leave)

static bool answers(lockdb *db)
{
    lockdb_table *table = NULL;
    int32_t distance = 0;
    if (lockdb_load(db, "n", &table, NULL) == LOCKDB_OK)
        lockdb_distance(table, 2, &distance, NULL);
    lockdb_unload(table);
    return distance == 2;
}

static bool can_be_read(const char *path)
{
    lockdb *db;
    const bool is_right =
        lockdb_open(path, LOCKDB_READ, NULL, &db, NULL) == LOCKDB_OK && answers(db);
    lockdb_close(db);
    return is_right;
}

/* For what changes a process for good. */
static void assert_read_by_child(const char *path, bool (*prepare)(void))
{
    int status;
    const pid_t child = fork();
    if (child == 0)
        _exit(prepare() && can_be_read(path) ? 0 : 1);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool lose_open_file_locks(void)
{
    return lacks_open_file_locks = true;
}

/* This comes first, since the library asks only until it has found them. */
TEST(a_system_without_open_file_locks)
{
    assert_read_by_child("lock.db", lose_open_file_locks);
}

TEST(a_reader_takes_no_write_lock)
{
    write_locks = 0;
    assert_true(can_be_read("lock.db"));
    assert_int_equal(write_locks, 0);
    lockdb *db = open_db("lock.db", LOCKDB_WRITE);
    add_set(db, &example_set);
    lockdb_close(db);
    assert_true(write_locks > 0);
}

static int count_descriptors(void)
{
    int count = 0;
    for (int fd = 0; fd < 1024; fd++)
        count += dup2(fd, fd) == fd;
    return count;
}

/* A second copy of SQLite is, to the kernel, just such a lock on just such a descriptor. */
TEST(a_second_copy_of_sqlite_keeps_its_locks)
{
    const int before = count_descriptors();
    const int fd = open("lock.db", O_RDWR);
    const struct flock reserved = {.l_type = F_WRLCK, .l_start = RESERVED, .l_len = 1};
    assert_int_equal(fcntl(fd, F_SETLK, &reserved), 0);
    for (int i = 0; i < 5; i++)
        assert_true(can_be_read("lock.db"));
    assert_in_range(count_descriptors(), before + 1, before + 3);
    expect("! sqlite3 lock.db 'BEGIN IMMEDIATE'", 0, "", "locked");

    lockdb *db;
    assert_ok(lockdb_open("lock.db", LOCKDB_WRITE, &(lockdb_options){.wait_ms = 1}, &db, NULL));
    assert_int_equal(lockdb_name(db, "n", "m", NULL), LOCKDB_BUSY);
    close(fd);
    assert_ok(lockdb_name(db, "n", "m", NULL));
    lockdb_close(db);
    assert_int_equal(count_descriptors(), before);
}

static bool lose_privileges(void)
{
    return geteuid() != 0 || setuid(NOBODY) == 0;
}

static struct child hold_open(const char *statements)
{
    const struct child owner = child_start("exec sqlite3 -batch -init /dev/null lock.db");
    child_send(&owner, statements);
    child_send(&owner, ".shell echo held\n");
    child_expect(&owner, "held\n");
    return owner;
}

TEST(a_wal_database_that_may_only_be_read)
{
    run("sqlite3 lock.db 'PRAGMA journal_mode = WAL'");
    struct child owner = hold_open("CREATE TABLE mine(x);\n");
    run("chmod 444 lock.db* && chmod 555 .");
    for (int round = 0; round < 2; round++) { /* with its owner at work, and after a crash */
        expect("unprivileged ./lockdb query n 0002", 0, "2\n", "");
        assert_read_by_child("lock.db", lose_privileges);
        if (round == 0) {
            kill(owner.pid, SIGKILL);
            child_wait(&owner);
        }
    }
}

TEST(a_reader_leaves_a_wal_database_to_its_owner)
{
    run("sqlite3 lock.db 'PRAGMA journal_mode = WAL' && chmod 660 lock.db");
    if (geteuid() == 0)
        run("chown 65534:65534 . lock.db");
    lockdb *db = open_db("lock.db", LOCKDB_READ);
    assert_true(answers(db));
    expect("stat -c '%u %g %a' lock.db lock.db-shm lock.db-wal | uniq | grep -c .", 0, "1\n", "");
    run("unprivileged \"$(command -v sqlite3)\" lock.db 'DELETE FROM lockdb_names'");
    assert_false(answers(db));
    lockdb_close(db);
}

static bool limit_descriptors(void)
{
    return setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}) == 0;
}

TEST(shards_that_others_read_use_up_no_descriptors)
{
    enum { SHARDS = 100 };
    sqlite3 *readers[SHARDS];
    run("mkdir d && for i in $(seq 0 99); do cp lock.db d/$i.db; done");
    int ready[2];
    assert_int_equal(pipe(ready), 0);
    const pid_t other = fork();
    if (other == 0) {
        for (int i = 0; i < SHARDS; i++) {
            sqlite3_open(sqlite3_mprintf("d/%d.db", i), &readers[i]);
            sqlite3_exec(readers[i], "BEGIN; SELECT count(*) FROM lockdb_sets", NULL, NULL, NULL);
        }
        _exit(write(ready[1], "", 1) == 1 && sleep(60) == 0);
    }
    assert_int_equal(read(ready[0], &(char){0}, 1), 1);
    expect("ulimit -n 64; lockdb query --db d n 0002", 0, "2\n", "");
    assert_read_by_child("d", limit_descriptors);
    kill(other, SIGKILL);
    waitpid(other, NULL, 0);
    close(ready[0]);
    close(ready[1]);
}

TEST(the_library_can_be_unloaded)
{
    lockdb_status (*open_call)(const char *, lockdb_mode, const lockdb_options *, lockdb **,
                               lockdb_error *);
    void (*close_call)(lockdb *);
    lockdb *db;
    void *library = must(dlopen(getenv("LIBRARY"), RTLD_NOW));
    *(void **)&open_call = dlsym(library, "lockdb_open");
    *(void **)&close_call = dlsym(library, "lockdb_close");
    assert_ok(open_call("lock.db", LOCKDB_READ, NULL, &db, NULL));
    close_call(db);
    assert_int_equal(dlclose(library), 0);
    assert_null(sqlite3_vfs_find("which walks the whole list"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_DATABASE(a_system_without_open_file_locks),
        WITH_DATABASE(a_reader_takes_no_write_lock),
        WITH_DATABASE(a_second_copy_of_sqlite_keeps_its_locks),
        WITH_DATABASE(a_wal_database_that_may_only_be_read),
        WITH_DATABASE(a_reader_leaves_a_wal_database_to_its_owner),
        WITH_DATABASE(shards_that_others_read_use_up_no_descriptors),
        WITH_DATABASE(the_library_can_be_unloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
