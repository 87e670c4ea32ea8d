#include "cli/session.h"

#include "cli/output/output.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"
#include "input/text/bytes.h"

static bool report_progress(void *context, const char *stage, uint64_t done, uint64_t total)
{
    (void)context;
    terminal_show_progress(&(struct progress){.stage = stage, .done = done, .total = total});
    return !signals_caught();
}

lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db)
{
    const lockdb_options options = {.jobs = call->jobs, .progress = report_progress};
    return lockdb_open(path, mode, &options, db, &call->error);
}

const char *file_operand(const struct call *call, size_t file)
{
    return call->operand_count > 0 ? call->operands[file] : "-";
}

static lockdb_status visit_cases(struct call *call, struct cases *cases, size_t file,
                                 case_fn *visit, void *context)
{
    for (;;) {
        const struct puzzle_case *each;
        TRY(cases_next(cases, &each, &call->error));
        if (!each)
            return LOCKDB_OK;
        TRY(visit(context, each, file));
    }
}

lockdb_status each_case(struct call *call, case_fn *visit, void *context)
{
    for (size_t file = 0; file < MAX(call->operand_count, 1); file++) {
        struct cases *cases;
        TRY(cases_open(file_operand(call, file), &call->input, &cases, &call->error));
        const lockdb_status status = visit_cases(call, cases, file, visit, context);
        cases_close(cases);
        TRY(status);
    }
    return LOCKDB_OK;
}

lockdb_status flush_before_waiting(void *context, const struct read_ahead *ahead,
                                   lockdb_error *error)
{
    (void)context;
    if (ahead->may_block && !becomes_readable(ahead->fd, 0))
        output_flush();
    return output_status(error);
}
