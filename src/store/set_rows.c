#include "store/set_rows.h"

#include "base/memory.h"
#include "codec/codec.h"
#include "lock/name.h"
#include "store/name_rows.h"

#include <string.h>

/* The columns after id, in the order in which they are read and written. */
#define ROW_COLUMNS \
    "digest_tail, wheels, slots, start, deadends, reachable, max_distance, bytes, checksum"
enum { ROW_NUMBERS = 8 };

static void row_numbers(const struct set_row *row, int64_t numbers[ROW_NUMBERS])
{
    const lockdb_info *set = &row->info;
    const int64_t values[ROW_NUMBERS] = {set->lock.wheels, set->lock.slots,  set->lock.start,
                                         set->deadends,    set->reachable,   set->max_distance,
                                         set->bytes,       row_checksum(row)};
    memcpy(numbers, values, sizeof values);
}

/*
 * Prepares a statement whose ?1 is an id. A blank database is looked at again: it may be built
 * by now.
 */
static lockdb_status prepare_for_id(struct store *store, enum statement kept_as, const char *text,
                                    const char *id, sqlite3_stmt **statement, lockdb_error *error)
{
    if (!store->has_tables)
        TRY(store_check_format(store, error));
    if (!store->has_tables)
        return LOCKDB_NOT_FOUND;
    TRY(store_prepare(store, kept_as, text, statement, error));
    return store_status(store, sqlite3_bind_text(*statement, 1, id, -1, SQLITE_STATIC), error);
}

/* NULL and a size of 0 unless the column is a blob. Never converts, so it never allocates. */
static const void *column_blob(sqlite3_stmt *statement, int column, size_t *size)
{
    const void *bytes = sqlite3_column_type(statement, column) == SQLITE_BLOB
                            ? sqlite3_column_blob(statement, column)
                            : NULL;
    *size = bytes ? (size_t)sqlite3_column_bytes(statement, column) : 0;
    return bytes;
}

lockdb_status sets_fail_missing(const struct store *store, const char *name, lockdb_error *error)
{
    return FAIL(error, LOCKDB_NOT_FOUND, "%s: no set %s is stored; check the id, or build the set",
                show_bare(store->name).text, name);
}

lockdb_status sets_fail_unindexed(const char *id, lockdb_error *error)
{
    return FAIL_DAMAGED(error, id, "the index has lost it");
}

lockdb_status sets_fail_ambiguous(const char *id, const char *other_id, lockdb_error *error)
{
    return FAIL(error, LOCKDB_AMBIGUOUS,
                "the id is ambiguous: it may be %s or %s; give more digits", id, other_id);
}

static bool is_id(const char *text)
{
    return strspn(text, "0123456789abcdef") == ID_DIGITS;
}

