#include "layers/record/vulkan_forms.h"

#include <inttypes.h>
#include <string.h>

#include "layers/record/host_memory.h"
#include "layers/record/provenance.h"
#include "layers/record/values.h"
#include "shared/trace/literal.h"

/* The recorder's own questions must not be recorded. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names. */
void __real_vkGetPhysicalDeviceProperties2(VkPhysicalDevice, VkPhysicalDeviceProperties2 *);
void __real_vkGetPhysicalDeviceMemoryProperties(VkPhysicalDevice,
                                                VkPhysicalDeviceMemoryProperties *);
/* NOLINTEND(bugprone-reserved-identifier) */

/* That of the latest device. A process has devices of one physical device only. */
static VkPhysicalDevice physical;

static bool is_for_sharing(const struct type *type)
{
    return strstr(type->name, "External") || strstr(type->name, "Export") ||
           strstr(type->name, "Import") || strstr(type->name, "SemaphoreSubmit");
}

static void print_chain(struct call *call, struct field field)
{
    for (const VkBaseInStructure *next = field_pointer(field); next; next = next->pNext) {
        const struct type *type = find_structure(next->sType);
        if (!type) {
            call->obstacle = "its pNext chain holds a structure that the recorder does not know";
            return (void)fprintf(call->out, "<sType %d>", next->sType);
        }
        call->shares |= is_for_sharing(type);
        if (!call->unshared || !is_for_sharing(type))
            return print_list(call, type, next, 1);
    }
    fputs("NULL", call->out);
}

static void print_mapping(struct call *call, struct field field)
{
    if (!*output_of(call, field))
        *output_of(call, field) = define(call, new_region_variable("mapped"));
    fprintf(call->out, "(void **)&%s", variable_text(*output_of(call, field)));
}

static void take_mapping(struct call *call, struct field field)
{
    const struct binding *memory = find_handle(field_number(sibling(field, "memory")), 0);
    if (!call->failed && memory)
        bind_region(*output_of(call, field), *(void **)field_pointer(field),
                    memory->size - field_number(sibling(field, "offset")));
}

static void print_shader_code(struct call *call, struct field field)
{
    print_bytes(call, field_pointer(field), field_number(sibling(field, "codeSize")), "spirv");
}

static void print_allocation_size(struct call *call, struct field field)
{
    const struct requirements *needs = latest_requirements();
    if (needs->size == (uint64_t)field_number(field))
        fprintf(call->out, "%s.size", needs->expression);
    else
        fprintf(call->out, "%" PRIu64, field_number(field));
}

static void print_memory_type(struct call *call, struct field field)
{
    const struct requirements *needs = latest_requirements();
    uint32_t index = field_number(field);
    if (!*needs->expression || !physical || index >= VK_MAX_MEMORY_TYPES)
        return (void)fprintf(call->out, "%u", index);
    VkPhysicalDeviceMemoryProperties all;
    __real_vkGetPhysicalDeviceMemoryProperties(physical, &all);
    fputs("memory_type(", call->out);
    print_handle(call, NULL, (uintptr_t)physical);
    fprintf(call->out, ", %s.memoryTypeBits, %u, %#x)", needs->expression, index,
            all.memoryTypes[index].propertyFlags);
}

static void print_physical_devices(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    fputs("devices", call->out);
    call->obstacle = "it gives a list";
}

/* The reproducer finds each by its name. */
static void take_physical_devices(struct call *call, struct field field)
{
    const VkPhysicalDevice *devices = field_pointer(field);
    for (size_t i = 0; devices && !call->failed && i < field_length(field); i++) {
        VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
        __real_vkGetPhysicalDeviceProperties2(devices[i], &all);
        struct call *choice = statement_begin(KIND_QUERY);
        variable id = define(choice, new_variable_of(field.member->type));
        bind_handle(id, field.member->type, (uintptr_t)devices[i]);
        fprintf(choice->out, "%s = vulkan_device(", variable_text(id));
        print_handle(choice, NULL, field_number(sibling(field, "instance")));
        fputs(", ", choice->out);
        print_string_literal(choice->out, all.properties.deviceName,
                             strnlen(all.properties.deviceName, VK_MAX_PHYSICAL_DEVICE_NAME_SIZE));
        fputc(')', choice->out);
        statement_end(choice, NULL, NULL);
    }
}

static void print_physical_device(struct call *call, struct field field)
{
    if (strcmp(call->function->name, "vkCreateDevice") == 0)
        physical = field_pointer(field);
    form_value.print(call, field);
}

const struct form form_chain = {print_chain}, form_mapping = {print_mapping, take_mapping},
                  form_shader_code = {print_shader_code},
                  form_allocation_size = {print_allocation_size},
                  form_memory_type = {print_memory_type},
                  form_physical_device = {print_physical_device},
                  form_physical_devices = {print_physical_devices, take_physical_devices};
