#include "store/meaning.h"

#include "lock/name.h"
#include "store/name_rows.h"

#include <stdlib.h>
#include <string.h>

static struct set_id in_lower_case(const struct meaning *meaning)
{
    struct set_id prefix = {0};
    for (size_t i = 0; i < meaning->length; i++)
        prefix.text[i] = (char)(meaning->word[i] | 0x20); /* digits have the bit already */
    return prefix;
}

/* `row` is whole if the meaning wants that. */
static lockdb_status weigh(struct meaning *meaning, enum claim_rank rank, struct store *store,
                           const struct set_row *row, lockdb_error *error)
{
    if (rank > meaning->rank) {
        meaning->rank = rank;
        meaning->store = store;
        meaning->row = *row;
        meaning->rival[0] = '\0';
    } else if (rank == meaning->rank && strcmp(row->info.id, meaning->row.info.id) != 0) {
        memcpy(meaning->rival, row->info.id, LOCKDB_ID_SIZE);
    } else if (rank == meaning->rank) {
        return row_check_same(&meaning->row, row->digest_tail, error);
    }
    return LOCKDB_OK;
}

static lockdb_status read_set(const struct meaning *meaning, bool would_win, struct store *store,
                              const char *id, struct set_row *row, lockdb_error *error)
{
    if (!meaning->first_block || !would_win)
        return meaning->wants_row ? sets_find(store, id, row, error) : sets_have(store, id, error);
    struct blob block;
    TRY(sets_find_with_block(store, id, row, &block, error));
    free(meaning->first_block->bytes);
    *meaning->first_block = block;
    return LOCKDB_OK;
}

static lockdb_status claim(struct meaning *meaning, bool is_name, struct store *store,
                           const char *id, lockdb_error *error)
{
    struct set_row row = {0};
    const enum claim_rank rank = is_name ? CLAIM_NAME : CLAIM_PREFIX;
    const lockdb_status status = read_set(meaning, rank > meaning->rank, store, id, &row, error);
    memcpy(row.info.id, id, LOCKDB_ID_SIZE);
    if (status == LOCKDB_NOT_FOUND)
        return is_name ? weigh(meaning, CLAIM_NAME_OF_LOST_SET, store, &row, error) : LOCKDB_OK;
    TRY(status);
    return weigh(meaning, rank, store, &row, error);
}

static lockdb_status complete_prefix(struct meaning *meaning, struct store *store,
                                     lockdb_error *error)
{
    const struct set_id prefix = in_lower_case(meaning);
    if (meaning->length == ID_DIGITS)
        return claim(meaning, false, store, prefix.text, error);
    /* Had damage hidden a name that looks like this, another set would now answer for it. */
    TRY(names_check(store, NULL, NULL, error));
    struct set_id found[2];
    size_t count;
    TRY(sets_ids_from(store, prefix.text, found, COUNT_OF(found), &count, error));
    for (size_t i = 0; i < count && strncmp(found[i].text, prefix.text, meaning->length) == 0; i++)
        TRY(claim(meaning, false, store, found[i].text, error));
    return LOCKDB_OK;
}

static lockdb_status consult(struct meaning *meaning, struct store *store, lockdb_error *error)
{
    if (name_check(meaning->word, meaning->length, NULL) == LOCKDB_OK) {
        char id[LOCKDB_ID_SIZE];
        const lockdb_status status = names_find(store, meaning->word, meaning->length, id, error);
        meaning->met_names |= store->has_names;
        if (status != LOCKDB_NOT_FOUND)
            return status == LOCKDB_OK ? claim(meaning, true, store, id, error) : status;
    }
    return is_id_prefix(meaning->word, meaning->length) ? complete_prefix(meaning, store, error)
                                                        : LOCKDB_OK;
}

lockdb_status meaning_consult(struct meaning *meaning, struct store *store, lockdb_error *error)
{
    TRY(store_begin_read(store, error));
    const lockdb_status status = consult(meaning, store, error);
    store_end_read(store);
    return status;
}

lockdb_status meaning_settle(const struct meaning *meaning, const char *where, lockdb_error *error)
{
    const char *id = meaning->row.info.id;
    if (meaning->rank == CLAIM_NAME_OF_LOST_SET)
        return sets_fail_missing(where, id, error);
    if (meaning->rival[0] && meaning->rank == CLAIM_NAME)
        return FAIL(error, LOCKDB_AMBIGUOUS,
                    "the name %s is ambiguous: %s gives it to set %s, and another database to %s; "
                    "use the id, or delete one of the names",
                    show_quoted(meaning->word, meaning->length).text,
                    show_bare(meaning->store->name).text, id, meaning->rival);
    if (meaning->rival[0])
        return FAIL(error, LOCKDB_AMBIGUOUS,
                    "the id is ambiguous: it may be %s or %s; give more digits", id,
                    meaning->rival);
    if (meaning->rank != CLAIM_NONE)
        return LOCKDB_OK;
    if (is_id_prefix(meaning->word, meaning->length))
        return sets_fail_missing(where, in_lower_case(meaning).text, error);
    /* Where there are no names, such a word can only be a mistake. */
    const bool may_be_name =
        meaning->met_names && name_check(meaning->word, meaning->length, NULL) == LOCKDB_OK;
    return FAIL(
        error, may_be_name ? LOCKDB_NOT_FOUND : LOCKDB_INVALID,
        "%s is not an id, nor the name of a stored set; check the name, or give 6 to 16 hex digits",
        show_quoted(meaning->word, meaning->length).text);
}
