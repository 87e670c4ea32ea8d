/*
 * Tells which files of a folder need not be asked about a word. It is a Bloom filter for each file,
 * of its names and of the first digits of its ids, all in one fixed amount of memory. With very
 * many sets it lets more files through, but it never hides one that had the word when it was
 * filled.
 */
#ifndef STORE_SIEVE_H
#define STORE_SIEVE_H

#include "store/files.h"

/* A zeroed one lets every file through. Free its `bits`. */
struct sieve {
    uint64_t *bits; /* a row for each hash value, and in it a bit for each file */
    uint32_t files, rows;
    uint64_t lookups;
};

/* Counts lookups that are about to be made, and fills the sieve once that costs less than they. */
void sieve_expect(struct sieve *sieve, struct files *files, size_t lookups);

/* The first file from `first` on that may know the word; past the last if there is none. */
uint32_t sieve_next(const struct sieve *sieve, const char *word, size_t length, uint32_t first);

#endif
