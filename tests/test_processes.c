/* The program among other processes: pipes, signals, locks, permissions and terminals. */
#include "support/sandbox.h"

#include <poll.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUILD_EXAMPLE "lockdb build \"$SOURCE/data/deadends.txt\""

/* Passes only if nobody holds any lock at some moment soon. */
static void assert_unlocked(void)
{
    sqlite3 *db;
    sqlite3_open("lock.db", &db);
    sqlite3_busy_timeout(db, 10000);
    assert_int_equal(sqlite3_exec(db, "BEGIN EXCLUSIVE; COMMIT", NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(db);
}

static void converse(const char *command, const char *const *turns)
{
    struct child child = child_start(command);
    for (; *turns; turns += 2) {
        child_send(&child, turns[0]);
        child_expect(&child, turns[1]);
        assert_unlocked();
    }
    close(child.in);
    child.in = -1;
    assert_int_equal(child_wait(&child), 0);
}

TEST(commands_answer_a_line_at_a_time_and_hold_no_lock)
{
    converse("lockdb build", (const char *[]){"[0201 0101 0102 1212 2002]\n", EXAMPLE_ID "\n",
                                              "[]\r\n", "e3b0c44298fc1c14\n", NULL});
    converse("lockdb build", (const char *[]){"{\"deadends\": []}\n", "e3b0c44298fc1c14\n", NULL});
    converse("lockdb query 67cf2e",
             (const char *[]){"0202\n", "6\n", "0009\r", "1\n", "\n0201\r\n", "-1\n", NULL});
    converse("lockdb query 67cf2e --append",
             (const char *[]){"a,target\n", "a,target,distance\n", "b,0202\n", "b,0202,6\n", NULL});
    converse("lockdb query --pairs",
             (const char *[]){EXAMPLE_ID " 0202\n", "6\n", "e3b0c4 0202\n", "4\n", NULL});
    converse("lockdb query 67cf2e --start-column s",
             (const char *[]){"s,target\n0203,0202\n", "1\n", ",0202\n", "6\n", NULL});
    converse("lockdb solve", (const char *[]){"[8888]\n0009\n", "1\n", NULL});
}

TEST(a_set_that_trickles_in_does_not_hold_back_the_one_before)
{
    struct child child = child_start("exec lockdb build");
    child_send(&child, "[]\n[");
    for (int i = 0;
         i < 2000 && poll(&(struct pollfd){.fd = child.out, .events = POLLIN}, 1, 10) == 0; i++)
        child_send(&child, "0201,");
    assert_int_equal(poll(&(struct pollfd){.fd = child.out, .events = POLLIN}, 1, 0), 1);
    kill(child.pid, SIGTERM);
    assert_int_equal(child_wait(&child), 128 + SIGTERM);
}

TEST(commands_that_wait_to_print_hold_no_lock_and_end_quietly)
{
    write_random_sets("sets", 8000, 5);
    run("lockdb build sets; echo [] | lockdb build --wheels 6 > large");
    static const char *const commands[] = {"exec lockdb list 2>said",
                                           "exec lockdb dump $(cat large) 2>said",
                                           "exec lockdb build sets 2>said"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct child child = child_start(commands[i]);
        char first;
        assert_int_equal(read(child.out, &first, 1), 1);
        assert_unlocked();
        close(child.out);
        child.out = -1;
        assert_int_equal(child_wait(&child), 128 + SIGPIPE);
        expect("cat said", 0, "", "");
    }
}

TEST(a_signal_stops_a_build_that_waits)
{
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct child child = child_start("exec lockdb build");
        child_send(&child, "[]\n[\"0201\",");
        child_expect(&child, "e3b0c44298fc1c14\n");
        kill(child.pid, signals[i]);
        assert_int_equal(child_wait(&child), 128 + signals[i]);
    }
    write_random_sets("sets", 8000, 5);
    struct child child = child_start("exec lockdb build sets");
    char first;
    assert_int_equal(read(child.out, &first, 1), 1);
    kill(child.pid, SIGTERM);
    assert_int_equal(child_wait(&child), 128 + SIGTERM);
}

static void wait_until_stuck(int pipe)
{
    for (int before = -1, held = 0; held == 0 || held != before; sqlite3_sleep(150)) {
        before = held;
        assert_int_equal(ioctl(pipe, FIONREAD, &held), 0);
    }
}

TEST(a_signal_at_a_full_pipe_leaves_whole_lines_and_ends_the_program)
{
    static const char *const commands[] = {
        "exec lockdb build sets", "exec lockdb build --format json sets", "exec lockdb list",
        "exec lockdb dump --format csv $(echo [] | lockdb build --wheels 5)",
        "exec lockdb build --name-column n moved 2>&1 >/dev/null"};
    write_random_sets("sets", 8000, 5);
    run("seq -f '{\"n\":\"n%g\",\"deadends\":[]}' 3000 | tee named | lockdb build --name-column n");
    run("sed 's/]/1111]/' named > moved");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct child child = child_start(commands[i]);
        const int out = dup(child.out);
        wait_until_stuck(out);
        kill(child.pid, SIGTERM);
        assert_int_equal(child_wait(&child), 128 + SIGTERM);
        static char printed[1 << 20];
        const ssize_t count = read(out, printed, sizeof printed);
        assert_true(count > 0 && printed[count - 1] == '\n');
        close(out);
    }
}

