/* The sheet for programs. */
#include "orchestrator/bench/sheet.h"
#include "shared/text.h"

static json_t *findings_as_json(const struct measurement *cell)
{
    const struct findings *findings = &cell->findings;
    const struct figure *figures = cell->gauge->figures;
    json_t *entry = json_pack("{sI ss* ss*}", "count", (json_int_t)findings->count, "exporter",
                              findings->exporter, "importer", findings->importer);
    for (size_t i = 0; figures[i].key; i++)
        json_object_set_new(entry, figures[i].key, json_real(findings->figures[i]));
    return entry;
}

static json_t *cell_as_json(const struct measurement *cell, bool emulated)
{
    json_t *entry =
        json_pack("{ss ss ss ss ss so sb}", "producer", api_names[cell->producer], "consumer",
                  api_names[cell->consumer], "way", cell->way->name, "gauge", cell->gauge->name,
                  "status", status_names[cell->outcome.status], "reason",
                  json_text(cell->outcome.reason), "emulated", emulated);
    if (cell->outcome.status == STATUS_PASS)
        json_object_update_new(entry, findings_as_json(cell));
    return entry;
}

void print_sheet_as_json(const struct sheet *sheet, const struct machine *machine)
{
    json_t *cells = json_array();
    for (size_t i = 0; i < sheet->count; i++)
        json_array_append_new(cells, cell_as_json(&sheet->cells[i], machine->emulated));
    json_t *report =
        json_pack("{ss sb ss? so so}", "version", HANDOFF_VERSION, "emulated", machine->emulated,
                  "fault", machine->fault ? machine->fault->name : NULL, "devices",
                  machine_chosen_devices(machine), "measurements", cells);
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(report);
}
