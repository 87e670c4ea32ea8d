/* The methods that ask one table. */
#include "python/core.h"

enum { PIECE = 4096, SMALL_LOCK_CODES = 10000 };

struct visit {
    struct handle *handle;
    lockdb_table *table;
    lockdb_lock lock;
    lockdb_error error;
};

/* On success, call handle_leave. */
static bool enter(struct visit *visit, PyObject *self, PyObject *key)
{
    struct handle *handle = visit->handle = (struct handle *)self;
    Py_ssize_t length = 0;
    const char *id = handle->table ? "" : read_name(key, &length);
    if (!id || !handle_enter(handle))
        return false;
    visit->table = handle->table;
    if (!visit->table) {
        leave_python(&handle->absence);
        const lockdb_status status =
            lockdb_cache_get(handle->cache, id, (size_t)length, &visit->table, &visit->error);
        return_to_python(&handle->absence);
        if (!was_found(status, key, &visit->error)) {
            handle_leave(handle);
            return false;
        }
    }
    visit->lock = lockdb_table_info(visit->table)->lock;
    return true;
}

/* The same, and releases the GIL. */
static bool begin_work(struct visit *visit, PyObject *self, PyObject *key)
{
    if (!enter(visit, self, key))
        return false;
    leave_python(&visit->handle->absence);
    return true;
}

static bool end_work(struct visit *visit, lockdb_status status)
{
    return_to_python(&visit->handle->absence);
    handle_leave(visit->handle);
    return succeeded(status, &visit->error);
}

/* Leaves the handle on failure. */
static bool read_ends(struct visit *visit, PyObject *target, PyObject *start, lockdb_code ends[2])
{
    ends[0] = visit->lock.start;
    if (read_code(&visit->lock, target, &ends[1]) &&
        (start == Py_None || read_code(&visit->lock, start, &ends[0])))
        return true;
    handle_leave(visit->handle);
    return false;
}

/* (key, target, start or None) to a distance. */
PyObject *table_distance(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
    struct visit visit;
    lockdb_code ends[2];
    int32_t distance = -1;
    if (count != 3)
        return PyErr_Format(PyExc_TypeError, "distance takes three arguments");
    if (!enter(&visit, self, arguments[0]) || !read_ends(&visit, arguments[1], arguments[2], ends))
        return NULL;
    if (visit.handle->table &&
        ends[0] == visit.lock.start) { /* far too quick to give up the GIL for */
        const lockdb_status status = lockdb_distance(visit.table, ends[1], &distance, &visit.error);
        handle_leave(visit.handle);
        return succeeded(status, &visit.error) ? PyLong_FromLong(distance) : NULL;
    }
    leave_python(&visit.handle->absence);
    const lockdb_status status =
        lockdb_distances_from(visit.table, &ends[0], &ends[1], 1, &distance, NULL, &visit.error);
    return end_work(&visit, status) ? PyLong_FromLong(distance) : NULL;
}

/* (key, target, start or None, wants a route) to (reason, route or None). */
PyObject *table_explain(PyObject *self, PyObject *arguments)
{
    PyObject *key;
    PyObject *target;
    PyObject *start;
    int wants_route;
    struct visit visit;
    lockdb_code ends[2];
    if (!PyArg_ParseTuple(arguments, "OOOp", &key, &target, &start, &wants_route) ||
        !enter(&visit, self, key) || !read_ends(&visit, target, start, ends))
        return NULL;
    lockdb_answer answer;
    lockdb_code *route = NULL;
    leave_python(&visit.handle->absence);
    if (!end_work(&visit, lockdb_explain_from(visit.table, ends[0], ends[1], &answer,
                                              wants_route ? &route : NULL, &visit.error)))
        return NULL;
    PyObject *codes =
        route ? write_codes(&visit.lock, route, (size_t)answer.distance + 1) : Py_NewRef(Py_None);
    lockdb_route_free(route);
    return Py_BuildValue("sN", lockdb_reason_name(answer.reason), codes);
}

/* (key) to (id, lock, deadends, reachable codes, greatest distance). */
PyObject *table_info(PyObject *self, PyObject *key)
{
    struct visit visit;
    if (!enter(&visit, self, key))
        return NULL;
    const lockdb_info info = *lockdb_table_info(visit.table);
    handle_leave(visit.handle);
    return Py_BuildValue("s(IIN)IIi", info.id, info.lock.wheels, info.lock.slots,
                         write_code(&info.lock, info.lock.start), info.deadends, info.reachable,
                         info.max_distance);
}

/* (key, as text) to a list of str, or else to bytes as from core_pack. */
PyObject *table_deadends(PyObject *self, PyObject *arguments)
{
    PyObject *key;
    int as_text;
    struct visit visit;
    lockdb_code *codes = NULL;
    size_t count = 0;
    if (!PyArg_ParseTuple(arguments, "Op", &key, &as_text) || !begin_work(&visit, self, key))
        return NULL;
    PyObject *result = NULL;
    if (end_work(&visit, lockdb_deadends(visit.table, &codes, &count, &visit.error)))
        result = as_text ? write_codes(&visit.lock, codes, count)
                         : PyBytes_FromStringAndSize((const char *)codes,
                                                     (Py_ssize_t)(count * sizeof *codes));
    lockdb_route_free(codes);
    return result;
}

/* (key) to a handle of the same table in memory. */
PyObject *table_copy(PyObject *self, PyObject *key)
{
    struct visit visit;
    lockdb_table *copy = NULL;
    if (!begin_work(&visit, self, key))
        return NULL;
    if (end_work(&visit, lockdb_table_from(visit.table, visit.lock.start, &copy, &visit.error)))
        return (PyObject *)handle_new(copy);
    lockdb_unload(copy);
    return NULL;
}

