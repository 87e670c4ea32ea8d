#include "map/map.h"

#include <stdarg.h>
#include <stdio.h>

void put(const struct map *map, const char *format, ...)
{
    char text[512]; /* more than any one piece */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    map->write(map->context, text, strlen(text));
}
