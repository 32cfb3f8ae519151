#include "orchestrator/script/syntax.h"

#include <string.h>

#include "orchestrator/ends/end.h"

const char *const ability_names[ABILITY_COUNT] = {"import", "export", "reimport", "assume_linear",
                                                  "reexport"};
const char *const queue_names[QUEUE_COUNT] = {"main", "second", "out-of-order"};

static const char *const shape_names[IMAGE_SHAPE_COUNT] = {NULL,       "1d", "1d-array",    "2d",
                                                           "2d-array", "3d", "multisampled"};
static const char *const tiling_names[] = {"optimal", "linear"};
static const char *const modifier_form_names[MODIFIER_FORM_COUNT] = {NULL, "list", "layout"};
static const char *const kernel_permission_names[] = {"read-write", "read", "write"};
static const char *const host_permission_names[] = {"read-write", "read", "write", "none"};
static const char *const flaw_names[FLAW_COUNT] = {"contradictory-flags", "zero-size", "zero-width",
                                                   "no-type"};
static const char *const leaving_names[LEAVING_COUNT] = {NULL, "torn-down", "objects-alive"};

#define WORDS(table) .words = (table), .word_count = COUNT_OF(table)
#define MEMBER(name) offsetof(struct instruction, name), sizeof((struct instruction *)0)->name
#define FIELD(id, key, type, ...) FIELD_ROW(id, key, type, __VA_ARGS__, )
#define FIELD_ROW(id, key, type, member, ...) [FIELD_##id] = {key, type, MEMBER(member), __VA_ARGS__},
const struct field fields[FIELD_COUNT] = {
#include "orchestrator/script/fields.def"
};

#define COMPOUND PRIMITIVE
#define BLOCK PRIMITIVE
#define OPERANDS(...) TWO_OPERANDS(__VA_ARGS__, NOTHING, )
#define TWO_OPERANDS(first, second, ...) FIELD_##first, FIELD_##second
#define PRIMITIVE(id, name, word, list, options) [DO_##id] = {word, .operands = {OPERANDS list}},
static const struct syntax outlines[VERB_COUNT] = {
#include "orchestrator/script/instructions.def"
};

/* A row's options are one expression, whose terms add themselves to the sets. */
#define MAY(id) add_field(&syntax.allowed, FIELD_##id)
#define SHOWN(id) (MAY(id) | add_field(&syntax.shown, FIELD_##id))
#define MUST(id) (SHOWN(id) | add_field(&syntax.required, FIELD_##id))
#undef PRIMITIVE
#define PRIMITIVE(id, name, word, operands, options)                                               \
    if (verb == DO_##id)                                                                           \
        (void)(options);

struct syntax syntax_of(enum verb verb)
{
    struct syntax syntax = outlines[verb];
    syntax.has_subject = syntax.operands[0] == FIELD_WHO;
#include "orchestrator/script/instructions.def"
    return syntax;
}

const char *verb_word(enum verb verb)
{
    return outlines[verb].word;
}

#undef PRIMITIVE
#undef COMPOUND
#undef BLOCK
#define PRIMITIVE(...)
#define COMPOUND(...)
#define BLOCK(id, ...) [DO_##id] = DO_##id != DO_END,
bool opens_block(enum verb verb)
{
    static const bool opens[VERB_COUNT] = {
#include "orchestrator/script/instructions.def"
    };
    return opens[verb];
}

uint64_t field_value(const struct instruction *instruction, const struct field *field)
{
    const void *member = (const char *)instruction + field->offset;
    if (field->size == sizeof(uint8_t))
        return *(const uint8_t *)member;
    return field->size == sizeof(uint32_t) ? *(const uint32_t *)member : *(const uint64_t *)member;
}

void set_field_value(struct instruction *instruction, const struct field *field, uint64_t value)
{
    void *member = (char *)instruction + field->offset;
    if (field->size == sizeof(uint8_t))
        *(uint8_t *)member = (uint8_t)value;
    else if (field->size == sizeof(uint32_t))
        *(uint32_t *)member = (uint32_t)value;
    else
        *(uint64_t *)member = value;
}
