/* Damaged databases: the right answer or an error, and a cure that works. */
#include "store/database.h"
#include "support/sandbox.h"

enum { SETS = 4 };

static struct puzzle puzzles[SETS];
static struct id ids[SETS];

static int build_database(void **state)
{
    const int result = sandbox_enter(state);
    puzzles[0] = puzzle_random(example_set.lock, 500);
    puzzles[1] = puzzle_random(example_set.lock, 500);
    puzzles[2] = puzzle_maze(0);
    puzzles[3] = puzzle_random((lockdb_lock){5, 7, 3}, 300);
    lockdb *db = open_db("lock.db", LOCKDB_CREATE);
    for (size_t i = 0; i < SETS; i++)
        ids[i] = add_set(db, &puzzles[i].set);
    lockdb_close(db);
    return result;
}

static int drop_database(void **state)
{
    for (size_t i = 0; i < SETS; i++)
        puzzle_free(&puzzles[i]);
    return sandbox_leave(state);
}

#define WITH_DATABASE(test) cmocka_unit_test_setup_teardown(test, build_database, drop_database)

/* Fails on a wrong answer. Otherwise returns whether the set answered at all. */
static bool answers(lockdb *db, size_t set)
{
    static int32_t entries[20000];
    lockdb_table *table;
    lockdb_status status = lockdb_load(db, ids[set].text, &table, NULL);
    if (status == LOCKDB_OK)
        status = lockdb_entries(table, 0, puzzles[set].codes, entries, NULL);
    lockdb_unload(table);
    assert_true(status != LOCKDB_OK ||
                memcmp(entries, puzzles[set].entries, puzzles[set].codes * sizeof *entries) == 0);
    return status == LOCKDB_OK;
}

/* Returns whether the damage showed. If it shows in a lookup, it must show in verify. */
static bool is_noticed(const char *bytes, size_t size)
{
    lockdb *db;
    write_file("bad.db", bytes, size);
    if (lockdb_open("bad.db", LOCKDB_READ, &(lockdb_options){.jobs = 1}, &db, NULL) != LOCKDB_OK)
        return true;
    bool all_answer = true;
    for (size_t set = 0; set < SETS; set++)
        all_answer &= answers(db, set);
    assert_true(all_answer || lockdb_verify(db, NULL, 0, NULL, NULL, NULL) != LOCKDB_OK);
    lockdb_close(db);
    return !all_answer;
}

TEST(flipped_bits)
{
    size_t size;
    char *bytes = read_file("lock.db", &size);
    size_t noticed = 0;
    for (int flips = 0; flips < 1200;) {
        char *byte = &bytes[random_below((uint32_t)size)];
        const char sound = *byte;
        if (sound == 0 && random_below(50) > 0) /* most of those are unused space */
            continue;
        *byte = (char)(sound ^ 1 << random_below(8));
        noticed += is_noticed(bytes, size);
        *byte = sound;
        flips++;
    }
    assert_true(noticed > 600);
    assert_false(is_noticed(bytes, size));
    free(bytes);
}

/* Each name is also the start of another set's id, for which it must never be taken. */
static char names[SETS][8];

static void name_sets(lockdb *db)
{
    for (size_t set = 0; set < SETS; set++) {
        memcpy(names[set], ids[(set + 1) % SETS].text, 7);
        assert_ok(lockdb_name(db, ids[set].text, names[set], NULL));
    }
}

static bool count_set(void *count, const lockdb_info *info)
{
    (void)info;
    ++*(size_t *)count;
    return true;
}

static void count_name(void *count, const char *name)
{
    (void)name;
    ++*(size_t *)count;
}

/* Fails on a wrong answer or a short list. Otherwise returns whether everything answered. */
static bool is_all_there(lockdb *db)
{
    size_t listed = 0;
    bool is_whole = lockdb_list_named(db, count_set, count_name, &listed, NULL) == LOCKDB_OK;
    assert_true(!is_whole || listed == 2UL * SETS);
    for (size_t set = 0; set < SETS; set++) {
        char id[LOCKDB_ID_SIZE];
        if (lockdb_resolve(db, names[set], id, NULL) == LOCKDB_OK)
            assert_string_equal(id, ids[set].text);
        else
            is_whole = false;
        is_whole &= answers(db, set);
    }
    return is_whole;
}

