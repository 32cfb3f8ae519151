#include "layers/record/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "shared/trace/literal.h"
#include "shared/trace/trace.h"

enum {
    LONGEST_INLINE_STRING = 60,
    LONGEST_INLINE_BYTES = 256,
    MOST_BYTES = 1 << 20,
    /* Anything shorter is more likely a count or an offset than seeded data. */
    SHORTEST_DATA = 8,
};

const void *field_address(struct field field)
{
    return (const char *)field.parent + field.member->offset;
}

void *field_pointer(struct field field)
{
    return *(void *const *)field_address(field);
}

int64_t field_number(struct field field)
{
    return read_number(field.member->type, field_address(field));
}

struct field sibling(struct field field, const char *name)
{
    size_t length = strcspn(name, "-");
    for (field.member = field.siblings; field.member->name; field.member++) {
        if (strncmp(field.member->name, name, length) != 0 || field.member->name[length])
            continue;
        if (!name[length])
            return field;
        return sibling((struct field){NULL, field.member->type->members, field_pointer(field)},
                       name + length + strlen("->"));
    }
    return (struct field){0};
}

size_t field_length(struct field field)
{
    const char *length = field.member->length;
    if (!*length || isdigit(*length))
        return *length ? strtoul(length, NULL, 10) : 1;
    struct field count = sibling(field, length);
    if (!count.member)
        return 1;
    return count.member->form == &form_output
               ? read_number(count.member->type, field_pointer(count))
               : field_number(count);
}

int64_t read_number(const struct type *type, const void *value)
{
    union {
        uint8_t byte;
        uint16_t half;
        uint32_t word;
        int64_t whole;
    } number = {.whole = 0};
    memcpy(&number, value, MIN(type->size, sizeof number));
    bool is_signed = type->kind == TYPE_SIGNED || type->kind == TYPE_ENUM;
    if (type->size == sizeof number.word)
        return is_signed ? (int64_t)(int32_t)number.word : (int64_t)number.word;
    return type->size == 1 ? number.byte : type->size == 2 ? number.half : number.whole;
}

static void print_flags(FILE *out, const struct constant *flags, uint64_t bits)
{
    const char *gap = "";
    for (; flags->name; flags++) {
        if (!(bits & flags->value))
            continue;
        fprintf(out, "%s%s", gap, flags->name);
        bits &= ~(uint64_t)flags->value;
        gap = " | ";
    }
    if (bits)
        fprintf(out, "%s0x%" PRIx64, gap, bits);
}

void print_number(struct call *call, const struct type *type, int64_t number)
{
    if (type->kind == TYPE_HANDLE)
        return print_handle(call, type, number);
    if (type->kind == TYPE_FLAGS && number)
        return print_flags(call->out, type->constants, number);
    for (const struct constant *constant = type->constants; constant && constant->name; constant++)
        if (constant->value == number)
            return (void)fputs(constant->name, call->out);
    if (type->kind == TYPE_UNSIGNED && (uint64_t)number > INT32_MAX)
        fprintf(call->out, "0x%" PRIx64, (uint64_t)number);
    else
        fprintf(call->out, "%" PRId64, number);
}

void print_handle(struct call *call, const struct type *type, uint64_t handle)
{
    /* Vulkan's handles need not differ between types. */
    const struct binding *binding;
    for (unsigned older = 0; (binding = find_handle(handle, older)); older++)
        if (!type || strcmp(binding->type->name, type->name) == 0)
            return print_variable(call->out, binding->id);
    binding = find_handle(handle, 0);
    if (!handle && withheld_handle(type)) {
        print_variable(call->out, withheld_handle(type));
    } else if (!handle) {
        fputs(type && type->name[0] == 'V' ? "VK_NULL_HANDLE" : "NULL", call->out);
    } else if (binding) {
        fprintf(call->out, "(%s)%s", type->name, variable_text(binding->id));
    } else {
        fprintf(call->out, "0x%" PRIx64, handle);
        call->obstacle = "it takes a handle that no recorded call gave";
    }
}

void print_descriptor(struct call *call, int fd)
{
    if (find_descriptor(fd))
        return print_variable(call->out, call->given_up = find_descriptor(fd));
    fprintf(call->out, "%d", fd);
    if (fd >= 0)
        call->obstacle = "it takes a descriptor that no recorded call gave";
}

static bool is_zero(const char *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* With nothing shared, an image comes from nowhere, and so has no layout yet. */
static bool transfers_ownership(struct field field)
{
    if (!strstr(field.member->name, "QueueFamilyIndex") &&
        strcmp(field.member->name, "oldLayout") != 0)
        return false;
    struct field from = sibling(field, "srcQueueFamilyIndex"),
                 to = sibling(field, "dstQueueFamilyIndex");
    return from.member && to.member && field_number(from) != field_number(to) &&
           MAX(field_number(from), field_number(to)) > INT32_MAX;
}

static bool is_left_out(struct call *call, struct field field)
{
    const struct member *member = field.member;
    if (strstr(member->name, "Semaphore") || strcmp(member->name, "pWaitDstStageMask") == 0 ||
        transfers_ownership(field)) {
        call->shares |= !is_zero(field_address(field), member->size);
        if (call->unshared)
            return true;
    }
    if (member->form == &form_input || member->form == &form_strings)
        return !field_pointer(field) || field_length(field) == 0;
    /* Index 0 is a choice like any other, and a first constant such as 2D deserves its name. */
    if (strcmp(member->name, "memoryTypeIndex") == 0 || member->form == &form_descriptor ||
        (member->type->kind == TYPE_ENUM && strstr(member->name, "ype")))
        return false;
    return is_zero(field_address(field), member->size);
}

static void print_members(struct call *call, const struct type *type, const void *value)
{
    const char *gap = "{";
    for (const struct member *member = type->members; member->name; member++) {
        struct field field = {member, type->members, value};
        /* Of a union's members, one of whole words keeps every bit. */
        if (type->kind == TYPE_UNION ? member->size < type->size || member->type->kind == TYPE_FLOAT
                                     : is_left_out(call, field))
            continue;
        fprintf(call->out, "%s.%s = ", gap, member->name);
        member->form->print(call, field);
        gap = ", ";
        if (type->kind == TYPE_UNION)
            break;
    }
    fputs(*gap == '{' ? "{0}" : "}", call->out);
}

void print_value(struct call *call, const struct type *type, const void *value)
{
    if (type->members)
        print_members(call, type, value);
    else if (type->kind == TYPE_FLOAT)
        fprintf(call->out, "%.9g", *(const float *)value);
    else
        print_number(call, type, read_number(type, value));
}

static void print_items(struct call *call, const struct type *type, const void *items, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fputs(i ? ", " : "{", call->out);
        print_value(call, type, (const char *)items + i * type->size);
    }
    fputc('}', call->out);
}

