/* A row gets the same reply however it arrives, whatever stands around it, and by either call. */
#include "cli/input/text/token.h"
#include "support/sandbox.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define PICK(choices) choices[random_below(COUNT_OF(choices))]

/* In `row`, N is a set's name, I its id, C a code and X other text; the rest stands for itself. */
struct shape {
    const char *header, *row, *command;
};

static const char *pick_cell(char kind, bool is_odd, char code[16])
{
    static const char *const names[] = {"north",  "67cf2e8fb930",    "a b",         "x;y",
                                        "e3b0c4", "67cf2e8fb930da9", "\xe9\x96\x80"};
    static const char *const odd_names[] = {
        "\"north\"",     " north ",    "\"q\"\"\"",      "#north",     "",           "nowhere",
        "67CF2E",        "\" north\"", "three",          "=\"north\"", "north,",     "\"north,\"",
        "north\xc2\xa0", "\"#north\"", "67cf2e8 0202 #", "'67cf2e8'",  "nor\\u0074h"};
    static const char *const texts[] = {
        "",
        "ok",
        "\"a,b;c\"",
        "\"say \"\"no\"\"\"",
        "caf\xe9",
        "R&D",
        "a text that is long enough to reach from one span of 64 bytes well into the next"};
    static const char *const odd_texts[] = {
        "\"two\nlines\"", "5\" nail", " \"a,b\" ", "a,b",     "a;b",
        "&quot;",         "\"a\"b",   "\"\r\n\"",  "\"a\tb\""};
    static const char *const odd_codes[] = {
        "\"0202\"", " 0202 ",    "202",       "7.0",      "0201",      "02x2",
        "",         "\"\"",      "02020",     "0202 #",   "\" 0202\"", ".0",
        "0202\t",   "=\"0202\"", "=\"0,02\"", "=\"202\"", "=\"\"",     "=0202"};
    snprintf(code, 16, "%04u", random_below(10000));
    if (kind == 'I') /* the odd one is as long, and is an id with a target and a comment */
        return is_odd ? "67cf2e8 0009 # x" : EXAMPLE_ID;
    if (kind == 'N')
        return is_odd ? PICK(odd_names) : PICK(names);
    if (kind == 'X')
        return is_odd ? PICK(odd_texts) : PICK(texts);
    return is_odd ? PICK(odd_codes) : code;
}

/* For the first row, so that even a run that stops at a bad row answers one. */
static const char *plain_cell(char kind)
{
    return kind == 'C' ? "0202" : kind == 'I' ? EXAMPLE_ID : "north";
}

/* A second copy has a space after each row, which means nothing but needs the slow call. */
static void write_rows(const struct shape *shape, size_t rows, uint32_t odds)
{
    FILE *files[] = {must(fopen("rows", "w")), must(fopen("padded", "w"))};
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\r\r\n", "\n\n"};
    static size_t turn;
    const char *line_end =
        line_ends[turn++ % (strstr(shape->command, "--strict") ? 2 : COUNT_OF(line_ends))];
    for (size_t i = 0; i < 2; i++)
        fprintf(files[i], "%s%s", shape->header, line_end);
    for (size_t row = 0; row < rows; row++) {
        for (const char *at = shape->row; *at; at++) {
            char own[16] = {*at};
            const char *cell = !strchr("INCX", *at) ? own
                               : row == 0           ? plain_cell(*at)
                                                    : pick_cell(*at, random_below(odds) == 0, own);
            fputs(cell, files[0]);
            fputs(cell, files[1]);
        }
        fputs(line_end, files[0]);
        fprintf(files[1], " %s", line_end);
    }
    assert_true(fclose(files[0]) == 0 && fclose(files[1]) == 0);
}

