#include "layers/check/vulkan/spirv.h"

#include <stdlib.h>
#include <string.h>

#include "layers/check/link/link.h"
#include "layers/check/vulkan/stages.h"

enum {
    HEADER_WORDS = 5,
    BOUND_WORD = 3,
    MOST_IDS = 1 << 22,

    OP_ENTRY_POINT = 15,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_LOAD = 61,
    OP_COPY_MEMORY = 63,
    OP_ACCESS_CHAIN = 65,
    OP_IN_BOUNDS_ACCESS_CHAIN = 66,
    OP_STORE = 62,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_COPY_OBJECT = 83,

    BUFFER_BLOCK = 3,
    NON_WRITABLE = 24,
    BINDING = 33,
    DESCRIPTOR_SET = 34,
    UNIFORM = 2,       /* a storage class */
    STORAGE_IMAGE = 2, /* an image type's Sampled operand */
};

struct id {
    uint32_t set, binding;
    uint32_t pointee;      /* of a pointer type or a variable */
    uint32_t start;        /* of a function */
    uint32_t next_to_scan; /* the function after this one in the list of those */
    uint32_t unwritable_members;
    bool has_binding, is_array, is_buffer_block, reads_only, used;
};

struct module {
    const uint32_t *code;
    size_t length;
    struct id *ids;
    uint32_t bound, to_scan;
};

struct instruction {
    uint32_t op, length;
    const uint32_t *words;
};

/* Its length is 0 past the end. */
static struct instruction instruction_at(const struct module *module, size_t at)
{
    if (at >= module->length || module->code[at] >> 16 > module->length - at)
        return (struct instruction){0};
    return (struct instruction){module->code[at] & 0xffff, module->code[at] >> 16,
                                module->code + at};
}

static uint32_t word(struct instruction in, uint32_t index)
{
    return index < in.length ? in.words[index] : 0;
}

/* No id is 0, so that entry takes whatever is out of bounds. */
static struct id *id_of(const struct module *module, uint32_t number)
{
    return &module->ids[number < module->bound ? number : 0];
}

static void decorate(struct id *id, uint32_t decoration, uint32_t value)
{
    id->is_buffer_block |= decoration == BUFFER_BLOCK;
    id->reads_only |= decoration == NON_WRITABLE;
    id->has_binding |= decoration == BINDING;
    if (decoration == BINDING)
        id->binding = value;
    if (decoration == DESCRIPTOR_SET)
        id->set = value;
}

static void declare(const struct module *module, struct instruction in)
{
    struct id *first = id_of(module, word(in, 1)), *second = id_of(module, word(in, 2));
    switch (in.op) {
    case OP_DECORATE:
        decorate(first, word(in, 2), word(in, 3));
        break;
    case OP_MEMBER_DECORATE:
        first->unwritable_members += word(in, 3) == NON_WRITABLE;
        break;
    case OP_TYPE_IMAGE:
        first->reads_only = word(in, 7) != STORAGE_IMAGE;
        break;
    case OP_TYPE_SAMPLED_IMAGE:
        first->reads_only = true;
        break;
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
        first->is_array = true;
        break;
    case OP_TYPE_STRUCT:
        first->reads_only = first->unwritable_members + 2 == in.length;
        break;
    case OP_TYPE_POINTER:
        first->pointee = word(in, 3);
        break;
    case OP_VARIABLE:
        first = id_of(module, first->pointee);
        second->is_array = first->is_array;
        second->reads_only |=
            first->reads_only || (word(in, 3) == UNIFORM && !first->is_buffer_block);
        break;
    case OP_FUNCTION:
        second->start = in.words - module->code;
        break;
    default:
        break;
    }
}

static void use(struct module *module, uint32_t number)
{
    struct id *id = id_of(module, number);
    if (id->start && !id->used && id != module->ids) {
        id->next_to_scan = module->to_scan;
        module->to_scan = number;
    }
    id->used = true;
}

static void scan_function(struct module *module, size_t at)
{
    for (struct instruction in;
         (in = instruction_at(module, at)).length > 0 && in.op != OP_FUNCTION_END;
         at += in.length) {
        if (in.op == OP_LOAD || in.op == OP_ACCESS_CHAIN || in.op == OP_IN_BOUNDS_ACCESS_CHAIN ||
            in.op == OP_IMAGE_TEXEL_POINTER || in.op == OP_COPY_OBJECT)
            use(module, word(in, 3));
        if (in.op == OP_STORE || in.op == OP_COPY_MEMORY)
            use(module, word(in, 1));
        if (in.op == OP_COPY_MEMORY)
            use(module, word(in, 2));
        for (uint32_t i = 3; in.op == OP_FUNCTION_CALL && i < in.length; i++)
            use(module, word(in, i));
    }
}

/* The execution models from vertex to compute are in the order of Vulkan's bits. */
static bool is_entry(struct instruction in, const char *name, VkShaderStageFlagBits shader)
{
    return in.op == OP_ENTRY_POINT && in.length > 3 && word(in, 1) < 32 &&
           BIT(word(in, 1)) == shader &&
           strncmp((const char *)(in.words + 3), name, (in.length - 3) * sizeof *in.words) == 0;
}

void add_shader_uses(struct shader_uses *uses, const uint32_t *code, size_t size, const char *entry,
                     VkShaderStageFlagBits shader)
{
    struct module module = {code, size / sizeof *code};
    if (module.length < HEADER_WORDS || code[BOUND_WORD] > MOST_IDS)
        return;
    module.bound = code[BOUND_WORD];
    module.ids = handoff_allocate(NULL, (module.bound + 1) * sizeof *module.ids);
    uint32_t function = 0;
    struct instruction in;
    for (size_t at = HEADER_WORDS; (in = instruction_at(&module, at)).length > 0; at += in.length) {
        declare(&module, in);
        if (is_entry(in, entry, shader))
            function = word(in, 2);
    }
    for (use(&module, function); module.to_scan;) {
        const struct id *id = id_of(&module, module.to_scan);
        module.to_scan = id->next_to_scan;
        scan_function(&module, id->start);
    }
    for (const struct id *id = module.ids + 1; id < module.ids + module.bound; id++) {
        if (!id->used || !id->has_binding)
            continue;
        uses->items = handoff_allocate(uses->items, (uses->count + 1) * sizeof *uses->items);
        uses->items[uses->count++] = (struct shader_use){id->set, id->binding, id->is_array,
                                                         id->reads_only, stage_of_shader(shader)};
    }
    free(module.ids);
}
