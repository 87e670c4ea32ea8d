#include "upkeep/collection.h"

#include "base/utf8.h"

struct reading {
    struct collection *collection;
    lockdb *db;
    uint32_t file;
    lockdb_status status; /* of taking the names so far */
    lockdb_error *error;
};

const char *collection_id_of(const struct collection *collection, const char *name)
{
    const uint32_t number = dictionary_find(&collection->names, name, strlen(name));
    return number == NO_ENTRY
               ? NULL
               : dictionary_text(&collection->ids, collection->meanings.items[number]);
}

static lockdb_status add_set(void *context, struct store *store, const char *id,
                             lockdb_error *error)
{
    (void)store;
    const struct reading *reading = context;
    struct collection *all = reading->collection;
    const uint32_t number =
        ARRAY_RESERVE(&all->members, 1) ? dictionary_intern(&all->ids, id, ID_DIGITS) : NO_ENTRY;
    if (number == NO_ENTRY)
        return FAIL_NO_MEMORY(error);
    if (number == all->members.count)
        all->members.items[all->members.count++].is_named = false;
    all->members.items[number].file = reading->file;
    return LOCKDB_OK;
}

static lockdb_status add_name(const struct reading *reading, const struct name_row *row)
{
    struct collection *all = reading->collection;
    const uint32_t set = dictionary_find(&all->ids, row->id, ID_DIGITS);
    if (set == NO_ENTRY || all->members.items[set].file != reading->file)
        return LOCKDB_OK; /* it has lost its set, and so answers for none */
    char normal[LOCKDB_NAME_SIZE];
    const bool is_respelled = !is_ascii(row->name, row->length) &&
                              lockdb_name_check(row->name, row->length, normal, NULL) == LOCKDB_OK;
    const char *name = is_respelled ? normal : row->name;
    const uint32_t number = ARRAY_RESERVE(&all->meanings, 1)
                                ? dictionary_intern(&all->names, name, strlen(name))
                                : NO_ENTRY;
    if (number == NO_ENTRY)
        return FAIL_NO_MEMORY(reading->error);
    if (number == all->meanings.count)
        all->meanings.items[all->meanings.count++] = set;
    all->members.items[set].is_named = true;
    if (all->meanings.items[number] == set)
        return LOCKDB_OK;
    return FAIL(reading->error, LOCKDB_AMBIGUOUS,
                "%s: the name %s means both set %s and set %s; take it from one with `lockdb name "
                "--delete`",
                show_bare(reading->db->files.name).text, show_string(name).text,
                collection_id_of(all, name), row->id);
}

static void take_name(void *context, const struct name_row *row)
{
    struct reading *reading = context;
    if (reading->status == LOCKDB_OK)
        reading->status = add_name(reading, row);
}

/* A name's checksum vouches for its id. Without a name, the set's own row must. */
static lockdb_status check_unnamed(const struct reading *reading, struct store *store,
                                   uint32_t first)
{
    const struct collection *all = reading->collection;
    for (uint32_t set = first; set < all->ids.count; set++) {
        if (all->members.items[set].is_named)
            continue;
        struct set_row row;
        const char *id = dictionary_text(&all->ids, set);
        const lockdb_status status = sets_find(store, id, &row, reading->error);
        TRY(status == LOCKDB_NOT_FOUND ? sets_fail_unindexed(id, reading->error) : status);
    }
    return LOCKDB_OK;
}

/* Inside a read. */
static lockdb_status read_file(struct reading *reading, struct store *store)
{
    const uint32_t first = reading->collection->ids.count;
    TRY(store_check_format(store, reading->error));
    TRY(sets_visit(store, add_set, reading, &reading->db->files.options, reading->error));
    TRY(names_check(store, take_name, reading, reading->error));
    TRY(reading->status);
    return check_unnamed(reading, store, first);
}

lockdb_status collection_read(struct collection *collection, lockdb *db, lockdb_error *error)
{
    struct reading reading = {collection, db, .error = error};
    for (; reading.file < db->files.count; reading.file++) {
        struct store *store = files_store(&db->files, reading.file);
        TRY(store_begin_read(store, error));
        const lockdb_status status = read_file(&reading, store);
        store_end_read(store);
        TRY(status);
    }
    return LOCKDB_OK;
}

void collection_clear(struct collection *collection)
{
    dictionary_clear(&collection->ids);
    dictionary_clear(&collection->names);
    free(collection->members.items);
    free(collection->meanings.items);
    *collection = (struct collection){0};
}
