#include "orchestrator/reproduce/source.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/reproduce/loops.h"
#include "orchestrator/reproduce/names.h"
#include "orchestrator/reproduce/paragraphs.h"
#include "shared/catalogue/check.h"
#include "shared/printing.h"
#include "shared/text.h"
#include "shared/trace/literal.h"

/* What reproducers call besides the APIs. The assembler finds it on the include path. */
__asm__(".pushsection .rodata\n"
        "reproducer_runtime: .incbin \"orchestrator/reproduce/runtime.c.in\"\n.byte 0\n"
        ".popsection");
extern const char reproducer_runtime[] __attribute__((visibility("hidden")));

#define UNREAD_CODE "error_code"

enum {
    WIDTH = 120,
    MOST_WITH_OWN_NAMES = 5000, /* statements */
};

struct writer {
    const struct program *program;
    const struct recording *recording;
    struct source_form form;
    struct names names;
    bool *takes_part;   /* by process */
    bool is_supervised; /* its processes are forked */
};

/* Breaks after the commas and bars that are not in a string. */
static void print_wrapped_line(FILE *out, int indent, const char *line, size_t length)
{
    int continued = indent + (int)strspn(line, " ") + 4, column = fprintf(out, "%*s", indent, "");
    bool in_string = false;
    for (size_t start = 0, end = 0; end <= length; end++) {
        if (end < length && in_string && line[end] == '\\')
            end++;
        else if (end < length && line[end] == '"')
            in_string = !in_string;
        if (end < length &&
            (in_string || end == 0 || line[end] != ' ' || !strchr(",|", line[end - 1])))
            continue;
        if (start > 0 && column + end - start > WIDTH) {
            column = fprintf(out, "\n%*s", continued, "") - 1;
            start++;
        }
        column += fprintf(out, "%.*s", (int)(end - start), line + start);
        start = end;
    }
    fputc('\n', out);
}

static void print_wrapped(FILE *out, int indent, const char *lines)
{
    for (size_t length; *lines; lines += length + (lines[length] != '\0')) {
        length = strcspn(lines, "\n");
        print_wrapped_line(out, indent, lines, length);
    }
}

/* A call that was only meant to succeed ends the program with 77 if it does not. */
static const char *call_line(const struct writer *writer, const struct statement *call,
                             bool is_judged)
{
    const char *const *names = writer->names.of;
    const char *text = spell_out(&writer->names, call->text);
    bool code_is_read = call->code && strcmp(names[call->code], UNREAD_CODE) != 0;
    bool returns_code = call->code && !text_names(call->text, call->code);
    if (call->result || (returns_code && code_is_read))
        text = case_printf("%s = %s", names[call->result ? call->result : call->code], text);
    if (call->failed && !code_is_read)
        return case_printf("%s; // fails\n", text);
    if (!call->code || code_is_read || is_judged)
        return case_printf("%s;\n", text);
    return case_printf("%s(%s);\n", returns_code ? "OK" : "MADE", text);
}

static const char *verdict_lines(const struct writer *writer, const struct statement *verdict)
{
    const char *cursor = verdict->text, *condition = spell_out(&writer->names, verdict->text);
    variable_id id = next_variable(&cursor);
    const struct variable *first = &writer->recording->variables.items[id];
    bool is_number = id && (first->role == ROLE_CODE || first->role == ROLE_VALUE) &&
                     !strchr(first->declaration, '[') && *verdict->text == VARIABLE_MARK;
    return case_printf("%sEXPECT(%s);\n",
                       is_number ? case_printf("SHOW(%s);\n", writer->names.of[id]) : "",
                       condition);
}

static const char *lines_of(const struct writer *writer, const struct statement *statement)
{
    const struct program *program = writer->program;
    bool is_last = statement == &program->statements[program->count - 1];
    enum symptom symptom = is_last ? program->symptom : SYMPTOM_NONE;
    if (statement->verdict && statement->kind != KIND_CHECK)
        return verdict_lines(writer, statement);
    const char *line = statement->function
                           ? call_line(writer, statement, symptom != SYMPTOM_NONE)
                           : case_printf("%s;\n", spell_out(&writer->names, statement->text));
    if (symptom == SYMPTOM_HANG)
        return case_printf("LIMIT_SECONDS(%u); // the next call hangs\n%s",
                           writer->form.hang_seconds, line);
    if (symptom != SYMPTOM_CRASH)
        return line;
    return statement->gave ? case_printf("%ssleep(1); // the process dies here\n", line)
                           : case_printf("// The process dies here:\n%s", line);
}

/* A leak does not depend on the data, so each round may use that of the first. */
static const char *without_data(const char *text)
{
    char *rest = case_printf("%s", text), *next = rest;
    for (bool in_data = false; *text; text++) {
        in_data ^= *text == DATA_MARK;
        if (!in_data)
            *next++ = *text;
    }
    *next = '\0';
    return rest;
}

