/*
 * Several handles on one file, against a plain map of names and sets.
 *
 * Whenever a command is about to begin a transaction, a seeded schedule may run another handle's
 * command first, to its end. So commands meet at every point where processes could, and no test
 * has to sleep. A write must leave the file equal to the map. A read must give what the map held
 * at one moment while it ran.
 */
#include "support/sandbox.h"

#include <sqlite3.h>
#include <unistd.h>

enum { HANDLES = 3, SETS = 6, NAMES = 4, NO_SET = -1, STEPS = 400, MOST_MOMENTS = 4096 };

/* So many sets between two others put them on different pages, and in different chunks. */
enum { BYSTANDERS = 140, REPEATS = 600 };

static const char *const names[NAMES] = {"north", "east", "south", "west"};

struct collection {
    bool has[SETS];
    int set_of[NAMES];
};

struct handle {
    lockdb *db;
    lockdb_cache *cache;
    bool may_be_interrupted;
};

static struct {
    struct id ids[SETS];
    struct collection now, source;
    struct collection moments[MOST_MOMENTS]; /* since the outermost command began */
    size_t moment_count, interruptions;
    struct handle handles[HANDLES];
    size_t depth; /* the handles before this one are inside a command */
} model;

/* Nothing here is about power cuts, and thousands of commits would wait for the disk. */
__attribute__((visibility("default"))) int fsync(int fd)
{
    return fd < 0 ? -1 : 0;
}

__attribute__((visibility("default"))) int fdatasync(int fildes)
{
    return fsync(fildes);
}

/* The last has two blocks, which are read one after the other. */
static lockdb_set set_numbered(int set)
{
    static const lockdb_code deadends[SETS] = {1, 2, 3, 4, 5, 6};
    return (lockdb_set){{set == SETS - 1 ? 5 : 2, 7, 0}, &deadends[set], 1};
}

static int set_with_id(const char *id)
{
    int set = SETS - 1;
    while (set > NO_SET && strcmp(model.ids[set].text, id) != 0)
        set--;
    return set;
}

static struct collection empty_collection(void)
{
    return (struct collection){.set_of = {NO_SET, NO_SET, NO_SET, NO_SET}};
}

static bool is_same(const struct collection *a, const struct collection *b)
{
    return memcmp(a->has, b->has, sizeof a->has) == 0 &&
           memcmp(a->set_of, b->set_of, sizeof a->set_of) == 0;
}

static bool has_name(int set)
{
    bool has = false;
    for (int name = 0; name < NAMES; name++)
        has |= model.now.set_of[name] == set;
    return has;
}

static void note_name(struct collection *seen, const char *text, int set)
{
    for (int name = 0; name < NAMES; name++) {
        if (strcmp(names[name], text) == 0) {
            assert_int_equal(seen->set_of[name], NO_SET);
            seen->set_of[name] = set;
        }
    }
}

static int note_row(void *seen, int count, char **cells, char **headings)
{
    (void)count;
    (void)headings;
    const int set = set_with_id(cells[0]);
    if (cells[1])
        note_name(seen, cells[1], set);
    else if (set != NO_SET)
        ((struct collection *)seen)->has[set] = true;
    return 0;
}

/* Read without lockdb, and without being interrupted. */
static struct collection content_of(const char *path)
{
    struct collection seen = empty_collection();
    sqlite3 *sql;
    assert_int_equal(sqlite3_open(path, &sql), SQLITE_OK);
    sqlite3_trace_v2(sql, 0, NULL, NULL);
    assert_int_equal(sqlite3_exec(sql,
                                  "SELECT id, NULL FROM lockdb_sets UNION ALL "
                                  "SELECT id, name FROM lockdb_names",
                                  note_row, &seen, NULL),
                     SQLITE_OK);
    sqlite3_close(sql);
    return seen;
}

static void note_moment(void)
{
    assert_true(model.moment_count < MOST_MOMENTS);
    model.moments[model.moment_count++] = model.now;
}

static void assert_of_one_moment(const struct collection *seen, size_t first)
{
    while (first < model.moment_count && !is_same(seen, &model.moments[first]))
        first++;
    assert_true(first < model.moment_count);
}

static void take_receipts(void *name, const lockdb_receipt *receipts, size_t count)
{
    for (const lockdb_receipt *each = receipts; each < receipts + count; each++) {
        model.now.has[each->tag] = true;
        if (*(int *)name < NAMES)
            model.now.set_of[*(int *)name] = (int)each->tag;
    }
}

static void build(struct handle *handle)
{
    const int number = (int)random_below(SETS);
    const lockdb_set set = set_numbered(number);
    int name = (int)random_below(NAMES + 2);
    lockdb_batch *batch;
    assert_ok(lockdb_batch_open(handle->db, take_receipts, &name, &batch, NULL));
    for (uint32_t left = random_below(8) ? 1 : REPEATS; left > 0; left--)
        assert_ok(lockdb_batch_add_named(batch, &set, name < NAMES ? names[name] : NULL,
                                         (uint64_t)number, NULL));
    assert_ok(lockdb_batch_flush(batch, NULL));
    lockdb_batch_close(batch);
}

