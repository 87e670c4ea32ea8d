#include "store/spool.h"

/* Nothing is ever committed, so nothing is synced. */
static const char setup_sql[] = "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8192; BEGIN; "
                                "CREATE TABLE spool (rank INTEGER, row, names, blocks)";

lockdb_status spool_open(struct spool *spool, lockdb_error *error)
{
    *spool = (struct spool){.store = {.schema = "main", .name = "a temporary file in $TMPDIR"},
                            .last_rank = INT64_MIN};
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    const int result = sqlite3_open_v2("", &spool->store.sql, flags, NULL);
    TRY(store_status(&spool->store, result, error));
    return store_execute(&spool->store, setup_sql, error);
}

void spool_close(struct spool *spool)
{
    store_release(&spool->store);
    sqlite3_close(spool->store.sql);
    free(spool->blocks.items);
}

/* Each block stands after its size. */
static bool pack_blocks(struct byte_array *packed, const struct record *record)
{
    packed->count = 0;
    for (uint32_t block = 0; record && block < record->block_count; block++) {
        const struct blob *blob = &record->blocks[block];
        if (!byte_array_append(packed, &blob->size, sizeof blob->size) ||
            !byte_array_append(packed, blob->bytes, blob->size))
            return false;
    }
    return true;
}

struct blob spooled_block(const struct spooled_set *set, size_t *at)
{
    struct blob block = {.bytes = (uint8_t *)set->blocks.items + *at + sizeof block.size};
    memcpy(&block.size, set->blocks.items + *at, sizeof block.size);
    *at += sizeof block.size + block.size;
    return block;
}

lockdb_status spool_add(struct spool *spool, int64_t rank, const struct set_row *row,
                        const struct byte_array *names, const struct record *record,
                        lockdb_error *error)
{
    sqlite3_stmt *statement;
    if (!pack_blocks(&spool->blocks, record))
        return FAIL_NO_MEMORY(error);
    spool->needs_sorting |= rank < spool->last_rank;
    spool->last_rank = rank;
    TRY(store_prepare(&spool->store, "INSERT INTO spool VALUES (?, ?, ?, ?)", &statement, error));
    sqlite3_bind_int64(statement, 1, rank);
    sqlite3_bind_blob(statement, 2, row, sizeof *row, SQLITE_STATIC);
    int result = sqlite3_bind_blob64(statement, 3, names->items, names->count, SQLITE_STATIC);
    if (result == SQLITE_OK)
        result = sqlite3_bind_blob64(statement, 4, spool->blocks.items, spool->blocks.count,
                                     SQLITE_STATIC);
    TRY(store_status(&spool->store, result, error));
    return store_run(&spool->store, statement, error);
}

static bool copy_column(sqlite3_stmt *statement, int column, struct byte_array *copy)
{
    const void *bytes = sqlite3_column_blob(statement, column);
    copy->count = 0;
    return byte_array_append(copy, bytes, (size_t)sqlite3_column_bytes(statement, column));
}

lockdb_status spool_next(struct spool *spool, struct spooled_set *set, lockdb_error *error)
{
    if (!spool->reading)
        TRY(store_prepare(&spool->store,
                          spool->needs_sorting ? "SELECT * FROM spool ORDER BY rank"
                                               : "SELECT * FROM spool",
                          &spool->reading, error));
    TRY(store_next_row(&spool->store, spool->reading, error));
    set->rank = sqlite3_column_int64(spool->reading, 0);
    memcpy(&set->row, sqlite3_column_blob(spool->reading, 1), sizeof set->row);
    return copy_column(spool->reading, 2, &set->names) &&
                   copy_column(spool->reading, 3, &set->blocks)
               ? LOCKDB_OK
               : FAIL_NO_MEMORY(error);
}
