/* The forms of OpenCL's pointers: to host memory, SVM and mappings. */
#include <string.h>
#include <sys/param.h>

#include "layers/record/answers.h"
#include "layers/record/host_memory.h"
#include "layers/record/opencl_types.h"

static size_t size_named(struct field field, const char *name)
{
    struct field size = sibling(field, name);
    if (!size.member)
        return 0;
    if (size.member->form != &form_output)
        return field_number(size);
    return field_pointer(size) ? *(const size_t *)field_pointer(size) : 0;
}

/* How far the call reaches from the pointer. */
static size_t host_size(struct field field)
{
    if (!sibling(field, "region").member)
        return size_named(field, "size");
    const size_t *region = field_pointer(sibling(field, "region"));
    const size_t *origin = (const size_t[3]){0};
    size_t unit = 1;
    if (sibling(field, "image").member)
        __real_clGetImageInfo(field_pointer(sibling(field, "image")), CL_IMAGE_ELEMENT_SIZE,
                              sizeof unit, &unit, NULL);
    else
        origin = field_pointer(sibling(field, "origin"));
    if (!region || !origin)
        return 0;
    size_t row = MAX(size_named(field, "row_pitch"), region[0] * unit);
    size_t slice =
        size_named(field, "slice_pitch") ? size_named(field, "slice_pitch") : row * region[1];
    return (origin[2] + region[2] - 1) * slice + (origin[1] + region[1] - 1) * row +
           (origin[0] + region[0]) * unit;
}

/* An image's is in a block, whose size is known. */
static void print_creation_pointer(struct call *call, struct field field)
{
    bool stays_in_use = field_number(sibling(field, "flags")) & CL_MEM_USE_HOST_PTR;
    print_host_pointer(call, field_pointer(field), host_size(field),
                       stays_in_use && host_memory_variable(field_pointer(field)) ? HOST_SHARED
                                                                                  : HOST_READ);
}

static void print_source(struct call *call, struct field field)
{
    print_host_pointer(call, field_pointer(field), host_size(field), HOST_READ);
}

/* A rectangle leaves gaps, and what they held must still be there. */
static void print_target(struct call *call, struct field field)
{
    print_host_pointer(call, field_pointer(field), host_size(field),
                       size_named(field, "row_pitch") ? HOST_READ : HOST_WRITTEN);
}

static void print_svm(struct call *call, struct field field)
{
    print_host_pointer(call, field_pointer(field), size_named(field, "size"), HOST_SHARED);
}

static void print_pointers(struct call *call, void *const *pointers, size_t count, bool is_const)
{
    fprintf(call->out, "(%svoid *[])", is_const ? "const " : "");
    for (size_t i = 0; i < MAX(count, 1); i++) {
        fputs(i ? ", " : "{", call->out);
        print_host_pointer(call, pointers[i], 0, HOST_SHARED);
    }
    fputc('}', call->out);
}

/* The list of a free is named, since the caller may write to it again before the command runs. */
static void print_svm_list(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    size_t count = size_named(field, "count");
    if (!sibling(field, "free_svm").member)
        return print_pointers(call, field_pointer(field), count, true);
    struct call *copy = statement_begin(KIND_ACTION);
    variable list = define(copy, new_region_variable("list"));
    size_t size = MAX(count, 1) * sizeof(void *);
    fprintf(copy->out, "%s = memcpy(host_memory(%zu), ", variable_text(list), size);
    print_pointers(copy, field_pointer(field), count, false);
    fprintf(copy->out, ", %zu)", size);
    statement_end(copy, NULL, NULL);
    bind_region(list, field_pointer(field), size);
    fprintf(call->out, "(void **)%s", variable_text(list));
}

static void print_exec_info(struct call *call, struct field field)
{
    size_t size = size_named(field, "size");
    if (printed_null(call, field))
        return;
    if (field_number(sibling(field, "name")) == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        print_pointers(call, field_pointer(field), howmany(size, sizeof(void *)), false);
    else
        print_bytes(call, field_pointer(field), size, "info");
}

static void define_region(struct call *call, struct field field)
{
    if (!call->result)
        call->result =
            define(call, new_region_variable(sibling(field, "queue").member ? "mapped" : "svm"));
}

static void take_region(struct call *call, struct field field)
{
    const void *start = field_pointer(field);
    call->failed |= !start;
    bind_region(call->result, start, start ? MAX(host_size(field), 1) : 0);
    remember_answer((struct recorded_answer){ANSWER_VALUE, call->result, (intptr_t)start});
    fputs(start ? "" : "NULL, ", call->out);
}

static void end_region(struct call *call, struct field field)
{
    if (!call->failed)
        forget_region(field_pointer(field));
}

const struct form form_host_pointer = {print_creation_pointer}, form_host_source = {print_source},
                  form_host_target = {print_target}, form_svm = {print_svm},
                  form_svm_list = {print_svm_list}, form_exec_info = {print_exec_info},
                  form_new_region = {define_region, take_region},
                  form_ended_region = {print_svm, end_region};