struct cures {
    struct id to_remove[2 * SETS];
    size_t count;
    bool needs_new_file;
};

static void note_cure(void *context, const char *id, const char *problem)
{
    struct cures *cures = context;
    const bool is_removal = strstr(problem, "remove it by its id and build it again");
    assert_true(is_removal ? !cures->needs_new_file : strstr(problem, "merge") != NULL);
    cures->needs_new_file |= !is_removal;
    if (is_removal)
        memcpy(cures->to_remove[cures->count++].text, id, LOCKDB_ID_SIZE);
}

/* Does what verify says, and all must be well afterwards. Returns whether it said anything. */
static bool follow_cures(lockdb *db)
{
    struct cures cures = {0};
    const bool was_whole = is_all_there(db);
    const lockdb_status verdict = lockdb_verify(db, NULL, 0, note_cure, &cures, NULL);
    assert_true(verdict == LOCKDB_DAMAGED || (verdict == LOCKDB_OK && was_whole));
    if (verdict == LOCKDB_OK)
        return false;
    remove("new.db");
    lockdb *mended = cures.needs_new_file ? open_db("new.db", LOCKDB_CREATE) : db;
    assert_ok(store_execute(database_store(mended), "PRAGMA synchronous = OFF", NULL));
    if (cures.needs_new_file)
        assert_int_equal(lockdb_merge_names(mended, db, LOCKDB_OURS, NULL, NULL, NULL),
                         LOCKDB_DAMAGED);
    for (size_t i = 0; i < cures.count; i++)
        assert_ok(lockdb_remove(db, (const char *[]){cures.to_remove[i].text}, 1, NULL));
    for (size_t set = 0; set < SETS; set++)
        add_set(mended, &puzzles[set].set);
    name_sets(mended);
    assert_true(is_all_there(mended));
    assert_ok(lockdb_verify(mended, NULL, 0, NULL, NULL, NULL));
    lockdb_close(mended == db ? NULL : mended);
    return true;
}

enum { PAGE_BYTES = 8192, INDEX_AT = 2 * PAGE_BYTES };

/* The schema, the indexes and the names: a sample of their bits, or all if $EVERY_BIT is set. */
TEST(flipped_bits_around_names_and_their_cures)
{
    lockdb *db = open_db("lock.db", LOCKDB_WRITE);
    name_sets(db);
    lockdb_close(db);
    size_t size;
    char *bytes = read_file("lock.db", &size);
    size_t cured = 0;
    for (size_t at = 0; at < size; at++) {
        const char sound = bytes[at];
        const bool is_block = at / PAGE_BYTES == 3 && at % PAGE_BYTES > 32;
        if ((sound == 0 || is_block) && at % PAGE_BYTES > 16)
            continue;
        for (int bit = 0; bit < 8; bit++) {
            if (!getenv("EVERY_BIT") && random_below(at % PAGE_BYTES < 16 ? 4 : 24) > 0)
                continue;
            bytes[at] = (char)(sound ^ 1 << bit);
            write_file("bad.db", bytes, size);
            if (lockdb_open("bad.db", LOCKDB_WRITE, &(lockdb_options){.jobs = 1}, &db, NULL) ==
                LOCKDB_OK)
                cured += follow_cures(db);
            lockdb_close(db);
        }
        bytes[at] = sound;
    }
    assert_true(cured > 200);
    free(bytes);
}

TEST(truncation)
{
    size_t size;
    char *bytes = read_file("lock.db", &size);
    for (size_t length = 1; length < size; length += 211)
        assert_true(is_noticed(bytes, length));
    free(bytes);
}

static void note_damage(void *named, const char *id, const char *problem)
{
    assert_non_null(strstr(problem, " again"));
    for (size_t set = 0; id && set < SETS; set++)
        *(uint32_t *)named |= (uint32_t)(strcmp(id, ids[set].text) == 0) << set;
}

