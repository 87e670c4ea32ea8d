/* The readers of cases, targets and pairs. The first byte chooses the options. */
#include "fuzz/fuzz.h"
#include "input/targets/pair_lines.h"
#include "lock/lock.h"
#include "support/reading.h"

#include <stdio.h>
#include <unistd.h>

static void rewind_input(void)
{
    REQUIRE(lseek(STDIN_FILENO, 0, SEEK_SET) == 0);
}

static void require_printable(const char *message)
{
    for (; *message; message++)
        REQUIRE((uint8_t)*message >= ' ' && *message != 0x7f);
}

/* Folds every target, and the failure with its place, into one number. */
static uint64_t read_targets(const struct input_options *options, bool wants_rows)
{
    struct targets targets;
    struct target target = {.kind = TARGET_GOOD};
    lockdb_error error = {""};
    uint64_t sum = 0;
    rewind_input();
    const lockdb_status opened = targets_open(&targets, "-", options, wants_rows, &error);
    while (opened == LOCKDB_OK && target.kind != TARGET_NONE) {
        lockdb_code codes[100];
        targets_next(&targets, &target, &error);
        sum = 31 * sum + (target.kind == TARGET_GOOD ? target.code : MAX_CODES);
        for (size_t i = 0, count = wants_rows ? 0 : targets_run(&targets, codes, COUNT_OF(codes));
             i < count; i++)
            sum = 31 * sum + codes[i];
    }
    targets_close(&targets);
    require_printable(error.message);
    for (const char *c = error.message; *c; c++)
        sum = 31 * sum + (uint8_t)*c;
    return sum;
}

static void read_pairs(const struct input_options *options)
{
    struct pairs pairs = {0};
    struct pair pair = {.kind = PAIR_GOOD};
    rewind_input();
    REQUIRE(text_open(&pairs.text, "-", options, NULL) == LOCKDB_OK);
    while (pair.kind != PAIR_NONE) {
        lockdb_pair lines[4];
        pairs_next(&pairs, &pair, NULL);
        pairs_pass(&pairs, pairs_peek(&pairs, lines, COUNT_OF(lines)));
    }
    text_close(&pairs.text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *file;
    if (!file)
        file = tmpfile();
    if (size == 0)
        return 0;
    REQUIRE(file && dup2(fileno(file), STDIN_FILENO) == 0);
    REQUIRE(pwrite(STDIN_FILENO, data + 1, size - 1, 0) == (ssize_t)size - 1);
    REQUIRE(ftruncate(STDIN_FILENO, (off_t)size - 1) == 0);

    static const lockdb_lock locks[] = {{4, 10, 0}, {2, 3, 1}, {5, 7, 0}, {4, 10, 0}};
    struct input_options options = {
        .lock = locks[data[0] >> 6],
        .form = (enum form)(data[0] % 8 % 7),
        .column = data[0] >> 6 == 3 ? "x" : NULL,
        .pad = data[0] & 8,
        .needs_target = data[0] & 16,
        .needs_answer = data[0] & 32,
    };
    rewind_input();
    char *reading = reading_of("-", options);
    require_printable(reading);
    free(reading);

    options.form =
        options.form == FORM_TABLE || options.form == FORM_LIST ? options.form : FORM_ANY;
    REQUIRE(read_targets(&options, false) ==
            read_targets(&options, true)); /* with the fast path, and without */
    read_pairs(&options);
    return 0;
}
