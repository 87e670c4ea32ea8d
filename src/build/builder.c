#include "build/builder.h"

#include "base/error.h"
#include "codec/codec.h"

#include <string.h>

struct build {
    struct builder *builder;
    struct fresh_table table;
    struct record *record;
};

lockdb_status builder_init(struct builder *builder, lockdb_error *error)
{
    return kernel_choose(&builder->kernel, error);
}

void builder_free(struct builder *builder)
{
    for (size_t worker = 0; worker < MAX_WORKERS; worker++) {
        search_free(builder->searches[worker]);
        encoder_free(builder->encoders[worker]);
    }
}

/* Searches, and makes a record that lacks only its blocks. */
static lockdb_status begin(struct build *build, uint32_t worker, const struct lock *lock,
                           const struct deadends *deadends, const lockdb_options *options,
                           lockdb_error *error)
{
    struct search **search = &build->builder->searches[worker];
    if (!*search)
        *search = search_new(build->builder->kernel);
    if (!*search)
        return FAIL_NO_MEMORY(error);
    const struct detours *detours;
    TRY(search_table(*search, lock, deadends, options, &detours, error));

    struct set_row row = {.info = {
                              .lock = lock_spec(lock),
                              .deadends = deadends->count,
                              .reachable = detours->reachable,
                              .max_distance = detours->max_distance,
                          }};
    memcpy(row.info.id, deadends->digest.id, LOCKDB_ID_SIZE);
    memcpy(row.digest_tail, deadends->digest.tail, DIGEST_TAIL_BYTES);
    build->record = record_new(&row, lock->codes);
    if (!build->record)
        return FAIL_NO_MEMORY(error);
    build->table = (struct fresh_table){&build->record->row.info, lock, deadends, detours};
    return LOCKDB_OK;
}

static lockdb_status encode(void *context, uint32_t block, uint32_t worker, lockdb_error *error)
{
    struct build *build = context;
    struct encoder **encoder = &build->builder->encoders[worker];
    if (!*encoder)
        *encoder = encoder_new();
    if (!*encoder)
        return FAIL_NO_MEMORY(error);
    return encode_block(*encoder, &build->table, block, &build->record->blocks[block], error);
}

static lockdb_status finish(struct build *build, lockdb_status status, struct record **record)
{
    if (status == LOCKDB_OK) {
        build->record->row.info.bytes = (uint32_t)record_bytes(build->record);
        *record = build->record;
    } else {
        record_free(build->record);
    }
    return status;
}

lockdb_status build_alone(struct builder *builder, uint32_t worker, const struct lock *lock,
                          const struct deadends *deadends, struct record **record,
                          lockdb_error *error)
{
    struct build build = {.builder = builder};
    TRY(begin(&build, worker, lock, deadends, NULL, error));
    lockdb_status status = LOCKDB_OK;
    for (uint32_t block = 0; block < build.record->block_count && status == LOCKDB_OK; block++)
        status = encode(&build, block, worker, error);
    return finish(&build, status, record);
}

lockdb_status build_together(struct builder *builder, struct pool *pool,
                             const lockdb_options *options, const struct lock *lock,
                             const struct deadends *deadends, struct record **record,
                             lockdb_error *error)
{
    struct build build = {.builder = builder};
    TRY(begin(&build, 0, lock, deadends, options, error));
    const struct loop blocks = {encode, &build, build.record->block_count, options, "compressing"};
    return finish(&build, pool_loop(pool, &blocks, error), record);
}
