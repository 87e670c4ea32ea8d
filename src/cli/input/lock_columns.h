/*
 * A column `start`, `wheels` or `slots` that no option asks for, in a table with a code or a
 * question in each row. Its first telling value shows whether it is the user's own, or in doubt.
 */
#ifndef CLI_INPUT_LOCK_COLUMNS_H
#define CLI_INPUT_LOCK_COLUMNS_H

#include "cli/input/rows.h"

/* Whether the row in hand has such a column, and that has yet to tell. */
static inline bool splitter_doubts_lock(const struct splitter *splitter)
{
    const uint32_t *of = splitter->columns.of;
    return splitter->unjudged &
           (role_if(of[ROLE_START], ROLE_START) | role_if(of[ROLE_WHEELS], ROLE_WHEELS) |
            role_if(of[ROLE_SLOTS], ROLE_SLOTS));
}

/* Judges a row by the lock of the options. */
lockdb_status splitter_judge_lock(struct splitter *splitter, size_t row, lockdb_error *error);

/* Among pairs the lock is known only once the set is found, so these are the steps one by one. */

/* LOCKDB_OWN_START if the row has nothing to judge. */
lockdb_digits splitter_unasked_start(struct splitter *splitter, size_t row);

enum start_claim { START_TELLS_NOTHING, START_IS_USERS_OWN, START_IS_IN_DOUBT };
enum start_claim judge_start(lockdb_digits digits, const lockdb_lock *lock);

lockdb_status doubt_start(const struct input_options *options, const struct place *place,
                          lockdb_digits digits, bool is_json, lockdb_error *error);

#endif
