/* Opening a database, and finding its sets. */
#include "store/database.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct set_id in_lower_case(const struct resolver *resolver)
{
    struct set_id prefix = {0};
    for (size_t i = 0; i < resolver->length; i++)
        prefix.text[i] = (char)(resolver->word[i] | 0x20); /* digits have the bit already */
    return prefix;
}

/* `row` is whole if the resolver wants that. */
static lockdb_status weigh(struct resolver *resolver, enum match rank, struct store *store,
                           const struct set_row *row, lockdb_error *error)
{
    if (rank > resolver->rank) {
        resolver->rank = rank;
        resolver->store = store;
        resolver->row = *row;
        resolver->rival[0] = '\0';
    } else if (rank == resolver->rank && strcmp(row->info.id, resolver->row.info.id) != 0) {
        memcpy(resolver->rival, row->info.id, LOCKDB_ID_SIZE);
    } else if (rank == resolver->rank) {
        return row_check_same(&resolver->row, row->digest_tail, error);
    }
    return LOCKDB_OK;
}

static lockdb_status read_set(const struct resolver *resolver, bool would_win, struct store *store,
                              const char *id, struct set_row *row, lockdb_error *error)
{
    if (!resolver->first_block || !would_win)
        return resolver->wants_row ? sets_find(store, id, row, error) : sets_have(store, id, error);
    struct blob block;
    TRY(sets_find_with_block(store, id, row, &block, error));
    free(resolver->first_block->bytes);
    *resolver->first_block = block;
    return LOCKDB_OK;
}

static lockdb_status consider(struct resolver *resolver, bool is_name, struct store *store,
                              const char *id, lockdb_error *error)
{
    struct set_row row = {0};
    const enum match rank = is_name ? MATCH_NAME : MATCH_PREFIX;
    const lockdb_status status = read_set(resolver, rank > resolver->rank, store, id, &row, error);
    memcpy(row.info.id, id, LOCKDB_ID_SIZE);
    if (status == LOCKDB_NOT_FOUND)
        return is_name ? weigh(resolver, MATCH_NAME_OF_LOST_SET, store, &row, error) : LOCKDB_OK;
    TRY(status);
    return weigh(resolver, rank, store, &row, error);
}

static lockdb_status complete_prefix(struct resolver *resolver, struct store *store,
                                     lockdb_error *error)
{
    const struct set_id prefix = in_lower_case(resolver);
    if (resolver->length == ID_DIGITS)
        return consider(resolver, false, store, prefix.text, error);
    /* Had damage hidden a name that looks like this, another set would now answer for it. */
    TRY(names_check(store, NULL, NULL, error));
    struct set_id found[2];
    size_t count;
    TRY(sets_ids_from(store, prefix.text, found, COUNT_OF(found), &count, error));
    for (size_t i = 0; i < count && strncmp(found[i].text, prefix.text, resolver->length) == 0; i++)
        TRY(consider(resolver, false, store, found[i].text, error));
    return LOCKDB_OK;
}

static lockdb_status consult(struct resolver *resolver, struct store *store, lockdb_error *error)
{
    if (!is_whole_id(resolver->word, resolver->length)) {
        struct found_name found;
        const lockdb_status status =
            names_find(store, resolver->word, resolver->length, &found, error);
        if (status != LOCKDB_NOT_FOUND)
            return status == LOCKDB_OK ? consider(resolver, true, store, found.id, error) : status;
    }
    return is_id_prefix(resolver->word, resolver->length) ? complete_prefix(resolver, store, error)
                                                          : LOCKDB_OK;
}

lockdb_status resolver_consult(struct resolver *resolver, struct store *store, lockdb_error *error)
{
    TRY(store_begin_read(store, error));
    const lockdb_status status = consult(resolver, store, error);
    store_end_read(store);
    return status;
}

lockdb_status resolver_verdict(const struct resolver *resolver, const char *where,
                               lockdb_error *error)
{
    const char *id = resolver->row.info.id;
    if (resolver->rank == MATCH_NAME_OF_LOST_SET) {
        struct found_name name;
        snprintf(name.spelling, sizeof name.spelling, "%.*s", (int)resolver->length,
                 resolver->word);
        memcpy(name.id, id, LOCKDB_ID_SIZE);
        return names_fail_lost(resolver->store->name, &name, error);
    }
    if (resolver->rival[0] && resolver->rank == MATCH_NAME)
        return FAIL(error, LOCKDB_AMBIGUOUS,
                    "the name %s is ambiguous: %s gives it to set %s, and another database to %s; "
                    "use the id, or delete one of the names",
                    show_quoted(resolver->word, resolver->length).text,
                    show_bare(resolver->store->name).text, id, resolver->rival);
    if (resolver->rival[0])
        return FAIL(error, LOCKDB_AMBIGUOUS,
                    "the id is ambiguous: it may be %s or %s; give more digits", id,
                    resolver->rival);
    if (resolver->rank != MATCH_NONE)
        return LOCKDB_OK;
    if (is_id_prefix(resolver->word, resolver->length))
        return sets_fail_missing(where, in_lower_case(resolver).text, error);
    TRY(lockdb_name_check(resolver->word, resolver->length, (char[LOCKDB_NAME_SIZE]){0}, error));
    return FAIL(
        error, LOCKDB_NOT_FOUND,
        "%s is not an id, nor the name of a stored set; check the name, or give 6 to 16 hex digits",
        show_quoted(resolver->word, resolver->length).text);
}

