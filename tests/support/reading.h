/* An input's whole reading as one string, so that readings can be compared. */
#ifndef SUPPORT_READING_H
#define SUPPORT_READING_H

#include "cli/input/cases.h"

/*
 * Each case is "[0101 0201]", sorted, then " from 1111", " to 0202" and " is 6" where they apply,
 * then ";". Warnings and the failure are added as "<message>". Free it.
 */
char *reading_of(const char *path, struct input_options options);

/* From now on, standard input gives these bytes in reads of 1 to `most`, or if it can, in one. */
void feed_in_pieces(const void *bytes, size_t size, size_t most);

char *reading_in_pieces(const void *bytes, size_t size, size_t most, struct input_options options);

/*
 * The same for questions. Each row is "name/target/echo;", and each pair also has its place. An
 * invalid row does not end the reading.
 */
char *questions_in_pieces(const void *bytes, size_t size, size_t most,
                          struct input_options options);

#endif
