/* The full-table search against a general graph library. */
#include "baseline/queue_bfs.h"
#include "search/search.h"
#include "support/measure.h"
#include "support/samples.h"

#ifdef HAVE_IGRAPH
#include <igraph.h>

/* Each graph is built beforehand, without its deadends' edges: only igraph_distances is timed. */
static igraph_t graphs[SAMPLE_SETS];
static igraph_matrix_t result;

static void build_graph(igraph_t *graph, const lockdb_code *deadends, size_t count)
{
    bool is_dead[CODES] = {false};
    for (size_t i = 0; i < count; i++)
        is_dead[deadends[i]] = true;
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 0);
    for (uint32_t code = 0; code < CODES; code++) {
        for (uint32_t stride = 1; stride < CODES; stride *= 10) {
            const uint32_t up = code / stride % 10 == 9 ? code - 9 * stride : code + stride;
            if (!is_dead[code] && !is_dead[up]) {
                igraph_vector_int_push_back(&ends, code);
                igraph_vector_int_push_back(&ends, up);
            }
        }
    }
    igraph_create(graph, &ends, CODES, IGRAPH_UNDIRECTED);
    igraph_vector_int_destroy(&ends);
}

static void search_graph(size_t set)
{
    CHECK(igraph_distances(&graphs[set], &result, igraph_vss_1(0), igraph_vss_all(), IGRAPH_ALL) ==
          IGRAPH_SUCCESS);
}

static void search_by_igraph(const void *context)
{
    (void)context;
    for (size_t set = 0; set < SAMPLE_SETS; set++)
        search_graph(set);
}

static void compare(const char *name, struct sample sample)
{
    enum kernel kernel;
    CHECK(kernel_choose(&kernel, NULL) == LOCKDB_OK);
    const struct kernel_run run = {&sample, search_new(kernel)};
    for (size_t set = 0; set < SAMPLE_SETS; set++)
        build_graph(&graphs[set], sample_set(&sample, set), sample.size);
    struct contender both[] = {{.call = search_by_kernel, .context = &run},
                               {.call = search_by_igraph}};
    race(both, COUNT_OF(both), 3);

    for (size_t set = 0; set < SAMPLE_SETS; set++) {
        int16_t distances[CODES];
        search_graph(set);
        for (igraph_integer_t code = 0; code < CODES; code++)
            distances[code] =
                (int16_t)(MATRIX(result, 0, code) < CODES ? MATRIX(result, 0, code) : -1);
        check_table(&run, set, distances);
        igraph_destroy(&graphs[set]);
    }
    print_ratio(name, &both[0], &both[1], SAMPLE_SETS, (struct goal){0});
    search_free(run.search);
    free(sample.codes);
}

static int16_t matrix[CODES][CODES];

static void fill_by_lockdb(const void *set)
{
    lockdb_table *table;
    CHECK(lockdb_table_of(set, &table, NULL) == LOCKDB_OK);
    for (lockdb_code start = 0; start < CODES; start++) {
        lockdb_table *other;
        int32_t entries[CODES];
        CHECK(lockdb_table_from(table, start, &other, NULL) == LOCKDB_OK);
        CHECK(lockdb_entries(other, 0, CODES, entries, NULL) == LOCKDB_OK);
        lockdb_unload(other);
        for (size_t code = 0; code < CODES; code++)
            matrix[start][code] = (int16_t)MAX(entries[code], -1);
    }
    lockdb_unload(table);
}

static void fill_by_igraph(const void *graph)
{
    CHECK(igraph_distances(graph, &result, igraph_vss_all(), igraph_vss_all(), IGRAPH_ALL) ==
          IGRAPH_SUCCESS);
}

static void compare_all_pairs(void)
{
    const struct sample sample = sample_random(500);
    const lockdb_set set = {LOCKDB_STANDARD_LOCK, sample_set(&sample, 0), sample.size};
    build_graph(graphs, set.deadends, set.count);
    struct contender both[] = {{.call = fill_by_lockdb, .context = &set},
                               {.call = fill_by_igraph, .context = graphs}};
    race(&both[0], 1, 5);
    race(&both[1], 1, 1);
    for (size_t i = 0; i < set.count; i++) /* to igraph, a deadend is no move away from itself */
        MATRIX(result, set.deadends[i], set.deadends[i]) = CODES;
    for (igraph_integer_t target = 0; target < CODES; target++) {
        for (igraph_integer_t start = 0; start < CODES; start++)
            CHECK(matrix[start][target] ==
                  (MATRIX(result, start, target) < CODES ? MATRIX(result, start, target) : -1));
    }
    print_ratio("all 10^8 distances, with 500 deadends", &both[0], &both[1], 1,
                (struct goal){AT_LEAST, 30});
    igraph_destroy(graphs);
    free(sample.codes);
}

int main(void)
{
    igraph_matrix_init(&result, 0, 0);
    print_heading("A whole table, against igraph_distances");
    compare("5 deadends", sample_random(5));
    compare("500 deadends", sample_random(500));
    compare("3,000 deadends", sample_random(3000));
    compare("snake-3392", sample_maze("snake-3392"));
    compare_all_pairs();
    igraph_matrix_destroy(&result);
    return 0;
}
#else
int main(void)
{
    puts("\nigraph is not installed, so that comparison is skipped (Debian: libigraph-dev).");
    return 0;
}
#endif