enum { DEFAULT_WAIT_MS = 60000 };

lockdb_status lockdb_open(const char *path, lockdb_mode mode, const lockdb_options *options,
                          lockdb **db, lockdb_error *error)
{
    *db = NULL;
    if (mode != LOCKDB_READ && mode != LOCKDB_WRITE && mode != LOCKDB_CREATE)
        return FAIL(error, LOCKDB_INVALID, "%d is not a lockdb_mode", (int)mode);
    lockdb_options chosen = options ? *options : (lockdb_options){0};
    if (chosen.wait_ms == 0)
        chosen.wait_ms = DEFAULT_WAIT_MS;

    lockdb *opened = allocate_zeroed(1, sizeof *opened);
    if (!opened)
        return FAIL_NO_MEMORY(error);
    const lockdb_status status = files_open(&opened->files, path, mode, &chosen, error);
    for (uint32_t file = 0; file < opened->files.count; file++)
        bloom_forget(&opened->bloom, &opened->files, file);
    if (status == LOCKDB_OK)
        *db = opened;
    else
        lockdb_close(opened);
    return status;
}

void lockdb_close(lockdb *db)
{
    if (!db)
        return;
    files_close(&db->files);
    free(db->bloom.bits);
    free(db->blocks);
    free(db);
}

lockdb_status database_prepare_to_write(lockdb *db, lockdb_error *error)
{
    struct store *store = database_store(db);
    if (db->files.mode == LOCKDB_READ)
        return FAIL(error, LOCKDB_INVALID, "%s: opened only to read; open it with LOCKDB_WRITE",
                    show_bare(db->files.name).text);
    database_refresh(db);
    TRY(store_keep_open(store, error));
    store->read_back = 0;
    return store->has_tables ? LOCKDB_OK : store_create_tables(store, error);
}

void database_refresh(lockdb *db)
{
    for (uint32_t file = 0; file < db->files.count; file++) {
        if (file_has_changed(&db->files.members[file])) {
            bloom_forget(&db->bloom, &db->files, file);
            db->changes++;
        }
    }
}

lockdb_status database_begin_read(lockdb *db, lockdb_error *error)
{
    database_refresh(db);
    return db->files.is_folder ? LOCKDB_OK : store_begin_read(database_store(db), error);
}

void database_end_read(lockdb *db)
{
    if (!db->files.is_folder)
        store_end_read(database_store(db));
}

lockdb_status database_version(lockdb *db, uint64_t *version, lockdb_error *error)
{
    if (!db->files.is_folder) /* SQLite notices another's commit when it next reads */
        TRY(store_ask(database_store(db), "PRAGMA @.data_version", &(int64_t){0}, error));
    *version = db->files.is_folder ? db->changes : store_version(database_store(db));
    return LOCKDB_OK;
}

lockdb_status database_look_up(lockdb *db, struct resolver *resolver, lockdb_error *error)
{
    struct files *files = &db->files;
    TRY(bloom_expect(&db->bloom, files, 1, error));
    for (uint32_t file = 0;
         (file = bloom_next(&db->bloom, resolver->word, resolver->length, file)) < files->count;
         file++)
        TRY(resolver_consult(resolver, files_store(files, file), error));
    return resolver_verdict(resolver, files->name, error);
}

lockdb_status lockdb_resolve(lockdb *db, const char *name, char id[LOCKDB_ID_SIZE],
                             lockdb_error *error)
{
    struct resolver resolver = {.word = name, .length = strlen(name)};
    database_refresh(db);
    TRY(database_look_up(db, &resolver, error));
    memcpy(id, resolver.row.info.id, LOCKDB_ID_SIZE);
    return LOCKDB_OK;
}

lockdb_status lockdb_find(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                          lockdb_error *error)
{
    struct digest digest;
    TRY(digest_of(set, &digest, error));
    memcpy(id, digest.id, LOCKDB_ID_SIZE);

    struct resolver resolver = {.word = id, .length = ID_DIGITS, .wants_row = true};
    database_refresh(db);
    TRY(database_look_up(db, &resolver, error));
    return row_check_same(&resolver.row, digest.tail, error);
}

void lockdb_on_clash(lockdb *db, lockdb_clash_fn *clashed, void *context)
{
    db->clashed = clashed;
    db->clash_context = context;
}

void database_tell_clash(lockdb *db, const struct naming *naming)
{
    db->clashes += naming->rival[0] != '\0';
    if (db->clashed && naming->rival[0])
        db->clashed(db->clash_context, naming->name, naming->rival, naming->id);
}

lockdb_status database_resolve_all(lockdb *db, const char *const *words, size_t count,
                                   struct set_id **ids, lockdb_error *error)
{
    if (!(*ids = allocate_zeroed(count, sizeof **ids)))
        return FAIL_NO_MEMORY(error);
    database_refresh(db);
    TRY(bloom_expect(&db->bloom, &db->files, count, error));
    for (size_t i = 0; i < count; i++) {
        struct resolver resolver = {.word = words[i], .length = strlen(words[i])};
        TRY(database_look_up(db, &resolver, error));
        memcpy((*ids)[i].text, resolver.row.info.id, LOCKDB_ID_SIZE);
    }
    return LOCKDB_OK;
}
