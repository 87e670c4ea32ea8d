#include "cli/output/messages.h"

#include "cli/output/output.h"
#include "cli/output/stream.h"
#include "cli/output/terminal.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void say(const char *message)
{
    output_flush();
    terminal_clear_progress();
    static struct stream errors = {.fd = STDERR_FILENO};
    char line[sizeof(lockdb_error) + sizeof "lockdb: \n"];
    const int length =
        snprintf(line, sizeof line, "lockdb: %.*s\n", (int)sizeof(lockdb_error), message);
    stream_write(&errors, line, (size_t)length);
}

void say_summary(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    output_flush();
    terminal_clear_progress();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, " in %.2f s\n", terminal_seconds());
}
