#include "build/builder.h"
#include "sqlite/extension.h"

enum {
    TEMP_SCHEMA = 1,
    CACHE_BYTES = 168 << 20, /* about 100,000 scattered sets: SQL asks a row at a time */
};

/* Kept until the connection closes, because loaded tables point to it. */
struct schema {
    struct schema *next;
    struct store store;
    uint64_t checked_in; /* an epoch */
    bool is_foreign;
    bool is_held; /* a read is open until the last scope ends */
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

/*
 * Begins to read the connection's database of that number, unless it is someone else's, which
 * gives NULL. It may be blank.
 */
static lockdb_status begin_reading(struct connection *connection, int number, struct store **store,
                                   lockdb_error *error)
{
    *store = NULL;
    if (number == TEMP_SCHEMA)
        return LOCKDB_OK;
    struct schema *schema = schema_called(connection, sqlite3_db_name(connection->sql, number));
    if (!schema)
        return FAIL_NO_MEMORY(error);
    const bool is_known = schema->checked_in == connection->epoch;
    if (is_known && schema->is_foreign)
        return LOCKDB_OK;
    lockdb_status status = store_begin_read(&schema->store, error);
    if (status == LOCKDB_OK && !is_known) {
        store_forget(&schema->store);
        if ((status = store_check_format(&schema->store, error)) != LOCKDB_OK)
            store_end_read(&schema->store);
    }
    schema->is_foreign = status == LOCKDB_FOREIGN;
    TRY(schema->is_foreign ? LOCKDB_OK : status);
    schema->checked_in = connection->epoch;
    *store = schema->is_foreign ? NULL : &schema->store;
    return LOCKDB_OK;
}

/* Takes over a read that has begun. */
static void hold_read(struct store *store)
{
    struct schema *schema = (void *)((char *)store - offsetof(struct schema, store));
    if (schema->is_held)
        store_end_read(store);
    schema->is_held = true;
}

static void end_held_reads(struct connection *connection)
{
    for (struct schema *each = connection->schemas; each; each = each->next) {
        if (each->is_held)
            store_end_read(&each->store);
        each->is_held = false;
    }
}

static lockdb_status fail_no_database(lockdb_error *error)
{
    return FAIL(error, LOCKDB_NOT_FOUND,
                "this connection has no lockdb database; open one, or ATTACH it");
}

static lockdb_status look_up(void *context, struct resolver *resolver, lockdb_error *error)
{
    struct connection *connection = context;
    bool met_lockdb = false;
    for (int i = 0; sqlite3_db_name(connection->sql, i); i++) {
        struct store *store;
        TRY(begin_reading(connection, i, &store, error));
        if (!store)
            continue;
        met_lockdb |= store->has_tables;
        hold_read(store);
        if (store->has_tables)
            TRY(resolver_consult(resolver, store, error));
    }
    if (!met_lockdb)
        return fail_no_database(error);
    /* As a number, the first digits of an id may have lost leading zeros. */
    if (resolver->rank == MATCH_NONE ||
        (connection->wants_name && resolver->rank == MATCH_PREFIX && resolver->length < ID_DIGITS))
        return FAIL(error, LOCKDB_NOT_FOUND,
                    "no set %s is stored; check the name or id%s, or build the set",
                    show_quoted(resolver->word, resolver->length).text,
                    connection->wants_name ? ", put an id between single quotes" : "");
    return resolver_verdict(resolver, resolver->store->name, error);
}

lockdb_status scope_table(struct scope *scope, sqlite3_value *name, lockdb_table **table,
                          lockdb_error *error)
{
    char digits[24];
    size_t length;
    const char *text = value_name(name, digits, &length);
    if (!text)
        return FAIL_NO_MEMORY(error);
    scope->connection->wants_name = text == digits;
    return table_cache_get(&scope->connection->tables, &scope->names, text, length, table, error);
}

/* Finds the first lockdb database, or else gives a blank one its tables. */
static lockdb_status find_store_to_write(struct connection *connection, struct store **found,
                                         lockdb_error *error)
{
    *found = NULL;
    for (int i = 0; sqlite3_db_name(connection->sql, i) && !(*found && (*found)->has_tables); i++) {
        struct store *store;
        TRY(begin_reading(connection, i, &store, error));
        if (!store)
            continue;
        store_end_read(store);
        /* A blank one that was attached is more likely meant than the one that came unasked. */
        if (!*found || store->has_tables || strcmp((*found)->schema, "main") == 0)
            *found = store;
    }
    if (!*found)
        return fail_no_database(error);
    if (sqlite3_db_readonly(connection->sql, (*found)->schema) == 1)
        return FAIL(error, LOCKDB_IO, "%s is read-only; open it to write",
                    show_bare((*found)->name).text);
    return (*found)->has_tables ? LOCKDB_OK : store_create_tables(*found, error);
}

static lockdb_status insert_set(struct store *store, const struct deadends *deadends,
                                lockdb_error *error)
{
    bool is_stored;
    struct builder builder = {0};
    TRY(kernel_choose(&builder.kernel, error));
    TRY(sets_contain(store, deadends->digest.id, deadends->digest.tail, &is_stored, error));
    if (is_stored)
        return LOCKDB_OK;
    struct record *record = NULL;
    lockdb_status status = build_record(&builder, 0, NULL, NULL, &(lockdb_lock)LOCKDB_STANDARD_LOCK,
                                        deadends, &record, error);
    if (status == LOCKDB_OK)
        status = sets_insert(store, record, &(bool){false}, error);
    record_free(record);
    builder_free(&builder);
    return status == LOCKDB_OK ? sets_read_back(store, deadends->digest.id, error) : status;
}

lockdb_status connection_add(struct connection *connection, const struct deadends *deadends,
                             const char *name, lockdb_error *error)
{
    struct store *store;
    struct naming naming = {.name = name, .id = deadends->digest.id};
    end_held_reads(connection); /* a reader that turns writer cannot wait its turn */
    TRY(find_store_to_write(connection, &store, error));
    TRY(store_begin_write(store, error));
    lockdb_status status = insert_set(store, deadends, error);
    if (status == LOCKDB_OK && *name)
        status = sets_name(store, &naming, error);
    /* For what has begun already, a name that moves keeps its meaning. */
    for (struct scope *each = connection->scopes; status == LOCKDB_OK && *naming.rival && each;
         each = each->next)
        status = name_map_add(&each->names, name, strlen(name), naming.rival, error);
    return store_end_write(store, status, error);
}

struct connection *connection_new(sqlite3 *sql)
{
    struct connection *connection = allocate(1, sizeof *connection);
    struct block_cache *blocks = connection ? block_cache_new(NULL) : NULL;
    if (!blocks) {
        free(connection);
        return NULL;
    }
    *connection = (struct connection){
        sql, .references = 1, .tables = {blocks, look_up, connection, .budget = CACHE_BYTES}};
    return connection;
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
    table_cache_clear(&connection->tables);
    free(connection->tables.blocks);
    for (struct schema *next; connection->schemas; connection->schemas = next) {
        next = connection->schemas->next;
        free(connection->schemas);
    }
    free(connection);
}

/*
 * A statement that is left prepared would keep the connection from closing. But SQLite disconnects
 * its virtual tables first, so while there is one, ours can be kept for the next question.
 */
void connection_tidy(struct connection *connection)
{
    for (struct schema *each = connection->schemas;
         each && !connection->scopes && connection->virtual_tables == 0; each = each->next)
        store_release(&each->store);
}

void scope_begin(struct scope *scope, struct connection *connection)
{
    scope->next = connection->scopes;
    scope->connection = connection_retain(connection);
    connection->scopes = scope;
    if (connection->epoch++ == 0) { /* this connects lock_table */
        sqlite3_stmt *statement = NULL;
        sqlite3_prepare_v2(connection->sql, "SELECT 1 FROM lock_table", -1, &statement, NULL);
        sqlite3_finalize(statement);
    }
}

void scope_end(struct scope *scope)
{
    struct scope **link = &scope->connection->scopes;
    while (*link != scope)
        link = &(*link)->next;
    *link = scope->next;
    name_map_clear(&scope->names);
    if (!scope->connection->scopes)
        end_held_reads(scope->connection);
    connection_tidy(scope->connection);
    connection_release(scope->connection);
}

int result_for(lockdb_status status, lockdb_error *error)
{
    if (status == LOCKDB_DAMAGED)
        error_format(error, "%s; `lockdb verify` tells how to mend it", error->message);
    return status == LOCKDB_NO_MEMORY ? SQLITE_NOMEM
           : status == LOCKDB_BUSY    ? SQLITE_BUSY
           : status == LOCKDB_STOPPED ? SQLITE_INTERRUPT
                                      : SQLITE_ERROR;
}

lockdb_status value_code(sqlite3_value *value, const lockdb_lock *lock, lockdb_code *code,
                         lockdb_error *error)
{
    const int type = sqlite3_value_type(value);
    const double number =
        type == SQLITE_INTEGER || type == SQLITE_FLOAT ? sqlite3_value_double(value) : -1;
    if (number >= 0 && number < MAX_CODES && number == (lockdb_digits)number)
        return lockdb_code_of(lock, (lockdb_digits)number, code, error);
    const char *text = (const char *)sqlite3_value_text(value);
    const size_t length = text ? (size_t)sqlite3_value_bytes(value) : 0;
    if (type == SQLITE_TEXT || type == SQLITE_INTEGER)
        return code_parse(lock, text, length, code, error);
    return FAIL(error, LOCKDB_INVALID, "%s is not a code; give it as text or as a whole number",
                show_quoted(text, length).text);
}

const char *value_name(sqlite3_value *value, char digits[24], size_t *length)
{
    const int type = sqlite3_value_type(value);
    if (type == SQLITE_INTEGER ||
        (type == SQLITE_FLOAT &&
         sqlite3_value_double(value) == (double)sqlite3_value_int64(value))) {
        *length = strlen(sqlite3_snprintf(24, digits, "%lld", sqlite3_value_int64(value)));
        return digits;
    }
    const char *text = (const char *)sqlite3_value_text(value);
    *length = (size_t)sqlite3_value_bytes(value);
    return text;
}
