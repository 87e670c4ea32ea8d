#include "store/rows.h"

#include "base/utf8.h"

#define SELECT_NAMES "SELECT name, id, checksum FROM @.lockdb_names "

/* By id, not by key: a name that release 1.0.0 leaves behind must not pass to the next set. */
static const char names_sql[] =
    "CREATE TABLE @.lockdb_names (name TEXT PRIMARY KEY, id TEXT NOT NULL, checksum INTEGER NOT "
    "NULL) WITHOUT ROWID; CREATE INDEX @.lockdb_names_by_id ON lockdb_names (id)";

static lockdb_status fail_damaged_name(const struct store *store, const struct name_row *row,
                                       lockdb_error *error)
{
    return FAIL(error, LOCKDB_DAMAGED, "%s: the name %s is damaged", show_bare(store->name).text,
                show_quoted(row->name, row->length).text);
}

/* Reads a name and an id. After LOCKDB_DAMAGED, more can follow unless `row->name` is NULL. */
static lockdb_status next_row(struct store *store, sqlite3_stmt *statement, struct name_row *row,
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
    return is_text && sqlite3_column_bytes(statement, 1) == ID_DIGITS
               ? LOCKDB_OK
               : fail_damaged_name(store, row, error);
}

/* The same with a checksum, which is checked. */
static lockdb_status next_name(struct store *store, sqlite3_stmt *statement, struct name_row *row,
                               lockdb_error *error)
{
    TRY(next_row(store, statement, row, error));
    const bool is_sound =
        name_is_sound(row->name, row->length) &&
        sqlite3_column_int64(statement, 2) == name_checksum(row->name, row->length, row->id);
    return is_sound ? LOCKDB_OK : fail_damaged_name(store, row, error);
}

