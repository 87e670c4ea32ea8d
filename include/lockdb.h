/*
 * lockdb: stored distance tables for the "Open the Lock" puzzle.
 *
 *     const lockdb_code deadends[] = {201, 101, 102, 1212, 2002};
 *     const lockdb_set set = {LOCKDB_STANDARD_LOCK, deadends, 5};
 *
 *     lockdb_open("lock.db", LOCKDB_CREATE, NULL, &db, &error);
 *     lockdb_add(db, &set, id, &error);
 *     lockdb_load(db, id, &table, &error);
 *     lockdb_distance(table, 202, &distance, &error);    // 6
 *
 * Failure. A call that can fail returns a lockdb_status and, if its `error` is not NULL, explains
 * itself there. A handle that it was to make is then NULL; other results are unspecified unless
 * the call says more. The library never prints or exits. Calls that free accept NULL.
 *
 * Threads. A database and the tables, caches and batches made from it belong to one thread at a
 * time, and callbacks run on that thread. Separate database handles are independent, even on one
 * file. Calls that take no handle are safe anywhere.
 */
#ifndef LOCKDB_H
#define LOCKDB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef LOCKDB_API
#define LOCKDB_API __attribute__((visibility("default")))
#endif

#define LOCKDB_VERSION "3.0.0"

/* Results */

/* Later releases may add values: treat any that you do not know as a failure. */
typedef enum lockdb_status {
    LOCKDB_OK = 0,
    LOCKDB_INVALID = 1,   /* a bad lock, code, id or other argument */
    LOCKDB_NOT_FOUND = 2, /* no such set */
    LOCKDB_AMBIGUOUS = 3, /* several ids have this prefix, or several sets of a folder this name */
    LOCKDB_COLLISION = 4, /* a different set is stored under this id */
    LOCKDB_FOREIGN = 5,   /* not a lockdb database */
    LOCKDB_NEWER = 6,     /* written in a later format */
    LOCKDB_DAMAGED = 7,   /* lockdb_verify tells how to mend it */
    LOCKDB_BUSY = 8,      /* another connection held the database for too long */
    LOCKDB_IO = 9,        /* a missing file, a failed read or write, a full disk */
    LOCKDB_NO_MEMORY = 10,
    LOCKDB_STOPPED = 11, /* a callback asked to stop */
    LOCKDB_CLASH = 12    /* a name means one set here and another in the source of a merge */
} lockdb_status;

typedef struct lockdb_error {
    char message[1024]; /* one line for people, free of control characters */
} lockdb_error;

/* The LOCKDB_VERSION of the library that is running. */
LOCKDB_API const char *lockdb_version(void);

/* Names the search kernel in use. Fails if $LOCKDB_KERNEL asks for one that cannot run here. */
LOCKDB_API lockdb_status lockdb_kernel(const char **name, lockdb_error *error);

/* The puzzle */

/* A code's digits as one number in base `slots`: on the standard lock, "0202" is 202. */
typedef uint32_t lockdb_code;

typedef struct lockdb_lock {
    uint32_t wheels; /* 1 to 8 */
    uint32_t slots;  /* 2 to 10 */
    lockdb_code start;
} lockdb_lock;

/* clang-format off */
#define LOCKDB_STANDARD_LOCK {4, 10, 0}
/* clang-format on */

/* A lock with its deadends, whose order and repeats do not matter. */
typedef struct lockdb_set {
    lockdb_lock lock;
    const lockdb_code *deadends;
    size_t count;
} lockdb_set;

enum {
    LOCKDB_CODE_SIZE = 9,  /* bytes that hold any code as a string */
    LOCKDB_ID_SIZE = 17,   /* bytes that hold an id as a string */
    LOCKDB_NAME_SIZE = 256 /* bytes that hold any name as a string */
};

/* Why a distance is -1: the first of these that holds. */
typedef enum lockdb_reason {
    LOCKDB_REACHED = 0, /* it is not -1 */
    LOCKDB_START_DEAD = 1,
    LOCKDB_TARGET_DEAD = 2,
    LOCKDB_ENCLOSED = 3, /* every neighbour of the target is a deadend */
    LOCKDB_CUT_OFF = 4   /* a wall further away separates it from the start */
} lockdb_reason;

