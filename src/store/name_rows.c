#include "store/name_rows.h"

#include "codec/record.h"
#include "lock/name.h"

#define SELECT_NAMES "SELECT name, id, checksum FROM @.lockdb_names "

/* By id, not by key: a name that release 1.0.0 leaves behind must not pass to the next set. */
static const char names_sql[] =
    "CREATE TABLE @.lockdb_names (name TEXT PRIMARY KEY, id TEXT NOT NULL, checksum INTEGER NOT "
    "NULL) WITHOUT ROWID; CREATE INDEX @.lockdb_names_by_id ON lockdb_names (id)";

/* Good until the statement moves on. */
struct name_row {
    const char *name, *id;
    size_t length;
};

static lockdb_status fail_damaged_name(const struct store *store, const struct name_row *row,
                                       lockdb_error *error)
{
    return FAIL(error, LOCKDB_DAMAGED,
                "%s: the name %s is damaged; merge the file into a new database, which saves all "
                "that is sound, and give the name again",
                show_bare(store->name).text, show_quoted(row->name, row->length).text);
}

static lockdb_status next_name(struct store *store, sqlite3_stmt *statement, struct name_row *row,
                               lockdb_error *error)
{
    *row = (struct name_row){0};
    TRY(store_next_row(store, statement, error));
    const bool is_text = sqlite3_column_type(statement, 0) == SQLITE_TEXT &&
                         sqlite3_column_type(statement, 1) == SQLITE_TEXT;
    *row = (struct name_row){"", "", 0};
    if (is_text) {
        row->name = (const char *)sqlite3_column_text(statement, 0);
        row->length = (size_t)sqlite3_column_bytes(statement, 0);
        row->id = (const char *)sqlite3_column_text(statement, 1);
    }
    if (!row->name || !row->id)
        return FAIL_NO_MEMORY(error);
    const bool is_sound =
        is_text && sqlite3_column_bytes(statement, 1) == ID_DIGITS &&
        name_check(row->name, row->length, NULL) == LOCKDB_OK &&
        sqlite3_column_int64(statement, 2) == name_checksum(row->name, row->length, row->id);
    return is_sound ? LOCKDB_OK : fail_damaged_name(store, row, error);
}

lockdb_status names_look_for_table(struct store *store, lockdb_error *error)
{
    sqlite3_stmt *statement;
    if (store->has_names && !store->is_guest) /* whose host may have rolled it back */
        return LOCKDB_OK;
    TRY(store_prepare(store, SQL_NAMES_TABLE,
                      "SELECT 1 FROM @.sqlite_master WHERE name = 'lockdb_names'", &statement,
                      error));
    const lockdb_status status = store_next_row(store, statement, error);
    sqlite3_reset(statement);
    store->has_names = status == LOCKDB_OK;
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

/* Checks the first row of a query about `name`, and gives its id if it has that very name. */
static lockdb_status try_row(struct store *store, enum statement kept_as, const char *text,
                             const char *name, size_t length, char *id, lockdb_error *error)
{
    sqlite3_stmt *statement;
    struct name_row row;
    TRY(store_prepare(store, kept_as, text, &statement, error));
    TRY(store_status(store, sqlite3_bind_text(statement, 1, name, (int)length, SQLITE_STATIC),
                     error));
    lockdb_status status = next_name(store, statement, &row, error);
    if (status == LOCKDB_OK && (row.length != length || memcmp(row.name, name, length) != 0))
        status = LOCKDB_NOT_FOUND;
    if (status == LOCKDB_OK)
        memcpy(id, row.id, LOCKDB_ID_SIZE);
    sqlite3_reset(statement);
    return status;
}

lockdb_status names_find(struct store *store, const char *name, size_t length,
                         char id[LOCKDB_ID_SIZE], lockdb_error *error)
{
    TRY(names_look_for_table(store, error));
    if (!store->has_names)
        return LOCKDB_NOT_FOUND;
    lockdb_status status =
        try_row(store, SQL_FIND_NAME, SELECT_NAMES "WHERE name = ?1", name, length, id, error);
    if (!is_id_prefix(name, length))
        return status;
    /*
     * Missing, this name would be taken for the start of another set's id. A search that damage
     * has led astray ends beside the damaged row, so both neighbours have to be sound.
     */
    if (status == LOCKDB_NOT_FOUND)
        status = try_row(store, SQL_NAME_AFTER, SELECT_NAMES "WHERE name >= ?1 ORDER BY name", name,
                         length, id, error);
    if (status == LOCKDB_NOT_FOUND)
        status = try_row(store, SQL_NAME_BEFORE, SELECT_NAMES "WHERE name < ?1 ORDER BY name DESC",
                         name, length, id, error);
    return status;
}

lockdb_status names_put(struct store *store, const char *name, const char *id, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(names_look_for_table(store, error));
    if (!store->has_names)
        TRY(store_execute(store, names_sql, error));
    TRY(store_prepare(store, SQL_PUT_NAME, "INSERT OR REPLACE INTO @.lockdb_names VALUES (?, ?, ?)",
                      &statement, error));
    TRY(store_status(store, sqlite3_bind_text(statement, 1, name, -1, SQLITE_STATIC), error));
    TRY(store_status(store, sqlite3_bind_text(statement, 2, id, -1, SQLITE_STATIC), error));
    sqlite3_bind_int64(statement, 3, name_checksum(name, strlen(name), id));
    return store_run(store, statement, error);
}

lockdb_status names_delete(struct store *store, const char *id, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(names_look_for_table(store, error));
    if (!store->has_names)
        return LOCKDB_OK;
    TRY(store_prepare(store, SQL_DELETE_NAMES, "DELETE FROM @.lockdb_names WHERE id = ?1",
                      &statement, error));
    TRY(store_status(store, sqlite3_bind_text(statement, 1, id, -1, SQLITE_STATIC), error));
    return store_run(store, statement, error);
}

lockdb_status names_read(struct store *store, const char *id, struct byte_array *sound,
                         lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(names_look_for_table(store, error));
    if (!store->has_names)
        return LOCKDB_OK;
    TRY(store_prepare(store, id ? SQL_NAMES_OF_SET : SQL_ALL_NAMES,
                      id ? SELECT_NAMES "WHERE id = ?1 ORDER BY name" : SELECT_NAMES, &statement,
                      error));
    if (id)
        TRY(store_status(store, sqlite3_bind_text(statement, 1, id, -1, SQLITE_STATIC), error));
    lockdb_status status = LOCKDB_OK;
    lockdb_status verdict = LOCKDB_OK;
    for (struct name_row row; status == LOCKDB_OK;) {
        status = next_name(store, statement, &row, error);
        if (status == LOCKDB_OK && id && strcmp(row.id, id) != 0)
            status = fail_damaged_name(store, &row, error);
        if (status == LOCKDB_OK && sound && !byte_array_append(sound, row.name, row.length + 1))
            status = FAIL_NO_MEMORY(error);
        if (status == LOCKDB_DAMAGED && row.name) { /* the rows after it can still be read */
            verdict = status;
            status = LOCKDB_OK;
        }
    }
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? verdict : status;
}
