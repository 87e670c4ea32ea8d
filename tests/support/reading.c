#include "support/reading.h"

#include "lock/deadends.h"

#include <stdio.h>
#include <stdlib.h>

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
            fprintf(reading, "%s%s", count++ ? " " : "", lock_code_text(&lock, code).text);
    }
    fputc(']', reading);
    if (lock.start != 0)
        fprintf(reading, " from %s", lock_code_text(&lock, lock.start).text);
    if (each->has_target)
        fprintf(reading, " to %s", lock_code_text(&lock, each->target).text);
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
    while (status == LOCKDB_OK && (status = cases_next(cases, &each, &error)) == LOCKDB_OK && each)
        describe(each);
    if (status != LOCKDB_OK)
        note(error.message);
    cases_close(cases);
    fclose(reading);
    return text;
}