typedef struct lockdb_answer {
    int32_t distance; /* the fewest moves, or -1 */
    lockdb_reason reason;
} lockdb_answer;

/* Fails unless such a lock is possible. Gives its number of codes. */
LOCKDB_API lockdb_status lockdb_lock_check(const lockdb_lock *lock, uint32_t *codes,
                                           lockdb_error *error);

/* Reads a code of exactly one digit a wheel. */
LOCKDB_API lockdb_status lockdb_code_parse(const lockdb_lock *lock, const char *text,
                                           lockdb_code *code, lockdb_error *error);
LOCKDB_API lockdb_status lockdb_code_format(const lockdb_lock *lock, lockdb_code code,
                                            char text[LOCKDB_CODE_SIZE], lockdb_error *error);

/*
 * A code as it is written, for a lock that is yet to be known. An integer up to 99,999,999 stands
 * for its digits, after as many zeros as the lock needs: 202 is "0202" on any four wheels.
 */
typedef uint32_t lockdb_digits;

#define LOCKDB_NO_DIGITS UINT32_MAX        /* is a code on no lock */
#define LOCKDB_OWN_START (UINT32_MAX - 1U) /* as a start: that of the set */

/* Text fits only a lock with a wheel for each digit. Gives LOCKDB_NO_DIGITS if there is none. */
LOCKDB_API lockdb_digits lockdb_digits_parse(const char *text, size_t length);
LOCKDB_API lockdb_status lockdb_code_of(const lockdb_lock *lock, lockdb_digits digits,
                                        lockdb_code *code, lockdb_error *error);

/* "start-dead", "target-dead", "enclosed", "cut-off", or "" for LOCKDB_REACHED. */
LOCKDB_API const char *lockdb_reason_name(lockdb_reason reason);

/* Gives the id that `set` has in any database. */
LOCKDB_API lockdb_status lockdb_identify(const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                                         lockdb_error *error);

/*
 * Answers one question by bidirectional search, with no database. If `route` is not NULL it gets
 * distance + 1 codes from the start to the target, or NULL at -1. Free it with lockdb_route_free.
 */
LOCKDB_API lockdb_status lockdb_solve(const lockdb_set *set, lockdb_code target,
                                      lockdb_answer *answer, lockdb_code **route,
                                      lockdb_error *error);
LOCKDB_API void lockdb_route_free(lockdb_code *route);

/*
 * Gives deadends that alone cut `target` off, in ascending order: those that border on the start's
 * side or on the target's, whichever are fewer; none if there is a route. Free `wall` with
 * lockdb_route_free.
 */
LOCKDB_API lockdb_status lockdb_wall(const lockdb_set *set, lockdb_code target, lockdb_code **wall,
                                     size_t *count, lockdb_error *error);

/* Databases */

typedef struct lockdb lockdb;

typedef enum lockdb_mode {
    LOCKDB_READ = 0,  /* never changes the content */
    LOCKDB_WRITE = 1, /* the file must exist */
    LOCKDB_CREATE = 2 /* writes, and creates the file if it is missing */
} lockdb_mode;

/*
 * Called now and then during long work, and while waiting for a busy database. `stage` is a word
 * for people; `total` is 0 where there is nothing to count. Returning false ends the call with
 * LOCKDB_STOPPED and keeps what was committed. It must not use the database.
 */
typedef bool lockdb_progress_fn(void *context, const char *stage, uint64_t done, uint64_t total);

/* Zero in any field means its default. */
typedef struct lockdb_options {
    uint32_t jobs;    /* threads; by default the processors that the process may use */
    uint32_t wait_ms; /* how long to wait for a busy database; by default 60,000 */
    lockdb_progress_fn *progress;
    void *context;
} lockdb_options;

/*
 * `path` is always a file's name, never a URI or ":memory:". With LOCKDB_READ it may be a folder,
 * whose *.db files then answer as one database; files that arrive later do not count until it is
 * opened again. `options` may be NULL.
 */