static void merge(lockdb *db, const char *path)
{
    lockdb *source = open_db(path, LOCKDB_READ);
    assert_ok(lockdb_merge_names(db, source, LOCKDB_THEIRS, NULL, NULL, NULL));
    lockdb_close(source);
}

static void merge_in(struct handle *handle)
{
    merge(handle->db, "source.db");
    for (int set = 0; set < SETS; set++)
        model.now.has[set] |= model.source.has[set];
    for (int name = 0; name < NAMES; name++) {
        if (model.source.set_of[name] != NO_SET)
            model.now.set_of[name] = model.source.set_of[name];
    }
}

/* A merge makes many commits, so each name may be of its own moment. But none is lost. */
static void merge_out(struct handle *handle)
{
    const size_t first = model.moment_count - 1;
    char path[] = "copy-0.db";
    path[5] = (char)('0' + model.depth);
    unlink(path);
    lockdb *copy = open_db(path, LOCKDB_CREATE);
    assert_ok(lockdb_merge_names(copy, handle->db, LOCKDB_NEITHER, NULL, NULL, NULL));
    lockdb_close(copy);
    const struct collection seen = content_of(path);
    for (int name = 0; name < NAMES; name++) {
        size_t moment = first;
        while (moment < model.moment_count &&
               model.moments[moment].set_of[name] != seen.set_of[name])
            moment++;
        assert_true(moment < model.moment_count);
        assert_true(seen.set_of[name] == NO_SET || seen.has[seen.set_of[name]]);
    }
}

static void give_name(struct handle *handle)
{
    const int set = (int)random_below(SETS);
    const uint32_t name = random_below(NAMES);
    const lockdb_status status = lockdb_name(handle->db, model.ids[set].text, names[name], NULL);
    assert_int_equal(status, model.now.has[set] ? LOCKDB_OK : LOCKDB_NOT_FOUND);
    if (status == LOCKDB_OK)
        model.now.set_of[name] = set;
}

static void remove_name(struct handle *handle)
{
    const uint32_t name = random_below(NAMES);
    const bool keeps_set = random_below(2);
    const lockdb_status status =
        (keeps_set ? lockdb_unname : lockdb_remove)(handle->db, &names[name], 1, NULL);
    const int set = model.now.set_of[name];
    assert_int_equal(status, set == NO_SET ? LOCKDB_NOT_FOUND : LOCKDB_OK);
    model.now.set_of[name] = NO_SET;
    if (set != NO_SET && !keeps_set)
        model.now.has[set] = has_name(set);
}

static void remove_set(struct handle *handle)
{
    const int set = (int)random_below(SETS);
    const lockdb_status status =
        lockdb_remove(handle->db, &(const char *){model.ids[set].text}, 1, NULL);
    assert_int_equal(status, model.now.has[set] ? LOCKDB_OK : LOCKDB_NOT_FOUND);
    model.now.has[set] = false;
    for (int name = 0; name < NAMES; name++) {
        if (model.now.set_of[name] == set)
            model.now.set_of[name] = NO_SET;
    }
}

static void prune(struct handle *handle)
{
    assert_ok(lockdb_remove_unnamed(handle->db, NULL));
    for (int set = 0; set < SETS; set++)
        model.now.has[set] = has_name(set);
}

static void take_step(void);

static void perhaps_interrupt(void)
{
    if (model.depth > 0 && model.depth < HANDLES && random_below(3) == 0) {
        model.interruptions++;
        take_step();
    }
}

static bool note_exported(void *seen, const char *id, const lockdb_set *whole,
                          const char *const *its_names, size_t count)
{
    const int set = set_with_id(id);
    if (set == NO_SET)
        return true;
    assert_int_equal(whole->count, 1);
    assert_int_equal(whole->deadends[0], set_numbered(set).deadends[0]);
    ((struct collection *)seen)->has[set] = true;
    for (size_t i = 0; i < count; i++)
        note_name(seen, its_names[i], set);
    perhaps_interrupt();
    return true;
}

static void export(struct handle *handle)
{
    const size_t first = model.moment_count - 1;
    struct collection seen = empty_collection();
    assert_ok(lockdb_export(handle->db, NULL, 0, note_exported, &seen, NULL));
    assert_of_one_moment(&seen, first);
}

/* The old side is the source, so what has not changed is as it is there. */
static bool note_change(void *context, const lockdb_change *change)
{
    struct collection *seen = context;
    for (int name = 0; name < NAMES; name++) {
        if (strcmp(names[name], change->name) == 0)
            seen->set_of[name] = change->new_id ? set_with_id(change->new_id) : NO_SET;
    }
    perhaps_interrupt();
    return true;
}

static void compare(struct handle *handle)
{
    size_t moment = model.moment_count - 1;
    struct collection seen = model.source;
    lockdb *source = open_db("source.db", LOCKDB_READ);
    assert_ok(lockdb_compare(source, handle->db, true, note_change, &seen, NULL));
    lockdb_close(source);
    while (moment < model.moment_count &&
           memcmp(seen.set_of, model.moments[moment].set_of, sizeof seen.set_of) != 0)
        moment++;
    assert_true(moment < model.moment_count);
}

