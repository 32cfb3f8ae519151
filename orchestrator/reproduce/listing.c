#include "orchestrator/reproduce/listing.h"

#include <string.h>

#include "orchestrator/reproduce/names.h"
#include "shared/printing.h"
#include "shared/trace/literal.h"

static void print_statement(FILE *out, const struct names *names, const struct statement *statement)
{
    if (statement->result)
        fprintf(out, "%s = ", names->of[statement->result]);
    if (!statement->function)
        fputs(statement->verdict ? "FAILED: " : "host: ", out);
    if (statement->passes && strcmp(statement->passes, "out") == 0)
        fputs("sends ", out);
    fputs(*statement->text || !statement->obstacle
              ? without_marks(spell_out(names, statement->text))
              : statement->obstacle,
          out);
    if (statement->function && !statement->gave)
        fputs(" did not return", out);
    else if (statement->function && *statement->gave)
        fprintf(out, " -> %s", without_marks(spell_out(names, statement->gave)));
    fputc('\n', out);
}

static void print_constants(FILE *out, const struct recording *recording, const struct names *names)
{
    for (variable_id id = 1; id < recording->variables.count; id++) {
        const struct variable *variable = &recording->variables.items[id];
        if (!names->is_first[id] || strncmp(variable->declaration, "const", strlen("const")) != 0)
            continue;
        fprintf(out, "\n%s = ", names->of[id]);
        if (variable->source)
            print_string_literal(out, variable->source, strlen(variable->source));
        else
            fputs(variable->initial, out);
        fputc('\n', out);
    }
}

void print_listing(FILE *out, const struct recording *recording)
{
    const struct statement *statements = recording->statements.items;
    size_t count = recording->statements.count, turn = 0;
    struct names names = name_variables(recording, statements, count, false, "code");
    for (const struct statement *statement = statements; statement < statements + count;
         statement++) {
        const struct recorded_process *process = &recording->processes.items[statement->process];
        /* Every answer has one of these, in case the lane finds it wrong. */
        if (statement->verdict && strcmp(statement->verdict, "answered") == 0)
            continue;
        if (statement->turn != turn && statement->step)
            print_line(out, "# %s: %s", process->role, statement->step);
        turn = statement->turn;
        print_text(out, "%s[%d] ", process->role, process->pid);
        print_statement(out, &names, statement);
    }
    print_constants(out, recording, &names);
}
