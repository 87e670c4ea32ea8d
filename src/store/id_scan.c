#include "store/id_scan.h"

#include <string.h>

lockdb_status id_scan_page(struct id_scan *scan, struct store *store, struct set_id *ids,
                           size_t capacity, size_t *count, lockdb_error *error)
{
    size_t found;
    const lockdb_status status = sets_ids_from(store, scan->lowest, ids, capacity, &found, error);
    /* Keeping only ids that ascend makes the scan end, whatever the index holds. */
    *count = 0;
    for (size_t i = 0; i < found; i++) {
        if (strcmp(ids[i].text, *count ? ids[*count - 1].text : scan->lowest) > 0)
            ids[(*count)++] = ids[i];
        else
            scan->met_garbage = true;
    }
    if (*count > 0)
        return LOCKDB_OK; /* a failure comes up again on the next page */
    if (status == LOCKDB_OK && scan->met_garbage)
        return FAIL(error, LOCKDB_DAMAGED, "%s: some ids are damaged; " FILE_CURE,
                    show_bare(store->name).text);
    return status;
}

void id_scan_pass(struct id_scan *scan, const struct set_id *id)
{
    memcpy(scan->lowest, id->text, ID_DIGITS);
    scan->lowest[ID_DIGITS] = '+'; /* any suffix sorts after the id and before the next */
}
