#include "orchestrator/reproduce/recording.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"

enum {
    LONGEST_RECORD = MiB(16)
};

struct reader {
    struct recording *recording;
    size_t turns;
    json_t *offers; /* the latest variable of each name, such as "row_pitch 256" */
};

variable_id next_variable(const char **cursor)
{
    const char *mark = strchr(*cursor, VARIABLE_MARK);
    return mark ? strtoul(mark + 1, (char **)cursor, 10) : 0;
}

bool text_names(const char *text, variable_id id)
{
    for (variable_id named; (named = next_variable(&text));)
        if (named == id)
            return true;
    return false;
}

bool statement_defines(const struct statement *statement, variable_id id)
{
    for (const variable_id *defined = statement->defines; defined && *defined; defined++)
        if (*defined == id)
            return true;
    return false;
}

static const char *kept(const json_t *record, const char *key)
{
    return json_object_get(record, key) ? case_printf("%s", text_field(record, key)) : NULL;
}

static variable_id variable_of(const struct recorded_process *process, json_int_t number)
{
    return number > 0 && (size_t)number <= process->variables.count
               ? process->variables.items[number - 1]
               : 0;
}

/* A value that no call offered stands for itself. */
static void print_offer(FILE *out, const struct reader *reader, size_t process, const char *name,
                        size_t length)
{
    variable_id id = json_integer_value(json_object_getn(reader->offers, name, length));
    size_t stem = strcspn(name, " ") + 1;
    if (!id)
        return (void)fprintf(out, "%.*s", (int)(length - stem), name + stem);
    struct variable *offered = &reader->recording->variables.items[id];
    offered->crosses |= offered->process != process;
    fprintf(out, "%c%zu", VARIABLE_MARK, id);
}

static const char *renumbered(const struct reader *reader, size_t process, const json_t *string)
{
    const char *text = json_string_value(string);
    if (!text)
        return NULL;
    struct capture capture;
    FILE *out = capture_start(&capture);
    for (const char *mark; (mark = strchr(text, VARIABLE_MARK));) {
        fwrite(text, 1, mark - text, out);
        if (mark[1] == '{') {
            text = strchrnul(mark, '}');
            print_offer(out, reader, process, mark + 2, text - mark - 2);
            text += *text != '\0';
        } else {
            fprintf(out, "%c%zu", VARIABLE_MARK,
                    variable_of(&reader->recording->processes.items[process],
                                strtol(mark + 1, (char **)&text, 10)));
        }
    }
    fputs(text, out);
    return capture_for_case(&capture);
}

static void read_statement(struct reader *reader, size_t index, const json_t *record)
{
    struct recorded_process *process = &reader->recording->processes.items[index];
    const json_t *defined = json_object_get(record, "defines");
    bool is_the_lanes = !json_object_get(record, "number");
    struct statement statement = {
        .process = index,
        .turn = is_the_lanes ? ++reader->turns : process->turn,
        .step = is_the_lanes ? NULL : process->step,
        .kind = integer_field(record, "kind"),
        .text = renumbered(reader, index, json_object_get(record, "text")),
        .unshared = renumbered(reader, index, json_object_get(record, "unshared")),
        .obstacle = kept(record, "obstacle"),
        .verdict = kept(record, "verdict"),
        .defines = case_alloc((json_array_size(defined) + 1) * sizeof(variable_id)),
        .passes = kept(record, "passes"),
        .function = kept(record, "function"),
        .lookup = kept(record, "lookup"),
        .code = variable_of(process, integer_field(record, "code")),
        .result = variable_of(process, integer_field(record, "result")),
    };
    for (size_t i = 0; i < json_array_size(defined); i++)
        statement.defines[i] = variable_of(process, json_integer_value(json_array_get(defined, i)));
    if (json_object_get(record, "offers"))
        json_object_set_new(reader->offers, text_field(record, "offers"),
                            json_integer((json_int_t)statement.defines[0]));
    if (!is_the_lanes)
        (void)APPEND(process->statements, reader->recording->statements.count);
    (void)APPEND(reader->recording->statements, statement);
}

static bool read_return(struct reader *reader, size_t index, const json_t *record)
{
    const struct recorded_process *process = &reader->recording->processes.items[index];
    size_t number = integer_field(record, "returned");
    if (number - 1 >= process->statements.count)
        return false;
    struct statement *call =
        &reader->recording->statements.items[process->statements.items[number - 1]];
    call->gave = renumbered(reader, index, json_object_get(record, "gave"));
    call->failed = json_is_true(json_object_get(record, "failed"));
    return true;
}

