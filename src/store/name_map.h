/* Names with the ids that they stand for, in memory. */
#ifndef STORE_NAME_MAP_H
#define STORE_NAME_MAP_H

#include "base/dictionary.h"
#include "base/error.h"

/* A zeroed one is empty. */
struct name_map {
    struct dictionary names;
    struct {
        char (*items)[LOCKDB_ID_SIZE];
        size_t count, capacity;
    } ids;
};

/* NULL if it has no such name. */
static inline const char *name_map_find(const struct name_map *map, const char *name, size_t length)
{
    const uint32_t number = dictionary_find(&map->names, name, length);
    return number < map->ids.count ? map->ids.items[number] : NULL;
}

/* A name that it has keeps its id. */
lockdb_status name_map_add(struct name_map *map, const char *name, size_t length, const char *id,
                           lockdb_error *error);
void name_map_clear(struct name_map *map);

#endif
