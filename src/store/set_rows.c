#include "base/progress.h"
#include "store/rows.h"

#include "codec/codec.h"

#include <stdio.h>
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
static lockdb_status prepare_for_id(struct store *store, const char *text, const char *id,
                                    sqlite3_stmt **statement, lockdb_error *error)
{
    if (!store->has_tables)
        TRY(store_check_format(store, error));
    if (!store->has_tables)
        return LOCKDB_NOT_FOUND;
    TRY(store_prepare(store, text, statement, error));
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

lockdb_status sets_fail_missing(const char *database, const char *id, lockdb_error *error)
{
    return FAIL(error, LOCKDB_NOT_FOUND, "%s: no set %s is stored; check the id, or build the set",
                show_bare(database).text, id);
}

lockdb_status sets_fail_unindexed(const char *id, lockdb_error *error)
{
    return FAIL_DAMAGED(error, id, "the index has lost it");
}

static bool is_id(const char *text)
{
    return strspn(text, "0123456789abcdef") == ID_DIGITS;
}

lockdb_status sets_ids_from(struct store *store, const char *lowest, struct set_id *ids,
                            size_t capacity, size_t *count, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status =
        prepare_for_id(store, "SELECT id, key FROM @.lockdb_sets WHERE id >= ?1 ORDER BY id",
                       lowest, &statement, error);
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

lockdb_status sets_count(struct store *store, uint64_t *count, lockdb_error *error)
{
    int64_t rows = 0;
    const lockdb_status status =
        store->has_tables
            ? store_ask(store, "SELECT count(*) FROM @.lockdb_sets NOT INDEXED", &rows, error)
            : LOCKDB_OK;
    *count = (uint64_t)rows;
    return status;
}

lockdb_status sets_have(struct store *store, const char *id, lockdb_error *error)
{
    struct set_id found;
    size_t count;
    TRY(sets_ids_from(store, id, &found, 1, &count, error));
    return count == 1 && strcmp(found.text, id) == 0 ? LOCKDB_OK : LOCKDB_NOT_FOUND;
}

lockdb_status sets_name(struct store *store, struct naming *naming, lockdb_error *error)
{
    struct found_name held;
    const size_t length = strlen(naming->name);
    if (lockdb_name_check(naming->name, length, held.spelling, NULL) != LOCKDB_OK)
        snprintf(held.spelling, sizeof held.spelling, "%s", naming->name); /* too long in NFC */
    lockdb_status status = names_find(store, naming->name, length, &held, error);
    naming->rival[0] = '\0';
    if (status == LOCKDB_OK && strcmp(held.id, naming->id) == 0)
        return LOCKDB_OK;
    if (status == LOCKDB_OK && (status = sets_have(store, held.id, error)) == LOCKDB_OK)
        memcpy(naming->rival, held.id, LOCKDB_ID_SIZE);
    if (status != LOCKDB_OK && status != LOCKDB_NOT_FOUND && status != LOCKDB_DAMAGED)
        return status;
    return status == LOCKDB_OK && naming->yields
               ? LOCKDB_OK
               : names_put(store, held.spelling, naming->id, error);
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
           lockdb_lock_check(&row->info.lock, &codes, NULL) == LOCKDB_OK &&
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
    TRY(prepare_for_id(store, "SELECT " ROW_COLUMNS " FROM @.lockdb_sets WHERE id = ?1", id,
                       &statement, error));
    const lockdb_status status = next_set(store, statement, id, row, error);
    sqlite3_reset(statement);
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
        prepare_for_id(store,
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
    return status == LOCKDB_NOT_FOUND ? sets_fail_missing(store->name, id, error) : status;
}

lockdb_status sets_find_with_block(struct store *store, const char *id, struct set_row *row,
                                   struct blob *first, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(prepare_for_id(store,
                       "SELECT " ROW_COLUMNS
                       ", data FROM @.lockdb_sets AS s LEFT JOIN @.lockdb_blocks AS b ON b.key = "
                       "s.key * 10000 WHERE id = ?1",
                       id, &statement, error));
    lockdb_status status = next_set(store, statement, id, row, error);
    if (status == LOCKDB_OK)
        status = copy_block(statement, 1 + ROW_NUMBERS, id, 0, first, error);
    sqlite3_reset(statement);
    return status;
}

static lockdb_status read_record(struct store *store, const char *id, struct record **record,
                                 lockdb_error *error)
{
    struct set_row row;
    struct blob first;
    TRY(sets_find_with_block(store, id, &row, &first, error));
    struct record *made = record_new(&row, code_count(&row.info.lock));
    if (!made) {
        free(first.bytes);
        return FAIL_NO_MEMORY(error);
    }
    made->blocks[0] = first;
    lockdb_status status = LOCKDB_OK;
    for (uint32_t block = 1; status == LOCKDB_OK && block < made->block_count; block++)
        status = sets_read_block(store, id, block, &made->blocks[block], error);
    if (status == LOCKDB_OK)
        *record = made;
    else
        record_free(made);
    return status;
}

lockdb_status sets_read_record(struct store *store, const char *id, struct record **record,
                               lockdb_error *error)
{
    *record = NULL;
    TRY(store_begin_read(store, error));
    const lockdb_status status = read_record(store, id, record, error);
    store_end_read(store);
    return status;
}

lockdb_status sets_read_copy(struct store *store, const char *id,
                             const uint8_t tail[DIGEST_TAIL_BYTES], struct record **copy,
                             lockdb_error *error)
{
    struct record *record;
    lockdb_status status = sets_read_record(store, id, &record, error);
    *copy = NULL;
    if (status == LOCKDB_NOT_FOUND || status == LOCKDB_DAMAGED)
        return LOCKDB_OK; /* if the file itself is damaged, writing the set will say so */
    TRY(status);
    bool is_sound = true;
    for (uint32_t block = 0; block < record->block_count; block++)
        is_sound &= block_is_sealed(&record->row.info, block, &record->blocks[block]);
    status = row_check_same(&record->row, tail, error);
    if (status == LOCKDB_OK && is_sound)
        *copy = record;
    else
        record_free(record);
    return status;
}

lockdb_status sets_contain(struct store *store, const char *id,
                           const uint8_t tail[DIGEST_TAIL_BYTES], bool *is_stored,
                           lockdb_error *error)
{
    struct record *copy;
    TRY(sets_read_copy(store, id, tail, &copy, error));
    *is_stored = copy != NULL;
    record_free(copy);
    return LOCKDB_OK;
}

static lockdb_status insert_blocks(struct store *store, int64_t key, const struct record *record,
                                   lockdb_error *error)
{
    /* REPLACE, because a set's row that was deleted by hand leaves blocks under a free key. */
    sqlite3_stmt *statement;
    TRY(store_prepare(
        store, "INSERT OR REPLACE INTO @.lockdb_blocks (key, data) VALUES (?1 * 10000 + ?2, ?3)",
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

#define NEW_COLUMNS "(id, " ROW_COLUMNS ", key)"
#define NEW_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
enum { NEW_VALUES = 3 + ROW_NUMBERS };

static void bind_row(sqlite3_stmt *statement, int before, int64_t key, const struct set_row *row)
{
    int64_t numbers[ROW_NUMBERS];
    row_numbers(row, numbers);
    sqlite3_bind_text(statement, before + 1, row->info.id, ID_DIGITS, SQLITE_STATIC);
    sqlite3_bind_blob(statement, before + 2, row->digest_tail, DIGEST_TAIL_BYTES, SQLITE_STATIC);
    for (int i = 0; i < ROW_NUMBERS; i++)
        sqlite3_bind_int64(statement, before + 3 + i, numbers[i]);
    sqlite3_bind_int64(statement, before + NEW_VALUES, key);
}

static lockdb_status insert_row(struct store *store, int64_t key, const struct set_row *row,
                                bool *is_new, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(store,
                      "INSERT INTO @.lockdb_sets " NEW_COLUMNS " VALUES " NEW_ROW
                      " ON CONFLICT (id) DO NOTHING",
                      &statement, error));
    bind_row(statement, 0, key, row);
    TRY(store_run(store, statement, error));
    *is_new = sqlite3_changes(store->sql) == 1;
    return LOCKDB_OK;
}

static lockdb_status find_free_key(struct store *store, lockdb_error *error)
{
    return store->free_key > 0
               ? LOCKDB_OK
               : store_ask(store, "SELECT min(ifnull(max(key), 0), 1 << 62) + 1 FROM @.lockdb_sets",
                           &store->free_key, error);
}

static lockdb_status delete_unused_blocks(struct store *store, int64_t key, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(
        store, "DELETE FROM @.lockdb_blocks WHERE key BETWEEN ?1 * 10000 AND ?1 * 10000 + 9999",
        &statement, error));
    sqlite3_bind_int64(statement, 1, key);
    return store_run(store, statement, error);
}

/*
 * The row comes last, because a guest inside a statement that writes cannot roll back. Blocks
 * without a row are no set, and harm nothing even if they cannot be deleted again.
 */
static lockdb_status insert_if_absent(struct store *store, const struct record *record,
                                      bool *is_new, lockdb_error *error)
{
    *is_new = false;
    TRY(find_free_key(store, error));
    lockdb_status status = insert_blocks(store, store->free_key, record, error);
    if (status == LOCKDB_OK)
        status = insert_row(store, store->free_key, &record->row, is_new, error);
    if (status == LOCKDB_OK && *is_new)
        store->free_key++;
    else if (status == LOCKDB_OK)
        status = delete_unused_blocks(store, store->free_key, error);
    else if (sqlite3_txn_state(store->sql, store->schema) == SQLITE_TXN_WRITE)
        delete_unused_blocks(store, store->free_key, NULL);
    return status;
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

static lockdb_status fail_index(const struct store *store, const char *id, lockdb_error *error)
{
    return FAIL(error, LOCKDB_DAMAGED, "%s: the index is damaged at set %s",
                show_bare(store->name).text, show_bare(id).text);
}

lockdb_status sets_read_back(struct store *store, const char *id, lockdb_error *error)
{
    const lockdb_status status =
        store->read_back == UINT64_MAX ? LOCKDB_OK : sets_have(store, id, error);
    return status == LOCKDB_NOT_FOUND ? fail_index(store, id, error) : status;
}

lockdb_status sets_expect_read_back(struct store *store, size_t count, lockdb_error *error)
{
    enum { STEPS_PER_LOOKUP = 16 };
    if (store->read_back == UINT64_MAX)
        return LOCKDB_OK;
    TRY(find_free_key(store, error));
    if ((store->read_back += count) * STEPS_PER_LOOKUP < (uint64_t)store->free_key)
        return LOCKDB_OK;
    sqlite3_stmt *statement;
    TRY(store_prepare(store, "SELECT id FROM @.lockdb_sets ORDER BY id", &statement, error));
    lockdb_status status;
    for (char last[LOCKDB_ID_SIZE] = "";
         (status = store_next_row(store, statement, error)) == LOCKDB_OK;) {
        const bool is_text = sqlite3_column_type(statement, 0) == SQLITE_TEXT;
        const char *id = is_text ? (const char *)sqlite3_column_text(statement, 0) : "";
        if (!id || strlen(id) != ID_DIGITS || strcmp(id, last) <= 0) {
            status = id ? fail_index(store, last, error) : FAIL_NO_MEMORY(error);
            break;
        }
        memcpy(last, id, LOCKDB_ID_SIZE);
    }
    sqlite3_reset(statement);
    store->read_back = status == LOCKDB_NOT_FOUND ? UINT64_MAX : store->read_back;
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

#define FOUR_OF(text) text ", " text ", " text ", " text
#define GROUP_OF(text) FOUR_OF(FOUR_OF(text))

static lockdb_status insert_first_blocks(struct store *store, int64_t key,
                                         const struct record *const records[GROUP_SETS],
                                         lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(
        store,
        "INSERT OR REPLACE INTO @.lockdb_blocks (key, data) VALUES " GROUP_OF("(? * 10000, ?)"),
        &statement, error));
    for (int i = 0; i < GROUP_SETS; i++) {
        const struct blob *blob = records[i]->blocks;
        sqlite3_bind_int64(statement, 2 * i + 1, key + i);
        sqlite3_bind_blob(statement, 2 * i + 2, blob->bytes, (int)blob->size, SQLITE_STATIC);
    }
    return store_run(store, statement, error);
}

lockdb_status sets_insert_group(struct store *store, const struct record *const records[GROUP_SETS],
                                bool is_new[GROUP_SETS], lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(find_free_key(store, error));
    TRY(store_prepare(
        store, "INSERT OR IGNORE INTO @.lockdb_sets " NEW_COLUMNS " VALUES " GROUP_OF(NEW_ROW),
        &statement, error));
    const int64_t key = store->free_key;
    bool has_one_block_each = true;
    for (int i = 0; i < GROUP_SETS; i++) {
        bind_row(statement, i * NEW_VALUES, store->free_key++, &records[i]->row);
        has_one_block_each &= records[i]->block_count == 1;
        is_new[i] = true;
    }
    TRY(store_run(store, statement, error));
    if (sqlite3_changes(store->sql) == GROUP_SETS && has_one_block_each)
        return insert_first_blocks(store, key, records, error);
    for (int i = 0; i < GROUP_SETS; i++) {
        const char *id = records[i]->row.info.id;
        struct set_id found;
        size_t count;
        TRY(sets_ids_from(store, id, &found, 1, &count, error));
        is_new[i] = count == 1 && found.key == (uint64_t)(key + i) && strcmp(found.text, id) == 0;
        if (is_new[i])
            TRY(insert_blocks(store, key + i, records[i], error));
    }
    return LOCKDB_OK;
}

lockdb_status sets_delete(struct store *store, const char *id, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_check_before_deleting(store, PART_SETS, NULL, error));
    TRY(prepare_for_id(store,
                       "DELETE FROM @.lockdb_blocks WHERE key BETWEEN (SELECT key * 10000 FROM "
                       "@.lockdb_sets WHERE id = ?1)"
                       " AND (SELECT key * 10000 + 9999 FROM @.lockdb_sets WHERE id = ?1)",
                       id, &statement, error));
    TRY(store_run(store, statement, error));
    TRY(prepare_for_id(store, "DELETE FROM @.lockdb_sets WHERE id = ?1", id, &statement, error));
    return store_run(store, statement, error);
}

#define IS_UNNAMED "id NOT IN (SELECT id FROM @.lockdb_names)"

lockdb_status sets_delete_unnamed(struct store *store, struct byte_array *gone, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(store_prepare(store, "SELECT id FROM @.lockdb_sets WHERE " IS_UNNAMED " ORDER BY id",
                      &statement, error));
    lockdb_status status;
    while ((status = store_next_row(store, statement, error)) == LOCKDB_OK) {
        const char *id = (const char *)sqlite3_column_text(statement, 0);
        if (id && (!is_id(id) || id[ID_DIGITS]))
            status = store_fail_damaged(store, "an id is no id", error);
        else if (!id || !byte_array_append(gone, id, LOCKDB_ID_SIZE))
            status = FAIL_NO_MEMORY(error);
        if (status != LOCKDB_OK)
            break;
    }
    sqlite3_reset(statement);
    if (status != LOCKDB_NOT_FOUND)
        return status;
    return store_execute(store,
                         "DELETE FROM @.lockdb_blocks WHERE key / 10000 IN (SELECT key FROM "
                         "@.lockdb_sets WHERE " IS_UNNAMED
                         "); DELETE FROM @.lockdb_sets WHERE " IS_UNNAMED,
                         error);
}

lockdb_status id_scan_page(struct id_scan *scan, struct store *store, struct set_id *ids,
                           size_t capacity, size_t *count, lockdb_error *error)
{
    size_t found;
    const lockdb_status status = sets_ids_from(store, scan->lowest, ids, capacity, &found, error);
    /* Keeping only ids that ascend makes the scan end, whatever the index holds. */
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        if (strcmp(ids[i].text, *count ? ids[*count - 1].text : scan->lowest) > 0)
            ids[(*count)++] = ids[i];
        else
            scan->met_garbage = true;
    }
    if (*count > 0)
        return LOCKDB_OK; /* a failure comes up again on the next page */
    if (status == LOCKDB_OK && scan->met_garbage)
        return FAIL(error, LOCKDB_DAMAGED, "%s: some ids are damaged", show_bare(store->name).text);
    return status;
}

void id_scan_pass(struct id_scan *scan, const struct set_id *id)
{
    memcpy(scan->lowest, id->text, ID_DIGITS);
    scan->lowest[ID_DIGITS] = '+'; /* any suffix sorts after the id and before the next */
}

lockdb_status sets_visit(struct store *store, id_fn *visit, void *context,
                         const lockdb_options *report_to, lockdb_error *error)
{
    enum { PAGE_IDS = 1024 };
    uint64_t done = 0;
    uint64_t total;
    TRY(sets_count(store, &total, error));
    for (struct id_scan left = {0};;) {
        struct set_id ids[PAGE_IDS];
        size_t count;
        TRY(id_scan_page(&left, store, ids, PAGE_IDS, &count, error));
        if (count == 0)
            break;
        for (size_t i = 0; i < count; i++)
            TRY(visit(context, store, ids[i].text, error));
        id_scan_pass(&left, &ids[count - 1]);
        done += count;
        TRY(progress_report(report_to, "reading", done, MAX(done, total), error));
    }
    return done == total ? LOCKDB_OK
                         : store_fail_damaged(store, "its sets differ from their index", error);
}
