/* Each job, with each kind of fault at each of its steps in turn. */
#include "base/hash.h"
#include "cli/input/cases.h"
#include "support/faults.h"
#include "support/sandbox.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OLD_SETS = 3, NEW_SETS = 12, SETS = OLD_SETS + NEW_SETS };

static struct puzzle puzzles[SETS];
static struct id ids[SETS];

/* Every third set has a name, which is stored with it or not at all. */
static const char *name_of(size_t set)
{
    static const char *const names[SETS / 3] = {"a", "b", "c", "d", "e"};
    return set % 3 ? NULL : names[set / 3];
}

/* What a job has been told is done. It is shared memory, so that it outlives a killed job. */
static struct {
    bool has_receipt[SETS];
    bool is_removed;
} * told;

static void note_receipts(void *context, const lockdb_receipt *receipts, size_t count)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        told->has_receipt[receipts[i].tag] = true;
}

static lockdb_status add_new_sets(lockdb *db)
{
    lockdb_batch *batch;
    lockdb_status status = lockdb_batch_open(db, note_receipts, NULL, &batch, NULL);
    for (size_t set = OLD_SETS; set < SETS && status == LOCKDB_OK; set++) {
        status = lockdb_batch_add_named(batch, &puzzles[set].set, name_of(set), set, NULL);
        if (status == LOCKDB_OK && (set == SETS / 2 || set == SETS - 1))
            status = lockdb_batch_flush(batch, NULL);
    }
    lockdb_batch_close(batch);
    return status;
}

static lockdb_status merge_new_sets(lockdb *db)
{
    lockdb *source;
    TRY(lockdb_open("few.db", LOCKDB_READ, NULL, &source, NULL));
    const lockdb_status status = lockdb_merge(db, source, NULL, NULL, NULL);
    told->has_receipt[OLD_SETS] = told->has_receipt[OLD_SETS + 1] = status == LOCKDB_OK;
    lockdb_close(source);
    return status;
}

static lockdb_status remove_two_sets(lockdb *db)
{
    TRY(lockdb_remove(db, (const char *[]){ids[0].text, ids[1].text}, 2, NULL));
    told->is_removed = true;
    return LOCKDB_OK;
}

static lockdb_status look_up(lockdb *db)
{
    const lockdb_code target = puzzle_farthest(&puzzles[1]);
    lockdb_cache *cache;
    lockdb_table *table;
    lockdb_answer answer;
    lockdb_code *route = NULL;
    TRY(lockdb_cache_open(db, &cache, NULL));
    lockdb_status status = lockdb_cache_get(cache, ids[1].text, 8, &table, NULL);
    if (status == LOCKDB_OK)
        status = lockdb_explain(table, target, &answer, &route, NULL);
    if (status == LOCKDB_OK)
        assert_answer(&puzzles[1], target, answer, route);
    lockdb_route_free(route);
    lockdb_cache_close(cache);
    return status;
}

static void ignore_name(void *context, const char *name)
{
    (void)context;
    (void)name;
}

static bool ignore_set(void *context, const lockdb_info *info)
{
    return info || context;
}

static lockdb_status ask_from_elsewhere(lockdb *folder)
{
    enum { QUESTIONS = 40 };
    lockdb_code starts[QUESTIONS];
    lockdb_code targets[QUESTIONS];
    int32_t distances[QUESTIONS];
    for (lockdb_code i = 0; i < QUESTIONS; i++)
        starts[i] = targets[i] = i % 2 + 1;
    lockdb_table *table;
    lockdb_table *other = NULL;
    TRY(lockdb_list_named(folder, ignore_set, ignore_name, NULL, NULL));
    for (int times = 0; times < 3; times++) /* so that the sieve is filled */
        TRY(lockdb_resolve(folder, ids[0].text, (char[LOCKDB_ID_SIZE]){0}, NULL));
    TRY(lockdb_load(folder, ids[0].text, &table, NULL));
    lockdb_status status =
        lockdb_distances_from(table, starts, targets, QUESTIONS, distances, NULL, NULL);
    assert_true(status != LOCKDB_OK || distances[0] <= 0);
    if (status == LOCKDB_OK)
        status = lockdb_table_from(table, 3, &other, NULL);
    lockdb_unload(other);
    lockdb_unload(table);
    return status;
}