/* (key) to a str. */
PyObject *table_svg(PyObject *self, PyObject *key)
{
    struct visit visit;
    struct text text = {0};
    if (!begin_work(&visit, self, key))
        return NULL;
    return text_finish(
        &text, end_work(&visit, lockdb_map(visit.table, NULL, text_add, &text, &visit.error)));
}

struct questions {
    const int64_t *targets, *starts; /* the latter may be NULL */
    int32_t *distances;
    size_t count;
    size_t done; /* short of `count` at a number that is no code */
};

static lockdb_status ask_all(struct visit *visit, struct questions *all)
{
    /* Among many targets, nothing beats an array of all the answers. */
    int32_t entries[SMALL_LOCK_CODES];
    const uint32_t codes = count_codes(&visit->lock);
    const bool is_spread_out = !all->starts && codes <= SMALL_LOCK_CODES && all->count >= codes;
    lockdb_status status =
        is_spread_out ? lockdb_entries(visit->table, 0, codes, entries, &visit->error) : LOCKDB_OK;
    for (uint32_t code = 0; is_spread_out && status == LOCKDB_OK && code < codes; code++)
        entries[code] = MAX(entries[code], -1);

    for (size_t fit = PIECE; status == LOCKDB_OK && fit == PIECE; all->done += fit) {
        lockdb_code targets[PIECE];
        lockdb_code starts[PIECE];
        int32_t *restrict distances = all->distances + all->done;
        fit = read_numbers(&visit->lock, all->targets + all->done,
                           MIN(all->count - all->done, PIECE), targets);
        if (all->starts) {
            fit = read_numbers(&visit->lock, all->starts + all->done, fit, starts);
            status = lockdb_distances_from(visit->table, starts, targets, fit, distances, NULL,
                                           &visit->error);
        } else if (!is_spread_out) {
            status = lockdb_distances(visit->table, targets, fit, distances, NULL, &visit->error);
        }
        for (size_t i = 0; is_spread_out && i < fit; i++)
            distances[i] = entries[targets[i]];
    }
    return status;
}

/* (key, int64 targets, int64 starts or None, int32 distances) to whether all numbers were codes. */
PyObject *table_distances(PyObject *self, PyObject *arguments)
{
    PyObject *key;
    Py_buffer targets;
    Py_buffer starts;
    Py_buffer distances;
    if (!PyArg_ParseTuple(arguments, "Oy*z*w*", &key, &targets, &starts, &distances))
        return NULL;
    const size_t numbers =
        (size_t)(starts.buf ? MIN(targets.len, starts.len) : targets.len) / sizeof(int64_t);
    struct questions all = {targets.buf, starts.buf, distances.buf,
                            MIN(numbers, (size_t)distances.len / sizeof(int32_t)), 0};
    struct visit visit;
    const bool has_worked =
        begin_work(&visit, self, key) && end_work(&visit, ask_all(&visit, &all));
    PyBuffer_Release(&targets);
    PyBuffer_Release(&starts);
    PyBuffer_Release(&distances);
    return has_worked ? PyBool_FromLong(all.done == all.count) : NULL;
}

typedef lockdb_status fill_fn(struct visit *visit, lockdb_code first, const Py_buffer *out);

/* (key, first, buffer). */
static PyObject *fill(PyObject *self, PyObject *arguments, fill_fn *filler)
{
    PyObject *key;
    unsigned first;
    Py_buffer out;
    if (!PyArg_ParseTuple(arguments, "OIw*", &key, &first, &out))
        return NULL;
    struct visit visit;
    const bool has_worked =
        begin_work(&visit, self, key) && end_work(&visit, filler(&visit, first, &out));
    PyBuffer_Release(&out);
    return has_worked ? Py_NewRef(Py_None) : NULL;
}

static lockdb_status fill_entries(struct visit *visit, lockdb_code first, const Py_buffer *out)
{
    int32_t *entries = out->buf;
    const size_t count = (size_t)out->len / sizeof *entries;
    const lockdb_status status = lockdb_entries(visit->table, first, count, entries, &visit->error);
    for (size_t i = 0; status == LOCKDB_OK && i < count; i++)
        entries[i] = MAX(entries[i], -1);
    return status;
}

/* The distances to the codes from `first` on, as int32. */
PyObject *table_entries(PyObject *self, PyObject *arguments)
{
    return fill(self, arguments, fill_entries);
}

static lockdb_status fill_rows(struct visit *visit, lockdb_code first, const Py_buffer *out)
{
    const size_t codes = MIN(count_codes(&visit->lock), SMALL_LOCK_CODES);
    int16_t *row = out->buf;
    lockdb_status status = LOCKDB_OK;
    for (size_t left = (size_t)out->len / sizeof *row / codes; status == LOCKDB_OK && left > 0;
         left--, row += codes) {
        int32_t entries[SMALL_LOCK_CODES];
        lockdb_table *other;
        status = lockdb_table_from(visit->table, first++, &other, &visit->error);
        if (status == LOCKDB_OK)
            status = lockdb_entries(other, 0, codes, entries, &visit->error);
        lockdb_unload(other);
        for (size_t code = 0; status == LOCKDB_OK && code < codes; code++)
            row[code] = (int16_t)MAX((int16_t)entries[code], -1);
    }
    return status;
}

/* The tables of the starts from `first` on, as rows of int16. */
PyObject *table_rows(PyObject *self, PyObject *arguments)
{
    return fill(self, arguments, fill_rows);
}
