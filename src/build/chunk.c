#include "build/chunk.h"

#include "store/set_rows.h"

#include <stdlib.h>

struct job *chunk_add(struct chunk *chunk, const lockdb_set *set, uint32_t lock_codes)
{
    if (chunk->count == CHUNK_SETS || chunk->words_used + bits_words(lock_codes) > CHUNK_WORDS)
        return NULL;
    struct job *job = &chunk->jobs[chunk->count++];
    *job = (struct job){
        .lock = set->lock, .deadends.bits = chunk->words + chunk->words_used, .names = job->names};
    deadends_mark(&job->deadends, set);
    chunk->words_used += bits_words(lock_codes);
    const size_t places = MIN(set->count, lock_codes) + LIST_SLACK;
    if (lock_codes <= MOST_LISTED && chunk->places_used + places <= CHUNK_PLACES) {
        job->deadends.listed = chunk->places + chunk->places_used;
        chunk->places_used += places;
    }
    return job;
}

static void note_outcome(struct chunk *chunk, uint32_t job, lockdb_status status)
{
    if (status != LOCKDB_OK) {
        chunk->status = status;
        chunk->count = job;
    }
}

void chunk_identify(struct task *task, uint32_t worker)
{
    (void)worker;
    struct chunk *chunk = (struct chunk *)task;
    for (struct job *job = chunk->jobs; job < chunk->jobs + chunk->count; job++)
        deadends_identify(&job->deadends, &job->lock);
}

void chunk_look_up(struct chunk *chunk, struct store *store)
{
    note_outcome(chunk, 0, store_begin_read(store, &chunk->error));
    if (chunk->status != LOCKDB_OK)
        return;
    for (uint32_t i = 0; i < chunk->count; i++) {
        struct job *job = &chunk->jobs[i];
        note_outcome(chunk, i,
                     sets_contain(store, job->deadends.digest.id, job->deadends.digest.tail,
                                  &job->is_stored, &chunk->error));
    }
    store_end_read(store);
}

void chunk_build(struct task *task, uint32_t worker)
{
    struct chunk *chunk = (struct chunk *)task;
    for (uint32_t i = 0; i < chunk->count; i++) {
        struct job *job = &chunk->jobs[i];
        if (!job->is_stored)
            note_outcome(chunk, i,
                         build_record(chunk->builder, worker, NULL, NULL, &job->lock,
                                      &job->deadends, &job->record, &chunk->error));
    }
}

void chunk_empty(struct chunk *chunk)
{
    for (uint32_t i = 0; i < chunk->count; i++)
        record_free(chunk->jobs[i].record);
    chunk->count = 0;
    chunk->words_used = chunk->places_used = 0;
}

void chunk_free(struct chunk *chunk)
{
    chunk_empty(chunk);
    for (size_t i = 0; i < CHUNK_SETS; i++)
        free(chunk->jobs[i].names.items);
}