static lockdb_status read_folder(lockdb *db)
{
    (void)db;
    lockdb *folder;
    TRY(lockdb_open(".", LOCKDB_READ, NULL, &folder, NULL));
    const lockdb_status status = ask_from_elsewhere(folder);
    lockdb_close(folder);
    return status;
}

static lockdb_status verify(lockdb *db)
{
    return lockdb_verify(db, NULL, 0, NULL, NULL, NULL);
}

struct job {
    lockdb_status (*run)(lockdb *db);
    bool starts_blank;
};

static lockdb_status run_job(const struct job *job)
{
    lockdb *db;
    TRY(lockdb_open("lock.db", LOCKDB_CREATE, &(lockdb_options){.jobs = 1}, &db, NULL));
    const lockdb_status status = job->run(db);
    lockdb_close(db);
    return status;
}

static void check_aftermath(const struct job *job)
{
    lockdb *db = open_db("lock.db", access("lock.db", F_OK) == 0 ? LOCKDB_READ : LOCKDB_CREATE);
    assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    bool is_stored[SETS];
    for (size_t set = 0; set < SETS; set++) {
        char id[LOCKDB_ID_SIZE];
        is_stored[set] = lockdb_resolve(db, ids[set].text, id, NULL) == LOCKDB_OK;
        if (name_of(set))
            assert_int_equal(lockdb_resolve(db, name_of(set), id, NULL) == LOCKDB_OK &&
                                 strcmp(id, ids[set].text) == 0,
                             is_stored[set]);
        const bool was_stored =
            set < OLD_SETS && !job->starts_blank && (job->run != remove_two_sets || set >= 2);
        assert_true(is_stored[set] || !(was_stored || told->has_receipt[set]));
    }
    assert_int_equal(is_stored[0], is_stored[1]);
    assert_false(told->is_removed && is_stored[0]);
    lockdb_close(db);
}

/* Returns whether the fault struck before the job was done. */
static bool suffer(const struct job *job, enum fault fault, int64_t steps, bool persists)
{
    if (fault == FAULT_KILL) {
        int status;
        if (fork() == 0) {
            faults_arm(fault, steps, persists);
            _exit((int)run_job(job));
        }
        assert_true(wait(&status) > 0);
        assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
        return status != 0;
    }
    faults_arm(fault, steps, persists);
    const lockdb_status status = run_job(job);
    const bool struck = faults_disarm();
    /* SQLite shrugs some failures off, but none may be mistaken for damage. */
    if (status != LOCKDB_OK &&
        !(struck && status == (fault == FAULT_MEMORY ? LOCKDB_NO_MEMORY : LOCKDB_IO)))
        fail_msg("fault %d at step %d gave status %d", fault, (int)steps, status);
    return struck;
}

static uint64_t hash_outcome(void)
{
    size_t size = 0;
    char *bytes = access("lock.db", F_OK) == 0 ? read_file("lock.db", &size) : NULL;
    const uint64_t hash =
        mix_bits(hash_of(bytes, size)) ^ hash_of((const char *)told, sizeof *told);
    free(bytes);
    return hash;
}

static void try_every_step(const struct job *job, enum fault fault, bool persists)
{
    size_t size;
    char *before = read_file("old.db", &size);
    int64_t steps = 0;
    uint64_t last_outcome = 0;
    for (bool struck = true; struck; steps++) {
        memset(told, 0, sizeof *told);
        unlink("lock.db-journal");
        unlink("lock.db");
        if (!job->starts_blank)
            write_file("lock.db", before, size);
        struck = suffer(job, fault, steps, persists);
        /* Most faults leave just what the one before left. */
        const uint64_t outcome = hash_outcome();
        if (outcome != last_outcome || access("lock.db-journal", F_OK) == 0)
            check_aftermath(job);
        last_outcome = outcome;
    }
    assert_true(steps > 2);
    free(before);
}