LOCKDB_API lockdb_status lockdb_open(const char *path, lockdb_mode mode,
                                     const lockdb_options *options, lockdb **db,
                                     lockdb_error *error);

/* Free the tables, caches and batches of `db` first. */
LOCKDB_API void lockdb_close(lockdb *db);

/* Storing sets */

/* Computes and commits the table of `set`, unless it is stored already. */
LOCKDB_API lockdb_status lockdb_add(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                                    lockdb_error *error);

/* Adds many sets on several threads, in bounded memory, committing at least once a second. */
typedef struct lockdb_batch lockdb_batch;

typedef struct lockdb_receipt {
    uint64_t tag; /* as given to lockdb_batch_add */
    char id[LOCKDB_ID_SIZE];
    bool is_new; /* false if it was stored already */
} lockdb_receipt;

/* Gets a receipt for each set, in order, once it is committed. No lock is held meanwhile. */
typedef void lockdb_receipts_fn(void *context, const lockdb_receipt *receipts, size_t count);

/* `committed` may be NULL. Until the batch is closed, use `db` for nothing else. */
LOCKDB_API lockdb_status lockdb_batch_open(lockdb *db, lockdb_receipts_fn *committed, void *context,
                                           lockdb_batch **batch, lockdb_error *error);

/*
 * Copies `set` and queues it. LOCKDB_INVALID refuses this set alone. Any other failure may stem
 * from an earlier set and ends the batch, after committing the sets before that one if it can.
 */
LOCKDB_API lockdb_status lockdb_batch_add(lockdb_batch *batch, const lockdb_set *set, uint64_t tag,
                                          lockdb_error *error);

/* The same, and gives the set a name, unless that is NULL, in the same commit. */
LOCKDB_API lockdb_status lockdb_batch_add_named(lockdb_batch *batch, const lockdb_set *set,
                                                const char *name, uint64_t tag,
                                                lockdb_error *error);

/* The same with any number of names. */
LOCKDB_API lockdb_status lockdb_batch_add_names(lockdb_batch *batch, const lockdb_set *set,
                                                const char *const *names, size_t count,
                                                uint64_t tag, lockdb_error *error);

/* Finishes and commits all that was added. Call it at the end, and when the input goes quiet. */
LOCKDB_API lockdb_status lockdb_batch_flush(lockdb_batch *batch, lockdb_error *error);

/* Gives the receipts of a commit that is under way, and drops any other set that has had none. */
LOCKDB_API void lockdb_batch_close(lockdb_batch *batch);

/*
 * Names are to sets what tags are to commits. One is 1 to 255 bytes of UTF-8 without control
 * characters, and is not 16 hex digits. Names are compared exactly, except that spellings which
 * Unicode calls canonically equivalent are one name.
 */

/* Fails unless `text` can be a name, and gives the spelling that is stored: Unicode's NFC. */
LOCKDB_API lockdb_status lockdb_name_check(const char *text, size_t length,
                                           char name[LOCKDB_NAME_SIZE], lockdb_error *error);

/* Gives `name` to a stored set. If another set had it, it moves. */
LOCKDB_API lockdb_status lockdb_name(lockdb *db, const char *set, const char *name,
                                     lockdb_error *error);

/* The same for several names: all of them or none. */
LOCKDB_API lockdb_status lockdb_name_many(lockdb *db, const char *set, const char *const *names,
                                          size_t count, lockdb_error *error);

/* Takes names away, all of them or none, and keeps their sets. */
LOCKDB_API lockdb_status lockdb_unname(lockdb *db, const char *const *names, size_t count,
                                       lockdb_error *error);

/* Visits the names of the set with this whole id, in order. No lock is held meanwhile. */
typedef void lockdb_name_fn(void *context, const char *name);
LOCKDB_API lockdb_status lockdb_names(lockdb *db, const char *id, lockdb_name_fn *visit,
                                      void *context, lockdb_error *error);

/*
 * From now on `clashed`, unless NULL, is told of each name that set `id` was to get and `old_id`
 * had. Only a merge may leave such a name where it was. It must not use the database.
 */
