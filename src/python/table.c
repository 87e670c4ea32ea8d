/* The methods that ask one table. */
#include "python/core.h"

enum { ROUTE_CODES = 4096, ENTRIES_PER_PIECE = 1 << 20 };

struct visit {
    struct handle *handle;
    lockdb_table *table;
    lockdb_lock lock; /* with the start that is asked for */
    lockdb_code target;
    Py_buffer buffer;
    lockdb_options options;
    struct result result;
    lockdb_error error;
};

/* `target` and `start` may be None. On success, call handle_leave. */
static bool enter(struct visit *visit, PyObject *self, PyObject *key, PyObject *target,
                  PyObject *start)
{
    struct handle *handle = visit->handle = (struct handle *)self;
    Py_ssize_t length = 0;
    const char *id = handle->table ? "" : PyUnicode_AsUTF8AndSize(key, &length);
    if (!id || !handle_enter(handle))
        return false;
    visit->target = 0;
    lockdb_status status = LOCKDB_OK;
    if (!(visit->table = handle->table)) {
        leave_python(&handle->absence);
        status = lockdb_cache_get(handle->cache, id, (size_t)length, &visit->table, &visit->error);
        return_to_python(&handle->absence);
    }
    if (succeeded(status, &visit->error)) {
        visit->lock = lockdb_table_info(visit->table)->lock;
        if ((!target || read_code(&visit->lock, target, &visit->target)) &&
            (start == Py_None || read_code(&visit->lock, start, &visit->lock.start)))
            return true;
    }
    handle_leave(handle);
    return false;
}

/* Follows leave_python. */
static bool end_work(struct visit *visit, lockdb_status status)
{
    return_to_python(&visit->handle->absence);
    handle_leave(visit->handle);
    return succeeded(status, &visit->error);
}

/* (key, target, start or None) to a distance. */
PyObject *table_distance(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    struct visit visit;
    int32_t distance = -1;
    if (count != 3)
        return PyErr_Format(PyExc_TypeError, "distance takes three arguments");
    if (!enter(&visit, self, arguments[0], arguments[1], arguments[2]))
        return NULL;
    if (visit.handle->table && arguments[2] == Py_None) { /* far too quick to give up the GIL for */
        const lockdb_status status =
            lockdb_distance(visit.table, visit.target, &distance, &visit.error);
        handle_leave(visit.handle);
        return succeeded(status, &visit.error) ? PyLong_FromLong(distance) : NULL;
    }
    leave_python(&visit.handle->absence);
    const lockdb_status status = lockdb_distances_from(
        visit.table, &visit.lock.start, &visit.target, 1, &distance, NULL, &visit.error);
    return end_work(&visit, status) ? PyLong_FromLong(distance) : NULL;
}

/* Adds codes from the library to the result, and frees them. */
static lockdb_status give_codes(struct visit *visit, lockdb_code *codes, size_t count)
{
    result_add(&visit->result, (const char *)codes, count * sizeof *codes);
    lockdb_route_free(codes);
    return LOCKDB_OK;
}

static lockdb_status give_word(struct visit *visit, const char *word)
{
    result_add(&visit->result, word, strlen(word));
    return LOCKDB_OK;
}

static lockdb_status ask_path(struct visit *visit)
{
    lockdb_answer answer;
    lockdb_code *route;
    TRY(lockdb_explain_from(visit->table, visit->lock.start, visit->target, &answer, &route,
                            &visit->error));
    return give_codes(visit, route, (size_t)answer.distance + 1);
}

static lockdb_status ask_reason(struct visit *visit)
{
    lockdb_answer answer;
    TRY(lockdb_explain_from(visit->table, visit->lock.start, visit->target, &answer, NULL,
                            &visit->error));
    return give_word(visit, lockdb_reason_name(answer.reason));
}

static lockdb_status ask_deadends(struct visit *visit)
{
    lockdb_code *codes;
    size_t count;
    TRY(lockdb_deadends(visit->table, &codes, &count, &visit->error));
    return give_codes(visit, codes, count);
}

static lockdb_status ask_wall(struct visit *visit)
{
    lockdb_code *deadends;
    lockdb_code *wall;
    size_t count;
    TRY(lockdb_deadends(visit->table, &deadends, &count, &visit->error));
    const lockdb_status status = lockdb_wall(&(lockdb_set){visit->lock, deadends, count},
                                             visit->target, &wall, &count, &visit->error);
    lockdb_route_free(deadends);
    return status == LOCKDB_OK ? give_codes(visit, wall, count) : status;
}

static lockdb_status ask_breach(struct visit *visit)
{
    lockdb_code *route;
    size_t length;
    TRY(lockdb_breach(visit->table, visit->lock.start, visit->target, &visit->options, &route,
                      &length, &(size_t){0}, &visit->error));
    return give_codes(visit, route, length);
}

