/* The sheet for people: a column for each pair, and a numbered note for each missing figure. */
#include <string.h>

#include "orchestrator/bench/sheet.h"
#include "shared/printing.h"

#define LABEL "%-27s"
#define COLUMN "%11s"

static bool has_figures(const struct measurement *cell)
{
    return cell->outcome.status == STATUS_PASS;
}

static bool has_new_reason(const struct sheet *sheet, const struct measurement *cell)
{
    for (const struct measurement *earlier = sheet->cells; earlier < cell; earlier++)
        if (strcmp(earlier->outcome.reason, cell->outcome.reason) == 0)
            return false;
    return !has_figures(cell);
}

static unsigned note_number(const struct sheet *sheet, const struct measurement *cell)
{
    unsigned number = 1;
    for (const struct measurement *earlier = sheet->cells;
         strcmp(earlier->outcome.reason, cell->outcome.reason) != 0; earlier++)
        number += has_new_reason(sheet, earlier);
    return number;
}

static void print_cell(const struct sheet *sheet, const struct measurement *cell, size_t figure)
{
    char text[32];
    double value = cell->findings.figures[figure];
    if (has_figures(cell))
        snprintf(text, sizeof text, "%.*f", value < 100, value);
    else
        snprintf(text, sizeof text, "%s[%u]", is_failure(cell->outcome.status) ? "FAILED " : "",
                 note_number(sheet, cell));
    printf(COLUMN, text);
}

static void print_names(const struct sheet *sheet, const struct measurement *row, const char *label,
                        const char *(*name_of)(const struct measurement *))
{
    bool any = false;
    for (size_t pair = 0; pair < sheet->pairs; pair++)
        any |= name_of(&row[pair]) != NULL;
    if (!any)
        return;
    printf(LABEL, label);
    for (size_t pair = 0; pair < sheet->pairs; pair++)
        printf(COLUMN, name_of(&row[pair]) ? name_of(&row[pair]) : "-");
    putchar('\n');
}

static const char *producer_of(const struct measurement *cell)
{
    return api_names[cell->producer];
}

static const char *consumer_of(const struct measurement *cell)
{
    return api_names[cell->consumer];
}

static const char *exporter_of(const struct measurement *cell)
{
    return cell->findings.exporter;
}

static const char *importer_of(const struct measurement *cell)
{
    return cell->findings.importer;
}

static void print_gauge(const struct sheet *sheet, const struct measurement *row)
{
    print_names(sheet, row, "  exporter", exporter_of);
    print_names(sheet, row, "  importer", importer_of);
    for (size_t figure = 0; row->gauge->figures[figure].key; figure++) {
        printf("  %-25s", row->gauge->figures[figure].label);
        for (size_t pair = 0; pair < sheet->pairs; pair++)
            print_cell(sheet, &row[pair], figure);
        putchar('\n');
    }
}

static bool is_offered(const struct sheet *sheet, const struct way *way)
{
    for (const struct measurement *cell = sheet->cells; cell < sheet->cells + sheet->count; cell++)
        if (cell->way == way && cell->outcome.status != STATUS_SKIP)
            return true;
    return false;
}

/* A way that no pair has takes one line. */
static void print_way(const struct sheet *sheet, const struct measurement *first, bool emulated)
{
    printf("\n%s%s\n", first->way->title, emulated ? " (emulated)" : "");
    if (is_offered(sheet, first->way)) {
        for (size_t gauge = 0; first->way->gauges[gauge]; gauge++)
            print_gauge(sheet, first + gauge * sheet->pairs);
        return;
    }
    printf(LABEL, "  not offered");
    for (size_t pair = 0; pair < sheet->pairs; pair++)
        print_cell(sheet, &first[pair], 0);
    putchar('\n');
}

void print_sheet(const struct sheet *sheet, const struct machine *machine)
{
    const struct measurement *end = sheet->cells + sheet->count;
    putchar('\n');
    print_names(sheet, sheet->cells, "producer", producer_of);
    print_names(sheet, sheet->cells, "consumer", consumer_of);
    for (const struct measurement *cell = sheet->cells; cell < end; cell++)
        if (cell == sheet->cells || cell->way != cell[-1].way)
            print_way(sheet, cell, machine->emulated);

    unsigned notes = 0;
    for (const struct measurement *cell = sheet->cells; cell < end; cell++) {
        if (!has_new_reason(sheet, cell))
            continue;
        if (++notes == 1)
            putchar('\n');
        print_line(stdout, "[%u] %s", notes, cell->outcome.reason);
    }
}