/* `damaged` has a bit for each set that verify must name, and that merge must leave out. */
static void check_cure(uint32_t damaged)
{
    run("rm -f saved.db");
    lockdb *db = open_db("lock.db", LOCKDB_WRITE);
    lockdb *saved = open_db("saved.db", LOCKDB_CREATE);
    uint32_t named = 0;
    assert_int_equal(lockdb_verify(db, NULL, 0, note_damage, &named, NULL), LOCKDB_DAMAGED);
    assert_int_equal(named, damaged);
    assert_int_equal(lockdb_merge_names(saved, db, LOCKDB_OURS, NULL, NULL, NULL), LOCKDB_DAMAGED);
    for (size_t set = 0; set < SETS; set++) {
        const char *name = ids[set].text;
        const bool is_sound = !(damaged >> set & 1);
        assert_int_equal(answers(saved, set), is_sound);
        assert_int_equal(lockdb_verify(db, &name, 1, NULL, NULL, NULL) == LOCKDB_OK, is_sound);
        if (!is_sound) {
            assert_ok(lockdb_remove(db, &name, 1, NULL));
            add_set(db, &puzzles[set].set);
        }
        assert_true(answers(db, set));
    }
    assert_ok(lockdb_verify(db, NULL, 0, NULL, NULL, NULL));
    lockdb_close(saved);
    lockdb_close(db);
}

TEST(rows_and_blocks_changed_in_sql)
{
    static const struct {
        const char *sql;
        uint32_t damaged;
    } changes[] = {
        {"UPDATE lockdb_blocks SET key = -key WHERE key < 30000; UPDATE lockdb_blocks SET key = "
         "30000 + key WHERE key < 0",
         3},
        {"UPDATE lockdb_blocks SET data = (SELECT data FROM lockdb_blocks WHERE key = 40000) WHERE "
         "key = 40001",
         8},
        {"DELETE FROM lockdb_blocks WHERE key = 40001", 8},
        {"UPDATE lockdb_blocks SET data = substr(data, 1, 100) WHERE key = 30000", 4},
        {"UPDATE lockdb_blocks SET data = zeroblob(1000000) WHERE key = 10000", 1},
        {"UPDATE lockdb_blocks SET data = 7", 15},
        {"UPDATE lockdb_sets SET wheels = 8 WHERE key = 1", 1},
        {"UPDATE lockdb_sets SET start = start + 4294967296 WHERE key = 2", 2},
        {"UPDATE lockdb_sets SET reachable = 'many', digest_tail = x'' WHERE key = 3", 4},
    };
    run("cp lock.db sound.db");
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        run("cp sound.db lock.db");
        run_sql("lock.db", changes[i].sql);
        lockdb *db = open_db("lock.db", LOCKDB_READ);
        for (size_t set = 0; set < SETS; set++)
            assert_int_equal(answers(db, set), !(changes[i].damaged >> set & 1));
        lockdb_close(db);
        check_cure(changes[i].damaged);
    }
}

/* Stores set 0 again as `forge` changes it, with all its checksums made good. */
static void forge_first_set(void (*forge)(struct record *record, struct store *store))
{
    lockdb *db = open_db("lock.db", LOCKDB_WRITE);
    struct store *store = database_store(db);
    struct set_row row;
    bool is_new;
    assert_ok(sets_find(store, ids[0].text, &row, NULL));
    struct record *record = must(record_new(&row, BLOCK_CODES));
    struct blob *blob = &record->blocks[0];
    assert_ok(sets_read_block(store, ids[0].text, 0, blob, NULL));
    forge(record, store);
    const size_t summed = blob->size - CHECKSUM_BYTES;
    store_little(blob->bytes + summed, block_checksum(&record->row.info, 0, blob->bytes, summed),
                 CHECKSUM_BYTES);
    assert_ok(sets_delete(store, ids[0].text, NULL));
    assert_ok(sets_insert(store, record, &is_new, NULL));
    record_free(record);
    lockdb_close(db);
}

static void miscount(struct record *record, struct store *store)
{
    (void)store;
    record->row.info.max_distance++;
}