typedef void lockdb_clash_fn(void *context, const char *name, const char *old_id, const char *id);
LOCKDB_API void lockdb_on_clash(lockdb *db, lockdb_clash_fn *clashed, void *context);

/*
 * Finding sets. A `name` is a name, else an id or a unique prefix of 6 or more digits, in either
 * case. One that no set has is LOCKDB_NOT_FOUND, or LOCKDB_INVALID if no set could have it.
 */

LOCKDB_API lockdb_status lockdb_resolve(lockdb *db, const char *name, char id[LOCKDB_ID_SIZE],
                                        lockdb_error *error);

/* Looks for `set` itself. `id` is also filled in on LOCKDB_NOT_FOUND. */
LOCKDB_API lockdb_status lockdb_find(lockdb *db, const lockdb_set *set, char id[LOCKDB_ID_SIZE],
                                     lockdb_error *error);

/* Only the library makes these; later releases may add fields at the end. */
typedef struct lockdb_info {
    char id[LOCKDB_ID_SIZE];
    lockdb_lock lock;
    uint32_t deadends;
    uint32_t reachable;   /* counts a live start */
    int32_t max_distance; /* -1 if nothing is reachable */
    uint32_t bytes;       /* of the stored table; 0 for one that is only in memory */
} lockdb_info;

/* Returns false to stop. No lock is held meanwhile. */
typedef bool lockdb_info_fn(void *context, const lockdb_info *info);

/* Visits the stored sets in order of id. */
LOCKDB_API lockdb_status lockdb_list(lockdb *db, lockdb_info_fn *visit, void *context,
                                     lockdb_error *error);

/* The same, with each set's names right after it. Much quicker than lockdb_names for each. */
LOCKDB_API lockdb_status lockdb_list_named(lockdb *db, lockdb_info_fn *visit, lockdb_name_fn *named,
                                           void *context, lockdb_error *error);

/* Gets a set with its deadends and names, both in order. Returns false to stop. */
typedef bool lockdb_set_fn(void *context, const char *id, const lockdb_set *set,
                           const char *const *names, size_t count);

/* Visits those sets, once all are found; with a `count` of 0, every set in order of id. */
LOCKDB_API lockdb_status lockdb_export(lockdb *db, const char *const *names, size_t count,
                                       lockdb_set_fn *visit, void *context, lockdb_error *error);

/* Looking up */

/*
 * A table reads and checks each block of 10,000 entries when it is first needed, so a lookup can
 * fail. The tables of one database keep at most 224 MiB of blocks, and hold no lock between calls.
 */
typedef struct lockdb_table lockdb_table;

LOCKDB_API lockdb_status lockdb_load(lockdb *db, const char *name, lockdb_table **table,
                                     lockdb_error *error);

/*
 * These two search at once, and give a table that is only in memory: that of `set`, or the one that
 * `table` would be with another start. It depends on no database and on no other table.
 */
LOCKDB_API lockdb_status lockdb_table_of(const lockdb_set *set, lockdb_table **table,
                                         lockdb_error *error);
LOCKDB_API lockdb_status lockdb_table_from(lockdb_table *table, lockdb_code start,
                                           lockdb_table **other, lockdb_error *error);

LOCKDB_API void lockdb_unload(lockdb_table *table);

/* Lives as long as `table`. */
LOCKDB_API const lockdb_info *lockdb_table_info(const lockdb_table *table);

LOCKDB_API lockdb_status lockdb_distance(lockdb_table *table, lockdb_code target, int32_t *distance,
                                         lockdb_error *error);

/* The faster call for many targets. `done`, unless NULL, counts the answers, even on failure. */
LOCKDB_API lockdb_status lockdb_distances(lockdb_table *table, const lockdb_code *targets,
                                          size_t count, int32_t *distances, size_t *done,
                                          lockdb_error *error);

/* Like lockdb_solve, from the stored table. The route is the same on every run. */
LOCKDB_API lockdb_status lockdb_explain(lockdb_table *table, lockdb_code target,
                                        lockdb_answer *answer, lockdb_code **route,
                                        lockdb_error *error);

/*
 * The same two from any start; in the first, each target has its own. A start that is asked once
 * costs about a lockdb_solve, and one that is asked often is searched once for the whole call.
 */
