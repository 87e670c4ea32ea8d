#include "cli/session.h"

#include "base/progress.h"
#include "cli/output/output.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"

#include <string.h>

static bool report_progress(void *context, const char *stage, uint64_t done, uint64_t total)
{
    const struct call *call = context;
    if (call->is_merging && strcmp(stage, STAGE_CHECKING) == 0)
        signals_release();
    else if (call->is_merging)
        signals_catch();
    terminal_show_progress(&(struct progress){.stage = stage, .done = done, .total = total});
    return !signals_caught();
}

lockdb_options work_options(struct call *call)
{
    return (lockdb_options){.jobs = call->jobs, .progress = report_progress, .context = call};
}

lockdb_status open_database(struct call *call, const char *path, lockdb_mode mode, lockdb **db)
{
    const lockdb_options options = work_options(call);
    return lockdb_open(path, mode, &options, db, &call->error);
}

const char *file_operand(const struct call *call, size_t file)
{
    return call->operand_count > 0 ? call->operands[file] : "-";
}

lockdb_status flush_if_idle(void *context, const struct byte_source *source, lockdb_error *error)
{
    (void)context;
    if (bytes_are_idle(source, 0))
        output_flush();
    return output_status(error);
}

static lockdb_status visit_cases(struct call *call, struct cases *cases, size_t file,
                                 const struct case_visitor *visitor)
{
    for (;;) {
        const struct puzzle_case *each;
        const lockdb_status status = cases_next(cases, &each, &call->error);
        if (status == LOCKDB_OK && !each)
            return LOCKDB_OK;
        TRY(visitor->meet ? visitor->meet(visitor->context, cases_rows(cases), status) : status);
        if (each)
            TRY(visitor->visit(visitor->context, each, file));
    }
}

lockdb_status each_case(struct call *call, const struct case_visitor *visitor)
{
    for (size_t file = 0; file < MAX(call->operand_count, 1); file++) {
        struct cases *cases;
        lockdb_status status =
            cases_open(file_operand(call, file), &call->input, &cases, &call->error);
        if (status == LOCKDB_OK)
            status = visit_cases(call, cases, file, visitor);
        cases_close(cases);
        TRY(status);
    }
    return LOCKDB_OK;
}
