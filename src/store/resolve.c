#include "store/resolve.h"

#include "store/name_rows.h"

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
    if (resolver->rank == MATCH_NAME_OF_LOST_SET)
        return sets_fail_missing(where, id, error);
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