LOCKDB_API lockdb_status lockdb_distances_from(lockdb_table *table, const lockdb_code *starts,
                                               const lockdb_code *targets, size_t count,
                                               int32_t *distances, size_t *done,
                                               lockdb_error *error);
LOCKDB_API lockdb_status lockdb_explain_from(lockdb_table *table, lockdb_code start,
                                             lockdb_code target, lockdb_answer *answer,
                                             lockdb_code **route, lockdb_error *error);

/* Gives the table's deadends in ascending order. Free them with lockdb_route_free. */
LOCKDB_API lockdb_status lockdb_deadends(lockdb_table *table, lockdb_code **deadends, size_t *count,
                                         lockdb_error *error);

enum { LOCKDB_UNREACHED = -1, LOCKDB_DEADEND = -2 };

/* Copies the entries of `count` codes from `first` on: each a distance or one of the two above. */
LOCKDB_API lockdb_status lockdb_entries(lockdb_table *table, lockdb_code first, size_t count,
                                        int32_t *entries, lockdb_error *error);

/* Gets a text in pieces, which have no terminators. */
typedef void lockdb_text_fn(void *context, const char *text, size_t length);

/*
 * Draws a table of up to 10,000 codes as a heat map in SVG. Unless `target` is NULL, it shows the
 * route there, or else the wall. A call that fails has written nothing.
 */
LOCKDB_API lockdb_status lockdb_map(lockdb_table *table, const lockdb_code *target,
                                    lockdb_text_fn *write, void *context, lockdb_error *error);

/* Keeps tables loaded by name, in bounded memory, for questions that hop between many sets. */
typedef struct lockdb_cache lockdb_cache;

LOCKDB_API lockdb_status lockdb_cache_open(lockdb *db, lockdb_cache **cache, lockdb_error *error);

/*
 * `name` has `length` bytes and needs no terminator. The table belongs to the cache and lasts
 * until the next call. A name means what the database says now. Only a whole id is taken on trust,
 * which is much quicker, so a set may go on answering under its id after it was removed.
 */
LOCKDB_API lockdb_status lockdb_cache_get(lockdb_cache *cache, const char *name, size_t length,
                                          lockdb_table **table, lockdb_error *error);

/* A set's name and a target, as text that needs no terminators. */
typedef struct lockdb_pair {
    const char *name, *target;
    uint32_t name_length, target_length;
} lockdb_pair;

/*
 * The faster call for many pairs. Names mean what the database says when it begins. `done`, unless
 * NULL, counts the answers, even on failure.
 */
LOCKDB_API lockdb_status lockdb_cache_distances(lockdb_cache *cache, const lockdb_pair *pairs,
                                                size_t count, int32_t *distances, size_t *done,
                                                lockdb_error *error);

enum { LOCKDB_UNANSWERED = INT32_MIN };

/* A set that questions are about. The caller gives its name, which needs no terminator. */
typedef struct lockdb_key {
    const char *name;
    uint32_t length;
    lockdb_status status;    /* filled in: that of finding and reading its table */
    lockdb_lock lock;        /* filled in, with `id`, if it is found */
    char id[LOCKDB_ID_SIZE]; /* else empty */
} lockdb_key;

/* Questions and their answers, as arrays with an item for each row. */
typedef struct lockdb_questions {
    lockdb_key *keys;
    uint32_t key_count, count;
    const uint32_t *sets;        /* indexes into `keys`; NULL if all are 0 */
    const lockdb_digits *starts; /* NULL if all are LOCKDB_OWN_START */
    const lockdb_digits *targets;
    int32_t *distances;
    uint8_t *reasons;     /* each a lockdb_reason; NULL unless they are wanted */
    lockdb_code **routes; /* NULL unless wanted. Free each, even on failure; it may be NULL */
} lockdb_questions;

/*
 * The general call. Names mean what the database says when it begins. It loads each table once, so
 * over many sets larger calls are faster. A row whose set or codes are bad gets LOCKDB_UNANSWERED,
 * and the first such row's failure is returned. A failure of the system, such as a busy database,
 * ends the call instead, and leaves any row so.
 */