static void query(struct handle *handle)
{
    size_t moment = model.moment_count - 1;
    lockdb_key keys[NAMES];
    int32_t distances[NAMES];
    for (int name = 0; name < NAMES; name++)
        keys[name] = (lockdb_key){.name = names[name], .length = (uint32_t)strlen(names[name])};
    lockdb_questions all = {.keys = keys,
                            .key_count = NAMES,
                            .count = NAMES,
                            .sets = (const uint32_t[NAMES]){0, 1, 2, 3},
                            .targets = (const lockdb_digits[NAMES]){1, 2, 3, 4},
                            .distances = distances};
    const lockdb_status status = lockdb_cache_answer(handle->cache, &all, NULL);
    assert_true(status == LOCKDB_OK || status == LOCKDB_NOT_FOUND);
    int seen[NAMES];
    for (int name = 0; name < NAMES; name++) {
        seen[name] = set_with_id(keys[name].id);
        assert_int_equal(distances[name] == LOCKDB_UNANSWERED, seen[name] == NO_SET);
        assert_int_equal(distances[name] == -1, seen[name] == name);
    }
    while (moment < model.moment_count &&
           memcmp(seen, model.moments[moment].set_of, sizeof seen) != 0)
        moment++;
    assert_true(moment < model.moment_count);
}

static void verify(struct handle *handle)
{
    assert_ok(lockdb_verify(handle->db, NULL, 0, NULL, NULL, NULL));
}

static void take_step(void)
{
    static void (*const commands[])(struct handle *) = {
        build,      build, build, merge_in, merge_out, give_name, give_name, remove_name,
        remove_set, prune, prune, export,   query,     query,     verify,    compare};
    struct handle *handle = &model.handles[model.depth++];
    handle->may_be_interrupted = true;
    commands[random_below(COUNT_OF(commands))](handle);
    model.depth--;
    note_moment();
    const struct collection stored = content_of("lock.db");
    assert_true(is_same(&stored, &model.now));
}

/* The map takes a write as one step, so nothing more comes between once that has begun. */
static int before_statement(unsigned event, void *sql, void *statement, void *text)
{
    (void)event;
    (void)statement;
    const char *path = sqlite3_db_filename(sql, "main");
    if (model.depth == 0 || !path || !strstr(path, "/lock.db") ||
        sqlite3_txn_state(sql, NULL) != SQLITE_TXN_NONE || !sqlite3_get_autocommit(sql))
        return 0;
    struct handle *handle = &model.handles[model.depth - 1];
    if (handle->may_be_interrupted)
        perhaps_interrupt();
    handle->may_be_interrupted &= strcmp(text, "BEGIN IMMEDIATE") != 0;
    return 0;
}

static int watch_connection(sqlite3 *sql)
{
    return sqlite3_trace_v2(sql, SQLITE_TRACE_STMT, before_statement, sql);
}

static void prepare_files(void)
{
    lockdb *db = open_db("source.db", LOCKDB_CREATE);
    for (int set = 0; set < SETS; set++) {
        const lockdb_set whole = set_numbered(set);
        model.ids[set] = add_set(db, &whole);
    }
    assert_ok(lockdb_name(db, model.ids[0].text, names[0], NULL));
    assert_ok(lockdb_name(db, model.ids[SETS - 1].text, names[1], NULL));
    assert_ok(lockdb_remove(db, &(const char *){model.ids[1].text}, 1, NULL));
    lockdb_close(db);
    model.source = content_of("source.db");

    db = open_db("lock.db", LOCKDB_CREATE);
    for (lockdb_code code = 0; code < BYSTANDERS; code++) {
        char name[16];
        snprintf(name, sizeof name, "bystander %u", code);
        assert_ok(
            lockdb_name(db, add_set(db, &(lockdb_set){{3, 6, 0}, &code, 1}).text, name, NULL));
    }
    lockdb_close(db);
    model.now = empty_collection();
}

TEST(whatever_comes_between_the_file_is_as_the_map)
{
    prepare_files();
    sqlite3_auto_extension((void (*)(void))watch_connection);
    const lockdb_options options = {.jobs = 1, .wait_ms = 1}; /* no command may hold a lock */
    for (struct handle *each = model.handles; each < model.handles + HANDLES; each++) {
        assert_ok(lockdb_open("lock.db", LOCKDB_WRITE, &options, &each->db, NULL));
        assert_ok(lockdb_cache_open(each->db, &each->cache, NULL));
    }
    for (int step = 0; step < STEPS; step++) {
        model.moment_count = 0;
        note_moment();
        take_step();
    }
    assert_true(model.interruptions > STEPS);
    for (struct handle *each = model.handles; each < model.handles + HANDLES; each++) {
        lockdb_cache_close(each->cache);
        lockdb_close(each->db);
    }
    sqlite3_reset_auto_extension();
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(whatever_comes_between_the_file_is_as_the_map)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
