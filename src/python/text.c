#include "python/core.h"

void text_add(void *context, const char *text, size_t length)
{
    struct text *all = context;
    if (all->capacity - all->length <= length) {
        const size_t capacity = 2 * (all->length + length + 1);
        char *bytes = realloc(all->bytes, capacity);
        all->lacks_memory |= !bytes;
        if (!bytes)
            return;
        all->bytes = bytes;
        all->capacity = capacity;
    }
    memcpy(all->bytes + all->length, text, length);
    all->length += length;
}

PyObject *text_finish(struct text *text, bool is_wanted)
{
    PyObject *result = NULL;
    if (is_wanted)
        result = text->lacks_memory ? PyErr_NoMemory()
                                    : PyUnicode_FromStringAndSize(text->bytes ? text->bytes : "",
                                                                  (Py_ssize_t)text->length);
    free(text->bytes);
    return result;
}