/* Each copy has a code of its own. */
static bool read_repeats(struct recording *recording, size_t index, const json_t *record)
{
    const struct recorded_process *process = &recording->processes.items[index];
    size_t length = integer_field(record, "statements");
    if (length > process->statements.count)
        return false;
    const size_t *round = process->statements.items + process->statements.count - length;
    for (size_t i = 0; i < length * integer_field(record, "repeats"); i++) {
        struct statement copy = recording->statements.items[round[i % length]];
        struct variable code = recording->variables.items[copy.code];
        copy.defines = case_alloc(2 * sizeof *copy.defines);
        if (copy.code) {
            copy.defines[0] = copy.code = recording->variables.count;
            (void)APPEND(recording->variables, code);
        }
        (void)APPEND(recording->statements, copy);
    }
    return true;
}

/* A worker's first record may come before the lane's record of it. */
static size_t process_of(struct recording *recording, pid_t pid)
{
    for (size_t i = recording->processes.count; i-- > recording->first_process;)
        if (recording->processes.items[i].pid == pid)
            return i;
    (void)APPEND(recording->processes, ((struct recorded_process){pid, "worker", "WORKER"}));
    return recording->processes.count - 1;
}

static void name_process(struct recorded_process *process, const char *role)
{
    char *name = case_printf("%s_PROCESS", role + (strncmp(role, "the ", 4) == 0 ? 4 : 0));
    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? (char)toupper((unsigned char)*letter) : '_';
    process->role = role;
    process->name = name;
}

static bool read_workers_record(struct reader *reader, const json_t *record)
{
    struct recording *recording = reader->recording;
    size_t index = process_of(recording, (pid_t)integer_field(record, "pid"));
    struct recorded_process *process = &recording->processes.items[index];
    if (json_object_get(record, "statement")) {
        read_statement(reader, index, json_object_get(record, "statement"));
    } else if (json_object_get(record, "returned")) {
        return read_return(reader, index, record);
    } else if (json_object_get(record, "repeats")) {
        return read_repeats(recording, index, record);
    } else if (json_object_get(record, "variable")) {
        (void)APPEND(process->variables, recording->variables.count);
        (void)APPEND(recording->variables,
                     ((struct variable){kept(record, "stem"), kept(record, "declaration"),
                                        kept(record, "initial"), kept(record, "source"),
                                        integer_field(record, "role"), index}));
    } else if (json_object_get(record, "step")) {
        process->turn = ++reader->turns;
        process->step = kept(record, "step");
    } else if (json_object_get(record, "failed")) {
        (void)APPEND(
            recording->failures,
            ((struct recorded_failure){kept(record, "failed"), index, recording->statements.count,
                                       json_is_true(json_object_get(record, "has_verdict"))}));
    } else if (json_object_get(record, "obstacle")) {
        (void)APPEND(recording->statements,
                     ((struct statement){index, process->turn, process->step, KIND_ALWAYS, "",
                                         .obstacle = kept(record, "obstacle")}));
    } else {
        name_process(process, case_printf("%s", text_field(record, "role")));
        process->wrap = kept(record, "wrap");
    }
    return true;
}

static bool read_record(struct line *line, void *context, struct problem *problem)
{
    struct reader *reader = context;
    /* A worker was killed as it wrote. */
    if (!line->terminated)
        return true;
    json_t *record = json_loadb(line->text, line->length, 0, NULL);
    bool is_whole = record != NULL;
    if (json_object_get(record, "pid"))
        is_whole = read_workers_record(reader, record);
    else if (json_object_get(record, "again"))
        reader->recording->first_process = reader->recording->processes.count;
    else
        reader->recording->calibrates = true;
    json_decref(record);
    return is_whole || complain_at(problem, line, "the trace has a hole; is the disk full?");
}

static void free_recording(void *argument)
{
    struct recording *recording = argument;
    for (size_t i = 0; i < recording->processes.count; i++) {
        free(recording->processes.items[i].variables.items);
        free(recording->processes.items[i].statements.items);
    }
    free(recording->processes.items);
    free(recording->variables.items);
    free(recording->statements.items);
    free(recording->failures.items);
}

struct recording *read_recording(const char *path)
{
    struct reader reader = {case_alloc(sizeof *reader.recording), .offers = json_object()};
    defer(free_recording, reader.recording);
    (void)APPEND(reader.recording->variables, ((struct variable){"unknown", "int %s"}));
    struct problem problem;
    FILE *file = fopen(path, "re");
    if (!file)
        give_up("cannot read %s: %s", path, strerror(errno));
    if (!read_lines(file, path, LONGEST_RECORD, read_record, &reader, &problem))
        give_up("%s", problem.text);
    fclose(file);
    json_decref(reader.offers);
    return reader.recording;
}
