#include "lock/code.h"

#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
const char decimal_pairs[201] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
    TENS("6") TENS("7") TENS("8") TENS("9");

lockdb_status code_parse(const lockdb_lock *lock, const char *text, size_t length,
                         lockdb_code *code, lockdb_error *error)
{
    if (code_read(lock, text, length, code))
        return LOCKDB_OK;
    return FAIL(error, LOCKDB_INVALID, "%s is not a code; write %u digits from 0 to %u",
                show_quoted(text, length).text, lock->wheels, lock->slots - 1);
}
