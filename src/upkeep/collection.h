/* What a database or a folder holds: its ids and names, in memory, without any table. */
#ifndef UPKEEP_COLLECTION_H
#define UPKEEP_COLLECTION_H

#include "store/database.h"

struct member {
    uint32_t file; /* the last that has it */
    bool is_named;
};

/* Starts zeroed. */
struct collection {
    struct dictionary ids, names;    /* the names are in NFC, however they are stored */
    ARRAY_OF(struct member) members; /* by the number of an id */
    struct code_array meanings;      /* by the number of a name: that of its id */
};

/* Sees each file at one moment. Fails if a name means two sets. Clear it even then. */
lockdb_status collection_read(struct collection *collection, lockdb *db, lockdb_error *error);
void collection_clear(struct collection *collection);

/* NULL if it has no such name, which must be in NFC. */
const char *collection_id_of(const struct collection *collection, const char *name);

static inline bool collection_has(const struct collection *collection, const char *id)
{
    return dictionary_find(&collection->ids, id, ID_DIGITS) != NO_ENTRY;
}

#endif
