/* Reading and writing sets and names. Every call resets its statements, so none leaves a lock. */
#ifndef STORE_ROWS_H
#define STORE_ROWS_H

#include "codec/record.h"
#include "store/store.h"

struct set_id {
    uint64_t key;              /* rows and blocks lie in the file in this order */
    char text[LOCKDB_ID_SIZE]; /* empty where the index holds something that is no id */
};

/* Up to `capacity` ids from `lowest` on, in order. `count` is good even on failure. */
lockdb_status sets_ids_from(struct store *store, const char *lowest, struct set_id *ids,
                            size_t capacity, size_t *count, lockdb_error *error);

/* Counts without the index. Gives 0 on failure. */
lockdb_status sets_count(struct store *store, uint64_t *count, lockdb_error *error);

/* Asks the index alone, so it works for a damaged set. LOCKDB_NOT_FOUND leaves `error` alone. */
lockdb_status sets_have(struct store *store, const char *id, lockdb_error *error);

struct naming {
    const char *name, *id;
    bool yields;                /* to a set that has the name already */
    char rival[LOCKDB_ID_SIZE]; /* set to the id of such a set, or emptied */
};

/* Inside a write transaction. A damaged name, or that of a set which is gone, is replaced. */
lockdb_status sets_name(struct store *store, struct naming *naming, lockdb_error *error);

/* Reads a set's row and checks it. LOCKDB_NOT_FOUND leaves `error` alone, being no surprise. */
lockdb_status sets_find(struct store *store, const char *id, struct set_row *row,
                        lockdb_error *error);

/*
 * Reads the stored copy of a set, if it has one with all its checksums good; else gives NULL.
 * Another set under its id is an error.
 */
lockdb_status sets_read_copy(struct store *store, const char *id,
                             const uint8_t tail[DIGEST_TAIL_BYTES], struct record **copy,
                             lockdb_error *error);

/* Whether there is such a copy. */
lockdb_status sets_contain(struct store *store, const char *id,
                           const uint8_t tail[DIGEST_TAIL_BYTES], bool *is_stored,
                           lockdb_error *error);

/* Allocates `blob->bytes`, which decode_block has yet to check. */
lockdb_status sets_read_block(struct store *store, const char *id, uint32_t block,
                              struct blob *blob, lockdb_error *error);

/* sets_find and sets_read_block in one statement, for the first block: most sets have no other. */
lockdb_status sets_find_with_block(struct store *store, const char *id, struct set_row *row,
                                   struct blob *first, lockdb_error *error);

/* sets_find into a new record, with all its blocks, unchecked too. NULL on failure. */
lockdb_status sets_read_record(struct store *store, const char *id, struct record **record,
                               lockdb_error *error);

/*
 * These two need a write transaction, to be rolled back on failure. A set that is there already is
 * left as it is, unless it is damaged.
 */
lockdb_status sets_insert(struct store *store, const struct record *record, bool *is_new,
                          lockdb_error *error);
lockdb_status sets_delete(struct store *store, const char *id, lockdb_error *error);

/*
 * A damaged index sends inserts and lookups astray without an error, so before a commit each new id
 * is read back. Where many come, it is cheaper to see once that the whole index is in order.
 */
lockdb_status sets_read_back(struct store *store, const char *id, lockdb_error *error);
lockdb_status sets_expect_read_back(struct store *store, size_t count, lockdb_error *error);

/* In a write transaction, where there are names. Adds each id to `gone`, with its terminator. */
lockdb_status sets_delete_unnamed(struct store *store, struct byte_array *gone,
                                  lockdb_error *error);

enum { GROUP_SETS = 16 };

/* Not for a guest. Follow it with sets_insert for each set that is not new. */
lockdb_status sets_insert_group(struct store *store, const struct record *const records[GROUP_SETS],
                                bool is_new[GROUP_SETS], lockdb_error *error);

lockdb_status sets_fail_missing(const char *database, const char *id, lockdb_error *error);
lockdb_status sets_fail_unindexed(const char *id, lockdb_error *error); /* the index gave that id */

/* The stored ids in order, a page at a time, so that no lock is held in between. */

/* Starts zeroed. */
struct id_scan {
    char lowest[LOCKDB_ID_SIZE + 1]; /* no id below this is left */
    bool met_garbage;                /* the index holds things that are not ids in order */
};

/* Fills `ids` with those after the last that was passed. None, with LOCKDB_OK, is the end. */
lockdb_status id_scan_page(struct id_scan *scan, struct store *store, struct set_id *ids,
                           size_t capacity, size_t *count, lockdb_error *error);

/* The next page will begin after `id`. */
void id_scan_pass(struct id_scan *scan, const struct set_id *id);

typedef lockdb_status id_fn(void *context, struct store *store, const char *id,
                            lockdb_error *error);

/* Inside a read: visits every id in order, and fails unless the index has as many as the table. */
lockdb_status sets_visit(struct store *store, id_fn *visit, void *context,
                         const lockdb_options *report_to, lockdb_error *error);

/* The table of names, which is made when the first is given. */

/* Sets `store->has_names`. */
lockdb_status names_look_for_table(struct store *store, lockdb_error *error);

struct found_name {
    char spelling[LOCKDB_NAME_SIZE], id[LOCKDB_ID_SIZE];
};

struct found_names {
    struct found_name *items;
    size_t count, capacity;
};

/* Adds each name whose set is not stored to `lost`. */
lockdb_status names_without_sets(struct store *store, struct found_names *lost,
                                 lockdb_error *error);

/* Says so of one such name, with the cure. */
lockdb_status names_fail_lost(const char *database, const struct found_name *name,
                              lockdb_error *error);

/*
 * Finds the name as it is spelled, else in any equivalent spelling. LOCKDB_NOT_FOUND leaves `error`
 * alone.
 */
lockdb_status names_find(struct store *store, const char *name, size_t length,
                         struct found_name *found, lockdb_error *error);

/* Gives the name to the set, in place of any other that had it. */
lockdb_status names_put(struct store *store, const char *name, const char *id, lockdb_error *error);
lockdb_status names_delete(struct store *store, const char *name, lockdb_error *error);
lockdb_status names_delete_all(struct store *store, const char *id, lockdb_error *error);

lockdb_status names_exist_for(struct store *store, const char *id, bool *exist,
                              lockdb_error *error);

/* Adds the set's sound names to `sound`, in order and terminated, even if others fail. */
lockdb_status names_read(struct store *store, const char *id, struct byte_array *sound,
                         lockdb_error *error);

/* Good until the statement moves on. */
struct name_row {
    const char *name, *id;
    size_t length;
};

typedef void name_row_fn(void *context, const struct name_row *row);

/*
 * A checksum shows that a name which is found is right, but not that none is missing. So this reads
 * all names twice, from the table and from its index, and fails unless the two agree. Each name is
 * shown to `visit`. If that is NULL, a file that has passed and not changed is not read again.
 */
lockdb_status names_check(struct store *store, name_row_fn *visit, void *context,
                          lockdb_error *error);

#endif
