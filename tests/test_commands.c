/* The program as a process: what each command prints, and how it exits. */
#include "support/sandbox.h"

#define ID EXAMPLE_ID
#define ID_8888 "45894a0597e59217"

static int with_example(void **state)
{
    const int result = sandbox_enter(state);
    expect("cp \"$SOURCE/data/deadends.txt\" d && lockdb build d", 0, ID "\n", "");
    return result;
}

#define WITH_EXAMPLE(test) cmocka_unit_test_setup_teardown(test, with_example, sandbox_leave)

TEST(usage)
{
    static const struct example examples[] = {
        {"lockdb", 2, "", "--help"},
        {"lockdb frobnicate", 2, "", "unknown command \"frobnicate\""},
        {"lockdb list --frob", 2, "", "unknown option \"--frob\""},
        {"lockdb query d --keep 0202", 2, "", "unknown option"},
        {"lockdb query d --target 0202", 2, "", "query does not take --target"},
        {"lockdb list --db", 2, "", "needs a value"},
        {"lockdb list --format xml", 2, "", "text, csv or json"},
        {"lockdb list --jobs 0", 2, "", "--jobs"},
        {"lockdb path d", 2, "", "usage: lockdb path SET TARGET"},
        {"lockdb build --wheels 9 d", 2, "", "from 1 to 8"},
        {"lockdb build --slots 1 d", 2, "", "from 2 to 10"},
        {"lockdb build --wheels 5 --start 0000 d", 2, "", "--start: \"0000\" has 4 digits"},
        {"lockdb build --slots 5 --start 0005 d", 2, "", "--start"},
        {"POSIXLY_CORRECT=1 lockdb query d 0202 --db=lock.db -- 0001", 0, "6\n1\n", ""},
        {"LOCKDB_KERNEL=queue lockdb --version", 0,
         "lockdb " LOCKDB_VERSION " (search kernel: queue)\n", ""},
        {"LOCKDB_KERNEL=warp lockdb build d", 2, "", "portable"},
        {"lockdb help query | head -1", 0, "usage: lockdb query [OPTION...] SET [TARGET...]\n", ""},
    };
    EXPECT_ALL(examples);
}

TEST(building)
{
    static const struct example examples[] = {
        {"printf '\\n[8888]\\n' > 'a,\"b' && lockdb build d 'a,\"b' --format csv", 0,
         "id,file,line\n" ID ",d,1\n" ID_8888 ",\"a,\"\"b\",2\n", ""},
        {"echo 8888 | lockdb build --format json - 'a,\"b'", 0,
         "{\"id\":\"" ID_8888 "\",\"file\":\"-\",\"line\":1}\n{\"id\":\"" ID_8888
         "\",\"file\":\"a,\\\"b\",\"line\":2}\n",
         ""},
        {"cp d =sum && lockdb build =sum --format csv | tail -1", 0, ID ",'=sum,1\n", ""},
        {"printf '[8888]\\n[201]\\n[7777]\\n' | lockdb build --db part.db", 2, ID_8888 "\n",
         "lockdb: -:2:2: \"201\" has 3 digits, not 4; if a spreadsheet dropped the leading zeros, "
         "pass --pad\n"},
        {"lockdb list --db part.db | cut -c 1-16", 0, ID_8888 "\n", ""},
        {"lockdb build d missing", 2, ID "\n", "missing: No such file"},
        {"lockdb build --db none.db missing; test ! -e none.db", 0, "", NULL},
        {"lockdb query $(echo [] | lockdb build --start 123 --slots 4) 123 301", 0, "0\n6\n", ""},
        {"lockdb query $(echo 'deadends=[] start=1111' | lockdb build --start 2222) 1111", 0, "0\n",
         ""},
        {"LOCKDB_PATH=:memory: lockdb build d && lockdb query --db ./:memory: d 0202", 0,
         ID "\n6\n", ""},
        {"lockdb build --db 'file:x?mode=memory' d && test -s 'file:x?mode=memory'", 0, ID "\n",
         ""},
        {"lockdb build --db '' d", 2, "", "empty"},
        {"lockdb build --db no/such.db d", 3, "", "no/such.db"},
    };
    EXPECT_ALL(examples);
}