LOCKDB_API lockdb_status lockdb_cache_answer(lockdb_cache *cache, lockdb_questions *questions,
                                             lockdb_error *error);
LOCKDB_API void lockdb_cache_close(lockdb_cache *cache);

/* The same for questions about one table. They have one key, whose name is not used. */
LOCKDB_API lockdb_status lockdb_table_answer(lockdb_table *table, lockdb_questions *questions,
                                             lockdb_error *error);

/* Routes, and what lies behind a distance. `options` may be NULL, and is used for `progress`. */

/*
 * Steps through the shortest routes in ascending order. Begin with a NULL `route`; each call leaves
 * the next there, with `length` codes, or NULL after the last. To stop early, free it.
 */
LOCKDB_API lockdb_status lockdb_next_route(lockdb_table *table, lockdb_code start,
                                           lockdb_code target, lockdb_code **route, size_t *length,
                                           lockdb_error *error);

/* `value` times ten to the `exponent`, which is 0 below 10^100. It is exact below 2^53. */
typedef struct lockdb_count {
    double value;
    uint32_t exponent;
} lockdb_count;

/* How many shortest routes there are to `target`; or in one pass to each code, if that is NULL. */
LOCKDB_API lockdb_status lockdb_count_routes(lockdb_table *table, lockdb_code start,
                                             const lockdb_code *target,
                                             const lockdb_options *options, lockdb_count *counts,
                                             lockdb_error *error);

typedef struct lockdb_move {
    lockdb_code code;
    int32_t distance; /* from there to the target */
} lockdb_move;

enum { LOCKDB_MOST_MOVES = 16 };

/* Gives the neighbours of `code`, nearest to `target` first, and then in ascending order. */
LOCKDB_API lockdb_status lockdb_moves(lockdb_table *table, lockdb_code code, lockdb_code target,
                                      lockdb_move moves[LOCKDB_MOST_MOVES], size_t *count,
                                      lockdb_error *error);

/*
 * Of all routes that may pass deadends, finds one that passes the fewest, and of those a shortest.
 * `route` gets its `length` codes, and after them the `passed` deadends among those, in its order.
 * Free it with lockdb_route_free.
 */
LOCKDB_API lockdb_status lockdb_breach(lockdb_table *table, lockdb_code start, lockdb_code target,
                                       const lockdb_options *options, lockdb_code **route,
                                       size_t *length, size_t *passed, lockdb_error *error);

/* Gets a code that is dropped as a deadend, or else added, and the distance then. False stops. */
typedef bool lockdb_what_if_fn(void *context, lockdb_code code, bool is_dropped, int32_t distance);

/*
 * Visits every change of one deadend that changes the distance to `target`, in order of code. The
 * start and the target are never added.
 */
LOCKDB_API lockdb_status lockdb_what_if(lockdb_table *table, lockdb_code start, lockdb_code target,
                                        const lockdb_options *options, lockdb_what_if_fn *visit,
                                        void *context, lockdb_error *error);

/* Gets a code's two entries, as lockdb_entries has them. Returns false to stop. */
typedef bool lockdb_diff_fn(void *context, lockdb_code code, int32_t before, int32_t after);

/* Visits the codes whose entries differ, in order. The tables need the same wheels and slots. */
LOCKDB_API lockdb_status lockdb_diff(lockdb_table *before, lockdb_table *after,
                                     const lockdb_options *options, lockdb_diff_fn *visit,
                                     void *context, lockdb_error *error);

/*
 * Counts the codes at each distance, into max_distance + 1 `counts`. `farthest` gets the lowest
 * code at the greatest distance, if any can be reached.
 */
LOCKDB_API lockdb_status lockdb_histogram(lockdb_table *table, uint32_t *counts,
                                          lockdb_code *farthest, lockdb_error *error);

/*
 * What is wrong with a route: LOCKDB_UNREADABLE, else the first of these that holds. Of an illegal
 * move and a deadend, the earlier step counts.
 */
