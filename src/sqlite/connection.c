#include "sqlite/connection.h"

#include "base/memory.h"
#include "store/set_rows.h"

#include <string.h>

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
            strcmp(schema, "temp") == 0 ? LOCKDB_FOREIGN : locate_in(&found, name, length, error);
        met_lockdb |= status != LOCKDB_FOREIGN;
        if (status == LOCKDB_FOREIGN || status == LOCKDB_NOT_FOUND)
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
        return FAIL(error, LOCKDB_NOT_FOUND,
                    "this connection has no lockdb database; open one, or ATTACH it");
    return FAIL(error, LOCKDB_NOT_FOUND, "no set %s is stored; check the id, or build the set",
                show_quoted(name, length).text);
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

void connection_refresh(struct connection *connection)
{
    table_cache_distrust(connection->cache);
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
        return FAIL(error, LOCKDB_INVALID, "a set's id must be text; put it between single quotes");
    const char *text = (const char *)sqlite3_value_text(name);
    if (!text)
        return FAIL_NO_MEMORY(error);
    return lockdb_cache_get(connection->cache, text, (size_t)sqlite3_value_bytes(name), table,
                            error);
}