TEST(naming_a_set)
{
    static const struct example examples[] = {
        {"lockdb query 67CF2E 0202 && lockdb query - 0202 < d", 0, "6\n6\n", ""},
        {"lockdb query 67cf2 0202", 3, "", "6 to 16 digits"},
        {"lockdb query ffffff 0202", 3, "", "no set ffffff"},
        {"echo 8888 > abcdef && lockdb query abcdef 0202", 0, "4\n", ""},
        {"lockdb info abcdef", 3, "", "lockdb build"},
        {"cp d 67cf2e && lockdb query 67cf2e 0202", 2, "", "./67cf2e"},
        {"lockdb query ./67cf2e 0202", 0, "6\n", ""},
        {"echo '[] [8888]' > two && lockdb query two 0202", 2, "", "two:1:4: a second set"},
        {"lockdb query --db none.db ffffff 0202; test $? = 3 -a ! -e none.db", 0, "",
         "no such database"},
        {"printf '[0945]\\n[2286]\\n' | lockdb build >/dev/null && lockdb query 80db8d 0202", 3, "",
         "ambiguous"},
    };
    EXPECT_ALL(examples);
}

TEST(querying)
{
    static const struct example examples[] = {
        {"lockdb query d 0202 0201 --format csv", 0,
         "target,distance,reason\n0202,6,\n0201,-1,target-dead\n", ""},
        {"lockdb query d 202 201 --pad --format json", 0,
         "{\"target\":\"0202\",\"distance\":6}\n{\"target\":\"0201\",\"distance\":-1,\"reason\":"
         "\"target-dead\"}\n",
         ""},
        {"lockdb query d", 0, "", ""},
        {"lockdb query d --format csv", 0, "target,distance,reason\n", ""},
        {"lockdb query d 0202 ''", 2, "6\n", "target: a code is missing"},
        {"echo '[[\"0202\"], 0009]' | lockdb query d", 0, "6\n1\n", ""},
        {"echo '[0202' | lockdb query d", 2, "6\n", "never closed"},
        {"printf 'My targets\\n0202\\n' | lockdb query d", 0, "6\n", "warning: skipped"},
        {"echo words | lockdb query d", 2, "", "\"words\" is not a code"},
        {"printf 'who,pin\\n1234,0202\\n' | lockdb query d", 2, "", "--column"},
        {"printf 'who,pin\\n1234,0202\\n' > t && lockdb query d --targets t --column pin", 0, "6\n",
         ""},
        {"printf 'who;Target;x\\r\\n\"a;\\nb\";0202;1\\r\\nc;0009\\r\\n' | lockdb query d --append",
         0, "who;Target;x;distance\n\"a;\nb\";0202;1;6\nc;0009;;1\n", ""},
        {"printf '\"0202\" # a\\n0009, 0001\\n' | lockdb query d --append", 0,
         "\"0202\" # a\t6\n0009\t1\n0001\t1\n", ""},
        {"printf '0202\\nn/a\\n0009\\n' | lockdb query d --keep-going", 2, "6\n\n1\n", "-:2:1"},
        {"printf '0202\\n5\"\\n0009\\n' | lockdb query d --keep-going", 2, "6\n\n1\n",
         "not closed"},
        {"printf 'a,code\\n1,\\n2,0009\\n' | lockdb query d --keep-going --append", 2,
         "a,code,distance\n1,,\n2,0009,1\n", "-:2:3"},
        {"lockdb query d '\"\033' 0009 --keep-going --format json", 2,
         "{\"target\":\"\\\"\\u001b\",\"distance\":null}\n{\"target\":\"0009\",\"distance\":1}\n",
         "target:"},
        {"lockdb query d t", 2, "", "--targets"},
        {"lockdb query d --append --format csv", 2, "", "--append"},
        {"lockdb query d 0202 >/dev/full", 3, "", "cannot write"},
    };
    EXPECT_ALL(examples);
}

TEST(querying_in_bulk)
{
    static const struct example examples[] = {
        {"check-bulk-queries", 0, "120000\n", ""},
        {"sed '70001s/,./,x/' pairs | lockdb query --pairs > got; grep -c . got", 0, "70000\n",
         "-:70001:18:"},
        {"lockdb dump d | cut -d ' ' -f 1 | sed '7001s/./x/' | lockdb query d > got; grep -c . got",
         0, "7000\n", "-:7001:1:"},
    };
    EXPECT_ALL(examples);
}

TEST(pairs)
{
    static const struct example examples[] = {
        {"printf 'id,target\\n67CF2E,0202\\n\\n" ID ",0201' | lockdb query --pairs --format csv", 0,
         "id,target,distance,reason\n" ID ",0202,6,\n" ID ",0201,-1,target-dead\n", ""},
        {"echo 67cf2e 0202 | lockdb query --pairs --format json", 0,
         "{\"id\":\"" ID "\",\"target\":\"0202\",\"distance\":6}\n", ""},
        {"printf 'id,target\\n67cf2e,0202\\n' | lockdb query --pairs --append", 0,
         "id,target,distance\n67cf2e,0202,6\n", ""},
        {"printf '67cf2e 202\\n67cf2e\\n67cf2e 0009\\n' | lockdb query --pairs --keep-going", 2,
         "\n\n1\n", "-:2:1:"},
        {"printf '67cf2e 0202\\nffffff 0202\\n' | lockdb query --pairs", 3, "6\n", "-:2:1:"},
        {"echo 67cf2e 0202 0009 | lockdb query --pairs", 2, "", "not a pair"},
    };
    EXPECT_ALL(examples);
}

