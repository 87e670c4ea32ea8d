#include "sqlite/connection.h"

#include "base/clock.h"
#include "base/memory.h"
#include "store/set_rows.h"

#include <string.h>

enum { TEMP_SCHEMA = 1, CHECK_EVERY_US = 100 };

/* Kept until the connection closes, because loaded tables point to it. */
struct schema {
    struct schema *next;
    struct store store;
    char name[];
};

struct connection {
    sqlite3 *sql;
    uint32_t references;
    struct schema *schemas;
    struct block_cache *blocks;
    lockdb_cache *cache;
    uint64_t state, checked_us; /* a summary of what has changed, and when files were last read */
    bool has_written;
};

static struct store *store_for(struct connection *connection, const char *name)
{
    struct schema *schema = connection->schemas;
    while (schema && strcmp(schema->name, name) != 0)
        schema = schema->next;
    if (schema)
        return &schema->store;
    const size_t size = strlen(name) + 1;
    schema = allocate(1, sizeof *schema + size);
    if (!schema)
        return NULL;
    memcpy(schema->name, name, size);
    schema->store = (struct store){
        .sql = connection->sql, .schema = schema->name, .name = schema->name, .is_guest = true};
    schema->next = connection->schemas;
    connection->schemas = schema;
    return &schema->store;
}

static lockdb_status fail_no_database(lockdb_error *error)
{
    return FAIL(error, LOCKDB_NOT_FOUND,
                "this connection has no lockdb database; open one, or ATTACH it");
}

/* LOCKDB_FOREIGN unless `found->store` is a lockdb database with its tables. */
static lockdb_status locate_in(struct table_source *found, const char *name, size_t length,
                               lockdb_error *error)
{
    TRY(found->store ? store_check_format(found->store, error) : FAIL_NO_MEMORY(error));
    return found->store->has_tables ? sets_locate(found->store, name, length, &found->row, error)
                                    : LOCKDB_FOREIGN;
}

/* Looks in every database of the connection, so that a prefix is unique across them all. */
static lockdb_status locate(void *context, const char *name, size_t length,
                            struct table_source *source, lockdb_error *error)
{
    struct connection *connection = context;
    bool met_lockdb = false;
    source->store = NULL;
    const char *schema;
    for (int i = 0; (schema = sqlite3_db_name(connection->sql, i)); i++) {
        struct table_source found = {.store = store_for(connection, schema)};
        const lockdb_status status =
            i == TEMP_SCHEMA ? LOCKDB_FOREIGN : locate_in(&found, name, length, error);
        met_lockdb |= status != LOCKDB_FOREIGN;
        if (status == LOCKDB_FOREIGN || status == LOCKDB_NOT_FOUND || status == LOCKDB_INVALID)
            continue;
        TRY(status);
        if (!source->store)
            *source = found;
        if (strcmp(source->row.info.id, found.row.info.id) != 0)
            return sets_fail_ambiguous(source->row.info.id, found.row.info.id, error);
        TRY(row_check_same(&source->row, found.row.digest_tail, error));
    }
    if (source->store)
        return LOCKDB_OK;
    if (!met_lockdb)
        return fail_no_database(error);
    return FAIL(error, LOCKDB_NOT_FOUND,
                "no set %s is stored; check the name or id, or build the set",
                show_quoted(name, length).text);
}

/* Finds the first lockdb database, with tables or else blank. */
static lockdb_status find_store(struct connection *connection, struct store **found,
                                lockdb_error *error)
{
    const char *schema;
    *found = NULL;
    for (int i = 0; (schema = sqlite3_db_name(connection->sql, i)); i++) {
        struct store *store = store_for(connection, schema);
        if (!store)
            return FAIL_NO_MEMORY(error);
        const lockdb_status status =
            i == TEMP_SCHEMA ? LOCKDB_FOREIGN : store_check_format(store, error);
        if (status == LOCKDB_FOREIGN)
            continue;
        TRY(status);
        /* A blank one that was attached is more likely meant than the one that came unasked. */
        if (!*found || store->has_tables || strcmp((*found)->schema, "main") == 0)
            *found = store;
        if (store->has_tables)
            break;
    }
    return *found ? LOCKDB_OK : fail_no_database(error);
}

lockdb_status connection_store_to_write(struct connection *connection, struct store **store,
                                        lockdb_error *error)
{
    TRY(find_store(connection, store, error));
    if (sqlite3_db_readonly(connection->sql, (*store)->schema) == 1)
        return FAIL(error, LOCKDB_IO, "%s is read-only; open it to write",
                    show_bare((*store)->name).text);
    connection->has_written = true;
    table_cache_distrust(connection->cache);
    return (*store)->has_tables ? LOCKDB_OK : store_create_tables(*store, error);
}

