/* A folder of many databases answers as their merge does. */
#include "store/database.h"
#include "support/sandbox.h"

#include <unistd.h>

enum { SHARDS = 300, SETS = 900, PAIRS = 6000 };

static struct id ids[SETS];

/* Every set is named, some like the start of another's id, and every seventh is in two shards. */
static void name_of(size_t set, char name[16])
{
    if (set % 10 == 9)
        snprintf(name, 16, "%.6s", ids[set - 1].text);
    else
        snprintf(name, 16, "set %zu", set);
}

static void build_shards(void)
{
    lockdb *all = open_db("all.db", LOCKDB_CREATE);
    lockdb *blank = open_db("blank.db", LOCKDB_CREATE);
    lockdb_batch *batch;
    assert_ok(lockdb_batch_open(all, NULL, NULL, &batch, NULL));
    for (size_t set = 0; set < SETS; set++) {
        const lockdb_code deadends[] = {(lockdb_code)set + 1, random_below(100) + 1000};
        const lockdb_set each = {example_set.lock, deadends, COUNT_OF(deadends)};
        char name[16];
        lockdb_find(blank, &each, ids[set].text, NULL);
        name_of(set, name);
        assert_ok(lockdb_batch_add_named(batch, &each, name, 0, NULL));
    }
    assert_ok(lockdb_batch_flush(batch, NULL));
    lockdb_batch_close(batch);
    lockdb_close(all);
    lockdb_close(blank);

    /* Cutting copies down takes far fewer syncs than building each. */
    run("mkdir shards");
    FILE *script = must(fopen("split.sql", "w"));
    for (int shard = 0; shard < SHARDS; shard++)
        fprintf(
            script,
            ".open all.db\nPRAGMA synchronous = OFF;\nVACUUM INTO 'shards/%d.db';\n"
            ".open shards/%d.db\nPRAGMA synchronous = OFF;\n"
            "DELETE FROM lockdb_sets WHERE key %% %d <> %d AND (key %% 7 OR key / 7 <> %d);\n"
            "DELETE FROM lockdb_blocks WHERE key / 10000 NOT IN (SELECT key FROM lockdb_sets);\n"
            "DELETE FROM lockdb_names WHERE id NOT IN (SELECT id FROM lockdb_sets);\n",
            shard, shard, SHARDS, shard, shard);
    fclose(script);
    run("sqlite3 -bail -init /dev/null < split.sql");
}

static void write_pairs(void)
{
    FILE *pairs = must(fopen("pairs", "w"));
    for (int i = 0; i < PAIRS; i++) {
        const size_t set = random_below(SETS);
        char name[16];
        name_of(set, name);
        if (i % 3 == 0)
            fprintf(pairs, "\"%s\"", i % 300 == 0 ? "nobody" : name);
        else
            fprintf(pairs, "%.*s", i % 3 == 1 ? 16 : 9, ids[set].text);
        fprintf(pairs, " %04u\n", random_below(1000));
    }
    fclose(pairs);
}

TEST(more_shards_than_descriptors)
{
    build_shards();
    write_pairs();
    run("check-folder 0 list --format json");
    run("check-folder 0 verify");
    run("check-folder 0 verify 'set 7'");
    run("check-folder 0 info 'set 14'");
    run("check-folder 3 query --pairs --keep-going --format csv pairs");
    expect("grep -c '^[0-9a-f]\\{16\\},....,-\\?[0-9]' shards.out", 0, "5980\n", "");

    /* A table finds its file again after that was closed, even from another directory. */
    lockdb *db = open_db("shards", LOCKDB_READ);
    lockdb_table *first;
    int32_t distance;
    assert_ok(lockdb_load(db, "set 0", &first, NULL));
    assert_int_equal(chdir("shards"), 0);
    assert_int_equal(count_sets(db), SETS);
    assert_ok(lockdb_distance(first, 1, &distance, NULL));
    assert_int_equal(distance, -1);
    assert_int_equal(chdir(".."), 0);
    lockdb_unload(first);

    /* A file in the middle of a read stays open while all the others take their turns. */
    struct store *held = files_store(&db->files, 0);
    assert_ok(store_begin_read(held, NULL));
    const uint64_t version = store_version(held);
    assert_int_equal(count_sets(db), SETS);
    assert_int_equal(store_version(held), version);
    store_end_read(held);
    lockdb_close(db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(more_shards_than_descriptors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
