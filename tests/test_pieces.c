/* Rows that are split on several threads give what one thread gives, down to the messages. */
#include "cli/input/questions.h"
#include "cli/input/rows.h"
#include "support/sandbox.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { ROWS = 200000 }; /* about three windows */

/* Rows of site,target,start,note, with `odd` in place of about one in `odds`. */
static void write_table(const char *line_end, const char *odd, uint32_t odds)
{
    FILE *file = must(fopen("rows", "w"));
    fprintf(file, "site,target,from,note%s", line_end);
    for (size_t row = 0; row < ROWS; row++) {
        if (random_below(odds) == 0)
            fputs(odd, file);
        else
            fprintf(file, "%s,%04u,000%u,\"note, %zu\"", row % 3 ? "north" : EXAMPLE_ID,
                    random_below(10000), random_below(2), row);
        fputs(line_end, file);
    }
    assert_int_equal(fclose(file), 0);
}

static void compare_jobs(const char *source, const char *arguments)
{
    char script[512];
    snprintf(script, sizeof script, "compare-jobs %s %s", source, arguments);
    run(script);
}

TEST(any_number_of_jobs_gives_the_same)
{
    static const struct {
        const char *line_end, *odd;
        uint32_t odds;
    } tables[] = {
        {"\n", "north,02x2,0000,bad", ROWS / 4},
        {"\r\n", "north,0202,0000,one,too many", ROWS / 4},
        {"\n", "nowhere,0202,0000,unknown", ROWS / 4},
        {"\r\n", "\r\r\n,,,\nnorth, 0202 ", 5},
        /* Most cuts fall inside these quotes, where the lines look like rows. */
        {"\n", "north,0202,0000,\"\nnorth,0001,0000\nnorth,0002,0000\nend\"", 4},
    };
    run("lockdb build $SOURCE/data/deadends.txt --name north");
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        write_table(tables[i].line_end, tables[i].odd, tables[i].odds);
        run("printf 'north,9x99,0000,last' >> rows"); /* its place shows that lines were counted */
        compare_jobs("file rows", "north --append --keep-going");
        compare_jobs("pipe rows", "--pairs --name-column site --start-column from");
    }
}

/* The odd ones come only after the first window, so that they fall in pieces. */
static void write_objects(const char *line_end, const char *odd, uint32_t odds)
{
    FILE *file = must(fopen("rows", "w"));
    for (size_t row = 0; row < ROWS / 2; row++) {
        if (row > 5000 && random_below(odds) == 0)
            fputs(odd, file);
        else
            fprintf(file, "{\"set\": \"north\", \"target\": \"%04u\", \"from\": \"000%u\"}",
                    random_below(10000), random_below(2));
        fputs(line_end, file);
    }
    fputs("{\"set\": \"north\", \"target\": \"9x99\", \"from\": null}", file);
    assert_int_equal(fclose(file), 0);
}

#define MEMBERS "\"set\": \"north\", \"target\": \"0202\", \"from\": null"

TEST(json_lines_give_the_same_too)
{
    static const struct {
        const char *line_end, *odd;
        uint32_t odds;
    } files[] = {
        {"\n", "{\"set\": \"north\", \"target\": \"02", ROWS / 8},
        {"\r\n", "{\"set\": \"nowhere\", \"target\": \"0202\", \"from\": null}", 1000},
        {"\n", "{" MEMBERS ", \"start\": \"0001\"}", ROWS / 8},
        {"\n", "\r# a remark\n[{" MEMBERS "}, {" MEMBERS "}]", 5},
        /* Cuts fall inside these brackets, where the lines look like rows. */
        {"\n", "{\"inner\":\n{" MEMBERS "}\n, " MEMBERS "}", 2},
        {"\n", "[\n{" MEMBERS "},\n{" MEMBERS "}\n]", 2},
    };
    run("lockdb build $SOURCE/data/deadends.txt --name north");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        write_objects(files[i].line_end, files[i].odd, files[i].odds);
        compare_jobs("file rows", "north --append --form json");
        compare_jobs("file rows", "north --strict --keep-going");
        compare_jobs("pipe rows", "--pairs --start-column from --keep-going");
    }
}

TEST(a_doubt_comes_once_and_in_its_place)
{
    run("lockdb build $SOURCE/data/deadends.txt --name north");
    write_table("\n", "north,0202,0000,\"\nnorth,0001,0000,\"", ROWS / 4);
    run("tr , '\\t' < rows > tabs");
    compare_jobs("file tabs", "north");
    expect("grep -c 'lines that look like rows' 4.out", 0, "1\n", "");
}

static lockdb_status count_rows(void *rows, struct batch *batch, lockdb_error *error)
{
    (void)error;
    *(size_t *)rows += batch->count;
    return LOCKDB_OK;
}

static pthread_t main_thread;
static atomic_size_t rows_elsewhere;
static bool is_watching;

/* The linker sends calls of splitter_next here. The main thread leaves pieces to the others. */
lockdb_status watch_splitter(struct splitter *splitter, size_t most,
                             lockdb_error *error) __asm__("__wrap_splitter_next");
lockdb_status real_splitter(struct splitter *splitter, size_t most,
                            lockdb_error *error) __asm__("__real_splitter_next");

lockdb_status watch_splitter(struct splitter *splitter, size_t most, lockdb_error *error)
{
    const bool is_main = pthread_equal(pthread_self(), main_thread);
    for (int naps = 0;
         is_watching && is_main && splitter->is_piece && !rows_elsewhere && naps < 10000; naps++)
        usleep(1000);
    const lockdb_status status = real_splitter(splitter, most, error);
    rows_elsewhere += is_main ? 0 : splitter->count;
    return status;
}

TEST(pieces_are_split_on_other_threads)
{
    write_table("\n", "north,0202,0000,", ROWS);
    main_thread = pthread_self();
    is_watching = true;
    for (uint32_t jobs = 1; jobs <= 4; jobs += 3) {
        const struct input_options options = {.lock = LOCKDB_STANDARD_LOCK, .jobs = jobs};
        size_t rows = 0;
        assert_ok(questions_read("rows", &options, count_rows, &rows, NULL));
        assert_int_equal(rows, ROWS);
        assert_int_equal(rows_elsewhere > 0, jobs > 1);
    }
}

TEST(rows_before_damage_are_answered)
{
    run("lockdb build $SOURCE/data/deadends.txt --name north");
    write_table("\n", "", ROWS);
    run("gzip -1 < rows | head -c 1000000 > cut");
    compare_jobs("file cut", "north --append");
    expect("grep -c 'cut short' 4.out", 0, "1\n", "");
}

TEST(a_pipe_that_pauses_after_many_rows_gets_every_reply)
{
    run("lockdb build $SOURCE/data/deadends.txt --name north");
    struct child child =
        child_start("{ echo target,note; yes 0202,some note | head -n 100000; cat; }"
                    "| lockdb query north --jobs 4");
    for (size_t row = 0; row < 100000; row += 10)
        child_expect(&child, "6\n6\n6\n6\n6\n6\n6\n6\n6\n6\n");
    child_send(&child, "0201,more\n");
    child_expect(&child, "-1\n");
    close(child.in);
    assert_int_equal(child_wait(&child), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(any_number_of_jobs_gives_the_same),
        SANDBOXED(json_lines_give_the_same_too),
        SANDBOXED(a_doubt_comes_once_and_in_its_place),
        SANDBOXED(pieces_are_split_on_other_threads),
        SANDBOXED(rows_before_damage_are_answered),
        SANDBOXED(a_pipe_that_pauses_after_many_rows_gets_every_reply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