/* Each read gives one piece of `rows`: a line if `most` is 0, else up to that many bytes. */
static void run_in_pieces(const char *command, uint32_t most)
{
    size_t size;
    char *bytes = read_file("rows", &size);
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(ends[0], STDIN_FILENO);
        close(ends[1]);
        execlp("sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    close(ends[0]);
    for (size_t at = 0, length; at < size; at += length) {
        length = most ? 1 + random_below(most) : strcspn(bytes + at, "\r\n") + 1;
        length = MIN(length, size - at);
        if (send(ends[1], bytes + at, length, MSG_NOSIGNAL) < 0)
            break; /* it has stopped at a bad row */
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, NULL, 0), child);
    free(bytes);
}

static void compare_arrivals(const char *command, const char *options)
{
    static const uint32_t sizes[] = {0, 150};
    char script[256];
    snprintf(script, sizeof script, "{ lockdb %s %s 2>&1; echo $?; } > whole < rows", command,
             options);
    expect(script, 0, "", "");
    /* Two runs that refuse everything alike would prove nothing. The last line is the exit code. */
    snprintf(script, sizeof script,
             "test $(sed '$d' whole | grep -avc '^lockdb:') -gt %d || { echo '%s %s'; "
             "tail -n 3 whole; false; }",
             strstr(options, "--keep-going") ? 1000 : 0, command, options);
    run(script);
    snprintf(script, sizeof script, "{ lockdb %s %s 2>&1; echo $?; } > cut", command, options);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        run_in_pieces(script, sizes[i]);
        expect("diff -a whole cut | head -n 9; rm cut", 0, "", "");
    }
}

static void compare_with_padded(const char *command, const char *options)
{
    char script[512];
    snprintf(script, sizeof script, "compare-inputs rows padded %s %s", command, options);
    run(script);
}

TEST(rows_are_answered_alike)
{
    static const struct shape shapes[] = {
        {"id,target", "I,C", "query --pairs"}, /* first, to get line ends that allow a run */
        {"", "I C", "query --pairs"},
        {"0202", "C", "query north"},
        {"0202", "\"C\"", "query north"},
        {"0202", "C # X", "query north"},
        {"0202", "C, C", "query north"},
        {"0202", "C", "query north --strict"},
        {"target", "C", "query north"},
        {"a,b,target,c", "X,X,C,X", "query north"},
        {"a,target,b,c,d", "X,C,X", "query north"},
        {"target,a", "=\"C\",X,X", "query north"},
        {"target;a", "C;X", "query north"},
        {"a\ttarget", "X\tC", "query north"},
        {"a, target, b", "X, \"C\", X", "query north"},
        {"{\"target\":\"0001\"}", "{\"a\": [\"X\"], \"target\": \"C\"}", "query north"},
        {"north 0202", "N C", "query --pairs"},
        {"north 0202", "N,  C", "query --pairs"},
        {"north 0202", "N\tC", "query --pairs --strict"},
        {"id,target", "N,C", "query --pairs"},
        {"set;target", "\"N\";\"C\"", "query --pairs"},
        {"name,target", "N,C", "query --pairs"},
        {"name,target,a", "N,C", "query --pairs"},
        {"a;name;target", "X; N; C", "query --pairs"},
        {"a,target,b,set,c", "X,C,X,N,X", "query --pairs"},
        {"{\"target\":\"0001\",\"name\":\"north\"}", "{\"name\":\"N\",\"target\":\"C\"}",
         "query --pairs"},
    };
    static const char *const options[] = {"--keep-going --pad", "--keep-going --append",
                                          "--keep-going --format csv", "--pad --format json"};
    run("lockdb build $SOURCE/data/deadends.txt --name north; lockdb name north 'a b' 'x;y' 'q\"' "
        "'#north' \xe9\x96\x80;"
        "echo 8888 | lockdb build --name north,;"
        "echo 7777 | lockdb build --name 'north\xc2\xa0';"
        "echo [] | lockdb build && echo 001 | lockdb build --wheels 3 --name three");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        write_rows(&shapes[i], i == 8 ? 12000 : 4500, 40); /* one is several windows long */
        for (size_t j = 0; j < COUNT_OF(options); j++)
            compare_arrivals(shapes[i].command, options[j]);
        compare_with_padded(shapes[i].command, options[0]);
    }
}

