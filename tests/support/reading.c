#include "support/reading.h"

#include "cli/input/questions.h"
#include "cli/input/text/token.h"
#include "lock/deadends.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static FILE *reading;

static void note(const char *message)
{
    fprintf(reading, "<%s>", message);
}

static void describe(const struct puzzle_case *each)
{
    struct lock lock;
    struct deadends deadends;
    if (lock_init(&lock, &each->set.lock, NULL) != LOCKDB_OK ||
        deadends_from(&deadends, &each->set, NULL) != LOCKDB_OK)
        abort();
    fputc('[', reading);
    for (uint32_t code = 0, count = 0; code < lock.codes; code++) {
        if (bits_has(deadends.bits, code))
            fprintf(reading, "%s%s", count++ ? " " : "", code_text(&lock.spec, code).text);
    }
    fputc(']', reading);
    if (lock.start != 0)
        fprintf(reading, " from %s", code_text(&lock.spec, lock.start).text);
    if (each->has_target)
        fprintf(reading, " to %s", code_text(&lock.spec, each->target).text);
    if (each->has_expected)
        fprintf(reading, " is %d", each->expected);
    fputc(';', reading);
    free(deadends.bits);
}

char *reading_of(const char *path, struct input_options options)
{
    char *text;
    size_t size;
    reading = open_memstream(&text, &size);
    options.warn = note;
    options.is_sure = options.form != FORM_ANY;
    if (options.lock.wheels == 0)
        options.lock = (lockdb_lock)LOCKDB_STANDARD_LOCK;

    struct cases *cases;
    const struct puzzle_case *each;
    lockdb_error error;
    lockdb_status status = cases_open(path, &options, &cases, &error);
    while (status == LOCKDB_OK) {
        status = cases_next(cases, &each, &error);
        if (each)
            describe(each);
        else if (status == LOCKDB_OK)
            break;
    }
    if (status != LOCKDB_OK)
        note(error.message);
    cases_close(cases);
    fclose(reading);
    return text;
}

static struct {
    const char *next, *end;
    size_t most;
    uint64_t random;
} feed;

/* The linker sends the readers' calls of read() here. */
ssize_t feed_read(int fd, void *bytes, size_t count) __asm__("__wrap_read");
ssize_t real_read(int fd, void *bytes, size_t count) __asm__("__real_read");

ssize_t feed_read(int fd, void *bytes, size_t count)
{
    if (fd != STDIN_FILENO || !feed.next)
        return real_read(fd, bytes, count);
    feed.random = feed.random * UINT64_C(6364136223846793005) + 1;
    if (feed.most != SIZE_MAX)
        count = MIN(count, 1 + (feed.random >> 33) % feed.most);
    count = MIN(count, (size_t)(feed.end - feed.next));
    memcpy(bytes, feed.next, count);
    feed.next += count;
    return (ssize_t)count;
}

/* A pipe that stays empty makes the readers take every piece for the last in a while. */
void feed_in_pieces(const void *bytes, size_t size, size_t most)
{
    static int ends[2] = {-1, -1};
    if (ends[0] < 0 && (pipe(ends) != 0 || dup2(ends[0], STDIN_FILENO) < 0))
        abort();
    feed.next = bytes;
    feed.end = feed.next + size;
    feed.most = most;
    feed.random = size;
}

char *reading_in_pieces(const void *bytes, size_t size, size_t most, struct input_options options)
{
    feed_in_pieces(bytes, size, most);
    return reading_of("-", options);
}

static void show(struct excerpt piece, char after)
{
    for (size_t i = 0; i < piece.length; i++)
        fprintf(reading, (uint8_t)piece.bytes[i] < ' ' || piece.bytes[i] == 0x7f ? "^%d" : "%c",
                piece.bytes[i]);
    fputc(after, reading);
}

static void describe_row(struct batch *batch, const struct input_options *options, uint32_t row)
{
    struct recalled recalled;
    const bool is_bad = batch_next_bad(batch, row) == row;
    const struct input_row echo = batch->rows ? batch->rows[row] : (struct input_row){0};
    batch_recall(batch, row, &recalled);
    if (options->has_pairs && !recalled.fault)
        fprintf(reading, "%u:", (unsigned)recalled.place.line);
    show(recalled.name, '/');
    if (batch->has_codes && !is_bad)
        fprintf(reading, "%s/", code_text(&options->lock, batch->targets[row]).text);
    else
        show(recalled.target, '/');
    if (options->start_column)
        show(recalled.start, '/');
    show(echo.text, '+');
    fprintf(reading, "%u,%d;", echo.missing_cells, echo.separator);
    if (recalled.fault)
        note(recalled.fault);
}

static lockdb_status describe_batch(void *context, struct batch *batch, lockdb_error *error)
{
    (void)error;
    if (batch->header.text.bytes)
        show(batch->header.text, ';');
    if (batch->remark)
        note(batch->remark);
    for (uint32_t row = 0; row < batch->count; row++)
        describe_row(batch, context, row);
    return LOCKDB_OK;
}

char *questions_in_pieces(const void *bytes, size_t size, size_t most, struct input_options options)
{
    char *text;
    size_t length;
    lockdb_error error;
    reading = open_memstream(&text, &length);
    options.warn = note;
    feed_in_pieces(bytes, size, most);
    if (questions_read("-", &options, describe_batch, &options, &error) != LOCKDB_OK)
        note(error.message);
    fclose(reading);
    return text;
}
