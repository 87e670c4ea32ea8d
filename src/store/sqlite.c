#include "store/sqlite.h"

#ifdef LOCKDB_EXTENSION
SQLITE_EXTENSION_INIT1
#endif
