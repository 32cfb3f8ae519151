#include "orchestrator/cli/commands.h"

#include <stdlib.h>

#include "orchestrator/bench/sheet.h"
#include "orchestrator/cli/options.h"
#include "orchestrator/ends/description.h"
#include "orchestrator/ends/pool.h"
#include "shared/exit_status.h"

enum {
    DEFAULT_MILLISECONDS = 200,
    MAX_MILLISECONDS = 10000,
};

static bool is_chosen(unsigned filter, unsigned choice)
{
    return filter == 0 || filter & BIT(choice);
}

static void plan_gauge(struct sheet *sheet, struct measurement cell, const struct options *options)
{
    size_t first = sheet->count;
    for (cell.producer = 0; cell.producer < API_COUNT; cell.producer++)
        for (cell.consumer = 0; cell.consumer < API_COUNT; cell.consumer++)
            if (is_chosen(options->producers, cell.producer) &&
                is_chosen(options->consumers, cell.consumer))
                sheet->cells[sheet->count++] = cell;
    sheet->pairs = sheet->count - first;
}

static struct sheet *plan_sheet(const struct options *options)
{
    struct sheet *sheet = must_alloc(sizeof *sheet);
    for (const struct way *way = ways; way < ways + WAY_COUNT; way++)
        if (way->copies || is_chosen(options->handles, way->handle))
            for (const struct gauge *const *gauge = way->gauges; *gauge; gauge++)
                plan_gauge(sheet, (struct measurement){way, *gauge}, options);
    return sheet;
}

static int exit_status_of(const struct sheet *sheet, const struct machine *machine)
{
    bool measured = false, failed = machine_broken_end(machine, EVERY_API);
    for (size_t i = 0; i < sheet->count; i++) {
        const struct outcome *outcome = &sheet->cells[i].outcome;
        if (outcome->suite_error)
            return EXIT_TROUBLE;
        measured |= outcome->status == STATUS_PASS;
        failed |= is_failure(outcome->status);
    }
    if (failed)
        return EXIT_UNEXPECTED;
    return measured ? EXIT_AS_EXPECTED : EXIT_NOTHING_SHOWN;
}

int command_bench(int argc, char **argv)
{
    bool as_json = false;
    uint32_t milliseconds = DEFAULT_MILLISECONDS;
    const struct flag flags[] = {
        {"duration", "MS", "how long to take each measurement (default 200)", flag_count,
         &milliseconds, MAX_MILLISECONDS},
        {"json", NULL, "print JSON instead of a table", flag_switch, &as_json},
        {0},
    };
    const struct syntax syntax = {
        NULL, "Measures the cost, latency and frame rate of each way of sharing, and of copying.",
        flags};
    struct options options = parse_options(argc, argv,
                                           OPTIONS_FILTERS | OPTIONS_DEVICES | OPTIONS_ENDS |
                                               OPTIONS_REFERENCE | OPTIONS_FAULT,
                                           &syntax);

    struct machine machine;
    machine_open(&machine, &options.machine);
    if (!as_json)
        machine_describe(&machine, stdout);
    fflush(stdout);

    struct sheet *sheet = plan_sheet(&options);
    for (size_t i = 0; i < sheet->count; i++)
        measure(&sheet->cells[i], milliseconds / 1e3, options.seed);
    pool_stop();
    (as_json ? print_sheet_as_json : print_sheet)(sheet, &machine);

    int status = exit_status_of(sheet, &machine);
    free(sheet);
    machine_close(&machine);
    return status;
}