lockdb_status sets_ids_from(struct store *store, const char *lowest, struct set_id *ids,
                            size_t capacity, size_t *count, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status = prepare_for_id(
        store, SQL_IDS_FROM, "SELECT id, key FROM @.lockdb_sets WHERE id >= ?1 ORDER BY id", lowest,
        &statement, error);
    *count = 0;
    while (status == LOCKDB_OK && *count < capacity &&
           (status = store_next_row(store, statement, error)) == LOCKDB_OK) {
        const bool is_text = sqlite3_column_type(statement, 0) == SQLITE_TEXT;
        const void *text =
            sqlite3_column_text(statement, 0); /* converted, if the file is in UTF-16 */
        if (is_text && !text) {
            status = FAIL_NO_MEMORY(error);
            break;
        }
        struct set_id *id = &ids[(*count)++];
        *id = (struct set_id){.key = (uint64_t)sqlite3_column_int64(statement, 1)};
        if (is_text && sqlite3_column_bytes(statement, 0) == ID_DIGITS)
            memcpy(id->text, text, ID_DIGITS);
        if (!is_id(id->text))
            id->text[0] = '\0';
    }
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

uint64_t sets_estimate_count(struct store *store)
{
    int64_t count = 0;
    store_read_number(store, "SELECT count(*) FROM @.lockdb_sets", &count, NULL);
    return (uint64_t)count;
}

static lockdb_status complete_id(struct store *store, const char *name, size_t length,
                                 char id[LOCKDB_ID_SIZE], lockdb_error *error)
{
    char prefix[LOCKDB_ID_SIZE] = "";
    for (size_t i = 0; i < length; i++)
        prefix[i] = (char)(name[i] | 0x20); /* lower case; digits have the bit already */

    struct set_id found[2];
    size_t count;
    TRY(sets_ids_from(store, prefix, found, length < ID_DIGITS ? 2 : 1, &count, error));
    if (count == 0 || strncmp(found[0].text, prefix, length) != 0)
        return sets_fail_missing(store, prefix, error);
    if (count == 2 && strncmp(found[1].text, prefix, length) == 0)
        return sets_fail_ambiguous(found[0].text, found[1].text, error);
    memcpy(id, found[0].text, LOCKDB_ID_SIZE);
    return LOCKDB_OK;
}

lockdb_status sets_resolve(struct store *store, const char *name, size_t length,
                           char id[LOCKDB_ID_SIZE], lockdb_error *error)
{
    const bool may_be_name = name_check(name, length, NULL) == LOCKDB_OK;
    const lockdb_status status =
        may_be_name ? names_find(store, name, length, id, error) : LOCKDB_NOT_FOUND;
    if (status == LOCKDB_OK)
        return complete_id(store, id, ID_DIGITS, id, error);
    if (status != LOCKDB_NOT_FOUND)
        return status;
    if (is_id_prefix(name, length))
        return complete_id(store, name, length, id, error);
    /* Where there are no names, such a word can only be a mistake. */
    return FAIL(
        error, may_be_name && store->has_names ? LOCKDB_NOT_FOUND : LOCKDB_INVALID,
        "%s is not an id, nor the name of a stored set; check the name, or give 6 to 16 hex digits",
        show_quoted(name, length).text);
}

lockdb_status sets_name(struct store *store, struct naming *naming, lockdb_error *error)
{
    char holder[LOCKDB_ID_SIZE];
    lockdb_status status = names_find(store, naming->name, strlen(naming->name), holder, error);
    naming->rival[0] = '\0';
    if (status == LOCKDB_OK && strcmp(holder, naming->id) == 0)
        return LOCKDB_OK;
    if (status == LOCKDB_OK)
        status = complete_id(store, holder, ID_DIGITS, naming->rival, error);
    if (status != LOCKDB_OK && status != LOCKDB_NOT_FOUND && status != LOCKDB_DAMAGED)
        return status;
    return status == LOCKDB_OK && naming->yields
               ? LOCKDB_OK
               : names_put(store, naming->name, naming->id, error);
}

static bool read_row(sqlite3_stmt *statement, const char *id, struct set_row *row)
{
    size_t size;
    const void *tail = column_blob(statement, 0, &size);
    if (size != DIGEST_TAIL_BYTES)
        return false;
    int64_t stored[ROW_NUMBERS];
    for (int i = 0; i < ROW_NUMBERS; i++) {
        if (sqlite3_column_type(statement, 1 + i) != SQLITE_INTEGER)
            return false;
        stored[i] = sqlite3_column_int64(statement, 1 + i);
    }
    row->info = (lockdb_info){
        .lock = {(uint32_t)stored[0], (uint32_t)stored[1], (uint32_t)stored[2]},
        .deadends = (uint32_t)stored[3],
        .reachable = (uint32_t)stored[4],
        .max_distance = (int32_t)stored[5],
        .bytes = (uint32_t)stored[6],
    };
    memcpy(row->info.id, id, ID_DIGITS);
    memcpy(row->digest_tail, tail, DIGEST_TAIL_BYTES);

    /* Writing the row again must give the same numbers, which checks ranges and checksum. */
    int64_t due[ROW_NUMBERS];
    row_numbers(row, due);
    uint32_t codes;
    return memcmp(stored, due, sizeof due) == 0 &&
           lock_check_spec(&row->info.lock, &codes, NULL) == LOCKDB_OK &&
           row->info.deadends <= codes && row->info.max_distance >= -1 &&
           row->info.max_distance < (int32_t)codes;
}

static lockdb_status next_set(struct store *store, sqlite3_stmt *statement, const char *id,
                              struct set_row *row, lockdb_error *error)
{
    TRY(store_next_row(store, statement, error));
    return read_row(statement, id, row) ? LOCKDB_OK
                                        : FAIL_DAMAGED(error, id, "its row fails its checksum");
}

lockdb_status sets_find(struct store *store, const char *id, struct set_row *row,
                        lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(prepare_for_id(store, SQL_FIND_SET,
                       "SELECT " ROW_COLUMNS " FROM @.lockdb_sets WHERE id = ?1", id, &statement,
                       error));
    const lockdb_status status = next_set(store, statement, id, row, error);
    sqlite3_reset(statement);
    return status;
}

lockdb_status sets_locate(struct store *store, const char *name, size_t length, struct set_row *row,
                          lockdb_error *error)
{
    /* A whole id, as `build` prints it, needs no resolving. */
    char id[LOCKDB_ID_SIZE] = "";
    memcpy(id, name, length == ID_DIGITS ? ID_DIGITS : 0);
    TRY(store_begin_read(store, error));
    lockdb_status status = is_id(id) ? LOCKDB_OK : sets_resolve(store, name, length, id, error);
    if (status == LOCKDB_OK && (status = sets_find(store, id, row, error)) == LOCKDB_NOT_FOUND)
        status = sets_fail_missing(store, id, error);
    store_end_read(store);
    return status;
}

static lockdb_status copy_block(sqlite3_stmt *statement, int column, const char *id, uint32_t block,
                                struct blob *blob, lockdb_error *error)
{
    const void *bytes = column_blob(statement, column, &blob->size);
    if (!bytes || blob->size > MAX_BLOCK_BYTES)
        return FAIL_DAMAGED(error, id, "block %u is %s", block, bytes ? "too long" : "missing");
    blob->bytes = allocate(blob->size, 1);
    if (!blob->bytes)
        return FAIL_NO_MEMORY(error);
    memcpy(blob->bytes, bytes, blob->size);
    return LOCKDB_OK;
}

lockdb_status sets_read_block(struct store *store, const char *id, uint32_t block,
                              struct blob *blob, lockdb_error *error)
{
    /* By id each time: the set may have been removed and stored again since it was loaded. */
    sqlite3_stmt *statement = NULL;
    lockdb_status status =
        prepare_for_id(store, SQL_READ_BLOCK,
                       "SELECT data FROM @.lockdb_sets AS s LEFT JOIN @.lockdb_blocks AS b ON "
                       "b.key = s.key * 10000 + ?2 WHERE id = ?1",
                       id, &statement, error);
    if (status == LOCKDB_OK) {
        sqlite3_bind_int64(statement, 2, block);
        status = store_next_row(store, statement, error);
    }
    if (status == LOCKDB_OK)
        status = copy_block(statement, 0, id, block, blob, error);
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? sets_fail_missing(store, id, error) : status;
}

lockdb_status sets_read_record(struct store *store, const char *id, struct record **record,
                               lockdb_error *error)
{
    /* Most sets have one block, which comes with the row. */
    sqlite3_stmt *statement;
    struct set_row row;
    struct record *made = *record = NULL;
    TRY(prepare_for_id(store, SQL_READ_SET,
                       "SELECT " ROW_COLUMNS
                       ", data FROM @.lockdb_sets AS s LEFT JOIN @.lockdb_blocks AS b ON b.key = "
                       "s.key * 10000 WHERE id = ?1",
                       id, &statement, error));
    lockdb_status status = next_set(store, statement, id, &row, error);
    if (status == LOCKDB_OK)
        status = (made = record_new(&row, code_count(&row.info.lock)))
                     ? copy_block(statement, 1 + ROW_NUMBERS, id, 0, made->blocks, error)
                     : FAIL_NO_MEMORY(error);
    sqlite3_reset(statement);
    for (uint32_t block = 1; status == LOCKDB_OK && block < made->block_count; block++)
        status = sets_read_block(store, id, block, &made->blocks[block], error);
    if (status == LOCKDB_OK)
        *record = made;
    else
        record_free(made);
    return status;
}

lockdb_status sets_contain(struct store *store, const char *id,
                           const uint8_t tail[DIGEST_TAIL_BYTES], bool *is_stored,
                           lockdb_error *error)
{
    struct record *record;
    lockdb_status status = sets_read_record(store, id, &record, error);
    *is_stored = status == LOCKDB_OK;
    if (status == LOCKDB_NOT_FOUND || status == LOCKDB_DAMAGED)
        return LOCKDB_OK; /* if the file itself is damaged, writing the set will say so */
    TRY(status);
    for (uint32_t block = 0; block < record->block_count; block++)
        *is_stored &= block_is_sealed(&record->row.info, block, &record->blocks[block]);
    status = row_check_same(&record->row, tail, error);
    record_free(record);
    return status;
}

static lockdb_status insert_blocks(struct store *store, int64_t key, const struct record *record,
                                   lockdb_error *error)
{
    /* REPLACE, because a set's row that was deleted by hand leaves blocks under a free key. */
    sqlite3_stmt *statement;
    TRY(store_prepare(
        store, SQL_INSERT_BLOCK,
        "INSERT OR REPLACE INTO @.lockdb_blocks (key, data) VALUES (?1 * 10000 + ?2, ?3)",
        &statement, error));
    for (uint32_t block = 0; block < record->block_count; block++) {
        const struct blob *blob = &record->blocks[block];
        sqlite3_bind_int64(statement, 1, key);
        sqlite3_bind_int64(statement, 2, block);
        sqlite3_bind_blob(statement, 3, blob->bytes, (int)blob->size, SQLITE_STATIC);
        TRY(store_run(store, statement, error));
    }
    return LOCKDB_OK;
}

static lockdb_status insert_if_absent(struct store *store, const struct record *record,
                                      bool *is_new, lockdb_error *error)
{
    const struct set_row *row = &record->row;
    sqlite3_stmt *statement;
    TRY(prepare_for_id(store, SQL_INSERT_SET,
                       "INSERT INTO @.lockdb_sets (id, " ROW_COLUMNS
                       ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING",
                       row->info.id, &statement, error));
    int64_t numbers[ROW_NUMBERS];
    row_numbers(row, numbers);
    sqlite3_bind_blob(statement, 2, row->digest_tail, DIGEST_TAIL_BYTES, SQLITE_STATIC);
    for (int i = 0; i < ROW_NUMBERS; i++)
        sqlite3_bind_int64(statement, 3 + i, numbers[i]);
    TRY(store_run(store, statement, error));

    *is_new = sqlite3_changes(store->sql) == 1;
    return *is_new ? insert_blocks(store, sqlite3_last_insert_rowid(store->sql), record, error)
                   : LOCKDB_OK;
}

lockdb_status sets_insert(struct store *store, const struct record *record, bool *is_new,
                          lockdb_error *error)
{
    const char *id = record->row.info.id;
    bool is_stored = true;
    TRY(insert_if_absent(store, record, is_new, error));
    if (!*is_new)
        TRY(sets_contain(store, id, record->row.digest_tail, &is_stored, error));
    if (is_stored)
        return LOCKDB_OK;
    TRY(sets_delete(store, id, error));
    return insert_if_absent(store, record, is_new, error);
}

lockdb_status sets_delete(struct store *store, const char *id, lockdb_error *error)
{
    /* A damaged index can lead to another set's row, which must not be deleted in its place. */
    sqlite3_stmt *statement;
    TRY(prepare_for_id(store, SQL_DELETE_BLOCKS,
                       "DELETE FROM @.lockdb_blocks WHERE key BETWEEN (SELECT key * 10000 FROM "
                       "@.lockdb_sets WHERE id = ?1)"
                       " AND (SELECT key * 10000 + 9999 FROM @.lockdb_sets WHERE id = ?1)",
                       id, &statement, error));
    TRY(store_run(store, statement, error));
    TRY(prepare_for_id(store, SQL_DELETE_SET,
                       "DELETE FROM @.lockdb_sets NOT INDEXED WHERE id = ?1 AND key = (SELECT key "
                       "FROM @.lockdb_sets WHERE id = ?1)",
                       id, &statement, error));
    TRY(store_run(store, statement, error));
    if (sqlite3_changes(store->sql) == 1)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_DAMAGED, "%s: the index is damaged at set %s; verify the database",
                show_bare(store->name).text, id);
}
