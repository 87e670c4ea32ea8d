/* A table's deadends, and tables that are made from deadends in memory. */
#ifndef LOOKUP_FRESH_TABLE_H
#define LOOKUP_FRESH_TABLE_H

#include "lookup/table.h"

/* Makes `table->starts`, unless it is there. Pass the outcome through table_finish. */
lockdb_status table_read_deadends(lockdb_table *table, lockdb_error *error);

#endif
