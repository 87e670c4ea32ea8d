#include "sqlite/connection.h"

#include "base/memory.h"

enum {
    TEMP_SCHEMA = 1,
    /*
     * Auxiliary data under a negative number belongs to the whole statement, as SQLite's JSON
     * functions have it. Were it dropped sooner, every call would count as a statement of its own.
     */
    STATEMENT_MARK = -0x4c4f434b,
};

/* Kept until the connection closes, because loaded tables point to it. */
struct schema {
    struct schema *next;
    struct store store;
    uint64_t checked_in; /* an epoch of the cache */
    bool is_foreign;
    char name[];
};

static struct schema *schema_called(struct connection *connection, const char *name)
{
    struct schema *schema = connection->schemas;
    while (schema && strcmp(schema->name, name) != 0)
        schema = schema->next;
    const size_t size = strlen(name) + 1;
    if (schema || !(schema = allocate_zeroed(1, sizeof *schema + size)))
        return schema;
    memcpy(schema->name, name, size);
    schema->store = (struct store){
        .sql = connection->sql, .schema = schema->name, .name = schema->name, .is_guest = true};
    schema->next = connection->schemas;
    connection->schemas = schema;
    return schema;
}

/* The connection's database of that number, or NULL if it is someone else's. It may be blank. */
static lockdb_status store_at(struct connection *connection, int number, struct store **store,
                              lockdb_error *error)
{
    *store = NULL;
    if (number == TEMP_SCHEMA)
        return LOCKDB_OK;
    struct schema *schema = schema_called(connection, sqlite3_db_name(connection->sql, number));
    if (!schema)
        return FAIL_NO_MEMORY(error);
    if (schema->checked_in != connection->cache->epoch) {
        const lockdb_status status = store_check_format(&schema->store, error);
        schema->is_foreign = status == LOCKDB_FOREIGN;
        TRY(schema->is_foreign ? LOCKDB_OK : status);
        schema->checked_in = connection->cache->epoch;
    }
    *store = schema->is_foreign ? NULL : &schema->store;
    return LOCKDB_OK;
}

static lockdb_status fail_no_database(lockdb_error *error)
{
    return FAIL(error, LOCKDB_NOT_FOUND,
                "this connection has no lockdb database; open one, or ATTACH it");
}

static lockdb_status locate(void *context, const char *name, size_t length,
                            struct table_source *source, lockdb_error *error)
{
    struct connection *connection = context;
    struct meaning meaning = {.word = name, .length = length, .wants_row = true};
    bool met_lockdb = false;
    for (int i = 0; sqlite3_db_name(connection->sql, i); i++) {
        struct store *store;
        TRY(store_at(connection, i, &store, error));
        if (!store || !store->has_tables)
            continue;
        met_lockdb = true;
        TRY(meaning_consult(&meaning, store, error));
    }
    if (!met_lockdb)
        return fail_no_database(error);
    if (meaning.rank == CLAIM_NONE)
        return FAIL(error, LOCKDB_NOT_FOUND,
                    "no set %s is stored; check the name or id, or build the set",
                    show_quoted(name, length).text);
    *source = (struct table_source){meaning.store, meaning.row};
    return meaning_settle(&meaning, meaning.store->name, error);
}

/* Finds the first lockdb database, with tables or else blank. */
static lockdb_status find_store(struct connection *connection, struct store **found,
                                lockdb_error *error)
{
    *found = NULL;
    for (int i = 0; sqlite3_db_name(connection->sql, i); i++) {
        struct store *store;
        TRY(store_at(connection, i, &store, error));
        if (!store)
            continue;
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

void connection_enter(struct connection *connection)
{
    connection_retain(connection)->users++;
    table_cache_distrust(connection->cache);
}

void connection_leave(void *context)
{
    struct connection *connection = context;
    connection->users--;
    connection_conclude(connection, LOCKDB_OK);
    connection_release(connection);
}

struct connection *connection_of_call(sqlite3_context *context)
{
    struct connection *connection = sqlite3_user_data(context);
    if (sqlite3_get_auxdata(context, STATEMENT_MARK) != connection) {
        connection_enter(connection);
        sqlite3_set_auxdata(context, STATEMENT_MARK, connection, connection_leave);
    }
    return connection;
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

int connection_conclude(struct connection *connection, lockdb_status status)
{
    /* A statement that is left prepared would keep the connection from closing. */
    for (struct schema *each = connection->schemas; each && connection->users == 0;
         each = each->next)
        store_release(&each->store);
    connection->has_failed |= status != LOCKDB_OK;
    switch (status) {
    case LOCKDB_OK:
        return SQLITE_OK;
    case LOCKDB_NO_MEMORY:
        return SQLITE_NOMEM;
    case LOCKDB_BUSY:
        return SQLITE_BUSY;
    case LOCKDB_STOPPED:
        return SQLITE_INTERRUPT;
    default:
        return SQLITE_ERROR;
    }
}

void conclude_call(sqlite3_context *context, lockdb_status status, const lockdb_error *error)
{
    const int result = connection_conclude(sqlite3_user_data(context), status);
    if (status != LOCKDB_OK) {
        sqlite3_result_error(context, error->message, -1);
        sqlite3_result_error_code(context, result);
    }
}
