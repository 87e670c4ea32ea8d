/* A file's bytes as UTF-8: unzipped, and turned from UTF-16, where its first bytes call for it. */
#ifndef CLI_INPUT_TEXT_BYTES_H
#define CLI_INPUT_TEXT_BYTES_H

#include "cli/input/input.h"

/* "-" is standard input. Call bytes_close even if this fails. */
lockdb_status bytes_open(const char *path, const struct input_options *options,
                         struct byte_source **source, lockdb_error *error);
void bytes_close(struct byte_source *source);

/*
 * Waits only until it has some bytes; none means the end. `capacity` is at least 16. Messages for
 * LOCKDB_INVALID lack their place, which the caller knows. A signal gives LOCKDB_STOPPED.
 */
lockdb_status bytes_read(struct byte_source *source, uint8_t *bytes, size_t capacity, size_t *count,
                         lockdb_error *error);

/* Whether nothing comes to be read within that time. */
bool bytes_are_idle(const struct byte_source *source, int wait_ms);

/* Whether a read is sure not to wait. Bytes that have yet to be converted may turn into none. */
bool bytes_are_ready(const struct byte_source *source);

/* How many bytes have been taken from the file itself. */
uint64_t bytes_taken(const struct byte_source *source);

#endif
