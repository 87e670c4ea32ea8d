/*
 * Tells which files of a folder need not be asked about a word: a Bloom filter for each file, of
 * its names and of the first digits of its ids, all in one fixed amount of memory. With very many
 * sets it lets more files through, but it never hides one that had the word when it was listed.
 */
#ifndef STORE_BLOOM_H
#define STORE_BLOOM_H

#include "store/files.h"

/* A zeroed one lets every file through. Free its `bits`. */
struct bloom {
    uint64_t *bits; /* a row of the files that are listed, then a row for each hash value */
    uint32_t files, rows;
    uint64_t lookups, unlisted_bytes; /* since files were last listed, and of those that are not */
};

/* Lets a file that is new or has changed through, until it is listed. */
void bloom_forget(struct bloom *bloom, const struct files *files, uint32_t file);

/* Counts lookups that are about to be made, and lists the files once that costs less than they. */
lockdb_status bloom_expect(struct bloom *bloom, struct files *files, size_t lookups,
                           lockdb_error *error);

/* The first file from `first` on that may know the word; past the last if there is none. */
uint32_t bloom_next(const struct bloom *bloom, const char *word, size_t length, uint32_t first);

#endif
