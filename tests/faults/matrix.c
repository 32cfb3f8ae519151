/*
 * No cell of the matrix is blind. A cell is a pair, an object, a handle type and a tiling, as the
 * catalogue has them. Its plainest case stands for it, since a richer one may go red for the sake
 * of another object. That case must fail when either side loses the data or the order.
 */
#include <bsd/string.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/cli/harness.h"

enum {
    CELL_LIMIT = 256,
    NAME_SIZE = 128,
    /* On a busy machine a waiter that was let go early may still come too late to see old data. */
    RACE_TRIES = 8,
};

enum side {
    PRODUCER,
    CONSUMER,
    SIDE_COUNT
};

static const struct loss {
    enum side side;
    const char *cells;
    const char *fault;
} losses[] = {
    {PRODUCER, "cl-*.buffer.*", "cl_release_publishes_nothing"},
    {PRODUCER, "cl-*.image.*", "cl_release_publishes_nothing"},
    {PRODUCER, "vk-*.buffer.*", "vk_import_shares_nothing"},
    {PRODUCER, "vk-*.image.*", "vk_import_shares_nothing"},
    {PRODUCER, "cl-*.semaphore.*", "cl_signal_early"},
    {PRODUCER, "vk-*.semaphore.*", "vk_signal_early"},
    {PRODUCER, "vk-*.timeline.*", "vk_timeline_signal_early"},
    {PRODUCER, "vk-*.fence.*", "vk_fence_signal_early"},
    {CONSUMER, "*-cl.buffer.*", "cl_import_shares_nothing"},
    {CONSUMER, "*-cl.image.*", "cl_import_shares_nothing"},
    {CONSUMER, "*-vk.buffer.*", "vk_acquire_corrupts_word"},
    {CONSUMER, "*-vk.image.*", "vk_acquire_discards_image"},
    {CONSUMER, "*-cl.semaphore.*", "cl_wait_skipped"},
    {CONSUMER, "*-vk.semaphore.*", "vk_wait_skipped"},
    {CONSUMER, "*-vk.timeline.*", "vk_timeline_wait_off_by_one"},
    {CONSUMER, "*-cl.fence.sync_fd*", "cl_sync_fd_import_signaled"},
    {CONSUMER, "*-vk.fence.*", "vk_fence_wait_skipped"},
};

struct cell {
    char name[NAME_SIZE]; /* such as "cl-vk.image.opaque_fd optimal" */
    char plainest[NAME_SIZE];
    bool red[SIDE_COUNT];
};

static struct cell cells[CELL_LIMIT];
static size_t cell_count;

static bool matches(const char *glob, const char *text)
{
    return fnmatch(glob, text, 0) == 0;
}

static struct cell *cell_of(const char *test)
{
    char pair[16], object[16], handle[16], name[NAME_SIZE];
    assert_int_equal(sscanf(test, "interop.%15[^.].%15[^.].%15[^.]", pair, object, handle), 3);
    const char *tiling = strcmp(object, "image") != 0   ? ""
                         : matches("*.linear*", test)   ? "linear"
                         : matches("*.modifier*", test) ? "modifier"
                                                        : "optimal";
    snprintf(name, sizeof name, "%s.%s.%s %s", pair, object, handle, tiling);
    for (size_t i = 0; i < cell_count; i++)
        if (strcmp(cells[i].name, name) == 0)
            return &cells[i];
    assert_true(cell_count < CELL_LIMIT);
    strlcpy(cells[cell_count].name, name, NAME_SIZE);
    return &cells[cell_count++];
}

/* With a third exporter both sides import, so that a fault of either reaches the case. */
static void find_cells(void)
{
    expect_status(0, "handoff list 'interop.*'");
    char *names = strdup(output());
    for (char *rest = names, *test; (test = strsep(&rest, "\n")) && *test;) {
        struct cell *cell = cell_of(test);
        if (matches("*.one_way.*third_exports", test) ||
            matches("*.wait_orders_read.producer_exports", test))
            strlcpy(cell->plainest, test, NAME_SIZE);
    }
    free(names);
    for (size_t i = 0; i < cell_count; i++)
        if (!*cells[i].plainest)
            fail_msg("%s has no one_way or wait_orders_read case", cells[i].name);
}

/* Runs the cells that `loss` has yet to turn red, or all of them without a fault. */
static const json_t *run_cells(const struct loss *loss)
{
    FILE *list = fopen("cases", "w");
    assert_non_null(list);
    for (const struct cell *cell = cells; cell < cells + cell_count; cell++)
        if (!loss || (!cell->red[loss->side] && matches(loss->cells, cell->name)))
            fprintf(list, "%s\n", cell->plainest);
    if (ftell(list) == 0)
        fail_msg("no cell matches %s", loss ? loss->cells : "*");
    fclose(list);
    finish_script(start_script("rm -rf out; handoff run --reference --seed 1 --output out %s %s "
                               "$(<cases)",
                               loss ? "--fault" : "", loss ? loss->fault : ""));
    return case_records();
}

static void expect_cells_to_pass(void)
{
    const json_t *records = run_cells(NULL), *record;
    expect_one_result_each(records, cell_count);
    size_t i;
    json_array_foreach (records, i, record) {
        struct cell *cell = cell_of(text_field(record, "name"));
        if (strcmp(text_field(record, "status"), "pass") != 0)
            fail_msg("%s does not pass without a fault: %s", cell->plainest,
                     text_field(record, "reason"));
    }
}

/* Returns whether a race is left that another try may turn red. */
static bool inject(const struct loss *loss)
{
    bool race_left = false;
    const json_t *records = run_cells(loss), *record;
    size_t i;
    json_array_foreach (records, i, record) {
        struct cell *cell = cell_of(text_field(record, "name"));
        if (strcmp(text_field(record, "status"), "fail") == 0 &&
            !json_object_get(record, "suite_error"))
            cell->red[loss->side] = true;
        else
            print_error("%s under %s: %s: %s\n", cell->plainest, loss->fault,
                        text_field(record, "status"), text_field(record, "reason"));
        race_left |= !cell->red[loss->side] && matches("*.wait_orders_read.*", cell->plainest);
    }
    return race_left;
}

static void every_cell_goes_red_when_either_side_loses_data_or_order(void **state)
{
    (void)state;
    find_cells();
    expect_cells_to_pass();
    for (size_t i = 0; i < COUNT_OF(losses); i++)
        for (int tries = 0; tries < RACE_TRIES; tries++)
            if (!inject(&losses[i]))
                break;
    for (const struct cell *cell = cells; cell < cells + cell_count; cell++)
        for (enum side side = 0; side < SIDE_COUNT; side++)
            if (!cell->red[side])
                fail_msg("no fault of the %s turns %s red",
                         side == PRODUCER ? "producer" : "consumer", cell->name);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PROGRAM_TEST(every_cell_goes_red_when_either_side_loses_data_or_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