static bool take_change(void *result, lockdb_code code, bool is_dropped, int32_t distance)
{
    (void)is_dropped;
    result_add(result, (const char *)&(lockdb_move){code, distance}, sizeof(lockdb_move));
    return true;
}

static lockdb_status ask_what_if(struct visit *visit)
{
    return lockdb_what_if(visit->table, visit->lock.start, visit->target, &visit->options,
                          take_change, &visit->result, &visit->error);
}

static lockdb_status ask_moves(struct visit *visit)
{
    lockdb_move moves[LOCKDB_MOST_MOVES];
    size_t count;
    TRY(lockdb_moves(visit->table, visit->lock.start, visit->target, moves, &count, &visit->error));
    result_add(&visit->result, (const char *)moves, count * sizeof *moves);
    return LOCKDB_OK;
}

/* Some routes after the one in the buffer, which may be empty. */
static lockdb_status ask_paths(struct visit *visit)
{
    size_t length = (size_t)visit->buffer.len / sizeof(lockdb_code);
    lockdb_code *route = length ? allocate(length, sizeof *route) : NULL;
    if ((visit->result.lacks_memory = length && !route))
        return LOCKDB_OK;
    if (route)
        memcpy(route, visit->buffer.buf, length * sizeof *route);
    lockdb_status status = LOCKDB_OK;
    for (size_t codes = 0; status == LOCKDB_OK && codes < ROUTE_CODES && (route || codes == 0);
         codes += length + 1) {
        status = lockdb_next_route(visit->table, visit->lock.start, visit->target, &route, &length,
                                   &visit->error);
        result_add(&visit->result, (const char *)route, route ? length * sizeof *route : 0);
    }
    lockdb_route_free(route);
    return status;
}

/* Of the route that the buffer has as text. */
static lockdb_status ask_grade(struct visit *visit)
{
    lockdb_code *route;
    lockdb_code *deadends = NULL;
    size_t length;
    size_t count;
    lockdb_fault fault;
    lockdb_status status =
        lockdb_route_parse(&visit->lock, visit->buffer.buf, (size_t)visit->buffer.len, false,
                           &route, &length, &visit->error);
    if (status != LOCKDB_NO_MEMORY)
        status = lockdb_deadends(visit->table, &deadends, &count, &visit->error);
    if (status == LOCKDB_OK)
        status = lockdb_grade(&(lockdb_set){visit->lock, deadends, count}, visit->target, route,
                              length, &fault, NULL, &visit->error);
    lockdb_route_free(route);
    lockdb_route_free(deadends);
    return status == LOCKDB_OK ? give_word(visit, lockdb_fault_name(fault)) : status;
}

static lockdb_status ask_svg(struct visit *visit)
{
    return lockdb_map(visit->table, NULL, result_add, &visit->result, &visit->error);
}

/* The buffer has room for one count, or for that of every code. */
static lockdb_status ask_counts(struct visit *visit)
{
    const bool is_for_all =
        (size_t)visit->buffer.len == code_count(&visit->lock) * sizeof(lockdb_count);
    return lockdb_count_routes(visit->table, visit->lock.start, is_for_all ? NULL : &visit->target,
                               &visit->options, visit->buffer.buf, &visit->error);
}

/* Fills the buffer with the distances from the start. */
static lockdb_status ask_entries(struct visit *visit)
{
    int32_t *entries = visit->buffer.buf;
    const size_t count = (size_t)visit->buffer.len / sizeof *entries;
    lockdb_table *other = NULL;
    if (visit->lock.start != lockdb_table_info(visit->table)->lock.start)
        TRY(lockdb_table_from(visit->table, visit->lock.start, &other, &visit->error));
    lockdb_status status = LOCKDB_OK;
    for (size_t first = 0;
         status == LOCKDB_OK && first < count && heed_signals(visit->options.context, NULL, 0, 0);
         first += ENTRIES_PER_PIECE) {
        const size_t end = MIN(first + ENTRIES_PER_PIECE, count);
        status = lockdb_entries(other ? other : visit->table, (lockdb_code)first, end - first,
                                entries + first, &visit->error);
        for (size_t i = first; status == LOCKDB_OK && i < end; i++)
            entries[i] = MAX(entries[i], -1);
    }
    lockdb_unload(other);
    return status;
}