static const char *start_of(const struct writer *writer)
{
    struct capture capture;
    FILE *out = capture_start(&capture);
    fputs("start_processes(PROCESS_COUNT);\n", out);
    for (size_t i = 0; i < writer->recording->processes.count; i++) {
        const struct recorded_process *process = &writer->recording->processes.items[i];
        if (!writer->takes_part[i] || !process->wrap)
            continue;
        fprintf(out, "wrap(%s, ", process->name);
        print_string_literal(out, process->wrap, strlen(process->wrap));
        fputs(");\n", out);
    }
    return capture_for_case(&capture);
}

static const char *body_of(const struct writer *writer)
{
    const struct program *program = writer->program;
    struct passage *passages = case_alloc(2 * program->count * sizeof *passages), *next = passages;
    for (size_t i = 0; i < program->count; i++) {
        const struct statement *statement = &program->statements[i];
        const char *process = writer->is_supervised
                                  ? writer->recording->processes.items[statement->process].name
                                  : NULL;
        const char *step = program->has_steps ? statement->step : NULL;
        if (step && (i == 0 || statement[-1].turn != statement->turn)) {
            const char *comment = case_printf("// %s\n", step);
            *next++ = (struct passage){process, comment, comment};
        }
        const char *lines = lines_of(writer, statement);
        *next++ = (struct passage){process, lines,
                                   program->symptom == SYMPTOM_LEAK ? without_data(lines) : lines,
                                   step && strcmp(step, "stall") == 0};
    }
    const char *turns = lay_out(passages, next - passages);
    return without_marks(writer->is_supervised
                             ? case_printf("%s%sawait_processes();\n", start_of(writer), turns)
                             : case_printf("%s", turns));
}

static void print_source_lines(FILE *out, const char *text)
{
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += strspn(text + length, "\n");
        fputs("\n    ", out);
        print_string_literal(out, text, length);
    }
}

/* From the last to the first, since a program's later strings use the earlier ones. */
static const char *kernel_sources(const struct writer *writer, const char *body)
{
    const char *sources = "", *users = body;
    bool trims = writer->form.trims_kernels && has_word(body, "clCreateKernel");
    for (variable_id id = writer->recording->variables.count; id-- > 1;) {
        const char *text = writer->recording->variables.items[id].source;
        if (!text || !writer->names.is_first[id])
            continue;
        text = trims ? used_paragraphs(text, users) : text;
        users = case_printf("%s\n%s", users, text);
        struct capture capture;
        fprintf(capture_start(&capture), "static const char %s[] =%s", writer->names.of[id],
                *text ? "" : " \"\"");
        print_source_lines(capture.stream, text);
        sources = case_printf("%s;\n%s", capture_for_case(&capture), sources);
    }
    return sources;
}

static const char *declarations_of(const struct writer *writer)
{
    json_t *by_type = json_object();
    struct capture capture;
    FILE *out = capture_start(&capture);
    size_t crossing = 0;
    for (variable_id id = 1; id < writer->recording->variables.count; id++) {
        const struct variable *variable = &writer->recording->variables.items[id];
        if (!writer->names.is_first[id] || variable->source)
            continue;
        if (variable->crosses && writer->is_supervised) {
            fprintf(out, "#define %s common->values[%zu]\n", writer->names.of[id], crossing++);
            continue;
        }
        /* The type is all before the last space. */
        const char *declarator = strrchr(variable->declaration, ' ');
        const char *type =
            case_printf("%.*s", (int)(declarator - variable->declaration), variable->declaration);
        const char *others = json_string_value(json_object_get(by_type, type));
        json_object_set_new(by_type, type,
                            json_sprintf("%s%s%s%s%s", others ? others : "", others ? "," : "",
                                         case_printf(declarator, writer->names.of[id]),
                                         variable->initial ? " = " : "",
                                         variable->initial ? variable->initial : ""));
    }
    const char *type;
    json_t *list;
    const char *line = "";
    json_object_foreach (by_type, type, list) {
        const char *declaration = case_printf("static %s%s;", type, json_string_value(list));
        bool fits = *line && strlen(line) + strlen(declaration) < WIDTH;
        if (!fits)
            print_wrapped(out, 0, line);
        line = fits ? case_printf("%s %s", line, declaration) : declaration;
    }
    print_wrapped(out, 0, line);
    json_decref(by_type);
    return capture_for_case(&capture);
}

