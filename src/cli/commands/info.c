#include "base/memory.h"
#include "cli/output/output.h"
#include "cli/output/rows.h"
#include "cli/output/terminal.h"
#include "cli/set_operand.h"

#include <stdio.h>
#include <unistd.h>

enum { MAX_BARS = 48, BAR_CELLS = 40 };

struct histogram {
    struct call *call;
    uint32_t *counts; /* by distance */
    uint32_t size;
    lockdb_code farthest; /* the lowest code at the greatest distance */
};

static lockdb_status count_entry(void *context, lockdb_code code, int32_t entry)
{
    struct histogram *histogram = context;
    if (entry < 0)
        return LOCKDB_OK;
    if ((uint32_t)entry >= histogram->size)
        return FAIL(&histogram->call->error, LOCKDB_DAMAGED,
                    "the table does not match its stored counts; run `lockdb verify`");
    if (histogram->counts[entry]++ == 0 && (uint32_t)entry == histogram->size - 1)
        histogram->farthest = code;
    return LOCKDB_OK;
}

static void print_bars(const struct histogram *histogram)
{
    /* A maze has thousands of distances, so several share a bar. */
    const uint32_t span = (histogram->size + MAX_BARS - 1) / MAX_BARS;
    uint32_t sums[MAX_BARS] = {0};
    uint64_t tallest = 1;
    for (uint32_t distance = 0; distance < histogram->size; distance++) {
        sums[distance / span] += histogram->counts[distance];
        tallest = MAX(tallest, sums[distance / span]);
    }
    output_format("\n%17s %9s\n", "distance", "codes");
    for (uint32_t first = 0; first < histogram->size; first += span) {
        const uint32_t last = MIN(first + span, histogram->size) - 1;
        const uint64_t sum = sums[first / span];
        const uint32_t cells = (uint32_t)((sum * BAR_CELLS + tallest - 1) / tallest);
        char range[24];
        snprintf(range, sizeof range, first == last ? "%u" : "%u-%u", first, last);
        output_format("%17s %9u  %s\n", range, (uint32_t)sum,
                      terminal_bar(STDOUT_FILENO, cells, cells).text);
    }
}

static lockdb_status print_text(const struct loaded_set *set, const struct histogram *histogram)
{
    struct rows rows = {.format = FORMAT_TEXT};
    output_info_heading();
    row_info(&rows, set->info);
    TRY(lockdb_names(histogram->call->db, set->info->id, row_name, &rows, &histogram->call->error));
    if (histogram->size == 0) {
        output_string("\n\nThe start is a deadend, so nothing can be reached.\n");
        return LOCKDB_OK;
    }
    output_format("\n\nThe farthest target is %s, at distance %d.\n",
                  code_text(&set->lock, histogram->farthest).text, set->info->max_distance);
    print_bars(histogram);
    return LOCKDB_OK;
}

static lockdb_status print_record(const struct loaded_set *set, const struct histogram *histogram)
{
    struct call *call = histogram->call;
    struct rows rows = {.format = call->format, .csv_header = INFO_COLUMNS ",farthest,names"};
    const struct code_text farthest = code_text(&set->lock, histogram->farthest);
    row_info(&rows, set->info);
    if (histogram->size > 0)
        row_string(&rows, "farthest", farthest.text);
    else
        row_null(&rows, "farthest");
    if (call->format == FORMAT_JSON) {
        row_key(&rows, "histogram");
        output_char('[');
        for (uint32_t distance = 0; distance < histogram->size; distance++) {
            output_string(distance > 0 ? "," : "");
            output_number(histogram->counts[distance]);
        }
        output_char(']');
    }
    const lockdb_status status =
        lockdb_names(call->db, set->info->id, row_name, &rows, &call->error);
    row_end_with_names(&rows);
    return status;
}

static lockdb_status describe(struct call *call, const struct loaded_set *set)
{
    struct histogram histogram = {.call = call, .size = (uint32_t)(set->info->max_distance + 1)};
    histogram.counts = allocate_zeroed(histogram.size, sizeof *histogram.counts);
    if (!histogram.counts)
        return FAIL_NO_MEMORY(&call->error);
    lockdb_status status = each_entry(call, set, count_entry, &histogram);
    if (status == LOCKDB_OK)
        status = call->format == FORMAT_TEXT ? print_text(set, &histogram)
                                             : print_record(set, &histogram);
    free(histogram.counts);
    return status;
}

const struct command info_command = {
    .name = "info",
    .operands = "SET",
    .summary = "describe a set, with a histogram of its distances",
    .details = "Prints the set's row of `list`, its farthest target, and how many codes lie at\n"
               "each distance.\n",
    .example = "  $ lockdb info 67cf2e8fb930da9d | grep farthest\n"
               "  The farthest target is 5555, at distance 20.\n",
    .options = TAKES(FORMAT) | TAKES_INPUT | TAKES(DB),
    .keeps_start = true,
    .min_operands = 1,
    .max_operands = 1,
    .run_on_set = describe,
};
