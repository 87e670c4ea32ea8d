#include "cli/output/answers.h"
#include "cli/set_operand.h"

struct dump {
    struct call *call;
    const struct loaded_set *set;
    struct rows rows;
    bool has_printed;
};

static lockdb_status print_entry(void *context, lockdb_code code, int32_t entry)
{
    struct dump *dump = context;
    const lockdb_lock *lock = &dump->set->lock;
    if (dump->rows.format == FORMAT_TEXT) {
        char *out = output_room();
        code_write(lock, code, out);
        out[lock->wheels] = ' ';
        out = write_distance(out + lock->wheels + 1, MAX(entry, -1));
        output_advance(WRITE_TEXT(out, "\n"));
        return LOCKDB_OK;
    }
    struct finding finding = {.lock = lock, .target = code};
    TRY(lockdb_explain(dump->set->table, code, &finding.answer, NULL, &dump->call->error));
    row_finding(&dump->rows, &finding);
    row_end(&dump->rows);
    return LOCKDB_OK;
}

/* How each format writes a list that `build` reads back. */
static const struct {
    const char *first, *between, *last, *none;
} lists[] = {
    [FORMAT_TEXT] = {"", "\n", "\n", "[]\n"},
    [FORMAT_CSV] = {"deadend\n", "\n", "\n", "deadend\n[]\n"},
    [FORMAT_JSON] = {"{\"deadends\":[\"", "\",\"", "\"]}\n", "{\"deadends\":[]}\n"},
};

static lockdb_status print_if_dead(void *context, lockdb_code code, int32_t entry)
{
    struct dump *dump = context;
    if (entry == LOCKDB_DEADEND) {
        output_string(dump->has_printed ? lists[dump->rows.format].between
                                        : lists[dump->rows.format].first);
        output_string(code_text(&dump->set->lock, code).text);
        dump->has_printed = true;
    }
    return LOCKDB_OK;
}

static lockdb_status dump_set(struct call *call, const struct loaded_set *set)
{
    struct dump dump = {
        .call = call, .set = set, .rows = {.format = call->format, .csv_header = ANSWER_COLUMNS}};
    if (!call->given[OPTION_DEADENDS])
        return each_entry(call, set, print_entry, &dump);
    TRY(each_entry(call, set, print_if_dead, &dump));
    output_string(dump.has_printed ? lists[call->format].last : lists[call->format].none);
    return LOCKDB_OK;
}

static lockdb_status run(struct call *call, const struct loaded_set *set)
{
    return call->given[OPTION_DEADENDS] ? dump_set(call, set)
                                        : with_whole_table(call, set, dump_set);
}

const struct command dump_command = {
    .name = "dump",
    .operands = "SET",
    .summary = "print a whole table, or its deadends",
    .details = "Prints every code with its distance, in ascending order.\n",
    .example = "  $ lockdb dump 67cf2e8fb930da9d | sed -n 1,2p\n"
               "  0000 0\n"
               "  0001 1\n",
    .options = TAKES(DEADENDS) | TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .min_operands = 1,
    .max_operands = 1,
    .run_on_set = run,
};
