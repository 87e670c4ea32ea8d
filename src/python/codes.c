/* Python's values as codes and locks, and back. */
#include "python/core.h"

#include <inttypes.h>

uint32_t count_codes(const lockdb_lock *lock)
{
    uint32_t codes = 1;
    for (uint32_t wheel = 0; wheel < lock->wheels; wheel++)
        codes *= lock->slots;
    return codes;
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
    return succeeded(lockdb_code_format(parsed, 0, (char[LOCKDB_CODE_SIZE]){0}, &error), &error) &&
           read_code(parsed, start, &parsed->start);
}

size_t read_numbers(const lockdb_lock *lock, const int64_t *numbers, size_t count,
                    lockdb_code *codes)
{
    const uint64_t limit = count_codes(&(lockdb_lock){lock->wheels, 10, 0});
    uint64_t strays = 0;
    for (size_t i = 0; i < count; i++) { /* with no early exit, so that it is vectorised */
        const uint64_t number = (uint64_t)numbers[i];
        codes[i] = (lockdb_code)number;
        strays |= number | (limit - 1 - number);
    }
    if (lock->slots == 10 && strays >> 63 == 0)
        return count;
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = (uint64_t)numbers[i];
        if (rest >= limit)
            return i;
        codes[i] = 0;
        for (uint32_t unit = 1; rest > 0; rest /= 10, unit *= lock->slots) {
            if (rest % 10 >= lock->slots)
                return i;
            codes[i] += (uint32_t)(rest % 10) * unit;
        }
    }
    return count;
}

/* The library says what is wrong with its digits. */
static bool refuse_digits(const lockdb_lock *lock, const char *digits)
{
    lockdb_error error;
    if (succeeded(lockdb_code_parse(lock, digits, &(lockdb_code){0}, &error), &error))
        PyErr_SetString(PyExc_ValueError, "the array changed while it was being read");
    return false;
}

static bool refuse_integer(const lockdb_lock *lock, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%0*" PRId64, number < 0 ? 0 : (int)lock->wheels, number);
    return refuse_digits(lock, digits);
}

void refuse_number(const lockdb_lock *lock, int64_t number, const char *label, Py_ssize_t index)
{
    refuse_integer(lock, number);
    blame_item(label, index);
}

/* Python's bool is an integer, and so was NumPy's before version 2. */
static bool is_integer(PyObject *value)
{
    if (PyLong_CheckExact(value) || !PyIndex_Check(value))
        return PyLong_CheckExact(value);
    PyObject *name = PyType_GetName(Py_TYPE(value));
    const char *text = name ? PyUnicode_AsUTF8AndSize(name, NULL) : NULL;
    const bool is_bool = !text || strcmp(text, "bool") == 0 || strcmp(text, "bool_") == 0;
    Py_XDECREF(name);
    return !is_bool;
}

const char *read_name(PyObject *value, Py_ssize_t *length)
{
    if (!PyUnicode_Check(value)) {
        PyErr_Format(PyExc_TypeError, "%R is no str", value);
        return NULL;
    }
    const char *text = PyUnicode_AsUTF8AndSize(value, length);
    if (!text || strlen(text) == (size_t)*length)
        return text;
    PyErr_Format(PyExc_ValueError, "%R holds a null character; remove that", value);
    return NULL;
}

bool read_code(const lockdb_lock *lock, PyObject *value, lockdb_code *code)
{
    if (PyUnicode_CheckExact(value) || (!PyLong_CheckExact(value) && PyUnicode_Check(value))) {
        const char *text = read_name(value, &(Py_ssize_t){0});
        return text && (lockdb_code_parse(lock, text, code, NULL) == LOCKDB_OK ||
                        refuse_digits(lock, text));
    }
    if (!is_integer(value)) {
        if (!PyErr_Occurred())
            PyErr_Format(PyExc_TypeError, "%R is no code; give a str or an integer", value);
        return false;
    }
    int overflow;
    const int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
    if (overflow)
        PyErr_SetString(PyExc_ValueError, "this integer has far too many digits for a code");
    if (number == -1 && PyErr_Occurred())
        return false;
    return read_numbers(lock, &number, 1, code) == 1 || refuse_integer(lock, number);
}

PyObject *write_code(const lockdb_lock *lock, lockdb_code code)
{
    char text[LOCKDB_CODE_SIZE];
    lockdb_error error;
    return succeeded(lockdb_code_format(lock, code, text, &error), &error)
               ? PyUnicode_FromString(text)
               : NULL;
}

PyObject *write_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *code = write_code(lock, codes[i]);
        if (!code || PyList_Append(list, code) < 0)
            Py_CLEAR(list);
        Py_XDECREF(code);
    }
    return list;
}

bool unpack_set(PyObject *bytes, const lockdb_lock *lock, lockdb_set *set)
{
    char *codes;
    Py_ssize_t size;
    if (PyBytes_AsStringAndSize(bytes, &codes, &size) < 0)
        return false;
    *set = (lockdb_set){*lock, (const void *)codes, (size_t)size / sizeof(lockdb_code)};
    return true;
}

static int64_t number_of(const lockdb_lock *lock, lockdb_code code)
{
    int64_t number = lock->slots == 10 ? code : 0;
    for (int64_t unit = 1; lock->slots != 10 && code > 0; code /= lock->slots, unit *= 10)
        number += code % lock->slots * unit;
    return number;
}

/* (lock, label, tuple of values) to the bytes of their numbers. */
PyObject *core_numbers(PyObject *module, PyObject *arguments)
{
    (void)module;
    lockdb_lock lock;
    const char *label;
    PyObject *values;
    if (!PyArg_ParseTuple(arguments, "O&sO!", parse_lock, &lock, &label, &PyTuple_Type, &values))
        return NULL;
    const Py_ssize_t count = PyTuple_Size(values);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, count * (Py_ssize_t)sizeof(int64_t));
    int64_t *numbers = bytes ? (void *)PyBytes_AsString(bytes) : NULL;
    for (Py_ssize_t i = 0; bytes && i < count; i++) {
        lockdb_code code;
        if (read_code(&lock, PyTuple_GetItem(values, i), &code)) {
            numbers[i] = number_of(&lock, code);
        } else {
            blame_item(label, i);
            Py_CLEAR(bytes);
        }
    }
    return bytes;
}

/* (lock, label, buffer of numbers) to the bytes of their codes, which nothing can change. */
PyObject *core_pack(PyObject *module, PyObject *arguments)
{
    (void)module;
    lockdb_lock lock;
    const char *label;
    Py_buffer buffer;
    if (!PyArg_ParseTuple(arguments, "O&sy*", parse_lock, &lock, &label, &buffer))
        return NULL;
    const int64_t *numbers = buffer.buf;
    const size_t count = (size_t)buffer.len / sizeof *numbers;
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(lockdb_code)));
    const size_t fit =
        bytes ? read_numbers(&lock, numbers, count, (void *)PyBytes_AsString(bytes)) : count;
    if (fit < count) {
        refuse_number(&lock, numbers[fit], label, (Py_ssize_t)fit);
        Py_CLEAR(bytes);
    }
    PyBuffer_Release(&buffer);
    return bytes;
}
