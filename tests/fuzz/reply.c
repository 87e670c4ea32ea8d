/* Any bytes as a reply. A route must come of them, and what is thought must never count. */
#include "fuzz/fuzz.h"
#include "lockdb.h"

#include <string.h>

static lockdb_fault grade(const char *reply, size_t size, bool pad)
{
    const lockdb_set set = {LOCKDB_STANDARD_LOCK, (const lockdb_code[]){1}, 1};
    lockdb_code *route;
    size_t length;
    lockdb_fault fault;
    const lockdb_status status =
        lockdb_route_parse(&set.lock, reply, size, pad, &route, &length, NULL);
    REQUIRE(lockdb_grade(&set, 9, route, length, &fault, NULL, NULL) == LOCKDB_OK);
    REQUIRE(status == LOCKDB_OK ? fault != LOCKDB_UNREADABLE
                                : status == LOCKDB_INVALID && fault != LOCKDB_NO_FAULT);
    lockdb_route_free(route);
    return fault;
}

static lockdb_fault grade_followed(const uint8_t *data, size_t size, const char *ending)
{
    char *reply = malloc(size + strlen(ending) + 1);
    REQUIRE(reply);
    memcpy(reply, data, size);
    memcpy(reply + size, ending, strlen(ending) + 1);
    const lockdb_fault fault = grade(reply, size + strlen(ending), false);
    free(reply);
    return fault;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    grade((const char *)data, size, size % 2);
    REQUIRE(grade_followed(data, size, "</think><answer>0000 0009</answer>") == LOCKDB_NO_FAULT);
    REQUIRE(grade_followed(data, size, "</think></think>") == LOCKDB_UNREADABLE);
    return 0;
}
