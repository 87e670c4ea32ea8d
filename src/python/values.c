/* Python's values as the library's, and back. */
#include "python/core.h"

PyObject *core_error;

bool succeeded(lockdb_status status, const lockdb_error *error)
{
    const char *cure = status == LOCKDB_DAMAGED ? "; verify() tells how to mend it"
                       : status == LOCKDB_CLASH
                           ? "; pass names=\"ours\" or names=\"theirs\" to say which wins"
                           : "";
    if (status != LOCKDB_OK && !PyErr_Occurred())
        PyErr_Format(status == LOCKDB_INVALID     ? PyExc_ValueError
                     : status == LOCKDB_NOT_FOUND ? PyExc_KeyError
                                                  : core_error,
                     "%s%s", error->message, cure);
    return !PyErr_Occurred();
}

int parse_lock(PyObject *tuple, void *lock)
{
    int wheels;
    int slots;
    PyObject *start;
    lockdb_error error;
    lockdb_lock *parsed = lock;
    if (!PyArg_ParseTuple(tuple, "iiO", &wheels, &slots, &start))
        return false;
    *parsed = (lockdb_lock){(uint32_t)MAX(wheels, 0), (uint32_t)MAX(slots, 0), 0};
    return succeeded(lockdb_lock_check(parsed, &(uint32_t){0}, &error), &error) &&
           read_code(parsed, start, &parsed->start);
}

int parse_deadends(PyObject *bytes, void *set)
{
    char *codes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(bytes, &codes, &size) < 0)
        return false;
    ((lockdb_set *)set)->deadends = (const void *)codes;
    ((lockdb_set *)set)->count = (size_t)size / sizeof(lockdb_code);
    return true;
}

/* These have __index__, and are no codes: NumPy's bool had it before version 2. */
static bool is_integer(PyObject *value)
{
    if (PyLong_CheckExact(value) || !PyIndex_Check(value))
        return PyLong_CheckExact(value);
    PyObject *name = PyType_GetName(Py_TYPE(value));
    const char *text = name ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL;
    const bool is_other = !text || strcmp(text, "bool") == 0 || strcmp(text, "bool_") == 0 ||
                          strncmp(text, "Masked", strlen("Masked")) == 0;
    Py_XDECREF(name);
    return !is_other;
}

static bool is_text(PyObject *value)
{
    return PyUnicode_CheckExact(value) || (!PyLong_CheckExact(value) && PyUnicode_Check(value));
}

/* An exception may be set when it gives LOCKDB_NO_DIGITS. */
static lockdb_digits digits_of(PyObject *value, bool takes_floats)
{
    Py_ssize_t length;
    if (is_text(value)) {
        const char *text = PyUnicode_AsUTF8AndSize(value, &length);
        return text ? digits_read(text, (size_t)length, false) : LOCKDB_NO_DIGITS;
    }
    const double number = is_integer(value) ? (double)PyLong_AsLongLongAndOverflow(value, &(int){0})
                          : takes_floats && PyFloat_Check(value) ? PyFloat_AsDouble(value)
                                                                 : -1;
    return number >= 0 && number < MAX_CODES && number == (lockdb_digits)number
               ? (lockdb_digits)number
               : LOCKDB_NO_DIGITS;
}

bool read_code(const lockdb_lock *lock, PyObject *value, lockdb_code *code)
{
    lockdb_error error;
    const lockdb_digits digits = digits_of(value, false);
    if (digits != LOCKDB_NO_DIGITS)
        return succeeded(lockdb_code_of(lock, digits, code, &error), &error);
    if (!PyErr_Occurred() && (is_text(value) || is_integer(value)))
        PyErr_Format(PyExc_ValueError, "%.40R is not a code; give %u digits from 0 to %u", value,
                     lock->wheels, lock->slots - 1);
    else if (!PyErr_Occurred())
        PyErr_Format(PyExc_TypeError, "%.40R is no code; give a str or an integer", value);
    return false;
}

PyObject *write_code(const lockdb_lock *lock, lockdb_code code)
{
    char text[LOCKDB_CODE_SIZE];
    lockdb_error error;
    return succeeded(lockdb_code_format(lock, code, text, &error), &error)
               ? PyUnicode_FromStringAndSize(text, lock->wheels)
               : NULL;
}