TEST(a_signal_keeps_and_prints_what_is_finished)
{
    write_random_sets("sets", 4000, 200);
    char *sets = read_file("sets", NULL);
    struct child child = child_start("exec lockdb build > printed");
    child_send(&child, sets); /* several times what the pipe holds, so most has been read */
    kill(child.pid, SIGINT);
    assert_int_equal(child_wait(&child), 128 + SIGINT);
    free(sets);
    expect("test $(grep -c . printed) -gt 2000 && test ! -e lock.db-journal "
           "&& check-printed-ids",
           0, "", "");
}

/* Kills a build that has printed ids, in a later commit that has already grown the file. */
static bool kill_during_a_commit(void)
{
    run("rm -f lock.db lock.db-journal printed");
    struct child child = child_start("exec lockdb build - sets");
    child_send(&child, "[]\n[0201 0101 0102 1212 2002]\n");
    child_expect(&child, "e3b0c44298fc1c14\n" EXAMPLE_ID "\n");
    struct stat before;
    struct stat now;
    assert_int_equal(stat("lock.db", &before), 0);
    close(child.in);
    child.in = -1;
    while (stat("lock.db", &now) == 0 && now.st_size == before.st_size)
        continue;
    kill(child.pid, SIGKILL);
    child_wait(&child);
    return access("lock.db-journal", F_OK) == 0;
}

TEST(a_kill_during_a_commit_loses_no_printed_id)
{
    write_random_sets("sets", 15000, 5);
    for (int tries = 1; !kill_during_a_commit(); tries++)
        assert_true(tries < 50);
    expect(
        "lockdb verify && lockdb list | cut -c 1-16 | grep -c -e e3b0c44298fc1c14 -e " EXAMPLE_ID,
        0, "2\n", "");
    expect("lockdb build sets > printed && check-printed-ids && grep -c . stored", 0, "15002\n",
           "");
}

TEST(a_file_size_limit_is_a_full_disk)
{
    write_random_sets("sets", 2000, 500);
    run(BUILD_EXAMPLE " > printed");
    expect("ulimit -f 200; lockdb build sets >> printed", 3, "", "free space");
    expect("check-printed-ids", 0, "", "");
}

TEST(builders_and_readers_at_once_from_the_first_creation)
{
    write_random_sets("sets", 1500, 50);
    expect("build-side-by-side", 0, "0\n0\n0\n0\n0\n0\n", "");
    expect("check-printed-ids && grep -c . stored", 0, "1500\n", "");
}

static bool stop_waiting(void *context, const char *stage, uint64_t done, uint64_t total)
{
    (void)context;
    return done + total > 0 || !strstr(stage, "waiting");
}

TEST(a_busy_database_is_waited_for_and_then_reported)
{
    run(BUILD_EXAMPLE);
    struct child holder = child_start("exec sqlite3 -batch -init /dev/null lock.db");
    child_send(&holder, "BEGIN IMMEDIATE;\n.shell echo held\n");
    child_expect(&holder, "held\n");
    expect("lockdb query 67cf2e 0202", 0, "6\n", "");

    const lockdb_options impatient[] = {{.wait_ms = 50}, {.progress = stop_waiting}};
    for (size_t i = 0; i < COUNT_OF(impatient); i++) {
        lockdb *db;
        char id[LOCKDB_ID_SIZE];
        assert_ok(lockdb_open("lock.db", LOCKDB_WRITE, &impatient[i], &db, NULL));
        assert_int_equal(lockdb_add(db, &(lockdb_set){.lock = example_set.lock}, id, NULL),
                         i ? LOCKDB_STOPPED : LOCKDB_BUSY);
        lockdb_close(db);
    }

    struct child builder = child_start("echo [] | lockdb build");
    sqlite3_sleep(300);
    child_send(&holder, "COMMIT;\n.quit\n");
    child_expect(&builder, "e3b0c44298fc1c14\n");
    assert_int_equal(child_wait(&builder), 0);
    assert_int_equal(child_wait(&holder), 0);
}

static bool count_waits(void *waits, const char *stage, uint64_t done, uint64_t total)
{
    const bool goes_on = stop_waiting(NULL, stage, done, total);
    *(int *)waits += !goes_on;
    return goes_on;
}

