/* Threads that run tasks. The pool's owner is worker 0, and works where it would else wait. */
#ifndef BASE_POOL_H
#define BASE_POOL_H

#include "lockdb.h"

/* More would only queue up behind the one reader and the one writer. */
enum { MAX_WORKERS = 32 };

struct pool;

struct task {
    void (*run)(struct task *task, uint32_t worker);
    struct task *next;
    bool is_pending;
};

/* The threads that `jobs` stands for: 0 means every processor. */
uint32_t pool_jobs(uint32_t jobs);

/* Starts no thread until there is work. NULL if out of memory. */
struct pool *pool_new(uint32_t jobs);
uint32_t pool_workers(const struct pool *pool);

/* Waits for the tasks that are running, and drops the others. */
void pool_free(struct pool *pool);

void pool_submit(struct pool *pool, struct task *task);
void pool_wait(struct pool *pool, struct task *task);

/* Submits a task that is to run at once, while the owner does something else. */
void pool_start(struct pool *pool, struct task *task);
bool pool_is_done(struct pool *pool, const struct task *task);

/* Steps 0 to count - 1, in any order and on any worker. */
struct loop {
    lockdb_status (*step)(void *context, uint32_t index, uint32_t worker, lockdb_error *error);
    void *context;
    uint32_t count;
    const lockdb_options *report_to; /* progress is reported from the owner's thread, if not NULL */
    const char *stage;
};

/* Returns the failure of the lowest step that failed. A NULL pool means this thread alone. */
lockdb_status pool_loop(struct pool *pool, const struct loop *loop, lockdb_error *error);

#endif
