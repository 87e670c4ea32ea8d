#include "python/core.h"

PyObject *core_error;

bool succeeded(lockdb_status status, const lockdb_error *error)
{
    if (status != LOCKDB_OK && !PyErr_Occurred())
        PyErr_Format(status == LOCKDB_INVALID ? PyExc_ValueError : core_error, "%s",
                     error->message);
    return !PyErr_Occurred();
}

bool was_found(lockdb_status status, PyObject *key, const lockdb_error *error)
{
    if (status == LOCKDB_NOT_FOUND || status == LOCKDB_INVALID)
        PyErr_SetObject(PyExc_KeyError, key);
    return succeeded(status, error);
}

void blame_item(const char *label, Py_ssize_t index)
{
    const bool is_of_type = PyErr_ExceptionMatches(PyExc_TypeError);
    if (!is_of_type && !PyErr_ExceptionMatches(PyExc_ValueError))
        return;
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    PyErr_Format(is_of_type ? PyExc_TypeError : PyExc_ValueError, "%s[%zd]: %S", label, index,
                 value);
    Py_XDECREF(type);
    Py_XDECREF(value);
    Py_XDECREF(traceback);
}
