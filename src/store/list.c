/*
 * Listing and exporting sets, with their names. Each file is copied to a spool in one read, and the
 * sets are visited from there. The copies of a set that several files hold come out side by side.
 */
#include "codec/codec.h"
#include "store/database.h"
#include "store/name_map.h"
#include "store/spool.h"

/* The names that one set has in any file. */
struct name_pile {
    struct byte_array texts;
    ARRAY_OF(const char *) order;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Leaves each name in `order` once, in order, and empties the pile for the next set. */
static lockdb_status pile_sort(struct name_pile *pile, lockdb_error *error)
{
    size_t count = 0;
    for (size_t at = 0; at < pile->texts.count; at += strlen(pile->texts.items + at) + 1) {
        pile->order.count = count;
        if (!ARRAY_RESERVE(&pile->order, 1))
            return FAIL_NO_MEMORY(error);
        pile->order.items[count++] = pile->texts.items + at;
    }
    const char **names = pile->order.items;
    if (count > 1)
        qsort((void *)names, count, sizeof *names, compare_names);
    pile->texts.count = pile->order.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(names[i - 1], names[i]) != 0)
            names[pile->order.count++] = names[i];
    }
    return LOCKDB_OK;
}

static lockdb_status pile_visit(struct name_pile *pile, lockdb_name_fn *visit, void *context,
                                lockdb_error *error)
{
    TRY(pile_sort(pile, error));
    for (size_t i = 0; i < pile->order.count; i++)
        visit(context, pile->order.items[i]);
    return LOCKDB_OK;
}

static void pile_free(struct name_pile *pile)
{
    free(pile->texts.items);
    free((void *)pile->order.items);
}

/* Inside a read. LOCKDB_NOT_FOUND if the file lacks the set. */
static lockdb_status read_names_of_set(struct store *store, const char *id,
                                       struct byte_array *names, lockdb_error *error)
{
    TRY(sets_have(store, id, error));
    TRY(names_read(store, id, names, error));
    return names_check(store, NULL, NULL, error);
}

static lockdb_status gather_names(lockdb *db, const char *id, struct name_pile *pile,
                                  lockdb_error *error)
{
    for (uint32_t file = 0; (file = bloom_next(&db->bloom, id, strlen(id), file)) < db->files.count;
         file++) {
        struct store *store = files_store(&db->files, file);
        TRY(store_begin_read(store, error));
        const lockdb_status status = read_names_of_set(store, id, &pile->texts, error);
        store_end_read(store);
        if (status != LOCKDB_NOT_FOUND)
            TRY(status);
    }
    return LOCKDB_OK;
}

lockdb_status lockdb_names(lockdb *db, const char *id, lockdb_name_fn *visit, void *context,
                           lockdb_error *error)
{
    struct name_pile pile = {0};
    database_refresh(db);
    const lockdb_status gathered = gather_names(db, id, &pile, error);
    const lockdb_status visited = pile_visit(&pile, visit, context, error);
    pile_free(&pile);
    return visited == LOCKDB_OK ? gathered : visited;
}

struct listing {
    lockdb *db;
    lockdb_info_fn *visit; /* with `named`, unless that is NULL; or else `export` alone */
    lockdb_name_fn *named;
    lockdb_set_fn *export;
    void *context;

    struct set_id *chosen; /* NULL for all; a `key` counts the files that have the set */
    size_t chosen_count;

    struct spool spool;
    struct name_map exported; /* in the spelling that `build` will give them */
    struct name_pile pile;
    struct code_array deadends;
};

/* Fails unless `build` can give this name to this set, beside all the others. */
static lockdb_status note_exported_name(struct listing *listing, const char *name, const char *id,
                                        lockdb_error *error)
{
    const char *where = listing->db->files.name;
    char normal[LOCKDB_NAME_SIZE];
    if (lockdb_name_check(name, strlen(name), normal, NULL) != LOCKDB_OK)
        return FAIL(error, LOCKDB_AMBIGUOUS,
                    "%s: the name %s of set %s can no longer be given, so no build could restore "
                    "it; take it away with `lockdb name --delete`",
                    show_bare(where).text, show_string(name).text, id);
    TRY(name_map_add(&listing->exported, normal, strlen(normal), id, error));
    const char *first = name_map_find(&listing->exported, normal, strlen(normal));
    if (strcmp(first, id) == 0)
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_AMBIGUOUS,
                "%s: the name %s means both set %s and set %s, so no build could restore it; %s",
                show_bare(where).text, show_string(name).text, first, id,
                listing->db->files.is_folder
                    ? "merge the folder with --names ours or --names theirs, and export that"
                    : "it has two spellings, so take one away with `lockdb name --delete`");
}