lockdb_status names_look_for_table(struct store *store, lockdb_error *error)
{
    sqlite3_stmt *statement;
    if (store->has_names && !store->is_guest) /* whose host may have rolled it back */
        return LOCKDB_OK;
    /* To SQLite it is still the table if damage has changed the case or the type of its name. */
    TRY(store_prepare(store, "SELECT 1 FROM @.sqlite_master WHERE lower(name) = 'lockdb_names'",
                      &statement, error));
    const lockdb_status status = store_next_row(store, statement, error);
    sqlite3_reset(statement);
    store->has_names = status == LOCKDB_OK;
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

/* Prepares a statement whose ?1, if `text` is not NULL, is that. LOCKDB_NOT_FOUND with no table. */
static lockdb_status prepare(struct store *store, const char *sql, const char *text, size_t length,
                             sqlite3_stmt **statement, lockdb_error *error)
{
    TRY(names_look_for_table(store, error));
    if (!store->has_names)
        return LOCKDB_NOT_FOUND;
    TRY(store_prepare(store, sql, statement, error));
    return store_status(store,
                        text ? sqlite3_bind_text(*statement, 1, text, (int)length, SQLITE_STATIC)
                             : SQLITE_OK,
                        error);
}

static void copy_name(const struct name_row *row, struct found_name *found)
{
    memcpy(found->spelling, row->name, row->length + 1);
    memcpy(found->id, row->id, LOCKDB_ID_SIZE);
}

static lockdb_status find_spelling(struct store *store, const char *name, size_t length,
                                   struct found_name *found, lockdb_error *error)
{
    sqlite3_stmt *statement;
    struct name_row row;
    TRY(prepare(store, SELECT_NAMES "WHERE name = ?1", name, length, &statement, error));
    lockdb_status status = next_name(store, statement, &row, error);
    if (status == LOCKDB_OK && (row.length != length || memcmp(row.name, name, length) != 0))
        status = LOCKDB_NOT_FOUND;
    if (status == LOCKDB_OK)
        copy_name(&row, found);
    sqlite3_reset(statement);
    return status;
}

static lockdb_status list_odd_spellings(struct store *store, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status =
        prepare(store, "SELECT name, id FROM @.lockdb_names WHERE name GLOB '*[^ -~]*'", NULL, 0,
                &statement, error);
    for (struct name_row row;
         status == LOCKDB_OK && (status = next_row(store, statement, &row, error)) == LOCKDB_OK;) {
        char normal[LOCKDB_NAME_SIZE];
        if (lockdb_name_check(row.name, row.length, normal, NULL) != LOCKDB_OK ||
            strcmp(normal, row.name) == 0 ||
            dictionary_find(&store->odd_names, normal, strlen(normal)) != NO_ENTRY)
            continue;
        /* Each takes two numbers, so that its spelling is the text after its normal form. */
        if (dictionary_add(&store->odd_names, normal, strlen(normal)) == NO_ENTRY ||
            dictionary_add(&store->odd_names, row.name, row.length) == NO_ENTRY)
            status = FAIL_NO_MEMORY(error);
    }
    sqlite3_reset(statement);
    if (!(store->knows_odd_names = status == LOCKDB_NOT_FOUND))
        dictionary_clear(&store->odd_names);
    return store->knows_odd_names ? LOCKDB_OK : status;
}

lockdb_status names_find(struct store *store, const char *name, size_t length,
                         struct found_name *found, lockdb_error *error)
{
    char normal[LOCKDB_NAME_SIZE];
    lockdb_status status = find_spelling(store, name, length, found, error);
    if (status != LOCKDB_NOT_FOUND || is_ascii(name, length) ||
        lockdb_name_check(name, length, normal, NULL) != LOCKDB_OK)
        return status;
    if ((status = find_spelling(store, normal, strlen(normal), found, error)) != LOCKDB_NOT_FOUND)
        return status;
    if (!store->knows_odd_names)
        TRY(list_odd_spellings(store, error));
    const uint32_t number = dictionary_find(&store->odd_names, normal, strlen(normal));
    if (number == NO_ENTRY)
        return LOCKDB_NOT_FOUND;
    const char *spelling = dictionary_text(&store->odd_names, number + 1);
    return find_spelling(store, spelling, strlen(spelling), found, error);
}

lockdb_status names_put(struct store *store, const char *name, const char *id, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(names_look_for_table(store, error));
    if (!store->has_names)
        TRY(store_execute(store, names_sql, error));
    TRY(store_prepare(store, "INSERT OR REPLACE INTO @.lockdb_names VALUES (?, ?, ?)", &statement,
                      error));
    TRY(store_status(store, sqlite3_bind_text(statement, 1, name, -1, SQLITE_STATIC), error));
    TRY(store_status(store, sqlite3_bind_text(statement, 2, id, -1, SQLITE_STATIC), error));
    sqlite3_bind_int64(statement, 3, name_checksum(name, strlen(name), id));
    return store_run(store, statement, error);
}

lockdb_status names_delete(struct store *store, const char *name, lockdb_error *error)
{
    sqlite3_stmt *statement;
    TRY(prepare(store, "DELETE FROM @.lockdb_names WHERE name = ?1", name, strlen(name), &statement,
                error));
    return store_run(store, statement, error);
}

lockdb_status names_delete_all(struct store *store, const char *id, lockdb_error *error)
{
    sqlite3_stmt *statement;
    const lockdb_status status = prepare(store, "DELETE FROM @.lockdb_names WHERE id = ?1", id,
                                         ID_DIGITS, &statement, error);
    if (status != LOCKDB_OK)
        return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
    return store_run(store, statement, error);
}

lockdb_status names_exist_for(struct store *store, const char *id, bool *exist, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status = prepare(store, "SELECT 1 FROM @.lockdb_names WHERE id = ?1", id,
                                   ID_DIGITS, &statement, error);
    if (status == LOCKDB_OK)
        status = store_next_row(store, statement, error);
    sqlite3_reset(statement);
    *exist = status == LOCKDB_OK;
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

lockdb_status names_read(struct store *store, const char *id, struct byte_array *sound,
                         lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    lockdb_status status = prepare(store, SELECT_NAMES "WHERE id = ?1 ORDER BY name", id,
                                   strlen(id), &statement, error);
    lockdb_status verdict = LOCKDB_OK;
    for (struct name_row row; status == LOCKDB_OK;) {
        status = next_name(store, statement, &row, error);
        if (status == LOCKDB_OK && strcmp(row.id, id) != 0)
            status = fail_damaged_name(store, &row, error);
        if (status == LOCKDB_OK && !byte_array_append(sound, row.name, row.length + 1))
            status = FAIL_NO_MEMORY(error);
        if (status == LOCKDB_DAMAGED && row.name) {
            verdict = status;
            status = LOCKDB_OK;
        }
    }
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? verdict : status;
}

lockdb_status names_without_sets(struct store *store, struct found_names *lost, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    struct name_row row;
    /* The inner query needs only the two indexes. */
    lockdb_status status = prepare(store,
                                   SELECT_NAMES "WHERE id IN (SELECT id FROM @.lockdb_names WHERE "
                                                "id NOT IN (SELECT id FROM @.lockdb_sets))",
                                   NULL, 0, &statement, error);
    while (status == LOCKDB_OK &&
           (status = next_name(store, statement, &row, error)) == LOCKDB_OK) {
        if (ARRAY_RESERVE(lost, 1))
            copy_name(&row, &lost->items[lost->count++]);
        else
            status = FAIL_NO_MEMORY(error);
    }
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

lockdb_status names_fail_lost(const char *database, const struct found_name *name,
                              lockdb_error *error)
{
    return FAIL(error, LOCKDB_NOT_FOUND,
                "%s: the name %s has lost its set %s; build that set again, or take the name away "
                "with `lockdb name --delete`",
                show_bare(database).text, show_string(name->spelling).text, name->id);
}

/* These two add up the checksums: as the table has them, and as the index implies them. */
static lockdb_status sum_table(struct store *store, name_row_fn *visit, void *context,
                               uint64_t *sum, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    struct name_row row;
    lockdb_status status = prepare(store, SELECT_NAMES, NULL, 0, &statement, error);
    while (status == LOCKDB_OK &&
           (status = next_name(store, statement, &row, error)) == LOCKDB_OK) {
        *sum += (uint64_t)sqlite3_column_int64(statement, 2);
        if (visit)
            visit(context, &row);
    }
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

static lockdb_status sum_index(struct store *store, uint64_t *sum, lockdb_error *error)
{
    sqlite3_stmt *statement = NULL;
    struct name_row row;
    lockdb_status status = prepare(store, "SELECT name, id FROM @.lockdb_names ORDER BY id", NULL,
                                   0, &statement, error);
    while (status == LOCKDB_OK && (status = next_row(store, statement, &row, error)) == LOCKDB_OK)
        *sum += name_checksum(row.name, row.length, row.id);
    sqlite3_reset(statement);
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

static lockdb_status compare_sums(struct store *store, name_row_fn *visit, void *context,
                                  lockdb_error *error)
{
    uint64_t in_table = 0;
    uint64_t in_index = 0;
    TRY(names_look_for_table(store, error));
    if (!visit && store->names_checked_in == store_version(store))
        return LOCKDB_OK;
    TRY(sum_table(store, visit, context, &in_table, error));
    TRY(sum_index(store, &in_index, error));
    if (in_table != in_index)
        return store_fail_damaged(store, "its names differ from their index", error);
    store->names_checked_in = store_version(store);
    return LOCKDB_OK;
}

lockdb_status names_check(struct store *store, name_row_fn *visit, void *context,
                          lockdb_error *error)
{
    TRY(store_begin_read(store, error));
    const lockdb_status status = compare_sums(store, visit, context, error);
    store_end_read(store);
    return status;
}