TEST(a_batch_waits_once_for_a_locked_shard)
{
    run("mkdir f && echo 1111 | lockdb build --db f/a.db --name a");
    run("echo 2222 | lockdb build --db f/b.db --name b");
    int waits = 0;
    const lockdb_options options = {.progress = count_waits, .context = &waits};
    const lockdb_pair pairs[] = {{"a", "0001", 1, 4}, {"b", "0001", 1, 4}, {"c", "0001", 1, 4}};
    int32_t distances[COUNT_OF(pairs)];
    lockdb *db;
    lockdb_cache *cache;
    assert_ok(lockdb_open("f", LOCKDB_READ, &options, &db, NULL));
    assert_ok(lockdb_cache_open(db, &cache, NULL));

    struct child holder = child_start("exec sqlite3 -batch -init /dev/null f/b.db");
    child_send(&holder, "BEGIN EXCLUSIVE;\n.shell echo held\n");
    child_expect(&holder, "held\n");
    assert_int_equal(lockdb_cache_distances(cache, pairs, COUNT_OF(pairs), distances, NULL, NULL),
                     LOCKDB_STOPPED);
    assert_int_equal(waits, 1);
    child_send(&holder, ".quit\n");
    assert_int_equal(child_wait(&holder), 0);
    lockdb_cache_close(cache);
    lockdb_close(db);
}

TEST(a_read_only_file_in_a_read_only_directory)
{
    run(BUILD_EXAMPLE
        " && cp \"$(command -v lockdb)\" . && chmod 444 lock.db && chmod 555 . lockdb");
    expect("unprivileged ./lockdb query 67cf2e 0202 && unprivileged ./lockdb verify", 0, "6\n", "");
    expect("echo [] | unprivileged ./lockdb build", 3, "", "may write");
}

TEST(progress_and_colour_are_for_terminals)
{
    run(BUILD_EXAMPLE " && printf 'note,code\\n\\033[2J,0202\\n' > targets");
    static const struct example examples[] = {
        {"on-terminal '(echo [1111]; sleep 1; echo [2222]; sleep 1; echo [1111]) | lockdb build' > "
         "shown",
         0, "", ""},
        {"grep -q 'building  . sets' shown && grep -c '3 sets, 2 new' shown", 0, "1\n", ""},
        {"unset NO_COLOR; on-terminal 'lockdb info 67cf2e' | grep -c 36m", 0, "21\n", ""},
        {"NO_COLOR=1 on-terminal 'lockdb info 67cf2e' | grep -c 36m", 1, "0\n", ""},
        {"on-terminal 'lockdb query 67cf2e --append --targets targets' | grep -c x1b.2J,0202,6", 0,
         "1\n", ""},
    };
    EXPECT_ALL(examples);
}

TEST(rows_fit_a_terminal_and_a_typo_does_not_end_a_query)
{
    run(BUILD_EXAMPLE " --name \"$(repeat '' long- 14 name)\"");
    run("echo 00000001 | lockdb build --wheels 8 --name eight");
    run("NO_COLOR=1 on-terminal 'stty cols 80; lockdb list; lockdb info 67cf2e; lockdb info eight' "
        "> shown");
    expect("grep -c " EXAMPLE_ID " shown", 0, "2\n", "");
    expect("tr -d '\\r' < shown | LC_ALL=C.UTF-8 grep '.\\{81\\}'", 1, "", "");
    expect("printf '0202\\n02o2\\n0009\\n\\4' > typed", 0, "", "");
    expect("on-terminal 'lockdb query 67cf2e > answers' typed | grep -c 'is not a code'", 0, "1\n",
           "");
    expect("grep . answers", 0, "6\n1\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(commands_answer_a_line_at_a_time_and_hold_no_lock),
        SANDBOXED(a_set_that_trickles_in_does_not_hold_back_the_one_before),
        SANDBOXED(commands_that_wait_to_print_hold_no_lock_and_end_quietly),
        SANDBOXED(a_signal_stops_a_build_that_waits),
        SANDBOXED(a_signal_at_a_full_pipe_leaves_whole_lines_and_ends_the_program),
        SANDBOXED(a_signal_keeps_and_prints_what_is_finished),
        SANDBOXED(a_kill_during_a_commit_loses_no_printed_id),
        SANDBOXED(a_file_size_limit_is_a_full_disk),
        SANDBOXED(builders_and_readers_at_once_from_the_first_creation),
        SANDBOXED(a_busy_database_is_waited_for_and_then_reported),
        SANDBOXED(a_batch_waits_once_for_a_locked_shard),
        SANDBOXED(a_read_only_file_in_a_read_only_directory),
        SANDBOXED(progress_and_colour_are_for_terminals),
        SANDBOXED(rows_fit_a_terminal_and_a_typo_does_not_end_a_query),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
