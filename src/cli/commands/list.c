/* The two commands that describe stored sets. */
#include "base/utf8.h"
#include "cli/output/rows.h"

#include <stdio.h>
#include <unistd.h>

#define COLUMNS "id,wheels,slots,start,deadends,reachable,max_distance,bytes"

enum { MAX_BARS = 48, BAR_CELLS = 40, TERMINAL_COLUMNS = 80 };

/* A set's row is left open for its names. */
struct set_rows {
    struct rows rows;
    bool has_names;
    size_t column; /* on a terminal */
};

static void print_heading(void)
{
    output_string(output_is_terminal()
                      ? "id               lock start    deadends reachable   max  bytes  names\n"
                      : "id               wheels slots    start  deadends reachable max_distance   "
                        " bytes\tnames\n");
}

static void begin_row(struct set_rows *listing, const lockdb_info *info)
{
    struct rows *rows = &listing->rows;
    const lockdb_lock *lock = &info->lock;
    if (rows->format == FORMAT_TEXT) {
        char line[2 * TERMINAL_COLUMNS];
        listing->column =
            (size_t)snprintf(line, sizeof line,
                             output_is_terminal() ? "%s %ux%-2u %-8s %8u %9u %5d %6u"
                                                  : "%s %6u %5u %8s %9u %9u %12d %8u",
                             info->id, lock->wheels, lock->slots, code_text(lock, lock->start).text,
                             info->deadends, info->reachable, info->max_distance, info->bytes);
        row_string(rows, "", line);
        return;
    }
    row_string(rows, "id", info->id);
    row_lock(rows, lock);
    row_number(rows, "deadends", info->deadends);
    row_number(rows, "reachable", info->reachable);
    row_number(rows, "max_distance", info->max_distance);
    row_number(rows, "bytes", info->bytes);
}

/* On a terminal, a name that does not fit goes on the next line. */
static const char *gap_before(struct set_rows *listing, const char *name, size_t length)
{
    size_t columns = 2;
    for (size_t at = 0; at < length;) {
        int32_t c;
        const size_t width = utf8_decode(name + at, length - at, &c);
        columns += width > 0 ? (size_t)utf8proc_charwidth(c) : strlen("\\xff");
        at += MAX(width, 1);
    }
    const bool fits = listing->column + columns <= TERMINAL_COLUMNS;
    listing->column = (fits ? listing->column : 0) + columns;
    return fits ? "  " : "\n  ";
}

/* The last field, `names`, is a JSON array, in CSV too. */
static void add_name(void *context, const char *name)
{
    struct set_rows *listing = context;
    const bool is_csv = listing->rows.format == FORMAT_CSV;
    if (listing->rows.format == FORMAT_TEXT) {
        output_string(output_is_terminal() ? gap_before(listing, name, strlen(name)) : "\t");
        output_text(name, strlen(name));
        return;
    }
    if (!listing->has_names)
        row_key(&listing->rows, "names");
    output_string(listing->has_names ? "," : is_csv ? "\"[" : "[");
    output_json_string(name, strlen(name), is_csv ? "\"\"" : "\"");
    listing->has_names = true;
}

static void end_row(struct set_rows *listing)
{
    struct rows *rows = &listing->rows;
    if (!rows->is_inside_row)
        return;
    if (listing->has_names) {
        output_string(rows->format == FORMAT_CSV ? "]\"" : "]");
    } else if (rows->format != FORMAT_TEXT) {
        row_key(rows, "names");
        output_string("[]");
    }
    listing->has_names = false;
    row_end(rows);
}

static bool next_row(void *listing, const lockdb_info *info)
{
    end_row(listing);
    begin_row(listing, info);
    return output_status(NULL) == LOCKDB_OK;
}

