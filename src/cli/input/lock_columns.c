#include "cli/input/lock_columns.h"

/* Empty and missing values tell nothing. Else it gives their digits, or LOCKDB_NO_DIGITS. */
static bool read_telling(const struct cell *cell, lockdb_digits *digits)
{
    const struct excerpt value = cell ? between(cell->begin, cell->end) : NOTHING;
    if ((*digits = digits_read(value.bytes, value.length, true)) != LOCKDB_NO_DIGITS)
        return true;
    struct text bare = text_over(trimmed(value, " \"'"));
    if (bare.at == bare.end || is_missing_at(&bare, 0))
        return false;
    *digits = read_digits(value, true);
    return true;
}

lockdb_digits splitter_unasked_start(struct splitter *splitter, size_t row)
{
    lockdb_digits digits;
    if (!(splitter->unjudged & only_role(ROLE_START)) ||
        !read_telling(splitter_cell(splitter, row, ROLE_START), &digits))
        return LOCKDB_OWN_START;
    if (digits != LOCKDB_NO_DIGITS)
        return digits;
    splitter->unjudged &= ~only_role(ROLE_START);
    return LOCKDB_OWN_START;
}

enum start_claim judge_start(lockdb_digits digits, const lockdb_lock *lock)
{
    const uint32_t number = digits & NUMBER_MASK;
    if (digits == LOCKDB_OWN_START)
        return START_TELLS_NOTHING;
    if (digits_count(digits) > lock->wheels ||
        number >= code_count(&(lockdb_lock){lock->wheels, 10, 0}))
        return START_IS_USERS_OWN;
    return number == change_base(lock->start, lock->slots, 10) ? START_TELLS_NOTHING
                                                               : START_IS_IN_DOUBT;
}

lockdb_status doubt_start(const struct input_options *options, const struct place *place,
                          lockdb_digits digits, bool is_json, lockdb_error *error)
{
    return doubt(options, place, "it means something else", is_json ? "json" : "table", error,
                 "\"%0*u\" under \"start\" is not the start in use; if the lock starts there, pass "
                 "--start-column start%s",
                 (int)digits_count(digits), digits & NUMBER_MASK,
                 digits_count(digits) < options->lock.wheels && !options->pad ? " --pad" : "");
}

static lockdb_status judge_start_column(struct splitter *splitter, size_t row, lockdb_error *error)
{
    const struct input_options *options = splitter->options;
    const lockdb_digits digits = splitter_unasked_start(splitter, row);
    const enum start_claim claim = judge_start(digits, &options->lock);
    splitter->unjudged &= ~role_if(claim == START_IS_USERS_OWN, ROLE_START);
    if (claim != START_IS_IN_DOUBT)
        return LOCKDB_OK;
    const struct place place =
        splitter_place(splitter, row, splitter_cell(splitter, row, ROLE_START)->begin);
    if (splitter->subject == ROLE_TARGET)
        return doubt_start(options, &place, digits, splitter->is_json, error);
    return doubt(
        options, &place, "it means something else", splitter->is_json ? "json" : "table", error,
        "the value under \"start\" is not the start in use; if the lock starts there, pass "
        "--start %0*u, with the rows of any other start in a file of their own",
        (int)options->lock.wheels, digits & NUMBER_MASK);
}

static lockdb_status judge_size_column(struct splitter *splitter, size_t row, enum role role,
                                       uint32_t in_use, lockdb_error *error)
{
    const struct cell *cell = splitter_cell(splitter, row, role);
    lockdb_digits digits;
    if (!(splitter->unjudged & only_role(role)) || !read_telling(cell, &digits) ||
        (digits & NUMBER_MASK) == in_use)
        return LOCKDB_OK;
    splitter->unjudged &= ~only_role(role);
    const uint32_t size = digits & NUMBER_MASK;
    const lockdb_lock lock = {role == ROLE_WHEELS ? size : 1, role == ROLE_SLOTS ? size : 10, 0};
    if (lockdb_lock_check(&lock, &(uint32_t){0}, NULL) != LOCKDB_OK)
        return LOCKDB_OK; /* no lock has so many */
    const struct place place = splitter_place(splitter, row, cell->begin);
    const char *heading = heading_of(splitter, role);
    return doubt(splitter->options, &place, "it means something else",
                 splitter->is_json ? "json" : "table", error,
                 "the lock in use has %u %s; if this is the lock's number, pass --%s %u, with the "
                 "rows of any other lock in a file of their own",
                 in_use, heading, heading, size);
}

lockdb_status splitter_judge_lock(struct splitter *splitter, size_t row, lockdb_error *error)
{
    const lockdb_lock *lock = &splitter->options->lock;
    TRY(judge_size_column(splitter, row, ROLE_WHEELS, lock->wheels, error));
    TRY(judge_size_column(splitter, row, ROLE_SLOTS, lock->slots, error));
    return judge_start_column(splitter, row, error);
}