static const struct job writers[] = {
    {add_new_sets, true}, {add_new_sets, false}, {merge_new_sets, false}, {remove_two_sets, false}};
static const struct job readers[] = {{look_up, false}, {verify, false}, {read_folder, false}};

static void try_jobs(enum fault fault, bool with_readers)
{
    for (int persists = 0; persists <= (fault != FAULT_KILL); persists++) {
        for (size_t i = 0; i < COUNT_OF(writers); i++)
            try_every_step(&writers[i], fault, persists);
        for (size_t i = 0; with_readers && i < COUNT_OF(readers); i++)
            try_every_step(&readers[i], fault, persists);
    }
}

TEST(a_kill_in_the_middle_of_a_commit)
{
    try_jobs(FAULT_KILL, false);
}

TEST(a_full_disk)
{
    try_jobs(FAULT_FULL, false);
}

TEST(io_errors)
{
    try_jobs(FAULT_IO, true);
}

TEST(failed_allocations)
{
    try_jobs(FAULT_MEMORY, true);
}

static lockdb_status read_and_solve(const char *path)
{
    const struct input_options options = {.lock = LOCKDB_STANDARD_LOCK};
    struct cases *cases;
    const struct puzzle_case *each;
    lockdb_answer answer = {6, LOCKDB_REACHED};
    lockdb_code *route = NULL;
    lockdb_status status = cases_open(path, &options, &cases, NULL);
    if (status == LOCKDB_OK)
        status = cases_next(cases, &each, NULL);
    if (status == LOCKDB_OK)
        status = lockdb_solve(&each->set, each->target, &answer, &route, NULL);
    assert_true(status != LOCKDB_OK || answer.distance == 6);
    lockdb_route_free(route);
    cases_close(cases);
    return status;
}

TEST(failed_allocations_while_reading_input)
{
    run("echo '{\"input\": {\"deadends\": [\"0201\", \"0101\", \"0102\", 1212, 2002], \"target\": "
        "\"0202\"}}' > json;"
        "printf 'deadends,target\\n\"[\"\"0201\"\",0101,0102,1212,2002]\",0202\\n' | gzip > csv");
    for (size_t file = 0; file < 2; file++) {
        bool struck = true;
        for (int64_t steps = 0; struck; steps++) {
            faults_arm(FAULT_MEMORY, steps, false);
            const lockdb_status status = read_and_solve(file ? "csv" : "json");
            struck = faults_disarm();
            if (status != LOCKDB_OK && !(struck && status == LOCKDB_NO_MEMORY))
                fail_msg("step %d gave status %d", (int)steps, status);
        }
    }
}

static void store_sets(const char *path, size_t first, size_t end)
{
    lockdb *db = open_db(path, LOCKDB_CREATE);
    for (size_t set = first; set < end; set++) {
        ids[set] = add_set(db, &puzzles[set].set);
        if (name_of(set))
            assert_ok(lockdb_name(db, ids[set].text, name_of(set), NULL));
    }
    lockdb_close(db);
}

static int set_up(void **state)
{
    faults_install();
    told = mmap(NULL, sizeof *told, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    const int result = sandbox_enter(state);
    for (size_t set = 0; set < SETS; set++) {
        if (set == 1 || set == OLD_SETS) /* for zlib */
            puzzles[set] = puzzle_maze(set == 1);
        else
            puzzles[set] = puzzle_dense((lockdb_lock){3, 10, 0}, 40);
    }
    store_sets("all.db", 0, SETS);
    store_sets("old.db", 0, OLD_SETS);
    store_sets("few.db", OLD_SETS - 1, OLD_SETS + 2);
    return result;
}

static int tear_down(void **state)
{
    for (size_t set = 0; set < SETS; set++)
        puzzle_free(&puzzles[set]);
    return sandbox_leave(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_in_the_middle_of_a_commit),
        cmocka_unit_test(a_full_disk),
        cmocka_unit_test(io_errors),
        cmocka_unit_test(failed_allocations),
        cmocka_unit_test(failed_allocations_while_reading_input),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
