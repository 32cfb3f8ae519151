/* The tables of instructions.def and fields.def, as the parser and the printer read them. */
#pragma once

#include "orchestrator/script/instruction.h"

enum field_id {
    FIELD_NOTHING,
#define FIELD(id, ...) FIELD_##id,
#include "orchestrator/script/fields.def"
#undef FIELD
    FIELD_COUNT
};

enum field_type {
    TYPE_PARTY,
    TYPE_PARTY_PAIR,
    TYPE_NEW_PROCESS,
    TYPE_NAME,
    TYPE_NAMES,
    TYPE_VALUED_NAMES,
    TYPE_WORD,
    TYPE_CHOICE,
    TYPE_FLAG,
    TYPE_NUMBER,
    TYPE_HEX,
    TYPE_SIZE,
    TYPE_DURATION,
    TYPE_EXTENT,
    TYPE_AREA,
    TYPE_FORMAT,
};

struct field {
    const char *key;
    enum field_type type;
    size_t offset, size; /* in struct instruction */
    uint64_t least, most;
    const char *const *words; /* by value; NULL where no word has that value */
    size_t word_count;
};
extern const struct field fields[FIELD_COUNT];

enum {
    MOST_OPERANDS = 2
};

struct field_set {
    uint64_t bits[FIELD_COUNT / 64 + 1];
};

struct syntax {
    const char *word;
    bool has_subject; /* its first operand goes before the word */
    enum field_id operands[MOST_OPERANDS];
    struct field_set allowed, required, shown; /* a shown option is printed even when it is zero */
};
struct syntax syntax_of(enum verb verb);

static inline bool has_field(struct field_set set, enum field_id field)
{
    return set.bits[field / 64] >> field % 64 & 1;
}

/* Returns the field. */
static inline unsigned add_field(struct field_set *set, enum field_id field)
{
    set->bits[field / 64] |= UINT64_C(1) << field % 64;
    return field;
}

static inline bool is_quantity(const struct field *field)
{
    return field->type == TYPE_NUMBER || field->type == TYPE_SIZE || field->type == TYPE_DURATION;
}

/* For members that are a number, an enum or a flag. */
uint64_t field_value(const struct instruction *instruction, const struct field *field);
void set_field_value(struct instruction *instruction, const struct field *field, uint64_t value);
