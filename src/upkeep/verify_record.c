#include "upkeep/verify_record.h"

#include "base/progress.h"
#include "codec/codec.h"

struct proving {
    const struct verifier *verifier;
    const char *id;
    int32_t farthest[MAX_WORKERS];
};

static lockdb_status fail_counts(const char *id, lockdb_error *error)
{
    return FAIL_DAMAGED(error, id, "its stored counts do not match its table");
}

/* Enters every block in the proof, and checks all of the row but its greatest distance. */
static lockdb_status enter_blocks(const struct verifier *verifier, const struct record *record,
                                  const lockdb_options *report_to, lockdb_error *error)
{
    const lockdb_info *set = &record->row.info;
    struct digester digester;
    digest_begin(&digester, &set->lock);
    uint32_t dead = 0;
    uint32_t unreached = 0;
    for (uint32_t block = 0; block < record->block_count; block++) {
        struct decoded_block lists;
        TRY(progress_report(report_to, "decoding", block, record->block_count, error));
        TRY(decode_block(set, block, &record->blocks[block], &lists, error));
        const lockdb_code first = block * BLOCK_CODES;
        proof_enter(verifier->proof,
                    &(struct block_lists){first, lists.size, lists.dead_count, lists.indirect_count,
                                          lists.dead, lists.indirect, lists.detour});
        digest_add(&digester, first, lists.dead, lists.dead_count);
        dead += lists.dead_count;
        for (uint32_t i = 0; i < lists.indirect_count; i++)
            unreached += lists.detour[i] == 0;
    }
    if (dead != set->deadends || code_count(&set->lock) - dead - unreached != set->reachable ||
        record_bytes(record) != set->bytes)
        return fail_counts(set->id, error);
    const struct digest digest = digest_end(&digester);
    if (strcmp(digest.id, set->id) != 0 ||
        row_check_same(&record->row, digest.tail, NULL) != LOCKDB_OK)
        return FAIL_DAMAGED(error, set->id, "its deadends do not match its id");
    return LOCKDB_OK;
}

static lockdb_status prove_part(void *context, uint32_t part, uint32_t worker, lockdb_error *error)
{
    struct proving *proving = context;
    int32_t farthest = proving->farthest[worker];
    lockdb_code fault;
    if (!proof_holds(proving->verifier->proof, part, &farthest, &fault))
        return FAIL_DAMAGED(error, proving->id, "the distances around %s are wrong",
                            code_text(&proving->verifier->lock, fault).text);
    proving->farthest[worker] = farthest;
    return LOCKDB_OK;
}

lockdb_status verify_record(struct verifier *verifier, const struct record *record,
                            struct pool *pool, const lockdb_options *report_to, lockdb_error *error)
{
    const lockdb_info *set = &record->row.info;
    if (!verifier->proof || !is_same_lock(&verifier->lock, &set->lock)) {
        proof_free(verifier->proof);
        *verifier = (struct verifier){set->lock, proof_new(&set->lock)};
        if (!verifier->proof)
            return FAIL_NO_MEMORY(error);
    }
    TRY(enter_blocks(verifier, record, report_to, error));

    /* Starting just short of the claim spares looking at the nearer codes, and still tests it. */
    struct proving proving = {.verifier = verifier, .id = set->id};
    int32_t farthest = MAX(set->max_distance - 1, -1);
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        proving.farthest[worker] = farthest;
    const struct loop parts = {prove_part, &proving, proof_parts(verifier->proof), report_to,
                               "proving"};
    TRY(pool_loop(pool, &parts, error));
    for (size_t worker = 0; worker < MAX_WORKERS; worker++)
        farthest = MAX(farthest, proving.farthest[worker]);
    return farthest == set->max_distance ? LOCKDB_OK : fail_counts(set->id, error);
}
