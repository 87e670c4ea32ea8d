/*
 * Who may use a handle when: one thread at a time, and never across a fork.
 *
 * A fork waits until no other thread is inside any handle, so that the child inherits none of them,
 * and nothing of SQLite's, half changed. The child then opens a database anew. It must not even
 * close the inherited connection, which SQLite does not allow.
 */
#include "python/core.h"

#include "base/progress.h"

#include <unistd.h>

enum { PATIENCE_MS = 50, NAP_US = 500 };

PyTypeObject *handle_type;

/* The GIL guards these. */
static size_t calls_inside, forks_waiting;
static uint64_t forks_made;
static _Thread_local size_t own_calls_inside, own_forks_waiting;

void leave_python(struct absence *absence)
{
    absence->thread = PyEval_SaveThread();
}

void return_to_python(struct absence *absence)
{
    PyEval_RestoreThread(absence->thread);
}

bool heed_signals(void *context, const char *stage, uint64_t done, uint64_t total)
{
    (void)stage;
    (void)done;
    (void)total;
    struct absence *absence = context;
    if (monotonic_ms() - absence->checked_ms < PATIENCE_MS) /* taking the GIL can mean a wait */
        return true;
    return_to_python(absence);
    const bool goes_on = !PyErr_Occurred() && PyErr_CheckSignals() == 0;
    leave_python(absence);
    absence->checked_ms = goes_on ? monotonic_ms() : 0;
    return goes_on;
}

static void nap(void)
{
    struct absence absence;
    leave_python(&absence);
    usleep(NAP_US);
    return_to_python(&absence);
}

PyObject *core_before_fork(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused))
{
    forks_waiting++;
    own_forks_waiting++;
    while (calls_inside > own_calls_inside)
        nap();
    return Py_NewRef(Py_None);
}

PyObject *core_after_fork(PyObject *Py_UNUSED(module), PyObject *is_child)
{
    forks_waiting -= own_forks_waiting;
    own_forks_waiting = 0;
    if (is_child == Py_True) {
        forks_waiting = 0;
        forks_made++;
    }
    return Py_NewRef(Py_None);
}

static void disconnect(struct handle *handle)
{
    if (handle->forks == forks_made) {
        lockdb_cache_close(handle->cache);
        lockdb_close(handle->db);
    }
    handle->cache = NULL;
    handle->db = NULL;
}

static bool connect_to_path(struct handle *handle)
{
    const lockdb_options options = heeding_signals(&handle->absence);
    const char *path = PyBytes_AsString(handle->path);
    lockdb_error error;
    leave_python(&handle->absence);
    lockdb_status status = lockdb_open(path, handle->mode, &options, &handle->db, &error);
    if (status == LOCKDB_OK)
        status = lockdb_cache_open(handle->db, &handle->cache, &error);
    return_to_python(&handle->absence);
    if (status != LOCKDB_OK)
        disconnect(handle);
    return succeeded(status, &error);
}

static bool take_lock(struct handle *handle)
{
    if (handle->owner == PyThread_get_thread_ident()) {
        PyErr_SetString(core_error, "this object is in the middle of a call; use it after that");
        return false;
    }
    if (handle->forks != forks_made) { /* a thread of the parent's may have held the old lock */
        PyThread_type_lock lock = PyThread_allocate_lock();
        if (!lock)
            return PyErr_NoMemory() != NULL;
        disconnect(handle);
        handle->lock = lock;
        handle->forks = forks_made;
    }
    for (bool has_lock = PyThread_acquire_lock(handle->lock, NOWAIT_LOCK); !has_lock;) {
        struct absence absence;
        leave_python(&absence);
        has_lock =
            PyThread_acquire_lock_timed(handle->lock, PATIENCE_MS * 1000LL, 0) == PY_LOCK_ACQUIRED;
        return_to_python(&absence);
        if (!has_lock && PyErr_CheckSignals() < 0)
            return false;
    }
    while (forks_waiting > own_forks_waiting && own_calls_inside == 0)
        nap();
    handle->owner = PyThread_get_thread_ident();
    calls_inside++;
    own_calls_inside++;
    return true;
}

bool handle_enter(struct handle *handle)
{
    if (!take_lock(handle))
        return false;
    if (handle->table || handle->db || (handle->path && connect_to_path(handle)))
        return true;
    if (!handle->path)
        PyErr_SetString(core_error, "the database is closed; open it again");
    handle_leave(handle);
    return false;
}

void handle_leave(struct handle *handle)
{
    calls_inside--;
    own_calls_inside--;
    handle->owner = 0;
    PyThread_release_lock(handle->lock);
}

struct handle *handle_new(lockdb_table *table)
{
    struct handle *handle = (struct handle *)PyType_GenericAlloc(handle_type, 0);
    if (!handle) {
        lockdb_unload(table);
        return NULL;
    }
    handle->table = table;
    handle->forks = forks_made;
    if ((handle->lock = PyThread_allocate_lock()))
        return handle;
    Py_DECREF(handle);
    return (struct handle *)PyErr_NoMemory();
}

void handle_dealloc(PyObject *object)
{
    struct handle *handle = (struct handle *)object;
    PyTypeObject *type = Py_TYPE(object);
    disconnect(handle);
    lockdb_unload(handle->table);
    Py_XDECREF(handle->path);
    if (handle->lock)
        PyThread_free_lock(handle->lock);
    PyObject_Free(object);
    Py_DECREF(type);
}

PyObject *handle_close(PyObject *self, PyObject *Py_UNUSED(unused))
{
    struct handle *handle = (struct handle *)self;
    if (!take_lock(handle))
        return NULL;
    disconnect(handle);
    Py_CLEAR(handle->path);
    handle_leave(handle);
    return Py_NewRef(Py_None);
}

/* (path, mode) to a handle. */
PyObject *core_open(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *path;
    int mode;
    if (!PyArg_ParseTuple(arguments, "O&i", PyUnicode_FSConverter, &path, &mode))
        return NULL;
    struct handle *handle = handle_new(NULL);
    if (!handle) {
        Py_DECREF(path);
        return NULL;
    }
    handle->path = path;
    handle->mode = (lockdb_mode)mode;
    if (handle_enter(handle))
        handle_leave(handle);
    else
        Py_CLEAR(handle);
    return (PyObject *)handle;
}
