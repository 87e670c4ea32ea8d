#include "input/input.h"

#include <inttypes.h>

void error_locate(lockdb_error *error, const struct place *place)
{
    if (!error || !place->file)
        return;
    if (place->line == 0)
        error_format(error, "%s: %s", show_bare(place->file).text, error->message);
    else
        error_format(error, "%s:%" PRIu64 ":%" PRIu64 ": %s", show_bare(place->file).text,
                     place->line, place->column, error->message);
}

void warn_at(const struct input_options *options, const struct place *place, const char *message)
{
    lockdb_error warning;
    error_format(&warning, "warning: %s", message);
    error_locate(&warning, place);
    if (options->warn)
        options->warn(warning.message);
}
