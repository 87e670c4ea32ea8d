/* What stands in for vfs/ where the process is sure to have one copy of SQLite. */
#include "store/store.h"

const char *store_vfs(void)
{
    return NULL;
}