void print_list(struct call *call, const struct type *type, const void *items, size_t count)
{
    const struct binding *handle =
        type->kind == TYPE_HANDLE ? find_handle(read_number(type, items), 0) : NULL;
    if (count == 1 && handle && strcmp(handle->type->name, type->name) == 0) {
        fprintf(call->out, "&%s", variable_text(handle->id));
    } else if (count == 1 && type->members) {
        fprintf(call->out, "&(%s)", type->name);
        print_value(call, type, items);
    } else {
        fprintf(call->out, "(%s[])", type->name);
        print_items(call, type, items, count);
    }
}

bool printed_null(struct call *call, struct field field)
{
    if (!field_pointer(field))
        fputs("NULL", call->out);
    return !field_pointer(field);
}

static void print_constant(struct call *call, const char *stem, const char *declaration,
                           struct capture *initial)
{
    char *text = capture_finish(initial);
    print_variable(call->out, new_variable(stem, ROLE_VALUE, declaration, text));
    free(text);
}

void print_bytes(struct call *call, const void *bytes, size_t size, const char *stem)
{
    if (size > MOST_BYTES) {
        call->obstacle = "it takes over 1 MiB of data that follows no pattern";
        size = 0;
    }
    const struct type *unit = size % sizeof(uint32_t) ? &type_uint8_t : &type_uint32_t;
    struct capture list;
    FILE *out = capture_start(&list);
    fputs(size ? "{" : "{0", out);
    for (size_t at = 0; at < size; at += unit->size) {
        int64_t number = read_number(unit, (const char *)bytes + at);
        fprintf(out, number < 0x10000 ? "%s%" PRId64 : "%s0x%" PRIx64, at ? ", " : "", number);
    }
    fputc('}', out);
    if (size > LONGEST_INLINE_BYTES)
        return print_constant(
            call, stem, unit->size == 1 ? "const uint8_t %s[]" : "const uint32_t %s[]", &list);
    char *text = capture_finish(&list);
    const char mark[] = {size >= SHORTEST_DATA ? DATA_MARK : '\0', '\0'};
    fprintf(call->out, "%s(%s[])%s%s", mark, unit->name, text, mark);
    free(text);
}

void print_string(struct call *call, const char *text, size_t length)
{
    if (length <= LONGEST_INLINE_STRING || !memchr(text, '\n', length))
        return print_string_literal(call->out, text, length);
    print_variable(call->out, new_source(text, length));
}

static void print_plain(struct call *call, struct field field)
{
    print_value(call, field.member->type, field_address(field));
}

static void print_array(struct call *call, struct field field)
{
    const struct type *type = field.member->type;
    if (strcmp(type->name, "char") == 0)
        print_string_literal(call->out, field_address(field),
                             strnlen(field_address(field), field.member->size));
    else
        print_items(call, type, field_address(field), field.member->size / type->size);
}

/* A list with a count of 0 is one of the errors that OpenCL must notice. */
static void print_input(struct call *call, struct field field)
{
    size_t count = field_length(field);
    if (count == 0 && call->function && call->function->name[0] == 'v')
        fputs("NULL", call->out);
    else if (!printed_null(call, field))
        print_list(call, field.member->type, field_pointer(field), MAX(count, 1));
}

static void print_one_string(struct call *call, struct field field)
{
    if (!printed_null(call, field))
        print_string(call, field_pointer(field), strlen(field_pointer(field)));
}

static void print_strings(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    const char *const *strings = field_pointer(field);
    for (size_t i = 0; i < MAX(field_length(field), 1); i++) {
        fputs(i ? ", " : "(const char *[]){", call->out);
        if (strings[i])
            print_string(call, strings[i], strlen(strings[i]));
        else
            fputs("NULL", call->out);
    }
    fputc('}', call->out);
}

static void print_counted_bytes(struct call *call, struct field field)
{
    if (!printed_null(call, field))
        print_bytes(call, field_pointer(field), field_length(field), "data");
}

static void print_opaque(struct call *call, struct field field)
{
    if (printed_null(call, field))
        return;
    fprintf(call->out, "%p", field_pointer(field));
    call->obstacle = "it takes a pointer to something that the recorder cannot describe";
}

static void print_descriptor_field(struct call *call, struct field field)
{
    print_descriptor(call, (int)field_number(field));
}

const struct form form_value = {print_plain}, form_array = {print_array},
                  form_input = {print_input}, form_string = {print_one_string},
                  form_strings = {print_strings}, form_bytes = {print_counted_bytes},
                  form_opaque = {print_opaque}, form_descriptor = {print_descriptor_field};