typedef enum lockdb_fault {
    LOCKDB_NO_FAULT = 0,
    LOCKDB_WRONG_START = 1,
    LOCKDB_ILLEGAL_MOVE = 2,
    LOCKDB_SHOWS_DEADEND = 3,
    LOCKDB_WRONG_END = 4,
    LOCKDB_NOT_SHORTEST = 5,
    LOCKDB_ROUTE_EXISTS = 6, /* though it has no codes, which claims that there is none */
    LOCKDB_UNREADABLE = 7    /* it begins with LOCKDB_NO_ANSWER */
} lockdb_fault;

/* Its name in `lockdb audit`, such as "wrong-start"; "" for LOCKDB_NO_FAULT. */
LOCKDB_API const char *lockdb_fault_name(lockdb_fault fault);

/* `step`, unless NULL, gets the index of the code at fault. Any number may stand in a route. */
LOCKDB_API lockdb_status lockdb_grade(const lockdb_set *set, lockdb_code target,
                                      const lockdb_code *route, size_t length, lockdb_fault *fault,
                                      size_t *step, lockdb_error *error);

#define LOCKDB_NO_ANSWER (UINT32_MAX - 1U)

/*
 * Reads the final answer of a text, which may be a language model's whole reply, as a route for
 * lockdb_grade. -1 or [] is a route without codes. `pad` restores leading zeros. A word that is no
 * code becomes UINT32_MAX, and a reply without a readable answer becomes LOCKDB_NO_ANSWER alone.
 * The call then returns LOCKDB_INVALID, and still gives `route`. Free that with lockdb_route_free.
 */
LOCKDB_API lockdb_status lockdb_route_parse(const lockdb_lock *lock, const char *text, size_t size,
                                            bool pad, lockdb_code **route, size_t *length,
                                            lockdb_error *error);

/* Upkeep */

/* Told of each fault. `id` is NULL where the fault is in the file and not in one set. */
typedef void lockdb_damage_fn(void *context, const char *id, const char *problem);

/*
 * Checks the file, and proves the named tables right; with a `count` of 0, all of them. Goes on
 * past damage, and then returns LOCKDB_DAMAGED. `damaged` may be NULL.
 */
LOCKDB_API lockdb_status lockdb_verify(lockdb *db, const char *const *names, size_t count,
                                       lockdb_damage_fn *damaged, void *context,
                                       lockdb_error *error);

typedef enum lockdb_winner { LOCKDB_NEITHER = 0, LOCKDB_OURS = 1, LOCKDB_THEIRS = 2 } lockdb_winner;

/*
 * Copies in the sets and names of `source` that `db` lacks, proving each as lockdb_verify does.
 * Leaves out the damaged ones, and then returns LOCKDB_DAMAGED. `damaged` may be NULL. `winner`
 * says who gets a name that the two give to different sets. With LOCKDB_NEITHER it stays ours, and
 * the call returns LOCKDB_CLASH once all else is copied.
 */
LOCKDB_API lockdb_status lockdb_merge_names(lockdb *db, lockdb *source, lockdb_winner winner,
                                            lockdb_damage_fn *damaged, void *context,
                                            lockdb_error *error);

/* Only the library makes these; later releases may add fields at the end. */
typedef struct lockdb_change {
    const char *name;            /* or the id, of a set that has no name */
    const char *old_id, *new_id; /* NULL where that side lacks it */
    int32_t codes; /* how many distances differ; -1 unless counted, on the same wheels and slots */
} lockdb_change;

/* Returns false to stop. No lock is held meanwhile. */
typedef bool lockdb_change_fn(void *context, const lockdb_change *change);

/*
 * Visits, in order, each name that was added, was dropped or now means another set, and each set
 * without a name that the other side lacks. Each file is seen at one moment. Tables are read only
 * if it `counts_codes`, and then only those that a name has moved between.
 */
LOCKDB_API lockdb_status lockdb_compare(lockdb *before, lockdb *after, bool counts_codes,
                                        lockdb_change_fn *visit, void *context,
                                        lockdb_error *error);

/*
 * A name is taken away, and its set goes only with its last name. An id deletes its set, even a
 * damaged one, with all its names. It does all of this or none.
 */
LOCKDB_API lockdb_status lockdb_remove(lockdb *db, const char *const *names, size_t count,
                                       lockdb_error *error);

