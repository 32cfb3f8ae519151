/* The forms of clGet*Info, and of program binaries, which only the driver that made them takes. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "layers/record/answers.h"
#include "layers/record/host_memory.h"
#include "layers/record/opencl_types.h"
#include "shared/catalogue/check.h"
#include "shared/list.h"
#include "shared/trace/literal.h"

enum {
    ROOM_FOR_ANY_ANSWER = 1 << 16,
    LONGEST_SHOWN = 200,
    MOST_DEVICES = 16,
};

struct binary {
    variable id;
    void *bytes;
    size_t size;
};

static LIST_OF(struct binary) binaries;

/* The latest query that asked for a size only. */
static struct {
    int64_t name;
    size_t size;
} measured;

/* Another driver's answer has another length. */
static bool was_measured(struct field field)
{
    return measured.name == field_number(sibling(field, "name")) &&
           measured.size == (size_t)field_number(sibling(field, "capacity")) &&
           field_pointer(sibling(field, "value"));
}

static bool is_number(struct field field)
{
    size_t capacity = field_number(sibling(field, "capacity"));
    return !was_measured(field) && (capacity == sizeof(cl_uint) || capacity == sizeof(cl_ulong));
}

static bool asks_for_binaries(struct field field)
{
    return field_number(sibling(field, "name")) == CL_PROGRAM_BINARIES;
}

static void print_capacity(struct call *call, struct field field)
{
    fprintf(call->out, "%" PRId64,
            was_measured(field) ? MAX(field_number(field), ROOM_FOR_ANY_ANSWER)
                                : field_number(field));
}

static void print_answer(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    size_t capacity = field_number(sibling(field, "capacity"));
    char *declaration = !is_number(field)
                            ? format_text("char %%s[%zu]", MAX(capacity, ROOM_FOR_ANY_ANSWER))
                        : capacity == sizeof(cl_int) ? format_text("cl_int %%s")
                                                     : format_text("cl_long %%s");
    variable id = define(call, new_variable("answer", ROLE_VALUE, declaration, NULL));
    free(declaration);
    fprintf(call->out, "%s%s", is_number(field) ? "&" : "",
            variable_text(*output_of(call, field) = id));
    if (asks_for_binaries(field))
        call->obstacle = "it gives binaries";
}

static void take_binaries(struct field field)
{
    cl_program program = field_pointer(sibling(field, "object"));
    void *const *list = field_pointer(field);
    size_t sizes[MOST_DEVICES] = {0};
    size_t count = MIN(field_number(sibling(field, "capacity")) / sizeof *list, MOST_DEVICES);
    __real_clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL);
    for (size_t i = 0; i < count; i++) {
        if (!list[i] || sizes[i] == 0)
            continue;
        struct call *call = statement_begin(KIND_QUERY);
        variable id =
            define(call, new_variable("binary", ROLE_VALUE, "struct program_binary %s", NULL));
        fprintf(call->out, "%s = binary_of(", variable_text(id));
        print_handle(call, &type_cl_program, (uintptr_t)program);
        fprintf(call->out, ", %zu)", i);
        statement_end(call, NULL, NULL);
        (void)APPEND(binaries, ((struct binary){id, memcpy(must_alloc(sizes[i]), list[i], sizes[i]),
                                                sizes[i]}));
    }
}

static void take_answer(struct call *call, struct field field)
{
    const char *value = field_pointer(field);
    const size_t *size = field_pointer(sibling(field, "size"));
    size_t capacity = field_number(sibling(field, "capacity"));
    int64_t name = field_number(sibling(field, "name"));
    struct recorded_answer answer = {ANSWER_LIST, *output_of(call, field)};
    if (call->failed || !value) {
        measured.name = size && !call->failed ? name : 0;
        measured.size = size ? *size : 0;
        return;
    }
    if (asks_for_binaries(field))
        return take_binaries(field);
    show(call, answer.id);
    if (is_number(field)) {
        answer.class = name == CL_EVENT_COMMAND_EXECUTION_STATUS ? ANSWER_PROGRESS : ANSWER_VALUE;
        answer.value =
            read_number(capacity == sizeof(cl_int) ? &type_int32_t : &type_int64_t, value);
        if (find_handle(answer.value, 0))
            print_handle(call, NULL, answer.value);
        else
            fprintf(call->out, "%" PRId64, answer.value);
    } else {
        bind_region(answer.id, value, capacity);
        size_t length = size ? MIN(*size, capacity) : capacity;
        print_string_literal(call->out, value, MIN(length, LONGEST_SHOWN));
        fputs(length > LONGEST_SHOWN ? "..." : "", call->out);
    }
    measured.name = 0;
    remember_answer(answer);
}

/* A case may spoil the length or the bytes, and leave the other as it was. */
static const struct binary *find_binary(struct field field, size_t index)
{
    const size_t *sizes = field_pointer(sibling(field, "lengths"));
    const void *const *list = field_pointer(sibling(field, "binaries"));
    size_t size = sizes ? sizes[index] : 0;
    for (size_t i = binaries.count; i-- > 0;) {
        const struct binary *binary = &binaries.items[i];
        if (size == 0 || (size == binary->size &&
                          (!list || !list[index] || memcmp(list[index], binary->bytes, size) == 0)))
            return binary;
    }
    return NULL;
}

static void print_binary_sizes(struct call *call, struct field field)
{
    const size_t *sizes = field_pointer(field);
    if (printed_null(call, field))
        return;
    for (size_t i = 0; i < (size_t)MAX(field_number(sibling(field, "devices_count")), 1); i++) {
        const struct binary *binary = find_binary(field, i);
        fputs(i ? ", " : "(size_t[]){", call->out);
        if (binary && sizes[i])
            fprintf(call->out, "%s.size", variable_text(binary->id));
        else
            fprintf(call->out, "%zu", sizes[i]);
    }
    fputc('}', call->out);
}

static void print_binaries(struct call *call, struct field field)
{
    const void *const *list = field_pointer(field);
    const size_t *sizes = field_pointer(sibling(field, "lengths"));
    if (printed_null(call, field))
        return;
    for (size_t i = 0; i < (size_t)MAX(field_number(sibling(field, "devices_count")), 1); i++) {
        const struct binary *binary = find_binary(field, i);
        fputs(i ? ", " : "(const unsigned char *[]){", call->out);
        if (!list[i]) {
            fputs("NULL", call->out);
        } else if (binary) {
            fprintf(call->out, "%s.bytes", variable_text(binary->id));
        } else {
            fputs("(const void *)", call->out);
            print_bytes(call, list[i], sizes ? sizes[i] : 0, "binary");
        }
    }
    fputc('}', call->out);
}

const struct form form_capacity = {print_capacity}, form_answer = {print_answer, take_answer},
                  form_binary_sizes = {print_binary_sizes}, form_binaries = {print_binaries};