static void take_another_table(struct record *record, struct store *store)
{
    struct set_row other;
    assert_ok(sets_find(store, ids[1].text, &other, NULL));
    memcpy(other.info.id, ids[0].text, LOCKDB_ID_SIZE);
    record->row.info = other.info;
    free(record->blocks[0].bytes);
    assert_ok(sets_read_block(store, ids[1].text, 0, &record->blocks[0], NULL));
}

/* The block ends with its last detour, 2, whose last bit is a 1: clearing it makes the detour 1. */
static void shorten_a_detour(struct record *record, struct store *store)
{
    (void)store;
    uint8_t *last = &record->blocks[0].bytes[record->blocks[0].size - CHECKSUM_BYTES - 1];
    *last ^= (uint8_t)(1U << highest_bit(*last));
}

TEST(wrong_but_well_checksummed_tables)
{
    forge_first_set(miscount);
    expect("lockdb verify | grep -c 'stored counts'", 0, "1\n", "");
    check_cure(1);
    forge_first_set(take_another_table);
    expect("lockdb verify | grep -c 'do not match its id'", 0, "1\n", "");
    check_cure(1);
    forge_first_set(shorten_a_detour);
    expect("lockdb verify | grep -c 'distances around'", 0, "1\n", "");
    check_cure(1);
}

TEST(an_index_that_leads_to_another_set)
{
    size_t size;
    char *bytes = read_file("lock.db", &size);
    /* An entry is an id and then its row's key. */
    char *entry = must(memmem(bytes + INDEX_AT, PAGE_BYTES, ids[1].text, ID_DIGITS));
    assert_int_equal(entry[ID_DIGITS]++, 2);
    write_file("lock.db", bytes, size);
    free(bytes);

    lockdb *db = open_db("lock.db", LOCKDB_WRITE);
    assert_false(answers(db, 1));
    assert_int_equal(lockdb_remove(db, (const char *[]){ids[1].text}, 1, NULL), LOCKDB_DAMAGED);
    assert_true(answers(db, 2));
    lockdb_close(db);
    expect("lockdb verify >report; echo $?; grep -c 'the file is damaged' report", 0, "1\n1\n", "");
    expect("lockdb merge --db saved.db lock.db", 3, "", "all that is sound was copied");
    expect("lockdb verify --db saved.db && lockdb list --db saved.db | grep -c .", 0, "3\n", "");
}

TEST(an_index_that_cannot_find_what_it_lists)
{
    size_t size;
    char *bytes = read_file("lock.db", &size);
    const char *lowest = ids[0].text;
    for (size_t set = 1; set < SETS; set++)
        lowest = strcmp(ids[set].text, lowest) < 0 ? ids[set].text : lowest;
    memset(must(memmem(bytes + INDEX_AT, PAGE_BYTES, lowest, ID_DIGITS)), 'f', ID_DIGITS);
    write_file("lock.db", bytes, size);
    free(bytes);
    expect("lockdb verify | grep -c 'the index has lost it'", 0, "1\n", "");
}

TEST(an_index_that_leaves_a_set_out)
{
    size_t size;
    char *bytes = read_file("lock.db", &size);
    assert_int_equal(bytes[INDEX_AT + 4]--, SETS); /* the low byte of the page's count of entries */
    write_file("lock.db", bytes, size);
    free(bytes);
    expect("lockdb verify", 1, NULL, "");
    expect("lockdb list", 3, NULL, "the file is damaged");
    expect("lockdb merge --db saved.db lock.db", 3, "", "the file is damaged");
    expect("lockdb list --db saved.db | grep -c .", 0, "3\n", "");
}

static void note_id(void *ids_so_far, const lockdb_receipt *receipts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(((struct id *)ids_so_far)[receipts[i].tag].text, receipts[i].id, LOCKDB_ID_SIZE);
}

