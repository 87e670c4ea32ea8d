#include "base/pool.h"

#include "base/memory.h"
#include "base/progress.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* The codec and the proof keep whole blocks on the stack, which is too much for musl's default. */
enum { STACK_BYTES = 1 << 20 };

struct pool {
    pthread_mutex_t mutex;
    pthread_cond_t submitted, finished;
    struct task *first, *last;
    bool is_closing;
    uint32_t workers;  /* the most there may be, the owner included */
    uint32_t started;  /* threads */
    uint32_t numbered; /* threads that have taken a worker's number */
    pthread_t threads[MAX_WORKERS];
};

uint32_t pool_jobs(uint32_t jobs)
{
    if (jobs > 0)
        return jobs;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

struct pool *pool_new(uint32_t jobs)
{
    jobs = pool_jobs(jobs);
    struct pool *pool = allocate(1, sizeof *pool);
    if (pool)
        *pool = (struct pool){
            .mutex = PTHREAD_MUTEX_INITIALIZER,
            .submitted = PTHREAD_COND_INITIALIZER,
            .finished = PTHREAD_COND_INITIALIZER,
            .workers = MIN(jobs, MAX_WORKERS),
        };
    return pool;
}

uint32_t pool_workers(const struct pool *pool)
{
    return pool->workers;
}

/* Called with the mutex held, which it lets go of while the task runs. */
static void run_first(struct pool *pool, uint32_t worker)
{
    struct task *task = pool->first;
    pool->first = task->next;
    pthread_mutex_unlock(&pool->mutex);
    task->run(task, worker);
    pthread_mutex_lock(&pool->mutex);
    task->is_pending = false;
    pthread_cond_signal(&pool->finished);
}

static void *serve(void *context)
{
    struct pool *pool = context;
    pthread_mutex_lock(&pool->mutex);
    const uint32_t worker = ++pool->numbered;
    while (!pool->is_closing) {
        if (pool->first)
            run_first(pool, worker);
        else
            pthread_cond_wait(&pool->submitted, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
    return NULL;
}

/* Failure costs only speed, since the owner runs whatever no thread does. */
static void start_thread(struct pool *pool)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    /* Signals belong to the program's own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pool->started += pthread_create(&pool->threads[pool->started], &attributes, serve, pool) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

void pool_submit(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    const bool has_backlog = pool->first != NULL;
    task->next = NULL;
    task->is_pending = true;
    *(has_backlog ? &pool->last->next : &pool->first) = task;
    pool->last = task;
    pthread_cond_signal(&pool->submitted);
    pthread_mutex_unlock(&pool->mutex);
    if (has_backlog && pool->started + 1 < pool->workers)
        start_thread(pool);
}

void pool_start(struct pool *pool, struct task *task)
{
    pool_submit(pool, task);
    if (pool->started == 0)
        start_thread(pool);
}

bool pool_is_done(struct pool *pool, const struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    const bool is_done = !task->is_pending;
    pthread_mutex_unlock(&pool->mutex);
    return is_done;
}

void pool_wait(struct pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->mutex);
    while (task->is_pending) {
        if (pool->first)
            run_first(pool, 0);
        else
            pthread_cond_wait(&pool->finished, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}

void pool_free(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->mutex);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->submitted);
    pthread_mutex_unlock(&pool->mutex);
    for (uint32_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->submitted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

/* One worker's share of a loop: it takes the next step until none is left or one fails. */
struct share {
    struct task task;
    const struct loop *loop;
    atomic_uint *next;
    uint32_t index;
    lockdb_status status;
    lockdb_error error;
};

static void run_share(struct task *task, uint32_t worker)
{
    struct share *share = (struct share *)task;
    const struct loop *loop = share->loop;
    const lockdb_options *options = worker == 0 ? loop->report_to : NULL;
    while (share->status == LOCKDB_OK &&
           (share->index = atomic_fetch_add(share->next, 1)) < loop->count) {
        share->status =
            progress_report(options, loop->stage, share->index, loop->count, &share->error);
        if (share->status == LOCKDB_OK)
            share->status = loop->step(loop->context, share->index, worker, &share->error);
    }
    atomic_store(share->next, loop->count);
}

lockdb_status pool_loop(struct pool *pool, const struct loop *loop, lockdb_error *error)
{
    const uint32_t count = pool ? MAX(1, MIN(pool->workers, loop->count)) : 1;
    atomic_uint next = 0;
    struct share shares[MAX_WORKERS];
    for (uint32_t i = 0; i < count; i++)
        shares[i] = (struct share){.task.run = run_share, .loop = loop, .next = &next};
    for (uint32_t i = 1; i < count; i++) {
        pool_submit(pool, &shares[i].task);
        if (pool->started < i)
            start_thread(pool);
    }
    run_share(&shares[0].task, 0);

    const struct share *worst = &shares[0];
    for (uint32_t i = 1; i < count; i++) {
        pool_wait(pool, &shares[i].task);
        if (shares[i].status != LOCKDB_OK &&
            (worst->status == LOCKDB_OK || shares[i].index < worst->index))
            worst = &shares[i];
    }
    return error_pass_on(worst->status, &worst->error, error);
}
