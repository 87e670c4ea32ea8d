#include "cli/output/answers.h"

#include <stdio.h>

#define ONE_GLYPH(a) ((uint32_t)(a) | '\n' << 8 | 2 << 24)
#define TWO_GLYPHS(a, b) ((uint32_t)(a) | (b) << 8 | '\n' << 16 | 3 << 24)
#define LINE(n)                        \
    ((n) < 0    ? TWO_GLYPHS('-', '1') \
     : (n) < 10 ? ONE_GLYPH('0' + (n)) \
                : TWO_GLYPHS('0' + (n) / 10, '0' + (n) % 10))
#define FIVE(n) LINE(n), LINE((n) + 1), LINE((n) + 2), LINE((n) + 3), LINE((n) + 4)
#define TWENTY(n) FIVE(n), FIVE((n) + 5), FIVE((n) + 10), FIVE((n) + 15)

const uint32_t ready_lines[READY_LINES] = {TWENTY(-1), TWENTY(19), TWENTY(39), TWENTY(59),
                                           TWENTY(79)};

void output_picked_lines(const uint32_t *lines, const uint32_t *picks, size_t count)
{
    enum { GROUP = 8 };
    char *out = output_room();
    size_t done = 0;
    /* Where a store goes depends on the loads before it, so load a group before storing any. */
    for (; done + GROUP <= count; done += GROUP) {
        uint32_t group[GROUP];
        for (size_t i = 0; i < GROUP; i++)
            group[i] = lines[picks[done + i]];
        for (size_t i = 0; i < GROUP; i++)
            out = write_ready_line(out, group[i]);
    }
    for (; done < count; done++)
        out = write_ready_line(out, lines[picks[done]]);
    output_advance(out);
}

void output_distances(const int32_t *distances, size_t count)
{
    uint32_t picks[MAX_LINES_AT_ONCE];
    int32_t too_far = 0;
    for (size_t i = 0; i < count; i++) {
        picks[i] = (uint32_t)(distances[i] + 1);
        too_far |= -(distances[i] + 1 >= READY_LINES);
    }
    if (!too_far) {
        output_picked_lines(ready_lines, picks, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        output_advance(write_distance_line(output_room(), distances[i]));
}

void output_codes(const lockdb_lock *lock, const lockdb_code *codes, size_t count,
                  const char *between)
{
    for (size_t i = 0; i < count; i++) {
        output_string(i > 0 ? between : "");
        output_string(code_text(lock, codes[i]).text);
    }
}

void output_route(const struct finding *finding)
{
    output_codes(finding->lock, finding->route, (size_t)finding->answer.distance + 1, " -> ");
}

void row_codes(struct rows *rows, const char *key, const lockdb_lock *lock,
               const lockdb_code *codes, size_t count)
{
    const bool is_json = rows->format == FORMAT_JSON;
    if (count == 0) {
        row_skip(rows);
        return;
    }
    row_key(rows, key);
    output_string(is_json ? "[\"" : "");
    output_codes(lock, codes, count, is_json ? "\",\"" : " ");
    output_string(is_json ? "\"]" : "");
}

void row_finding(struct rows *rows, const struct finding *finding)
{
    const bool is_json = rows->format == FORMAT_JSON;
    row_key(rows, "target");
    output_advance(
        write_answer(output_room(), is_json, finding->lock, finding->target, finding->answer));
    if (finding->wants_route)
        row_codes(rows, "path", finding->lock, finding->route,
                  finding->route ? (size_t)finding->answer.distance + 1 : 0);
}

struct shown reason_in_words(const struct finding *finding)
{
    static const struct {
        const char *before, *after;
    } sentences[] = {
        [LOCKDB_START_DEAD] = {"the start ", " is a deadend, so no move can be made"},
        [LOCKDB_TARGET_DEAD] = {"the target ", " is itself a deadend"},
        [LOCKDB_ENCLOSED] = {"every neighbour of ", " is a deadend"},
        [LOCKDB_CUT_OFF] = {"a wall of deadends separates ", " from the start"},
    };
    const lockdb_reason reason = finding->answer.reason;
    const lockdb_code subject =
        reason == LOCKDB_START_DEAD ? finding->lock->start : finding->target;
    struct shown words;
    snprintf(words.text, sizeof words.text, "%s: %s%s%s", lockdb_reason_name(reason),
             sentences[reason].before, code_text(finding->lock, subject).text,
             sentences[reason].after);
    return words;
}