/* Deletes every set that has no name. LOCKDB_INVALID if no set has one. */
LOCKDB_API lockdb_status lockdb_remove_unnamed(lockdb *db, lockdb_error *error);

/*
 * From now on `removed`, unless NULL, is told of each set that is deleted, after the commit: first
 * with a NULL `name`, and then with each name that it still had.
 */
typedef void lockdb_removal_fn(void *context, const char *id, const char *name);
LOCKDB_API void lockdb_on_removal(lockdb *db, lockdb_removal_fn *removed, void *context);

/* Suites of test cases, on the standard lock. `options` may be NULL; its `wait_ms` is unused. */

/* A small wrong solver inside the library. Later releases may add more, and reorder them. */
typedef struct lockdb_mistake {
    const char *name, *description;
    const char *kind; /* of the generated cases that are there to catch it */
} lockdb_mistake;

LOCKDB_API size_t lockdb_mistake_count(void);

/* All NULL for an index past the last. */
LOCKDB_API lockdb_mistake lockdb_mistake_at(size_t index);

#define LOCKDB_UNCAUGHT SIZE_MAX

/*
 * `catchers` has an entry for each mistake. One that is LOCKDB_UNCAUGHT becomes the index of the
 * first case that the mistake answers wrongly, if any. The others are left alone, so a suite may
 * come in parts.
 */
LOCKDB_API lockdb_status lockdb_coverage(const lockdb_set *sets, const lockdb_code *targets,
                                         size_t count, const lockdb_options *options,
                                         size_t *catchers, lockdb_error *error);

/*
 * Says which mistakes a wrong solver may have made. `fits` has an entry for each mistake, and one
 * becomes false unless that mistake gives the solver's `answers` on every case. None becomes true,
 * so a suite may come in parts.
 */
LOCKDB_API lockdb_status lockdb_diagnose(const lockdb_set *sets, const lockdb_code *targets,
                                         const int32_t *answers, size_t count,
                                         const lockdb_options *options, bool *fits,
                                         lockdb_error *error);

/* Only the library makes these; later releases may add fields at the end. */
typedef struct lockdb_case {
    lockdb_set set;
    lockdb_code target;
    int32_t expected;
    const char *kind;
    /*
     * NULL except in a puzzle. Two puzzles of one lock share it just when one is the other with its
     * wheels reordered or turned the other way, counted from the start.
     */
    const char *shape;
} lockdb_case;

/* The case lasts until this returns. Returns false to stop. */
typedef bool lockdb_case_fn(void *context, const lockdb_case *each);

/*
 * Makes 1 to 100,000 different cases that tell right solvers from wrong ones, each with 1 to
 * `max_deadends` deadends, at most 9,998, and visits them, smallest first. The same arguments give
 * the same cases on every machine, with any number of threads.
 */
LOCKDB_API lockdb_status lockdb_generate(uint32_t count, uint32_t max_deadends, uint64_t seed,
                                         const lockdb_options *options, lockdb_case_fn *visit,
                                         void *context, lockdb_error *error);

/*
 * The same, but makes puzzles whose answer is `distance`, from 4 to 60, which is more than it would
 * be without deadends; if `is_unique`, each has one shortest route. No deadend can go without
 * spoiling that. The first puzzle of each shape comes before any that repeats one. Where there are
 * few such puzzles, it may visit fewer than `count`.
 */
LOCKDB_API lockdb_status lockdb_puzzles(uint32_t distance, bool is_unique, uint32_t count,
                                        uint32_t max_deadends, uint64_t seed,
                                        const lockdb_options *options, lockdb_case_fn *visit,
                                        void *context, lockdb_error *error);

/* The same on any lock of up to a million codes. */
LOCKDB_API lockdb_status lockdb_puzzles_on(const lockdb_lock *lock, uint32_t distance,
                                           bool is_unique, uint32_t count, uint32_t max_deadends,
                                           uint64_t seed, const lockdb_options *options,
                                           lockdb_case_fn *visit, void *context,
                                           lockdb_error *error);

#ifdef __cplusplus
}
#endif

#endif
