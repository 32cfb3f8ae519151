#include "layers/record/call.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "layers/record/answers.h"
#include "shared/catalogue/check.h"
#include "shared/trace/notes.h"
#include "shared/trace/trace.h"

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local bool is_stood_in_for;
bool verdict_is_latest, answer_is_latest;

static struct {
    int statements; /* of the second, which follows whatever only the first does */
    bool differ, are_counted;
} rounds;

/* The first row that matches the start of a function's name holds. */
static const struct {
    const char *start;
    enum statement_kind kind;
} kinds[] = {
    {"clGetSemaphoreHandle", KIND_ACTION},
    {"vkGetMemoryFdKHR", KIND_ACTION},
    {"vkGetSemaphoreFd", KIND_ACTION},
    {"vkGetFenceFd", KIND_ACTION},
    {"clGet", KIND_QUERY},
    {"vkGet", KIND_QUERY},
    {"vkEnumerate", KIND_QUERY},
    {"clRelease", KIND_RELEASE},
    {"clSVMFree", KIND_RELEASE},
    {"vkDestroy", KIND_RELEASE},
    {"vkFree", KIND_RELEASE},
    {"", KIND_ACTION},
};

/* With nothing shared, a function that has one of these in its name has no counterpart. */
static const char *const sharing_words[] = {"External", "Semaphore", "Fd"};

void stand_in_for_thread(void)
{
    is_stood_in_for = true;
}

void lock_recorder(void)
{
    pthread_mutex_lock(&lock);
}

void unlock_recorder(void)
{
    pthread_mutex_unlock(&lock);
}

struct call *statement_begin(enum statement_kind kind)
{
    lock_recorder();
    struct call *call = must_alloc(sizeof *call);
    call->kind = kind;
    call->out = capture_start(&call->capture);
    return call;
}

static json_t *describe_statement(struct call *call)
{
    static int latest;
    rounds.statements++;
    rounds.differ |= !call->function || call->defined_count > (call->code != 0);
    char *text = capture_finish(&call->capture);
    json_t *defined = json_array();
    for (size_t i = 0; i < call->defined_count; i++)
        json_array_append_new(defined, json_integer(call->defined[i]));
    json_t *record =
        json_pack("{si si ss so ss*}", "number", call->number = ++latest, "kind", call->kind,
                  "text", text, "defines", defined, "obstacle", call->obstacle);
    free(text);
    return record;
}

void statement_end(struct call *call, const char *label, const char *value)
{
    json_t *record = describe_statement(call);
    if (label)
        json_object_set_new(record, label, json_string(value));
    verdict_is_latest = label && strcmp(label, "verdict") == 0;
    answer_is_latest &= call->kind == KIND_QUERY;
    if (call->shares)
        json_object_set_new(record, "unshared", json_string(""));
    trace_record("{so}", "statement", record);
    free(call);
    unlock_recorder();
}

variable define(struct call *call, variable id)
{
    if (call->defined_count == MOST_DEFINED)
        call->obstacle = "it gives too many objects at once";
    else
        call->defined[call->defined_count++] = id;
    return id;
}

variable *output_of(struct call *call, struct field field)
{
    return &call->outputs[field.member - field.siblings];
}

void show(struct call *call, variable id)
{
    fprintf(call->out, "%s%s = ", ftell(call->out) > 0 ? ", " : "", variable_text(id));
}

static void print_call(struct call *call)
{
    const struct function *function = call->function;
    fprintf(call->out, "%s(", function->name);
    for (const struct member *member = function->parameters; member->name; member++) {
        if (member > function->parameters && strcmp(member->name, "result") != 0)
            fputs(", ", call->out);
        member->form->print(call, (struct field){member, function->parameters, call->frame});
    }
    fputc(')', call->out);
}

/* NULL if the call is the same with nothing shared, and empty if it is then left out. */
static json_t *unshared_text(const struct call *shared)
{
    for (size_t i = 0; i < COUNT_OF(sharing_words); i++)
        if (strstr(shared->function->name, sharing_words[i]))
            return json_string("");
    if (!shared->shares)
        return NULL;
    struct call call = *shared;
    call.unshared = true;
    call.out = capture_start(&call.capture);
    print_call(&call);
    char *text = capture_finish(&call.capture);
    json_t *string = json_string(text);
    free(text);
    return string;
}

void note_round(uint32_t index, uint32_t count)
{
    if (index <= 1) {
        rounds.statements = 0;
        rounds.differ = rounds.are_counted = false;
    } else if (index + 1 < count) {
        rounds.are_counted = !rounds.differ;
    } else if (rounds.are_counted) {
        trace_record("{si si}", "repeats", (int)count - 3, "statements", rounds.statements);
        rounds.are_counted = false;
    }
}

struct call *call_begin(const struct function *function, const void *frame)
{
    if (rounds.are_counted)
        return NULL;
    size_t row = 0;
    while (strncmp(function->name, kinds[row].start, strlen(kinds[row].start)) != 0)
        row++;
    struct call *call = statement_begin(is_stood_in_for ? KIND_QUERY : kinds[row].kind);
    call->function = function;
    call->frame = frame;
    /* The current answers are those of one action, or of the queries since. */
    static bool has_asked;
    if (call->kind != KIND_QUERY || !has_asked)
        forget_answers();
    has_asked = call->kind == KIND_QUERY;
    print_call(call);

    json_t *record = describe_statement(call);
    json_object_update_new(record,
                           json_pack("{ss ss* si si so*}", "function", function->name, "lookup",
                                     function->lookup, "code", call->code, "result", call->result,
                                     "unshared", unshared_text(call)));
    trace_record("{so}", "statement", record);
    unlock_recorder();
    return call;
}

void call_end(struct call *call)
{
    if (!call)
        return;
    int error = errno;
    lock_recorder();
    call->out = capture_start(&call->capture);
    /* The code comes last among the parameters, and says whether the rest were written. */
    const struct member *first = call->function->parameters, *member = first;
    while (member->name)
        member++;
    while (member-- > first)
        if (member->form->returned)
            member->form->returned(call, (struct field){member, first, call->frame});
    if (!call->failed && call->kind != KIND_QUERY)
        unbind_descriptor(call->given_up);
    if (gettid() == getpid()) {
        verdict_is_latest = false;
        answer_is_latest = call->kind == KIND_QUERY || call->result;
    }
    char *gave = capture_finish(&call->capture);
    trace_record("{si sb ss}", "returned", call->number, "failed", call->failed, "gave", gave);
    free(gave);
    free(call);
    unlock_recorder();
    errno = error;
}

void *recorded_function(struct function *const *functions, const char *name, void *found,
                        const char *lookup)
{
    if (!recorder || !found)
        return found;
    for (; *functions; functions++) {
        if (strcmp((*functions)->name, name) != 0)
            continue;
        (*functions)->next = (void (*)(void))found;
        (*functions)->lookup = lookup;
        return (void *)(*functions)->recorded;
    }
    char *why = format_text("the recorder has no row for %s", name);
    recorder->obstacle(why);
    free(why);
    return found;
}
