#include "store/name_map.h"

lockdb_status name_map_add(struct name_map *map, const char *name, size_t length, const char *id,
                           lockdb_error *error)
{
    if (!ARRAY_RESERVE(&map->ids, 1) || dictionary_intern(&map->names, name, length) == NO_ENTRY)
        return FAIL_NO_MEMORY(error);
    if (map->ids.count < map->names.count)
        memcpy(map->ids.items[map->ids.count++], id, LOCKDB_ID_SIZE);
    return LOCKDB_OK;
}

void name_map_clear(struct name_map *map)
{
    dictionary_clear(&map->names);
    free(map->ids.items);
    *map = (struct name_map){0};
}