/* Inside a read. LOCKDB_NOT_FOUND if the file lacks the set. */
static lockdb_status spool_set(struct listing *listing, struct store *store, const char *id,
                               int64_t rank, lockdb_error *error)
{
    struct byte_array *names = &listing->pile.texts;
    struct record *record = NULL;
    struct set_row row = {0};
    TRY(listing->export ? sets_read_record(store, id, &record, error)
                        : sets_find(store, id, &row, error));
    const bool wants_names = store->has_names && (listing->named || listing->export);
    lockdb_status status = wants_names ? names_read(store, id, names, error) : LOCKDB_OK;
    for (size_t at = 0; status == LOCKDB_OK && listing->export && at < names->count;
         at += strlen(names->items + at) + 1)
        status = note_exported_name(listing, names->items + at, id, error);
    if (status == LOCKDB_OK)
        status =
            spool_add(&listing->spool, rank, record ? &record->row : &row, names, record, error);
    names->count = 0;
    record_free(record);
    return status;
}

/* Sorts as the id does. */
static int64_t rank_of_id(const char *id)
{
    return (int64_t)(strtoull(id, NULL, 16) ^ UINT64_C(1) << 63);
}

static lockdb_status spool_indexed(void *listing, struct store *store, const char *id,
                                   lockdb_error *error)
{
    const lockdb_status status = spool_set(listing, store, id, rank_of_id(id), error);
    return status == LOCKDB_NOT_FOUND ? sets_fail_unindexed(id, error) : status;
}

static lockdb_status spool_chosen(struct listing *listing, uint32_t file, lockdb_error *error)
{
    const lockdb *db = listing->db;
    for (size_t i = 0; i < listing->chosen_count; i++) {
        struct set_id *id = &listing->chosen[i];
        if (bloom_next(&db->bloom, id->text, ID_DIGITS, file) != file)
            continue;
        const lockdb_status status =
            spool_set(listing, files_store(&db->files, file), id->text, (int64_t)i, error);
        if (status != LOCKDB_NOT_FOUND)
            TRY(status);
        id->key += status == LOCKDB_OK;
    }
    return LOCKDB_OK;
}

/* Inside a read. */
static lockdb_status spool_file(struct listing *listing, uint32_t file, lockdb_error *error)
{
    struct store *store = files_store(&listing->db->files, file);
    TRY(store_check_format(store, error));
    TRY(names_look_for_table(store, error));
    TRY(listing->chosen
            ? spool_chosen(listing, file, error)
            : sets_visit(store, spool_indexed, listing, &listing->db->files.options, error));
    return listing->named || listing->export ? names_check(store, NULL, NULL, error) : LOCKDB_OK;
}

static lockdb_status spool_files(struct listing *listing, const char *const *words,
                                 lockdb_error *error)
{
    lockdb *db = listing->db;
    if (listing->chosen_count > 0)
        TRY(database_resolve_all(db, words, listing->chosen_count, &listing->chosen, error));
    for (uint32_t file = 0; file < db->files.count; file++) {
        TRY(store_begin_read(files_store(&db->files, file), error));
        const lockdb_status status = spool_file(listing, file, error);
        store_end_read(files_store(&db->files, file));
        TRY(status);
    }
    for (size_t i = 0; i < listing->chosen_count; i++) {
        if (listing->chosen[i].key == 0)
            return sets_fail_missing(db->files.name, listing->chosen[i].text, error);
    }
    return LOCKDB_OK;
}

