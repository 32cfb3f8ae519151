#include "layers/record/variables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shared/list.h"
#include "shared/printing.h"
#include "shared/text.h"
#include "shared/trace/trace.h"

/* Handles of other types are hubs. */
static const struct {
    enum variable_role role;
    const char *types;
} handle_roles[] = {
    {ROLE_QUEUE, " cl_command_queue VkQueue "},
    {ROLE_OBJECT, " cl_mem cl_program cl_kernel cl_event cl_semaphore_khr VkBuffer VkImage"
                  " VkImageView VkDeviceMemory VkSemaphore VkFence VkEvent VkDescriptorSet"
                  " VkCommandBuffer "},
};

static LIST_OF(struct binding) handles, descriptors;
static struct binding withheld;
static variable latest;

variable new_variable(const char *stem, enum variable_role role, const char *declaration,
                      const char *initial)
{
    trace_record("{si ss si ss ss*}", "variable", ++latest, "stem", stem, "role", role,
                 "declaration", declaration, "initial", initial);
    return latest;
}

variable new_source(const char *text, size_t length)
{
    trace_record("{si ss si ss ss%}", "variable", ++latest, "stem", "source", "role", ROLE_VALUE,
                 "declaration", "const char %s[]", "source", text, length);
    return latest;
}

/* "queue" for cl_command_queue, and "vk_image_view" for VkImageView. */
static void find_stem(const char *type, char *stem, size_t size)
{
    static const char *const stems[][2] = {
        {"cl_command_queue", "queue"},
        {"cl_device_id", "device"},
        {"cl_platform_id", "platform"},
        {"cl_semaphore_khr", "semaphore"},
        {"VkPhysicalDevice", "physical"},
        {"VkDeviceMemory", "vk_memory"},
        {"VkCommandBuffer", "commands"},
        {"VkMemoryRequirements2", "needs"},
        {"size_t", "size"},
        {"uint32_t", "number"},
        {"uint64_t", "number"},
        {"cl_uint", "number"},
        {"cl_int", "status"},
    };
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (strcmp(type, stems[i][0]) == 0)
            type = stems[i][1];
    if (starts_with(type, "cl_"))
        type += strlen("cl_");
    size_t length = 0;
    for (const char *at = type; *at && length + 3 < size; at++) {
        if (at > type && isupper(*at) && islower(at[-1]))
            stem[length++] = '_';
        if (!isdigit(*at))
            stem[length++] = (char)tolower(*at);
    }
    stem[length] = '\0';
}

variable new_initialized_variable_of(const struct type *type, const char *initial)
{
    char stem[96], declaration[96], word[96];
    find_stem(type->name, stem, sizeof stem);
    snprintf(declaration, sizeof declaration, "%s %%s", type->name);
    snprintf(word, sizeof word, " %s ", type->name);
    enum variable_role role = type->kind == TYPE_HANDLE ? ROLE_HUB : ROLE_VALUE;
    for (size_t i = 0; i < COUNT_OF(handle_roles); i++)
        if (strstr(handle_roles[i].types, word))
            role = handle_roles[i].role;
    return new_variable(stem, role, declaration, initial);
}

variable new_variable_of(const struct type *type)
{
    return new_initialized_variable_of(type, NULL);
}

const char *variable_text(variable id)
{
    static char text[16];
    snprintf(text, sizeof text, "%c%d", VARIABLE_MARK, id);
    return text;
}

void print_variable(FILE *out, variable id)
{
    fputs(variable_text(id), out);
}

void bind_handle(variable id, const struct type *type, uint64_t value)
{
    if (value)
        (void)APPEND(handles, ((struct binding){id, value, type}));
}

void bind_withheld_handle(variable id, const struct type *type)
{
    withheld = (struct binding){id, 0, type};
}

variable withheld_handle(const struct type *type)
{
    return withheld.id && type && strcmp(withheld.type->name, type->name) == 0 ? withheld.id : 0;
}

struct binding *find_handle(uint64_t value, unsigned older)
{
    for (size_t i = handles.count; i-- > 0;)
        if (handles.items[i].value == value && older-- == 0)
            return &handles.items[i];
    return NULL;
}

variable new_descriptor(void)
{
    return new_variable("fd", ROLE_OBJECT, "int %s", NULL);
}

void bind_descriptor(variable id, int fd)
{
    (void)APPEND(descriptors, ((struct binding){id, (uint64_t)fd}));
}

void unbind_descriptor(variable id)
{
    for (size_t i = descriptors.count; id && i-- > 0;)
        if (descriptors.items[i].id == id)
            return (void)(descriptors.items[i].id = 0);
}

variable find_descriptor(int fd)
{
    for (size_t i = descriptors.count; i-- > 0;)
        if (descriptors.items[i].value == (uint64_t)fd)
            return descriptors.items[i].id;
    return 0;
}