/* The processes, and the functions that no loader exports. */
static const char *constants_of(const struct writer *writer)
{
    struct capture capture;
    FILE *out = capture_start(&capture);
    json_t *seen = json_object();
    for (size_t i = 0; i < writer->program->count; i++) {
        const struct statement *call = &writer->program->statements[i];
        if (!call->lookup || json_object_get(seen, call->function))
            continue;
        json_object_set_new(seen, call->function, json_true());
        fprintf(out, "#define %s %s(%s)\n", call->function, call->lookup, call->function);
    }
    json_decref(seen);
    if (writer->is_supervised) {
        fputs("enum { ", out);
        for (size_t i = 0; i < writer->recording->processes.count; i++)
            if (writer->takes_part[i])
                fprintf(out, "%s, ", writer->recording->processes.items[i].name);
        fputs("PROCESS_COUNT };\n", out);
    }
    return capture_for_case(&capture);
}

/* A driver's words must not end the comment, start another or make a trigraph. */
static void print_heading(FILE *out, const char *heading)
{
    fputs("/*\n", out);
    for (size_t length; *heading; heading += length + (heading[length] != '\0')) {
        length = strcspn(heading, "\n");
        struct capture capture;
        print_text(capture_start(&capture), "%.*s", (int)length, heading);
        fputs(length ? " * " : " *", out);
        for (const char *at = capture_for_case(&capture); *at; at++) {
            fputc(*at, out);
            if (strncmp(at, "*/", 2) == 0 || strncmp(at, "/*", 2) == 0 || strncmp(at, "??", 2) == 0)
                fputc(' ', out);
        }
        fputc('\n', out);
    }
    fputs(" */\n", out);
}

static void print_includes(FILE *out, const char *code)
{
    fputs("#define _GNU_SOURCE\n#include <stdio.h>\n#include <stdlib.h>\n#include "
          "<string.h>\n#include <unistd.h>\n",
          out);
    if (has_word(code, "fcntl") || has_word(code, "open"))
        fputs("#include <fcntl.h>\n", out);
    if (has_word(code, "cl_device_id"))
        fprintf(out, "#define CL_TARGET_OPENCL_VERSION 300\n%s#include <CL/opencl.h>\n",
                has_word(code, "clCreateCommandQueue") || has_word(code, "clCreateSampler")
                    ? "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n"
                    : "");
    if (has_word(code, "VkInstance"))
        fputs("#include <vulkan/vulkan.h>\n", out);
}

/* Only the names that the program uses, so that no string or comment brings a function in. */
static const char *without_prose(const char *code)
{
    char *rest = case_printf("%s", code), *next = rest;
    for (const char *at = code; *at; at++) {
        if (*at == '"')
            for (at++; *at != '"'; at++)
                at += *at == '\\';
        else if (strncmp(at, "//", 2) == 0)
            at = strchr(at, '\n');
        *next++ = *at;
    }
    *next = '\0';
    return rest;
}

static const char *write_out(const struct program *program, struct source_form form,
                             bool reuses_names)
{
    const struct recording *recording = program->recording;
    struct writer writer = {
        program, recording, form,
        name_variables(recording, program->statements, program->count, reuses_names, UNREAD_CODE),
        case_alloc(recording->processes.count)};
    for (size_t i = 0; i < program->count; i++) {
        const struct statement *statement = &program->statements[i];
        writer.takes_part[statement->process] = true;
        writer.is_supervised |= statement->process != program->statements[0].process ||
                                recording->processes.items[statement->process].wrap ||
                                starts_with(statement->text, "leave(");
    }
    const char *body = case_printf("%sEND(0, \"the fault does not show\\n\");\n", body_of(&writer));
    const char *globals = case_printf("%s%s", constants_of(&writer), declarations_of(&writer));
    const char *code = without_prose(case_printf("%s%s", globals, body));
    const char *suffixed =
        has_word(code, "clReImportSemaphoreSyncFdKHR") ? " clReImportSemaphoreSyncFdKHR_fn" : "";

    struct capture capture;
    FILE *out = capture_start(&capture);
    print_heading(out, form.heading);
    print_includes(out, code);
    const char *runtime = used_paragraphs(reproducer_runtime, case_printf("%s%s", code, suffixed));
    fprintf(out, "\n%s%s%s%s\nint main(void)\n{\n", runtime,
            strcmp(runtime + strlen(runtime) - 2, "\n\n") == 0 ? "" : "\n",
            kernel_sources(&writer, body), globals);
    print_wrapped(out, 4, body);
    fputs("}\n", out);
    return capture_for_case(&capture);
}

/* Each object is better off with a name of its own, unless loops then save a quarter. */
const char *source_of(const struct program *program, struct source_form form)
{
    const char *folded = write_out(program, form, true);
    const char *plain =
        program->count > MOST_WITH_OWN_NAMES ? folded : write_out(program, form, false);
    return strlen(folded) < strlen(plain) / 4 * 3 ? folded : plain;
}
