#include "store/database.h"
#include "upkeep/set_scan.h"

lockdb_status lockdb_verify(lockdb *db, const char *const *names, size_t count,
                            lockdb_damage_fn *damaged, void *context, lockdb_error *error)
{
    struct set_scan scan = {.db = db,
                            .options = &db->files.options,
                            .stage = "verifying",
                            .checks_file_first = true,
                            .damaged = damaged,
                            .damage_context = context};
    TRY(scan_sets(&scan, names, count, error));
    return scan_verdict(&scan, "", error);
}
