#ifndef CLI_SIGNALS_H
#define CLI_SIGNALS_H

#include <stdbool.h>

/* A closed pipe ends the program quietly, and a file size limit is an error like a full disk. */
void signals_init(void);

/* For commands that write: SIGINT and SIGTERM now only ask to stop. A second one kills. */
void signals_catch(void);
void signals_release(void);
bool signals_caught(void);

/* Whether a signal has been caught, or would be: blocking for good is then no way to end. */
bool signals_are_held(void);

/* Ends the program as the caught signal would have, so that a shell's loop stops too. */
void signals_die_if_caught(void);

#endif
