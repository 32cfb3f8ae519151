/* The forms of what a call gives back. Each output gets a variable. */
#include <stdlib.h>
#include <string.h>

#include "layers/record/answers.h"
#include "layers/record/provenance.h"
#include "layers/record/values.h"
#include "layers/record/vulkan_forms.h"

enum {
    LONGEST_SHOWN_STRUCTURE = 128
};

/* A driver may count on the structures of an output's chain. */
static void print_blank_chain(struct call *call, const struct type *type,
                              const VkBaseOutStructure *link)
{
    const struct type *next = link->pNext ? find_structure(link->pNext->sType) : NULL;
    fputc('{', call->out);
    print_value(call, type->members->type, link);
    if (next) {
        fprintf(call->out, ", &(%s)", next->name);
        print_blank_chain(call, next, link->pNext);
    }
    fputc('}', call->out);
}

/* It starts as the caller left it, since a driver may fail to write it. */
static variable new_output(const struct type *type, const void *value)
{
    bool is_typed = type->members && strcmp(type->members->name, "sType") == 0;
    if (!is_typed && (type->kind != TYPE_ENUM || read_number(type, value) == 0))
        return new_variable_of(type);
    struct call *initial = &(struct call){0};
    initial->out = capture_start(&initial->capture);
    if (is_typed)
        print_blank_chain(initial, type, value);
    else
        print_value(initial, type, value);
    char *text = capture_finish(&initial->capture);
    variable id = new_initialized_variable_of(type, text);
    free(text);
    return id;
}

static void print_output(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    const struct type *type = field.member->type;
    /* A structure that is being shown has lists of its own. */
    if (!call->function || field.siblings != call->function->parameters)
        return (void)fputs("...", call->out);
    variable *id = output_of(call, field);
    if (!*id)
        *id = define(call, new_output(type, field_pointer(field)));
    fprintf(call->out, "&%s", variable_text(*id));
    if (field_length(field) > 1)
        call->obstacle = "it gives a list";
}

static void take_output(struct call *call, struct field field)
{
    const struct type *type = field.member->type;
    const void *value = field_pointer(field);
    variable id = *output_of(call, field);
    if (!value || field_length(field) != 1)
        return;
    if (type->members) {
        offer_values(id, type, value);
        if (!call->failed && type->size <= LONGEST_SHOWN_STRUCTURE) {
            show(call, id);
            print_value(call, type, value);
        }
        return;
    }
    int64_t number = read_number(type, value);
    bool is_size = strcmp(type->name, "size_t") == 0;
    remember_answer(
        (struct recorded_answer){is_size ? ANSWER_SIZE : ANSWER_VALUE, id, number, type});
    if (type->kind == TYPE_HANDLE)
        bind_handle(id, type, number);
    if (type->kind == TYPE_HANDLE && !number && !call->failed)
        bind_withheld_handle(id, type);
    if (strstr(field.member->name, "pitch"))
        offer_pitch(field.member->name, variable_text(id), number);
    if (type->kind != TYPE_HANDLE || number == 0) {
        show(call, id);
        print_number(call, type, number);
    }
    if (strcmp(type->name, "VkDeviceMemory") == 0 && number)
        find_handle(number, 0)->size =
            field_number(sibling(field, "pAllocateInfo->allocationSize"));
}

static void print_new_descriptor(struct call *call, struct field field)
{
    if (!printed_null(call, field))
        fprintf(call->out, "&%s",
                variable_text(*output_of(call, field) = define(call, new_descriptor())));
}

static void take_descriptor(struct call *call, struct field field)
{
    const int *fd = field_pointer(field);
    if (!fd || call->failed)
        return;
    bind_descriptor(*output_of(call, field), *fd);
    show(call, *output_of(call, field));
    fprintf(call->out, "%d", *fd);
}

static void define_code(struct call *call, struct field field)
{
    if (!call->code)
        call->code = define(
            call,
            new_variable("code", ROLE_CODE,
                         field.member->type->name[0] == 'V' ? "VkResult %s" : "cl_int %s", NULL));
}

void take_code(struct call *call, const struct type *type, int64_t code)
{
    call->failed |= code != 0;
    remember_answer((struct recorded_answer){ANSWER_CODE, call->code, code, type});
    print_number(call, type, code);
}

static void take_returned_code(struct call *call, struct field field)
{
    take_code(call, field.member->type, field_number(field));
}

static void define_object(struct call *call, struct field field)
{
    if (!call->result)
        call->result = define(call, new_variable_of(field.member->type));
}

static void take_object(struct call *call, struct field field)
{
    int64_t handle = field_number(field);
    call->failed |= handle == 0;
    bind_handle(call->result, field.member->type, handle);
    remember_answer(
        (struct recorded_answer){ANSWER_VALUE, call->result, handle, field.member->type});
    fputs(handle ? "" : "NULL, ", call->out);
}

const struct form form_output = {print_output, take_output},
                  form_new_descriptor = {print_new_descriptor, take_descriptor},
                  form_code = {define_code, take_returned_code},
                  form_object = {define_object, take_object};