static lockdb_status decode_deadends(const struct spooled_set *set, struct code_array *deadends,
                                     lockdb_error *error)
{
    deadends->count = 0;
    size_t at = 0;
    for (uint32_t block = 0; at < set->blocks.count; block++) {
        const struct blob blob = spooled_block(set, &at);
        struct decoded_block decoded;
        TRY(decode_block(&set->row.info, block, &blob, &decoded, error));
        if (!ARRAY_RESERVE(deadends, decoded.dead_count))
            return FAIL_NO_MEMORY(error);
        for (uint32_t i = 0; i < decoded.dead_count; i++)
            deadends->items[deadends->count++] = block * BLOCK_CODES + decoded.dead[i];
    }
    return LOCKDB_OK;
}

/* Its names are on the pile. */
static lockdb_status visit_set(struct listing *listing, const struct spooled_set *set,
                               lockdb_error *error)
{
    const lockdb_info *info = &set->row.info;
    struct name_pile *pile = &listing->pile;
    if (!listing->export) {
        if (!listing->visit(listing->context, info))
            return FAIL_STOPPED(error);
        return listing->named ? pile_visit(pile, listing->named, listing->context, error)
                              : LOCKDB_OK;
    }
    TRY(decode_deadends(set, &listing->deadends, error));
    TRY(pile_sort(pile, error));
    const lockdb_set whole = {info->lock, listing->deadends.items, listing->deadends.count};
    return listing->export(listing->context, info->id, &whole, pile->order.items, pile->order.count)
               ? LOCKDB_OK
               : FAIL_STOPPED(error);
}

/* A set is visited once the next shows that no other file has more names for it. */
static lockdb_status visit_spooled(struct listing *listing, struct spooled_set *set,
                                   struct spooled_set *next, lockdb_error *error)
{
    lockdb_status status = spool_next(&listing->spool, set, error);
    while (status == LOCKDB_OK) {
        if (!byte_array_append(&listing->pile.texts, set->names.items, set->names.count))
            return FAIL_NO_MEMORY(error);
        if ((status = spool_next(&listing->spool, next, error)) != LOCKDB_NOT_FOUND)
            TRY(status);
        if (status == LOCKDB_OK && next->rank == set->rank)
            TRY(row_check_same(&set->row, next->row.digest_tail, error));
        else
            TRY(visit_set(listing, set, error));
        struct spooled_set *const done = set;
        set = next;
        next = done;
    }
    return status == LOCKDB_NOT_FOUND ? LOCKDB_OK : status;
}

static lockdb_status fill_spool(struct listing *listing, const char *const *words,
                                lockdb_error *error)
{
    TRY(spool_open(&listing->spool, error));
    TRY(database_begin_read(listing->db, error));
    const lockdb_status status = spool_files(listing, words, error);
    database_end_read(listing->db);
    return status;
}

static lockdb_status list(struct listing *listing, const char *const *words, lockdb_error *error)
{
    struct spooled_set sets[2] = {0};
    lockdb_status status = fill_spool(listing, words, error);
    name_map_clear(&listing->exported);
    if (status == LOCKDB_OK ||
        status == LOCKDB_DAMAGED) { /* what came before the damage is right */
        const lockdb_status visited = visit_spooled(listing, &sets[0], &sets[1], error);
        status = visited == LOCKDB_OK ? status : visited;
    }
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        free(sets[i].names.items);
        free(sets[i].blocks.items);
    }
    spool_close(&listing->spool);
    pile_free(&listing->pile);
    free(listing->deadends.items);
    free(listing->chosen);
    return status;
}

lockdb_status lockdb_export(lockdb *db, const char *const *names, size_t count,
                            lockdb_set_fn *visit, void *context, lockdb_error *error)
{
    struct listing listing = {db, .export = visit, .context = context, .chosen_count = count};
    return list(&listing, names, error);
}

lockdb_status lockdb_list_named(lockdb *db, lockdb_info_fn *visit, lockdb_name_fn *named,
                                void *context, lockdb_error *error)
{
    return list(&(struct listing){db, .visit = visit, .named = named, .context = context}, NULL,
                error);
}

lockdb_status lockdb_list(lockdb *db, lockdb_info_fn *visit, void *context, lockdb_error *error)
{
    return lockdb_list_named(db, visit, NULL, context, error);
}
