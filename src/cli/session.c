#include "cli/cli.h"

#include "base/progress.h"
#include "cli/output/output.h"

#include <string.h>
#include <unistd.h>

static bool report_progress(void *context, const char *stage, uint64_t done, uint64_t total)
{
    const struct call *call = context;
    if (call->heeds_signals && strcmp(stage, STAGE_CHECKING) == 0)
        signals_release();
    else if (call->heeds_signals)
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

void note_moved_name(void *context, const char *name, const char *old_id, const char *id)
{
    (void)context;
    say("the name %s has moved from set %s to %s", show_string(name).text, old_id, id);
}

void warn_of_unreachable_name(const char *name)
{
    if (strcmp(name, "-") == 0)
        say("warning: commands take \"-\" for standard input, and never for the set of that name; "
            "use its id, or give it another name");
}

lockdb_status excuse_bad_row(struct call *call, lockdb_status fault)
{
    const bool is_unknown_set =
        call->given[OPTION_PAIRS] && (fault == LOCKDB_NOT_FOUND || fault == LOCKDB_AMBIGUOUS);
    if ((fault != LOCKDB_INVALID && !is_unknown_set) || !call->input.keeps_going)
        return fault;
    say("%s", call->error.message);
    call->verdict = MAX(call->verdict, is_unknown_set ? EXIT_TROUBLE : EXIT_BAD_INPUT);
    return LOCKDB_OK;
}

static lockdb_status visit_cases(struct call *call, struct cases *cases, case_fn *visit,
                                 void *context)
{
    for (;;) {
        const struct puzzle_case *each;
        const lockdb_status status = cases_next(cases, &each, &call->error);
        if (status == LOCKDB_OK && !each)
            return LOCKDB_OK;
        call->rows = cases_rows(cases);
        TRY(call->rows.row.text.bytes ? excuse_bad_row(call, status) : status);
        TRY(visit(context, each));
    }
}

static lockdb_status refuse_codes_as_files(struct call *call)
{
    for (size_t i = 0; i < call->operand_count; i++) {
        const char *word = call->operands[i];
        if (*word && !word[strspn(word, "0123456789[]\"', ")] && access(word, F_OK) != 0)
            return FAIL(&call->error, LOCKDB_INVALID,
                        "%s: no such file, and codes are not taken as arguments; %s",
                        show_bare(word).text,
                        i > 0 && call->command->options & TAKES(TARGET)
                            ? "for a target, pass --target before it"
                            : "put the deadends in a file, or pipe them in with echo");
    }
    return LOCKDB_OK;
}

lockdb_status each_case(struct call *call, case_fn *visit, void *context)
{
    TRY(refuse_codes_as_files(call));
    for (call->file = 0; call->file < MAX(call->operand_count, 1); call->file++) {
        struct cases *cases;
        lockdb_status status =
            cases_open(file_operand(call, call->file), &call->input, &cases, &call->error);
        if (status == LOCKDB_OK)
            status = visit_cases(call, cases, visit, context);
        cases_close(cases);
        TRY(status);
    }
    return LOCKDB_OK;
}

lockdb_status target_of(struct call *call, const struct puzzle_case *each, lockdb_code *target)
{
    const char *given = call->given[OPTION_TARGET];
    *target = each->target;
    return given ? options_code(call, "--target", given, &each->set.lock, target) : LOCKDB_OK;
}
