#include "support/reading.h"

#include "cli/input/questions.h"
#include "cli/input/text/values.h"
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
    for (uint32_t code = 0, count = 0; count < deadends.count; code++) {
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

static void describe_row(struct batch *batch, const struct input_options *options,
                         struct question question)
{
    lockdb_code code;
    if (options->has_pairs) {
        const struct place place = batch_place(batch, question.name.bytes);
        fprintf(reading, "%u:", (unsigned)place.line);
    }
    show(question.name, '/');
    if (read_code(question.target, &options->lock, options->pad, &code, NULL) == LOCKDB_OK)
        fprintf(reading, "%s/", code_text(&options->lock, code).text);
    else
        show(question.target, '/');
    if (options->start_column)
        show(question.start, '/');
    show(question.row.text, '+');
    fprintf(reading, "%u,%d;", question.row.missing_cells, question.row.separator);
}

static lockdb_status describe_batch(void *context, struct batch *batch, lockdb_error *error)
{
    (void)error;
    const struct input_options *options = context;
    if (batch->header.text.bytes)
        show(batch->header.text, ';');
    for (size_t row = 0; row < batch->count; row++) {
        const struct code_text code =
            code_text(&options->lock, batch->targets ? batch->targets[row] : 0);
        struct question question = {.name = NOTHING, .target = {code.text, options->lock.wheels}};
        if (batch->pairs) {
            question.name = (struct excerpt){batch->pairs[row].name, batch->pairs[row].name_length};
            question.target =
                (struct excerpt){batch->pairs[row].target, batch->pairs[row].target_length};
        }
        if (batch->starts)
            question.start = batch->starts[row];
        if (batch->rows)
            question.row = batch->rows[row];
        describe_row(batch, options, question);
    }
    if (batch->odd)
        describe_row(batch, options, *batch->odd);
    if (batch->fault != LOCKDB_OK)
        note(batch->cause.message);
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
