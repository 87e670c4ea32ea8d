#include "upkeep/verify_record.h"

#include "base/error.h"
#include "base/memory.h"
#include "codec/codec.h"
#include "lock/proof.h"

#include <string.h>

struct inspection {
    const struct record *record;
    struct lock lock;
    int32_t *entries;
    lockdb_code *deadends; /* room for as many as the row claims, and one more */
};

static lockdb_status decode(void *context, uint32_t block, uint32_t worker, lockdb_error *error)
{
    (void)worker;
    const struct inspection *inspection = context;
    const lockdb_code first = block * BLOCK_CODES;
    const uint32_t count = block_codes(inspection->lock.codes, block);
    int32_t *entries = inspection->entries + first;
    struct decoded_block decoded;
    TRY(decode_block(&inspection->record->row.info, &inspection->lock, block,
                     &inspection->record->blocks[block], &decoded, error));
    lock_free_distances(&inspection->lock, first, count, entries);
    for (uint32_t i = 0; i < decoded.dead_count; i++)
        entries[decoded.dead[i]] = LOCKDB_DEADEND;
    for (uint32_t i = 0; i < decoded.indirect_count; i++) {
        int32_t *entry = &entries[decoded.indirect[i]];
        *entry = decoded.detour[i] ? *entry + (int32_t)decoded.detour[i] : LOCKDB_UNREACHED;
    }
    return LOCKDB_OK;
}

static lockdb_status prove(void *context, uint32_t part, uint32_t worker, lockdb_error *error)
{
    (void)worker;
    const struct inspection *inspection = context;
    lockdb_code fault;
    if (proof_holds(&inspection->lock, inspection->entries, part, &fault))
        return LOCKDB_OK;
    return FAIL_DAMAGED(error, inspection->record->row.info.id, "the distances around %s are wrong",
                        lock_code_text(&inspection->lock, fault).text);
}

static lockdb_status check_row(const struct inspection *inspection, lockdb_error *error)
{
    const struct set_row *row = &inspection->record->row;
    const int32_t *entries = inspection->entries;
    const uint32_t codes = inspection->lock.codes;
    uint32_t dead = 0;
    uint32_t reachable = 0;
    int32_t farthest = -1;
    for (size_t code = 0; code < codes; code++) {
        dead += entries[code] == LOCKDB_DEADEND;
        reachable += entries[code] >= 0;
        farthest = MAX(farthest, entries[code]);
    }
    if (dead != row->info.deadends || reachable != row->info.reachable ||
        farthest != row->info.max_distance || record_bytes(inspection->record) != row->info.bytes)
        return FAIL_DAMAGED(error, row->info.id, "its stored counts do not match its table");

    lockdb_code *next = inspection->deadends;
    for (lockdb_code code = 0; code < codes; code++) {
        *next = code;
        next += entries[code] == LOCKDB_DEADEND;
    }
    struct digest digest;
    deadends_digest(&inspection->lock, inspection->deadends, dead, &digest);
    if (strcmp(digest.id, row->info.id) != 0 || row_check_same(row, digest.tail, NULL) != LOCKDB_OK)
        return FAIL_DAMAGED(error, row->info.id, "its deadends do not match its id");
    return LOCKDB_OK;
}

static lockdb_status inspect(struct inspection *inspection, struct pool *pool,
                             const lockdb_options *report_to, lockdb_error *error)
{
    const struct loop blocks = {decode, inspection, inspection->record->block_count, report_to,
                                "decoding"};
    const struct loop parts = {prove, inspection, proof_parts(&inspection->lock), report_to,
                               "proving"};
    TRY(pool_loop(pool, &blocks, error));
    TRY(check_row(inspection, error));
    return pool_loop(pool, &parts, error);
}

lockdb_status verify_record(const struct record *record, struct pool *pool,
                            const lockdb_options *report_to, lockdb_error *error)
{
    struct inspection inspection = {.record = record};
    TRY(lock_init(&inspection.lock, &record->row.info.lock, error));
    inspection.entries = allocate(inspection.lock.codes, sizeof *inspection.entries);
    inspection.deadends = allocate((size_t)record->row.info.deadends + 1, sizeof(lockdb_code));
    const lockdb_status status = inspection.entries && inspection.deadends
                                     ? inspect(&inspection, pool, report_to, error)
                                     : FAIL_NO_MEMORY(error);
    free(inspection.entries);
    free(inspection.deadends);
    return status;
}