TEST(a_damaged_index_loses_no_id_that_was_given_out)
{
    enum { NEW_SETS = 600, FEW_SETS = 350 }; /* so few are read back; for more, all is checked */
    write_random_sets("sets", 6000, 3);
    run("lockdb build sets");
    size_t size;
    char *bytes = read_file("lock.db", &size);
    size_t refused[2] = {0};
    for (uint32_t round = 0; round < 60; round++) {
        char *byte = bytes + INDEX_AT + PAGE_BYTES - 1 - random_below(48); /* the root's cells */
        const char sound = *byte;
        *byte = (char)(sound ^ 1 << random_below(8));
        write_file("bad.db", bytes, size);
        *byte = sound;

        struct id given[NEW_SETS] = {0};
        lockdb *db = open_db("bad.db", LOCKDB_WRITE);
        lockdb_batch *batch;
        assert_ok(store_execute(database_store(db), "PRAGMA synchronous = OFF", NULL));
        lockdb_status status = lockdb_batch_open(db, note_id, given, &batch, NULL);
        for (lockdb_code set = 0; set < (round % 2 ? FEW_SETS : NEW_SETS) && status == LOCKDB_OK;
             set++)
            status = lockdb_batch_add(batch, &(lockdb_set){example_set.lock, &set, 1}, set, NULL);
        status = status == LOCKDB_OK ? lockdb_batch_flush(batch, NULL) : status;
        lockdb_batch_close(batch);
        assert_true(status == LOCKDB_OK || status == LOCKDB_DAMAGED);
        refused[round % 2] += status == LOCKDB_DAMAGED;
        for (size_t set = 0; set < NEW_SETS; set++) {
            if (given[set].text[0])
                assert_ok(lockdb_resolve(db, given[set].text, (char[LOCKDB_ID_SIZE]){0}, NULL));
        }
        lockdb_close(db);
    }
    assert_true(refused[0] > 0 && refused[1] > 0);
    free(bytes);
}

static bool remove_the_rest(void *has_removed, const char *stage, uint64_t done, uint64_t total)
{
    (void)total;
    if (done > 0 && strcmp(stage, "merging") == 0 && !*(bool *)has_removed) {
        run_sql("many.db", "DELETE FROM lockdb_sets WHERE key > 1000");
        *(bool *)has_removed = true;
    }
    return true;
}

TEST(sets_removed_during_a_scan_are_no_damage)
{
    bool has_removed = false;
    const lockdb_options options = {
        .jobs = 1, .progress = remove_the_rest, .context = &has_removed};
    lockdb *saved;
    write_random_sets("sets", 1500, 8);
    run("lockdb build --db many.db sets");
    lockdb *source = open_db("many.db", LOCKDB_READ);
    assert_ok(lockdb_open("saved.db", LOCKDB_CREATE, &options, &saved, NULL));
    assert_ok(lockdb_merge_names(saved, source, LOCKDB_OURS, NULL, NULL, NULL));
    assert_int_equal(count_sets(saved), 1000);
    lockdb_close(saved);
    lockdb_close(source);
}

TEST(damage_is_found_in_every_stretch_of_the_index)
{
    write_random_sets("sets", 34000, 3);
    run("lockdb build sets");
    run_sql("lock.db", "UPDATE lockdb_sets SET bytes = 0 WHERE key % 100 = 0");
    expect("lockdb verify | sort | uniq -u | grep -c 'its row fails'", 0, "340\n", "");
}

TEST(an_id_that_is_none)
{
    run_sql("lock.db", "UPDATE lockdb_sets SET id = '8' || char(27) WHERE key = 1");
    expect("lockdb verify", 1, NULL, "");
    expect("lockdb list >rows", 3, "", "some ids are damaged");
    expect("grep -c . rows", 0, "3\n", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_DATABASE(flipped_bits),
        WITH_DATABASE(flipped_bits_around_names_and_their_cures),
        WITH_DATABASE(truncation),
        WITH_DATABASE(rows_and_blocks_changed_in_sql),
        WITH_DATABASE(wrong_but_well_checksummed_tables),
        WITH_DATABASE(an_index_that_leads_to_another_set),
        WITH_DATABASE(an_index_that_cannot_find_what_it_lists),
        WITH_DATABASE(an_index_that_leaves_a_set_out),
        SANDBOXED(a_damaged_index_loses_no_id_that_was_given_out),
        SANDBOXED(sets_removed_during_a_scan_are_no_damage),
        SANDBOXED(damage_is_found_in_every_stretch_of_the_index),
        WITH_DATABASE(an_id_that_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
