#include "build/builder.h"

#include "codec/codec.h"

struct encoding_job {
    struct builder *builder;
    struct fresh_table table;
    struct record *record;
    uint32_t first_worker;
};

void builder_free(struct builder *builder)
{
    for (size_t worker = 0; worker < MAX_WORKERS; worker++) {
        search_free(builder->of[worker].search);
        encoder_free(builder->of[worker].encoder);
    }
}

static lockdb_status encode(void *context, uint32_t block, uint32_t worker, lockdb_error *error)
{
    struct encoding_job *build = context;
    struct encoder **encoder = &build->builder->of[build->first_worker + worker].encoder;
    if (!*encoder && !(*encoder = encoder_new()))
        return FAIL_NO_MEMORY(error);
    return encode_block(*encoder, &build->table, block, &build->record->blocks[block], error);
}

lockdb_status build_record(struct builder *builder, uint32_t worker, struct pool *pool,
                           const lockdb_options *report_to, const lockdb_lock *lock,
                           const struct deadends *deadends, struct record **record,
                           lockdb_error *error)
{
    struct search **search = &builder->of[worker].search;
    if (!*search && !(*search = search_new(builder->kernel)))
        return FAIL_NO_MEMORY(error);
    const struct detours *detours;
    TRY(search_table(*search, lock, deadends, report_to, &detours, error));

    struct set_row row = {
        .info = {"", *lock, deadends->count, detours->reachable, detours->max_distance, 0}};
    memcpy(row.info.id, deadends->digest.id, LOCKDB_ID_SIZE);
    memcpy(row.digest_tail, deadends->digest.tail, DIGEST_TAIL_BYTES);
    struct encoding_job build = {
        builder, {&row.info, deadends, detours}, record_new(&row, code_count(lock)), worker};
    if (!build.record)
        return FAIL_NO_MEMORY(error);
    const struct loop blocks = {encode, &build, build.record->block_count, report_to,
                                "compressing"};
    const lockdb_status status = pool_loop(pool, &blocks, error);
    build.record->row.info.bytes = (uint32_t)record_bytes(build.record);
    if (status == LOCKDB_OK)
        *record = build.record;
    else
        record_free(build.record);
    return status;
}
