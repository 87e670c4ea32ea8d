#include "support/test.h"

uint32_t random_below(uint32_t limit)
{
    static uint64_t state = 10067;
    state = state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)((state >> 32) * limit >> 32);
}

struct path source_path(const char *relative)
{
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", (const char *)must(getenv("SOURCE")), relative);
    return path;
}