struct connection *connection_new(sqlite3 *sql)
{
    struct connection *connection = allocate_zeroed(1, sizeof *connection);
    if (!connection)
        return NULL;
    connection->sql = sql;
    connection->references = 1;
    connection->blocks = block_cache_new();
    connection->cache = table_cache_new(connection->blocks, locate, connection);
    if (connection->cache)
        return connection;
    connection_release(connection);
    return NULL;
}

struct connection *connection_retain(struct connection *connection)
{
    connection->references++;
    return connection;
}

void connection_release(void *context)
{
    struct connection *connection = context;
    if (--connection->references > 0)
        return;
    lockdb_cache_close(connection->cache);
    free(connection->blocks);
    for (struct schema *next; connection->schemas; connection->schemas = next) {
        next = connection->schemas->next;
        free(connection->schemas);
    }
    free(connection);
}

/*
 * SQLite does not say when a statement begins, and this may be called for every row. What this
 * connection does shows in its counters at once. Others' commits show only once the file is read,
 * which is therefore done more often than any commit can be made.
 */
void connection_refresh(struct connection *connection)
{
    const uint64_t now = monotonic_us();
    const bool is_due = now - connection->checked_us >= CHECK_EVERY_US;
    uint64_t state = (uint64_t)sqlite3_total_changes64(connection->sql);
    const char *schema;
    for (int i = 0; (schema = sqlite3_db_name(connection->sql, i)); i++) {
        if (i == TEMP_SCHEMA)
            continue;
        const int transaction = sqlite3_txn_state(connection->sql, schema);
        struct store *store = is_due ? store_for(connection, schema) : NULL;
        int64_t ignored;
        unsigned version = 0;
        /* A rollback to a savepoint shows nowhere. */
        if (store &&
            (transaction == SQLITE_TXN_NONE
                 ? store_read_number(store, "PRAGMA @.data_version", &ignored, NULL) != LOCKDB_OK
                 : transaction == SQLITE_TXN_WRITE && connection->has_written))
            table_cache_distrust(connection->cache);
        sqlite3_file_control(connection->sql, schema, SQLITE_FCNTL_DATA_VERSION, &version);
        const char *file = sqlite3_db_filename(connection->sql, schema);
        state = (state * 31 + version) * 31 + (transaction == SQLITE_TXN_WRITE) +
                hash_of(file ? file : "", file ? strlen(file) : 0);
    }
    if (state != connection->state)
        table_cache_distrust(connection->cache);
    connection->state = state;
    connection->checked_us = is_due ? monotonic_us() : connection->checked_us;
}

void connection_rest(struct connection *connection)
{
    for (struct schema *schema = connection->schemas; schema; schema = schema->next)
        store_release(&schema->store);
}

lockdb_status connection_table(struct connection *connection, sqlite3_value *name,
                               lockdb_table **table, lockdb_error *error)
{
    /* An id that happens to be all digits would lose its leading zeros as a number. */
    if (sqlite3_value_type(name) != SQLITE_TEXT)
        return FAIL(error, LOCKDB_INVALID,
                    "a set's name or id must be text; put it between single quotes");
    const char *text = (const char *)sqlite3_value_text(name);
    if (!text)
        return FAIL_NO_MEMORY(error);
    return lockdb_cache_get(connection->cache, text, (size_t)sqlite3_value_bytes(name), table,
                            error);
}

lockdb_status value_code(sqlite3_value *value, const lockdb_lock *lock, lockdb_code *code,
                         lockdb_error *error)
{
    const int type = sqlite3_value_type(value);
    const lockdb_lock decimal = {lock->wheels, 10, 0};
    const double number =
        type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(value) : -1;
    if (number >= 0 && number < code_count(&decimal) && number == (lockdb_code)number) {
        *code = (lockdb_code)number;
        if (lock->slots == 10 ||
            code_read(lock, code_text(&decimal, *code).text, lock->wheels, code))
            return LOCKDB_OK;
    }
    const char *text = (const char *)sqlite3_value_text(value);
    const size_t length = text ? (size_t)sqlite3_value_bytes(value) : 0;
    if (type == SQLITE_TEXT || type == SQLITE_INTEGER)
        return code_parse(lock, text, length, code, error);
    return FAIL(error, LOCKDB_INVALID, "%s is not a code; give it as text or as a whole number",
                show_quoted(text, length).text);
}

void result_status(sqlite3_context *context, lockdb_status status, const lockdb_error *error)
{
    if (status != LOCKDB_OK) {
        sqlite3_result_error(context, error->message, -1);
        sqlite3_result_error_code(context, result_for(status));
    }
}