/* (lock, value) to the library's code. */
PyObject *core_code(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    lockdb_lock lock;
    PyObject *value;
    lockdb_code code;
    return PyArg_ParseTuple(arguments, "O&O", parse_lock, &lock, &value) &&
                   read_code(&lock, value, &code)
               ? PyLong_FromLong(code)
               : NULL;
}

/* (tuple of values) to the bytes of their lockdb_digits. It leaves it to core_code to refuse. */
PyObject *core_digits(PyObject *Py_UNUSED(module), PyObject *values)
{
    const Py_ssize_t count = PyTuple_Size(values);
    PyObject *bytes =
        count < 0 ? NULL
                  : PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(lockdb_digits));
    lockdb_digits *digits = bytes ? (void *)PyBytes_AsString(bytes) : NULL;
    for (Py_ssize_t i = 0; bytes && i < count; i++) {
        if ((digits[i] = digits_of(PyTuple_GetItem(values, i), true)) != LOCKDB_NO_DIGITS ||
            !PyErr_Occurred())
            continue;
        if (PyErr_ExceptionMatches(PyExc_Exception))
            PyErr_Clear();
        else
            Py_CLEAR(bytes);
    }
    return bytes;
}

/* (lock, buffer, whether it has int64s and not digits) to bytes of codes, or a bad one's index. */
PyObject *core_pack(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    lockdb_lock lock;
    Py_buffer buffer;
    int is_wide;
    if (!PyArg_ParseTuple(arguments, "O&y*p", parse_lock, &lock, &buffer, &is_wide))
        return NULL;
    const size_t count = (size_t)buffer.len / (is_wide ? sizeof(uint64_t) : sizeof(lockdb_digits));
    const uint32_t all = code_count(&lock);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(lockdb_code)));
    lockdb_code *codes = bytes ? (void *)PyBytes_AsString(bytes) : NULL;
    size_t fit = 0;
    while (bytes && fit < count &&
           code_from_digits(&lock, all,
                            is_wide
                                ? (lockdb_digits)MIN(((const uint64_t *)buffer.buf)[fit], MAX_CODES)
                                : ((const lockdb_digits *)buffer.buf)[fit],
                            &codes[fit]))
        fit++;
    PyBuffer_Release(&buffer);
    if (!bytes || fit == count)
        return bytes;
    Py_DECREF(bytes);
    return PyLong_FromSize_t(fit);
}

/* (str) to the spelling that is stored. */
PyObject *core_name(PyObject *Py_UNUSED(module), PyObject *text)
{
    Py_ssize_t length;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &length);
    char name[LOCKDB_NAME_SIZE];
    lockdb_error error;
    return bytes && succeeded(lockdb_name_check(bytes, (size_t)length, name, &error), &error)
               ? PyUnicode_FromString(name)
               : NULL;
}

void result_add(void *context, const char *text, size_t length)
{
    struct result *result = context;
    result->lacks_memory |= !byte_array_append(&result->bytes, text, length);
}

static PyObject *write_codes(const lockdb_lock *lock, const lockdb_code *words, size_t count,
                             bool is_dict)
{
    PyObject *all = is_dict ? PyDict_New() : PyList_New(0);
    for (size_t i = 0; all && i + is_dict < count; i += 1U + is_dict) {
        PyObject *code = write_code(lock, words[i]);
        PyObject *number = code && is_dict ? PyLong_FromLong((int32_t)words[i + 1]) : NULL;
        if (is_dict ? !number || PyDict_SetItem(all, code, number) < 0
                    : !code || PyList_Append(all, code) < 0)
            Py_CLEAR(all);
        Py_XDECREF(code);
        Py_XDECREF(number);
    }
    return all;
}

PyObject *result_finish(struct result *result, enum shape shape, const lockdb_lock *lock)
{
    const char *bytes = result->bytes.items ? result->bytes.items : "";
    const size_t size = result->bytes.count;
    PyObject *object = NULL;
    if (result->lacks_memory && !PyErr_Occurred())
        PyErr_NoMemory();
    if (!PyErr_Occurred())
        object = shape == AS_BYTES  ? PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size)
                 : shape == AS_TEXT ? PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)size, "replace")
                                    : write_codes(lock, (const void *)bytes,
                                                  size / sizeof(lockdb_code), shape == AS_DICT);
    free(result->bytes.items);
    return object;
}