TEST(a_wrapped_code_is_one_to_the_tokenizer_too)
{
    size_t taken = 0;
    for (size_t round = 0; round < 200000; round++) {
        static const char *const parts[] = {" ", "\"", "=", "=\"", ".0", "0", "2", "02", "7", "'"};
        const lockdb_lock lock = {1 + random_below(4), 7 + random_below(4), 0};
        char cell[16] = "";
        char *end = cell;
        for (uint32_t left = random_below(7); left > 0; left--)
            end = stpcpy(end, PICK(parts));
        struct text text = text_over(between(cell, end));
        struct token word;
        lockdb_code codes[2];
        if (!read_wrapped_code(text_rest(&text), &lock, round % 2, &codes[0]))
            continue;
        assert_ok(read_only_word(&text, &word, NULL));
        assert_ok(token_code(&word, &lock, round % 2, &codes[1], NULL));
        assert_int_equal(codes[0], codes[1]);
        taken += cell[0] == '=';
    }
    assert_true(taken > 10);
}

TEST(errors_name_their_line_after_any_rows)
{
    static const struct {
        const char *row, *place;
    } cases[] = {{"0202,a\n", "rows:30002:1"},        {"0202,a\r", "rows:30002:1"},
                 {"0202,a\r\n\r\n", "rows:60002:1"},  {"0202,a\r\r\n", "rows:60002:1"},
                 {"0202,\"a\nb\"\n", "rows:60002:1"}, {"0202,\"\r\n\r\"\n", "rows:90002:1"}};
    run("lockdb build $SOURCE/data/deadends.txt");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FILE *file = must(fopen("rows", "w"));
        fputs("target,note\n", file);
        for (size_t row = 0; row < 30100; row++)
            fputs(row == 30000 ? "02x2,a\n" : cases[i].row, file);
        assert_int_equal(fclose(file), 0);
        expect("lockdb query " EXAMPLE_ID " --targets rows >answers", 2, "", cases[i].place);
        expect("grep -c '^6$' answers", 0, "30000\n", "");
    }
}

TEST(strict_answers_blank_lines_among_plain_rows)
{
    expect("lockdb build $SOURCE/data/deadends.txt >id; seq -f '%04g' 0 3999 | sed 's/.*00$//' |"
           "lockdb query $(cat id) --strict --keep-going --append 2>errors | wc -l | tr -d ' '",
           0, "4000\n", "");
}

TEST(short_rows_are_filled_up_to_a_very_wide_header)
{
    run("lockdb build $SOURCE/data/deadends.txt; commas=$(printf %60000s | tr ' ' ,);"
        "{ echo target$commas; yes 0202 | head -n 200; } > rows;"
        "{ echo target$commas,distance; yes 0202$commas,6 | head -n 200; } > due;"
        "lockdb query " EXAMPLE_ID " --append < rows | cmp - due");
}

TEST(long_tables_give_the_same_sets)
{
    static const struct shape shapes[] = {
        {"site,deadend", "N,C", "build --name-column site"},
        {"site,deadend,a", "N,=\"C\"", "build --name-column site"},
        {"deadend,a,site", "C,X,N", "build --name-column site"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        run("rm -f lock.db");
        write_rows(&shapes[i], 20000, UINT32_MAX);
        compare_with_padded(shapes[i].command, "");
        compare_arrivals(shapes[i].command, "");
    }
    expect("tr '\\r' '\\n' < rows | LC_ALL=C grep ',north' | cut -d , -f 1 | sort -u | sha256sum | "
           "cut -c 1-16 > due;"
           "lockdb info north | sed -n 2p | cut -c 1-16 | cmp - due",
           0, "", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(rows_are_answered_alike),
        cmocka_unit_test(a_wrapped_code_is_one_to_the_tokenizer_too),
        SANDBOXED(errors_name_their_line_after_any_rows),
        SANDBOXED(strict_answers_blank_lines_among_plain_rows),
        SANDBOXED(short_rows_are_filled_up_to_a_very_wide_header),
        SANDBOXED(long_tables_give_the_same_sets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