static lockdb_status list(struct call *call)
{
    struct set_rows listing = {.rows = {.format = call->format, .csv_header = COLUMNS ",names"}};
    TRY(open_database(call, call->db_path, LOCKDB_READ, &call->db));
    /* A heading is for people; a script counts on a row a set. */
    if (call->format == FORMAT_TEXT && output_is_terminal())
        print_heading();
    const lockdb_status status =
        lockdb_list_named(call->db, next_row, add_name, &listing, &call->error);
    end_row(&listing);
    TRY(status);
    rows_finish(&listing.rows);
    return LOCKDB_OK;
}

const struct command list_command = {
    .name = "list",
    .operands = "",
    .summary = "list the stored sets",
    .details = "Prints a row for each stored set, in order of id: its id, wheels, slots and\n"
               "start, its numbers of deadends and of reachable codes, its greatest distance,\n"
               "its bytes, and its names.\n",
    .example = "  $ lockdb list --format csv\n"
               "  " COLUMNS ",names\n"
               "  67cf2e8fb930da9d,4,10,0000,5,9995,20,18,[]\n",
    .options = TAKES(FORMAT) | TAKES(DB),
    .run = list,
};

static void print_bars(const uint32_t *counts, uint32_t size)
{
    /* A maze has thousands of distances, so several share a bar. */
    const uint32_t span = (size + MAX_BARS - 1) / MAX_BARS;
    uint32_t sums[MAX_BARS] = {0};
    uint64_t tallest = 1;
    for (uint32_t distance = 0; distance < size; distance++) {
        sums[distance / span] += counts[distance];
        tallest = MAX(tallest, sums[distance / span]);
    }
    output_format("\n%17s %9s\n", "distance", "codes");
    for (uint32_t first = 0; first < size; first += span) {
        const uint32_t last = MIN(first + span, size) - 1;
        const uint64_t sum = sums[first / span];
        const uint32_t cells = (uint32_t)((sum * BAR_CELLS + tallest - 1) / tallest);
        char range[24];
        snprintf(range, sizeof range, first == last ? "%u" : "%u-%u", first, last);
        output_format("%17s %9u  %s\n", range, (uint32_t)sum,
                      terminal_bar(STDOUT_FILENO, cells, cells).text);
    }
}

/* `counts` is room for the histogram. */
static lockdb_status describe(struct call *call, uint32_t *counts, uint32_t size)
{
    const lockdb_info *info = &call->sets->info;
    struct set_rows listing = {
        .rows = {.format = call->format, .csv_header = COLUMNS ",farthest,names"}};
    lockdb_code code = 0;
    TRY(lockdb_histogram(call->sets->table, counts, &code, &call->error));
    const struct code_text farthest = code_text(&info->lock, code);
    if (call->format == FORMAT_TEXT)
        print_heading();
    begin_row(&listing, info);
    if (call->format != FORMAT_TEXT)
        row_string(&listing.rows, "farthest", size > 0 ? farthest.text : NULL);
    if (call->format == FORMAT_JSON) {
        row_key(&listing.rows, "histogram");
        output_char('[');
        for (uint32_t distance = 0; distance < size; distance++)
            output_format(distance > 0 ? ",%u" : "%u", counts[distance]);
        output_char(']');
    }
    const lockdb_status status = lockdb_names(call->db, info->id, add_name, &listing, &call->error);
    end_row(&listing);
    if (status != LOCKDB_OK || call->format != FORMAT_TEXT)
        return status;
    if (size == 0) {
        output_string("\nThe start is a deadend, so nothing can be reached.\n");
        return LOCKDB_OK;
    }
    output_format("\nThe farthest target is %s, at distance %d.\n", farthest.text,
                  info->max_distance);
    print_bars(counts, size);
    return LOCKDB_OK;
}

static lockdb_status show_info(struct call *call)
{
    TRY(load_operand(call));
    warn_of_other_start(call, &call->sets->info);
    const uint32_t size = (uint32_t)(call->sets->info.max_distance + 1);
    uint32_t *counts = allocate(size, sizeof *counts);
    const lockdb_status status =
        counts ? describe(call, counts, size) : FAIL_NO_MEMORY(&call->error);
    free(counts);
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
    .tells_of_storage = true,
    .min_operands = 1,
    .max_operands = 1,
    .run = show_info,
};
