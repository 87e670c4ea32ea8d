/* Each job, with each kind of fault at each of its steps in turn. */
#include "base/dictionary.h"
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
    const lockdb_status status = lockdb_merge_names(db, source, LOCKDB_OURS, NULL, NULL, NULL);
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

static lockdb_status remove_by_name(lockdb *db)
{
    TRY(lockdb_remove(db, (const char *[]){name_of(0), ids[1].text}, 2, NULL));
    told->is_removed = true;
    return LOCKDB_OK;
}

static lockdb_status remove_unnamed(lockdb *db)
{
    TRY(lockdb_remove_unnamed(db, NULL));
    told->is_removed = true;
    return LOCKDB_OK;
}

/* There, the first name is that of the first new set. */
static lockdb_status merge_their_names(lockdb *db)
{
    lockdb *source;
    TRY(lockdb_open("clash", LOCKDB_READ, NULL, &source, NULL));
    const lockdb_status status = lockdb_merge_names(db, source, LOCKDB_THEIRS, NULL, NULL, NULL);
    told->has_receipt[OLD_SETS] = status == LOCKDB_OK;
    lockdb_close(source);
    return status;
}

static bool take_set(void *context, const char *id, const lockdb_set *set, const char *const *names,
                     size_t count)
{
    return !context && id && set->count > 0 && (count == 0 || *names);
}

static bool take_difference(void *context, lockdb_code code, int32_t before, int32_t after)
{
    return !context && code < 1000 && before != after;
}

static lockdb_status export_and_compare(lockdb *db)
{
    lockdb_table *tables[2] = {NULL};
    TRY(lockdb_export(db, NULL, 0, take_set, NULL, NULL));
    lockdb_status status = lockdb_load(db, name_of(0), &tables[0], NULL);
    if (status == LOCKDB_OK)
        status = lockdb_load(db, ids[2].text, &tables[1], NULL);
    if (status == LOCKDB_OK)
        status = lockdb_diff(tables[0], tables[1], NULL, take_difference, NULL, NULL);
    lockdb_unload(tables[0]);
    lockdb_unload(tables[1]);
    return status;
}

static bool take_change(void *context, lockdb_code code, bool is_dropped, int32_t distance)
{
    return !context && is_dropped == (puzzles[0].entries[code] == LOCKDB_DEADEND) && distance >= -1;
}

static lockdb_status ask_why(lockdb *db)
{
    const lockdb_code target = puzzle_farthest(&puzzles[0]);
    lockdb_table *table;
    lockdb_code *routes[2] = {NULL};
    size_t length;
    TRY(lockdb_load(db, name_of(0), &table, NULL));
    lockdb_status status = lockdb_what_if(table, 0, target, NULL, take_change, NULL, NULL);
    if (status == LOCKDB_OK)
        status = lockdb_count_routes(table, 0, &target, NULL, &(lockdb_count){0}, NULL);
    if (status == LOCKDB_OK)
        status = lockdb_next_route(table, 0, target, &routes[0], &length, NULL);
    if (status == LOCKDB_OK)
        status = lockdb_breach(table, 0, puzzles[0].deadends[0], NULL, &routes[1], &length,
                               &(size_t){0}, NULL);
    lockdb_route_free(routes[0]);
    lockdb_route_free(routes[1]);
    lockdb_unload(table);
    return status;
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
    for (int times = 0; times < 3; times++) /* so that the Bloom filter is filled */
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
    const char *name;
    bool starts_blank;
};

#define JOB(function)              \
    {                              \
        function, #function, false \
    }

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
    const bool removes = strstr(job->name, "remove");
    const size_t first = job->run == remove_unnamed; /* of the two sets that go */
    for (size_t set = 0; set < SETS; set++) {
        char id[LOCKDB_ID_SIZE];
        is_stored[set] = lockdb_resolve(db, ids[set].text, id, NULL) == LOCKDB_OK;
        if (name_of(set) && (set > 0 || job->run != merge_their_names))
            assert_int_equal(lockdb_resolve(db, name_of(set), id, NULL) == LOCKDB_OK &&
                                 strcmp(id, ids[set].text) == 0,
                             is_stored[set]);
        const bool was_stored =
            set < OLD_SETS && !job->starts_blank && !(removes && set - first < 2);
        assert_true(is_stored[set] || !(was_stored || told->has_receipt[set]));
    }
    assert_int_equal(is_stored[first], is_stored[first + 1]);
    assert_false(told->is_removed && is_stored[first]);
    if (job->run == merge_their_names) {
        char id[LOCKDB_ID_SIZE];
        assert_ok(lockdb_resolve(db, name_of(0), id, NULL));
        assert_string_equal(id, ids[is_stored[OLD_SETS] ? OLD_SETS : 0].text);
    }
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
        fail_msg("%s: fault %d at step %d gave status %d", job->name, fault, (int)steps, status);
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

static const struct job writers[] = {{add_new_sets, "a first build", true},
                                     JOB(add_new_sets),
                                     JOB(merge_new_sets),
                                     JOB(merge_their_names),
                                     JOB(remove_two_sets),
                                     JOB(remove_by_name),
                                     JOB(remove_unnamed)};
static const struct job readers[] = {JOB(look_up), JOB(verify), JOB(read_folder),
                                     JOB(export_and_compare), JOB(ask_why)};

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
    store_sets("clash", OLD_SETS, OLD_SETS + 1);
    run("lockdb name --db clash b a");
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