#define WALL "8887 8889 8878 8898 8788 8988 7888 9888"

TEST(routes_and_reasons)
{
    static const struct example examples[] = {
        {"lockdb path d 0000", 0, "0000\n", ""},
        {"lockdb path d 0002 --format csv", 0,
         "target,distance,reason,path\n0002,2,,0000 0001 0002\n", ""},
        {"lockdb path d 0009 --format json", 0,
         "{\"target\":\"0009\",\"distance\":1,\"path\":[\"0000\",\"0009\"]}\n", ""},
        {"lockdb path d 0201", 1, "", "target-dead: the target 0201"},
        {"lockdb path d 0201 --format csv", 1,
         "target,distance,reason,path\n0201,-1,target-dead,\n", "target-dead"},
        {"lockdb path $(echo 0000 | lockdb build) 0000", 1, "", "start-dead: the start 0000"},
        {"lockdb path $(echo " WALL " | lockdb build) 8888", 1, "", "enclosed: every neighbour"},
        {"lockdb path $(echo " WALL " | lockdb build --start 8888) 0000", 1, "", "cut-off: a wall"},
        {"echo '[0001] 0009 [0001] 0001' | lockdb solve --path", 0, "1\t0000 -> 0009\n-1\n", ""},
        {"echo '[" WALL "] 0001' | lockdb solve --target 8888 --format json", 0,
         "{\"target\":\"8888\",\"distance\":-1,\"reason\":\"enclosed\"}\n", ""},
        {"lockdb solve d", 2, "", "--target"},
    };
    EXPECT_ALL(examples);
}

TEST(auditing)
{
    run("printf '[8888] 0009 1\\n[8888] 8888 8\\n[] 0001 -1\\n' > cases");
    static const struct example examples[] = {
        {"lockdb audit cases", 1,
         "cases:2: case 2: expected 8, but the answer is -1: target-dead: the target 8888 is "
         "itself a "
         "deadend\n"
         "cases:3: case 3: expected -1, but the answer is 1: 0000 -> 0001\n3 cases, 2 wrong\n",
         ""},
        {"lockdb audit cases --format csv", 1,
         "file,line,expected,target,distance,reason,path,case\ncases,2,8,8888,-1,target-dead,,"
         "2\ncases,3,-"
         "1,0001,1,,0000 0001,3\n",
         "3 cases, 2 wrong"},
        {"tail -1 cases | lockdb audit --format json", 1,
         "{\"file\":\"-\",\"line\":1,\"expected\":-1,\"target\":\"0001\",\"distance\":1,\"path\":["
         "\"0000\",\"0001\"],\"case\":1}\n",
         "1 case, 1 wrong"},
        {"printf '1\\n-1\\n1\\n' | lockdb audit cases --expected -", 0, "3 cases, 0 wrong\n", ""},
        {"printf '1\\n-1\\n' | lockdb audit cases --expected -", 2, "", "cases:3:1"},
        {"printf '1\\n-1\\n1\\n7\\n' | lockdb audit cases --expected -", 2, "", "-:4:1"},
        {"echo '[] 0001' | lockdb audit", 2, "", "no expected answer"},
    };
    EXPECT_ALL(examples);
}

