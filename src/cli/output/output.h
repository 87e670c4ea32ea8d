/* Standard output, buffered. The first failed write is remembered, and the rest is dropped. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "base/error.h"

enum { OUTPUT_ROOM = 1 << 15 };

/* Room for OUTPUT_ROOM bytes. Write there, then pass the end to output_advance. */
char *output_room(void);
void output_advance(const char *end);

void output_bytes(const void *bytes, size_t count);
void output_string(const char *string);
void output_char(char c);
void output_number(int64_t number);
void output_format(const char *format, ...) PRINTF_LIKE(1, 2);

/* Users' text as it is, except that a terminal gets its control characters escaped. */
void output_text(const char *bytes, size_t length);

void output_flush(void);
lockdb_status output_status(lockdb_error *error);

/* From now on, write to a file. An old one stays until output_finish succeeds. `path` must last. */
lockdb_status output_redirect(const char *path, lockdb_error *error);
lockdb_status output_finish(lockdb_error *error);
bool output_is_terminal(void);

/* Writes at most 20 bytes, and returns their end. */
char *write_number(char *out, int64_t number);

#endif
