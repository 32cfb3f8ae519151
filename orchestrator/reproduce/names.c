#include "orchestrator/reproduce/names.h"

#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/fields.h"
#include "shared/printing.h"
#include "shared/text.h"

struct namer {
    const struct variable *variables;
    struct names names;
    size_t *last_use;      /* by variable, counted from 1 */
    json_t *counts, *free; /* by stem; and lists of names, by sort */
};

/* Variables of one sort can stand in for each other. */
static json_t *free_names(struct namer *namer, const struct variable *variable)
{
    const char *value = variable->source ? variable->source : variable->initial;
    char *sort = format_text("%s %s %d %s", variable->stem, variable->declaration,
                             variable->crosses, value ? value : "");
    if (!json_object_get(namer->free, sort))
        json_object_set_new(namer->free, sort, json_array());
    json_t *names = json_object_get(namer->free, sort);
    free(sort);
    return names;
}

static bool is_constant(const struct variable *variable)
{
    return starts_with(variable->declaration, "const ");
}

/* The lowest, so that each round of a loop gets the same. */
static const char *take_free_name(json_t *names, bool stays_free)
{
    size_t lowest = 0;
    for (size_t i = 1; i < json_array_size(names); i++)
        if (strverscmp(text_item(names, i), text_item(names, lowest)) < 0)
            lowest = i;
    const char *name = case_printf("%s", text_item(names, lowest));
    if (!stays_free)
        json_array_remove(names, lowest);
    return name;
}

static void give_name(struct namer *namer, variable_id id, bool may_be_used)
{
    const struct variable *variable = &namer->variables[id];
    if (namer->names.of[id])
        return;
    json_t *names = free_names(namer, variable);
    if (json_array_size(names) > 0 && (may_be_used || is_constant(variable))) {
        namer->names.of[id] = take_free_name(names, is_constant(variable));
        return;
    }
    json_int_t number = integer_field(namer->counts, variable->stem) + 1;
    json_object_set_new(namer->counts, variable->stem, json_integer(number));
    namer->names.of[id] =
        number == 1 ? variable->stem : case_printf("%s%d", variable->stem, (int)number);
    namer->names.is_first[id] = true;
    if (is_constant(variable))
        json_array_append_new(names, json_string(namer->names.of[id]));
}

static void retire_name(struct namer *namer, variable_id id, size_t position)
{
    if (!id || namer->last_use[id] != position || is_constant(&namer->variables[id]) ||
        namer->variables[id].role == ROLE_CODE)
        return;
    namer->last_use[id] = 0;
    json_array_append_new(free_names(namer, &namer->variables[id]),
                          json_string(namer->names.of[id]));
}

struct names name_variables(const struct recording *recording, const struct statement *statements,
                            size_t count, bool reuses, const char *unread_code)
{
    size_t variables = recording->variables.count;
    struct namer namer = {recording->variables.items,
                          {case_alloc(variables * sizeof(char *)), case_alloc(variables)},
                          case_alloc(variables * sizeof(size_t)),
                          json_object(),
                          json_object()};
    for (size_t i = 0; i < count; i++) {
        const char *cursor = statements[i].text;
        namer.last_use[statements[i].result] = namer.last_use[statements[i].code] = i + 1;
        for (variable_id id; (id = next_variable(&cursor));)
            namer.last_use[id] = i + 1;
    }
    for (size_t i = 0; i < count; i++) {
        const struct statement *statement = &statements[i];
        if (statement->code && namer.last_use[statement->code] == i + 1)
            namer.names.of[statement->code] = unread_code;
        else if (statement->code)
            give_name(&namer, statement->code, false);
        /* What the last statement judges must not start with an earlier value. */
        if (statement->result)
            give_name(&namer, statement->result, namer.last_use[statement->result] < count);
        const char *cursor = statement->text;
        for (variable_id id; (id = next_variable(&cursor));)
            give_name(&namer, id, namer.last_use[id] < count);
        if (!reuses)
            continue;
        retire_name(&namer, statement->result, i + 1);
        cursor = statement->text;
        for (variable_id id; (id = next_variable(&cursor));)
            retire_name(&namer, id, i + 1);
    }
    json_decref(namer.counts);
    json_decref(namer.free);
    return namer.names;
}

char *spell_out(const struct names *names, const char *text)
{
    struct capture capture;
    FILE *out = capture_start(&capture);
    for (const char *mark; (mark = strchr(text, VARIABLE_MARK));) {
        fwrite(text, 1, mark - text, out);
        const char *name = names->of[next_variable(&text)];
        fputs(name ? name : "unused", out);
    }
    fputs(text, out);
    return capture_for_case(&capture);
}

char *without_marks(char *text)
{
    char *next = text;
    for (const char *at = text; *at; at++)
        if (*at != DATA_MARK)
            *next++ = *at;
    *next = '\0';
    return text;
}
