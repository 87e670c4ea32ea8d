/* Lines on standard error, each after all the results that came before it. */
#ifndef CLI_OUTPUT_MESSAGES_H
#define CLI_OUTPUT_MESSAGES_H

#include "base/error.h"

/* Prints "lockdb: message". */
void say(const char *message);

/* For a terminal only: a closing line, with the time since terminal_start_clock. */
void say_summary(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
