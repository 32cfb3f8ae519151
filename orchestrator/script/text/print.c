#include "orchestrator/script/text/text.h"

#include <inttypes.h>
#include <string.h>

#include "orchestrator/script/text/quantities.h"
#include "shared/printing.h"

static void print_party(FILE *out, const struct script *script, struct party party)
{
    fputs(script->processes[party.process], out);
    if (party.queue != QUEUE_MAIN)
        fprintf(out, "/%s", queue_names[party.queue]);
}

static void print_names(FILE *out, const struct script *script,
                        const struct instruction *instruction)
{
    for (size_t i = 0; i < instruction->count; i++) {
        fprintf(out, "%s%s", i ? " " : "", script_name_of(script, instruction->names[i]));
        if (instruction->values[i])
            fprintf(out, "@%" PRIu64, instruction->values[i]);
    }
}

static void print_extent(FILE *out, const struct image_spec *image)
{
    fprintf(out, "%ux%u", image->width, image->height);
    if (image->slices > 1)
        fprintf(out, "x%u", image->slices);
}

static void print_value(FILE *out, const struct script *script,
                        const struct instruction *instruction, const struct field *field)
{
    const void *member = (const char *)instruction + field->offset;
    const struct party *parties = member;
    const struct area *area = member;
    char format[FORMAT_NAME_SIZE];
    switch (field->type) {
    case TYPE_PARTY_PAIR:
        print_party(out, script, parties[0]);
        fputc(',', out);
        print_party(out, script, parties[1]);
        break;
    case TYPE_PARTY:
    case TYPE_NEW_PROCESS:
        print_party(out, script, parties[0]);
        break;
    case TYPE_NAME:
        fputs(script_name_of(script, *(const name_id *)member), out);
        break;
    case TYPE_NAMES:
    case TYPE_VALUED_NAMES:
        print_names(out, script, instruction);
        break;
    case TYPE_WORD:
        fputs(field->words[field_value(instruction, field)], out);
        break;
    case TYPE_CHOICE:
        fputs(field->words[((const struct choice *)member)->value], out);
        break;
    case TYPE_NUMBER:
    case TYPE_HEX:
    case TYPE_SIZE:
    case TYPE_DURATION:
        fputs(quantity_text(field->type, field_value(instruction, field)).text, out);
        break;
    case TYPE_EXTENT:
        print_extent(out, member);
        break;
    case TYPE_AREA:
        fprintf(out, "%ux%u+%u+%u", area->width, area->height, area->x, area->y);
        break;
    case TYPE_FORMAT:
        fputs(format_name(*(const struct pixel_format *)member, format), out);
        break;
    case TYPE_FLAG:
        break;
    }
}

static bool is_set(const struct instruction *instruction, const struct field *field)
{
    static const struct instruction blank;
    return memcmp((const char *)instruction + field->offset, (const char *)&blank + field->offset,
                  field->size) != 0;
}

void print_instruction(FILE *out, const struct script *script,
                       const struct instruction *instruction)
{
    struct syntax syntax = syntax_of(instruction->verb);
    if (syntax.has_subject) {
        print_party(out, script, instruction->who);
        fputc(' ', out);
    }
    fputs(syntax.word, out);
    for (size_t i = syntax.has_subject; i < MOST_OPERANDS && syntax.operands[i]; i++) {
        fputc(' ', out);
        print_value(out, script, instruction, &fields[syntax.operands[i]]);
    }
    for (enum field_id id = 0; id < FIELD_COUNT; id++) {
        const struct field *field = &fields[id];
        if (has_field(syntax.shown, id) ||
            (has_field(syntax.allowed, id) && is_set(instruction, field))) {
            fprintf(out, " %s%s", field->key, field->type == TYPE_FLAG ? "" : "=");
            print_value(out, script, instruction, field);
        }
    }
}

static void print_comment(FILE *out, const char *comment)
{
    while (comment && *comment) {
        size_t length = strcspn(comment, "\r\n");
        fprintf(out, "# %.*s\n", (int)length, comment);
        comment += length + (comment[length] != '\0');
    }
}

void print_script(FILE *out, const struct script *script, const char *comment)
{
    fprintf(out, SCRIPT_MAGIC " %d\n", SCRIPT_VERSION);
    print_comment(out, comment);
    if (script->origin)
        fprintf(out, "case %s\n", script->origin);
    if (script->rules && *script->rules)
        fprintf(out, "rules %s\n", script->rules);
    fputc('\n', out);

    int depth = 0;
    for (size_t i = 0; i < script->length; i++) {
        const struct instruction *instruction = &script->instructions[i];
        depth -= instruction->verb == DO_END;
        fprintf(out, "%*s", 4 * depth, "");
        print_instruction(out, script, instruction);
        fputc('\n', out);
        depth += opens_block(instruction->verb);
    }
}

char *script_text(const struct script *script)
{
    struct capture capture;
    print_script(capture_start(&capture), script, NULL);
    return capture_finish(&capture);
}
