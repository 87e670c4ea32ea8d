/* A table that is searched for one question, and not stored. */
#ifndef SEARCH_WHOLE_TABLE_H
#define SEARCH_WHOLE_TABLE_H

#include "search/explain.h"
#include "search/search.h"

/* A zeroed one is empty. It may be filled again and again, with sets on locks of one size. */
struct whole_table {
    struct lock lock;
    struct deadends deadends;
    struct search *search;
    const struct detours *detours;
};

/* The deadends must fit the lock. */
lockdb_status whole_table_fill(struct whole_table *table, const lockdb_set *set,
                               lockdb_error *error);
void whole_table_free(struct whole_table *table);

/* A distance, LOCKDB_UNREACHED or LOCKDB_DEADEND. */
int32_t whole_table_entry(const struct whole_table *table, lockdb_code code);

/* As lockdb_explain. */
lockdb_status whole_table_explain(struct whole_table *table, lockdb_code target,
                                  lockdb_answer *answer, lockdb_code **route, lockdb_error *error);

#endif
