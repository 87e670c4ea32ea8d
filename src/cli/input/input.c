#include "cli/input/input.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

const struct input_options lenient_options = {.lock = LOCKDB_STANDARD_LOCK, .is_sure = true};

void error_locate(lockdb_error *error, const struct place *place)
{
    if (!error || !place->file)
        return;
    if (place->line == 0)
        error_format(error, "%s: %s", show_bare(place->file).text, error->message);
    else
        error_format(error, "%s:%" PRIu64 ":%" PRIu64 ": %s", show_bare(place->file).text,
                     place->line - place->inner_lines, place->column, error->message);
}

void warn_once(const struct input_options *options, bool *has_warned, const struct place *place,
               const char *format, ...)
{
    if (*has_warned || !options->warn)
        return;
    *has_warned = true;
    lockdb_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    error_format(&warning, "warning: %s", warning.message);
    error_locate(&warning, place);
    options->warn(warning.message);
}

lockdb_status doubt(const struct input_options *options, const struct place *place,
                    const char *plain, const char *form, lockdb_error *error, const char *format,
                    ...)
{
    if (options->is_sure)
        return LOCKDB_OK;
    lockdb_error other;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(other.message, sizeof other.message, format, arguments);
    va_end(arguments);
    return FAIL_AT(error, place, "%s; if %s, pass --form %s", other.message, plain, form);
}