TEST(views)
{
    run("echo 1 3 | lockdb build --wheels 1 --slots 5 --db small.db > small; echo 0000 | lockdb "
        "build > dead");
    static const struct example examples[] = {
        {"lockdb dump --db small.db $(cat small)", 0, "0 0\n1 -1\n2 -1\n3 -1\n4 1\n", ""},
        {"lockdb dump --db small.db $(cat small) --format csv | sed -n '1p;4p'", 0,
         "target,distance,reason\n2,-1,enclosed\n", ""},
        {"check-round-trips " ID " $(cat dead) $(echo [] | lockdb build)", 0, "", ""},
        {"lockdb info --db small.db $(cat small) --format json | cut -d , -f 2-7,9-", 0,
         "\"wheels\":1,\"slots\":5,\"start\":\"0\",\"deadends\":2,\"reachable\":2,\"max_distance\":"
         "1,\"farthest\":\"4\",\"histogram\":[1,1],\"names\":[]}\n",
         ""},
        {"lockdb info $(cat dead) --format json | cut -d , -f 6,7,9-", 0,
         "\"reachable\":0,\"max_distance\":-1,\"farthest\":null,\"histogram\":[],\"names\":[]}\n",
         ""},
        {"lockdb info d --format csv | cut -d , -f 1,9", 0, "id,farthest\n" ID ",5555\n", ""},
        {"lockdb info d | grep -c '#'", 0, "21\n", ""},
        {"lockdb list --format json | cut -d '\"' -f 4 > ids && sort -c ids && grep -c . ids", 0,
         "3\n", ""},
        {"lockdb map d --target 0202 | xml-root", 0, "svg\n", ""},
        {"lockdb map $(cat dead) --target 0202 | xml-root", 0, "svg\n", "start-dead"},
        {"lockdb map --db small.db $(cat small) -o map.svg && cat map.svg | xml-root", 0, "svg\n",
         ""},
        {"lockdb map $(echo [] | lockdb build --wheels 5) -o map.svg", 2, "",
         "at most 10,000 codes"},
        {"lockdb map d -o lock.db", 2, "", "is a database"},
        {"lockdb map d -o no/map.svg", 3, "", "no/map.svg"},
        {"test -s map.svg && lockdb verify", 0, "", ""},
    };
    EXPECT_ALL(examples);
}

TEST(merging_and_removing)
{
    run_sql("lock.db", "CREATE TABLE mine(x); INSERT INTO mine VALUES (752)");
    static const struct example examples[] = {
        {"echo 8888 | lockdb build --db other.db - d && cp other.db before", 0,
         ID_8888 "\n" ID "\n", ""},
        {"lockdb merge other.db missing.db", 3, "", "missing.db"},
        {"lockdb merge other.db lock.db && cmp other.db before && lockdb query " ID_8888 " 0009", 0,
         "1\n", ""},
        {"lockdb remove d ffffff", 3, "", "no set ffffff"},
        {"lockdb list | grep -c .", 0, "2\n", ""},
        {"sqlite3 lock.db \"UPDATE lockdb_sets SET bytes = 1 WHERE id = '" ID
         "'\" && lockdb build d",
         0, ID "\n", ""},
        {"lockdb verify && sqlite3 lock.db \"UPDATE lockdb_sets SET bytes = 1 WHERE id = '" ID
         "'\"",
         0, "", ""},
        {"lockdb verify d --format json | cut -d , -f 1", 0, "{\"id\":\"" ID "\"\n", ""},
        {"lockdb remove d 67cf2e && lockdb verify && lockdb list | cut -c 1-16", 0, ID_8888 "\n",
         ""},
        {"sqlite3 lock.db 'SELECT count(*) FROM lockdb_blocks; SELECT x FROM mine'", 0, "1\n752\n",
         ""},
        {"lockdb remove --db none.db " ID "; test $? = 3 -a ! -e none.db", 0, "",
         "no such database"},
    };
    EXPECT_ALL(examples);
}

TEST(other_files_are_refused_untouched)
{
    run("cp lock.db newer && echo 'not a database, but longer than a header would ever need to be' "
        "> text && printf x > byte");
    run_sql("newer", "PRAGMA user_version = 2");
    run_sql("foreign", "CREATE TABLE lockdb_sets(x)");
    run_sql("wal", "PRAGMA journal_mode = WAL; CREATE TABLE mine(x)");
    run_sql("marked", "PRAGMA application_id = 7");
    expect("check-refused newer foreign wal marked text byte", 0, "", "");
    expect(": > blank && lockdb list --db blank && lockdb verify --db blank && test ! -s blank && "
           "lockdb build --db blank d",
           0, ID "\n", "");
}

TEST(an_export_builds_back_to_the_same_database)
{
    expect("restore-exports.py", 0, "12\n", "");
}

TEST(transcripts)
{
    run("replay-all");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(transcripts),
        SANDBOXED(an_export_builds_back_to_the_same_database),
        WITH_EXAMPLE(usage),
        WITH_EXAMPLE(building),
        WITH_EXAMPLE(naming_a_set),
        WITH_EXAMPLE(querying),
        WITH_EXAMPLE(querying_in_bulk),
        WITH_EXAMPLE(pairs),
        WITH_EXAMPLE(routes_and_reasons),
        WITH_EXAMPLE(auditing),
        WITH_EXAMPLE(views),
        WITH_EXAMPLE(merging_and_removing),
        WITH_EXAMPLE(other_files_are_refused_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
