/* The public calls that describe the library itself. */
#include "base/error.h"
#include "base/kernel.h"

const char *lockdb_version(void)
{
    return LOCKDB_VERSION;
}

lockdb_status lockdb_kernel(const char **name, lockdb_error *error)
{
    enum kernel kernel;
    TRY(kernel_choose(&kernel, error));
    *name = kernel_name(kernel);
    return LOCKDB_OK;
}
