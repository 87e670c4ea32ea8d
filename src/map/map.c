/* Gathers what a map shows. */
#include "map/map.h"

enum { MAX_MAP_CODES = 10000 };

static lockdb_status explain(struct map *map, lockdb_table *table, lockdb_error *error)
{
    TRY(lockdb_explain(table, map->target, &map->answer, &map->route, error));
    if (map->route)
        return LOCKDB_OK;
    lockdb_code *deadends;
    size_t count;
    TRY(lockdb_deadends(table, &deadends, &count, error));
    const lockdb_status status = lockdb_wall(&(lockdb_set){*map->lock, deadends, count},
                                             map->target, &map->wall, &map->wall_count, error);
    lockdb_route_free(deadends);
    return status;
}

lockdb_status lockdb_map(lockdb_table *table, const lockdb_code *target, lockdb_text_fn *write,
                         void *context, lockdb_error *error)
{
    const lockdb_info *set = lockdb_table_info(table);
    const uint32_t codes = code_count(&set->lock);
    if (codes > MAX_MAP_CODES)
        return FAIL(error, LOCKDB_INVALID,
                    "a map shows at most 10,000 codes, and this lock has %u; try `lockdb info`",
                    codes);
    int32_t entries[MAX_MAP_CODES];
    TRY(lockdb_entries(table, 0, codes, entries, error));
    struct map map = {.set = set,
                      .entries = entries,
                      .lock = &set->lock,
                      .has_target = target,
                      .target = target ? *target : 0,
                      .write = write,
                      .context = context};
    if (target)
        TRY(explain(&map, table, error));
    draw_map(&map);
    lockdb_route_free(map.route);
    lockdb_route_free(map.wall);
    return LOCKDB_OK;
}