static const struct method {
    const char *name;
    lockdb_status (*ask)(struct visit *visit);
    enum shape shape;
} questions[] = {
    {"moves", ask_moves, AS_DICT},
    {"path", ask_path, AS_CODES},
    {"reason", ask_reason, AS_TEXT},
    {"grade", ask_grade, AS_TEXT},
    {"entries", ask_entries, AS_BYTES},
    {"counts", ask_counts, AS_BYTES},
    {"paths", ask_paths, AS_CODES},
    {"wall", ask_wall, AS_CODES},
    {"breach", ask_breach, AS_CODES},
    {"what_if", ask_what_if, AS_DICT},
    {"deadends", ask_deadends, AS_CODES},
    {"packed", ask_deadends, AS_BYTES},
    {"svg", ask_svg, AS_TEXT},
};

/* (key, the name of a question, target, start or None, and perhaps a buffer) to its answer. */
PyObject *table_ask(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    const char *name = count >= 4 ? PyUnicode_AsUTF8AndSize(arguments[1], NULL) : NULL;
    const struct method *question = questions;
    while (name && question < questions + COUNT_OF(questions) && strcmp(question->name, name) != 0)
        question++;
    if (!name || question == questions + COUNT_OF(questions))
        return PyErr_Format(PyExc_TypeError, "there is no such question");
    struct visit visit;
    visit.buffer = (Py_buffer){0};
    visit.result = (struct result){0};
    if ((count == 4 || PyObject_GetBuffer(arguments[4], &visit.buffer, PyBUF_SIMPLE) == 0) &&
        enter(&visit, self, arguments[0], arguments[2], arguments[3])) {
        visit.options = heeding_signals(&visit.handle->absence);
        leave_python(&visit.handle->absence);
        end_work(&visit, question->ask(&visit));
    }
    PyBuffer_Release(&visit.buffer);
    return result_finish(&visit.result, question->shape, &visit.lock);
}

/* (key) to (id, lock, deadends, reachable codes, greatest distance). */
PyObject *table_info(PyObject *self, PyObject *key)
{
    struct visit visit;
    if (!enter(&visit, self, key, NULL, Py_None))
        return NULL;
    const lockdb_info info = *lockdb_table_info(visit.table);
    handle_leave(visit.handle);
    return Py_BuildValue("s(IIN)IIi", info.id, info.lock.wheels, info.lock.slots,
                         write_code(&info.lock, info.lock.start), info.deadends, info.reachable,
                         info.max_distance);
}

/* (key) to a handle of the same table in memory. */
PyObject *table_copy(PyObject *self, PyObject *key)
{
    struct visit visit;
    lockdb_table *copy = NULL;
    if (!enter(&visit, self, key, NULL, Py_None))
        return NULL;
    leave_python(&visit.handle->absence);
    if (end_work(&visit, lockdb_table_from(visit.table, visit.lock.start, &copy, &visit.error)))
        return (PyObject *)handle_new(copy);
    lockdb_unload(copy);
    return NULL;
}

/* A row that has no code asks for the start instead, and is then left unanswered. */
static lockdb_status ask_all(struct visit *visit, const lockdb_digits *targets,
                             const lockdb_digits *starts, int32_t *distances, size_t count)
{
    const lockdb_lock lock = visit->lock;
    const uint32_t all = code_count(&lock);
    lockdb_code *to = allocate(count, 2 * sizeof *to + sizeof(bool));
    if (!to) {
        visit->error = (lockdb_error){"out of memory"};
        return LOCKDB_NO_MEMORY;
    }
    lockdb_code *from = to + count;
    bool *fits = (bool *)(from + count);
    for (size_t i = 0; i < count; i++) {
        fits[i] = code_from_digits(&lock, all, targets[i], &to[i]) &&
                  (!starts || code_from_digits(&lock, all, starts[i], &from[i]));
        if (!fits[i])
            to[i] = from[i] = lock.start;
    }
    const lockdb_status status =
        starts
            ? lockdb_distances_from(visit->table, from, to, count, distances, NULL, &visit->error)
            : lockdb_distances(visit->table, to, count, distances, NULL, &visit->error);
    for (size_t i = 0; status == LOCKDB_OK && i < count; i++)
        distances[i] = fits[i] ? distances[i] : LOCKDB_UNANSWERED;
    free(to);
    return status;
}

/* (key, int32 distances, digits of as many targets, and of starts or None). */
PyObject *table_distances(PyObject *self, PyObject *arguments)
{
    PyObject *key;
    Py_buffer out;
    Py_buffer targets;
    Py_buffer starts;
    if (!PyArg_ParseTuple(arguments, "Ow*y*z*", &key, &out, &targets, &starts))
        return NULL;
    struct visit visit;
    if (enter(&visit, self, key, NULL, Py_None)) {
        leave_python(&visit.handle->absence);
        end_work(&visit, ask_all(&visit, targets.buf, starts.buf, out.buf,
                                 (size_t)out.len / sizeof(int32_t)));
    }
    PyBuffer_Release(&out);
    PyBuffer_Release(&targets);
    PyBuffer_Release(&starts);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}
