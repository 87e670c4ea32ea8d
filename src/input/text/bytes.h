/* A file's bytes, unzipped and turned from UTF-16 into UTF-8 where its first bytes call for it. */
#ifndef INPUT_TEXT_BYTES_H
#define INPUT_TEXT_BYTES_H

#include "input/input.h"

struct source;

/* "-" is standard input. `options` must outlive the source. */
lockdb_status source_open(const char *path, const struct input_options *options,
                          struct source **source, lockdb_error *error);
void source_close(struct source *source);

/*
 * Waits only until it has some bytes; none means the end. `capacity` is at least 16. Messages for
 * LOCKDB_INVALID lack their place, which the caller knows.
 */
lockdb_status source_read(struct source *source, uint8_t *bytes, size_t capacity, size_t *count,
                          lockdb_error *error);

/* Whether reading now would have to wait. */
bool source_is_idle(const struct source *source);

/* Waits until reading `fd` would not block. False on a timeout or a signal; -1 means no timeout. */
bool becomes_readable(int fd, int timeout_ms);

#endif
