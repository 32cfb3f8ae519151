/* The forms of devices, property lists, callbacks and kernel arguments. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "layers/record/opencl_types.h"
#include "layers/record/provenance.h"
#include "shared/trace/literal.h"
#include "shared/trace/trace.h"

enum {
    LONGEST_DEVICE_NAME = 256,
    MOST_PROPERTIES = 64,
};

static void print_found_list(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    fputs(field.member->name, call->out);
    call->obstacle = "it gives a list";
}

static size_t found_count(const struct call *call, struct field field)
{
    const cl_uint *found = field_pointer(sibling(field, "found"));
    size_t room = field_pointer(field) && !call->failed ? field_number(sibling(field, "count")) : 0;
    return found ? MIN(*found, room) : room;
}

/* The reproducer has one platform: that of the device it chose. */
static void take_platforms(struct call *call, struct field field)
{
    const cl_platform_id *platforms = field_pointer(field);
    for (size_t i = 0; i < found_count(call, field); i++)
        if (!find_handle((uintptr_t)platforms[i], 0))
            bind_handle(new_variable_of(&type_cl_platform_id), &type_cl_platform_id,
                        (uintptr_t)platforms[i]);
}

static void record_device_choice(cl_device_id device, const char *name, unsigned namesakes,
                                 uint64_t platform)
{
    struct call *call = statement_begin(KIND_QUERY);
    variable id = define(call, new_variable_of(&type_cl_device_id));
    bind_handle(id, &type_cl_device_id, (uintptr_t)device);
    fprintf(call->out, "%s = opencl_device(", variable_text(id));
    print_string_literal(call->out, name, strlen(name));
    variable owner = define(call, new_variable_of(&type_cl_platform_id));
    if (namesakes == 0)
        bind_handle(owner, &type_cl_platform_id, platform);
    fprintf(call->out, ", %u, &%s)", namesakes, variable_text(owner));
    statement_end(call, NULL, NULL);
}

static void take_devices(struct call *call, struct field field)
{
    const cl_device_id *devices = field_pointer(field);
    char earlier[LONGEST_DEVICE_NAME] = "";
    for (size_t i = 0, namesakes = 0; i < found_count(call, field); i++) {
        char name[LONGEST_DEVICE_NAME] = "";
        __real_clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name - 1, name, NULL);
        namesakes = i > 0 && strcmp(name, earlier) == 0 ? namesakes + 1 : 0;
        memcpy(earlier, name, sizeof name);
        if (!find_handle((uintptr_t)devices[i], 0))
            record_device_choice(devices[i], name, namesakes,
                                 field_number(sibling(field, "platform")));
    }
}

static void print_sub_devices(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    char *declaration =
        format_text("cl_device_id %%s[%" PRId64 "]", field_number(sibling(field, "count")));
    *output_of(call, field) = define(call, new_variable("parts", ROLE_HUB, declaration, NULL));
    print_variable(call->out, *output_of(call, field));
    free(declaration);
}

static void take_sub_devices(struct call *call, struct field field)
{
    for (size_t i = 0; i < found_count(call, field); i++) {
        struct call *part = statement_begin(KIND_QUERY);
        variable id = define(part, new_variable_of(&type_cl_device_id));
        bind_handle(id, &type_cl_device_id, (uintptr_t)((cl_device_id *)field_pointer(field))[i]);
        fprintf(part->out, "%s = ", variable_text(id));
        fprintf(part->out, "%s[%zu]", variable_text(*output_of(call, field)), i);
        statement_end(part, NULL, NULL);
    }
}

static bool takes_descriptor(int64_t name)
{
    return name == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR ||
           name == CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR ||
           name == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR || name == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;
}

static bool takes_list(int64_t name)
{
    return name == CL_MEM_DEVICE_HANDLE_LIST_KHR || name == CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR ||
           name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR || name == CL_DEVICE_PARTITION_BY_COUNTS;
}

static void print_property_value(struct call *call, const struct type *type, int64_t name,
                                 int64_t value)
{
    const struct binding *handle = find_handle(value, 0);
    /* Kernels use a default device queue without naming it. */
    if (name == CL_QUEUE_PROPERTIES && value & CL_QUEUE_ON_DEVICE_DEFAULT)
        call->kind = KIND_ALWAYS;
    if (takes_descriptor(name))
        print_descriptor(call, (int)value);
    else if (handle && handle->type->name[0] == 'c')
        fprintf(call->out, "(intptr_t)%s", variable_text(handle->id));
    else if (name == CL_QUEUE_PROPERTIES)
        print_number(call, &type_cl_command_queue_properties, value);
    else if (name == CL_SEMAPHORE_TYPE_KHR && value == CL_SEMAPHORE_TYPE_BINARY_KHR)
        fputs("CL_SEMAPHORE_TYPE_BINARY_KHR", call->out);
    else
        print_number(call, name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR ? &type_name : type, value);
    fputs(", ", call->out);
}

static void print_properties(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    const struct type *type = field.member->type;
    const char *item = field_pointer(field), *limit = item + MOST_PROPERTIES * type->size;
    bool is_import = strcmp(type->name, "cl_mem_properties") == 0 && read_number(type, item);
    call->shares |= is_import;
    if (is_import && call->unshared)
        return (void)fputs("NULL", call->out);

    fprintf(call->out, "(%s[]){", type->name);
    for (int64_t name, value; item < limit && (name = read_number(type, item));
         item += type->size) {
        print_number(call, &type_name, name);
        fputs(", ", call->out);
        do {
            value = read_number(type, item += type->size);
            print_property_value(call, type, name, value);
        } while (takes_list(name) && value && item < limit);
    }
    fputs("0}", call->out);
}

/* An image of the driver's own has no pitch to be told. */
static void print_image_pitch(struct call *call, struct field field)
{
    if (call->unshared)
        fputs("0", call->out);
    else
        print_pitch(call, field.member->name, field_number(field));
}

/* It starts as the caller left it, since a driver may fail to write it. */
static void print_error(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    char initial[16];
    snprintf(initial, sizeof initial, "%d", *(const cl_int *)field_pointer(field) > 0);
    if (!call->code)
        call->code = define(
            call, new_variable("code", ROLE_CODE, "cl_int %s", *initial == '0' ? NULL : initial));
    fprintf(call->out, "&%s", variable_text(call->code));
}

static void take_error(struct call *call, struct field field)
{
    if (field_pointer(field))
        take_code(call, &type_cl_int, *(const cl_int *)field_pointer(field));
}

static void print_callback(struct call *call, struct field field)
{
    if (!printed_null(call, field))
        fprintf(call->out, "%s_callback", field.member->name);
}

static void print_user_data(struct call *call, struct field field)
{
    if (!printed_null(call, field))
        fputs("\"user data\"", call->out);
}

static void print_kernel_argument(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    size_t size = field_number(sibling(field, "size"));
    const struct binding *handle =
        size == sizeof(void *) ? find_handle(*(const uintptr_t *)field_pointer(field), 0) : NULL;
    if (handle && handle->type->name[0] == 'c')
        fprintf(call->out, "&%s", variable_text(handle->id));
    else
        print_bytes(call, field_pointer(field), size, "argument");
}

const struct form form_platforms = {print_found_list, take_platforms},
                  form_devices = {print_found_list, take_devices},
                  form_sub_devices = {print_sub_devices, take_sub_devices},
                  form_properties = {print_properties}, form_pitch = {print_image_pitch},
                  form_error = {print_error, take_error}, form_callback = {print_callback},
                  form_user_data = {print_user_data},
                  form_kernel_argument = {print_kernel_argument};
