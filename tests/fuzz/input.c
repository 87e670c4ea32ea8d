/* The readers of cases, targets and pairs. The first byte chooses the options. */
#include "fuzz/fuzz.h"
#include "support/reading.h"

#include <stdlib.h>
#include <string.h>

static void require_printable(const char *message)
{
    for (; *message; message++)
        REQUIRE((uint8_t)*message >= ' ' && *message != 0x7f);
}

typedef char *reader_fn(const void *bytes, size_t size, size_t most, struct input_options options);

static void require_same_in_pieces(reader_fn *read, const uint8_t *data, size_t size,
                                   struct input_options options)
{
    char *whole = read(data, size, SIZE_MAX, options);
    char *cut = read(data, size, 7, options);
    require_printable(whole);
    REQUIRE(strcmp(whole, cut) == 0);
    free(cut);
    free(whole);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    static const lockdb_lock locks[] = {{4, 10, 0}, {2, 3, 1}, {5, 7, 0}, {4, 10, 0}};
    struct input_options options = {
        .lock = locks[data[0] >> 6],
        .form = (enum form)(data[0] % 8 % 7),
        .column = data[0] >> 6 == 3 ? "x" : NULL,
        .name_column = data[0] % 8 == 7 ? "n" : NULL,
        .pad = data[0] & 8,
        .needs_target = data[0] & 16,
        .needs_answer = data[0] & 32,
    };
    require_same_in_pieces(reading_in_pieces, data + 1, size - 1, options);
    if (options.pad) {
        options.route_column = "r";
        require_same_in_pieces(reading_in_pieces, data + 1, size - 1, options);
        options.route_column = NULL;
    }

    options.form =
        options.form == FORM_TABLE || options.form == FORM_LIST ? options.form : FORM_ANY;
    options.is_strict = options.needs_target && !options.name_column && options.form == FORM_ANY;
    options.has_pairs = options.needs_answer || options.name_column;
    for (int appends = 0; appends < 2; appends++) {
        options.appends = options.keeps_going = appends;
        require_same_in_pieces(questions_in_pieces, data + 1, size - 1, options);
        options.start_column = options.pad ? "start" : NULL;
    }
    return 0;
}
