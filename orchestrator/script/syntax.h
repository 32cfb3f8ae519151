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

/* Sets of fields have a bit for each field_id. */
struct syntax {
    const char *word;
    bool has_subject; /* its first operand goes before the word */
    enum field_id operands[MOST_OPERANDS];
    uint64_t allowed, required, shown; /* a shown option is printed even when it is zero */
};
struct syntax syntax_of(enum verb verb);

static inline bool has_field(uint64_t set, enum field_id field)
{
    return set >> field & 1;
}

static inline bool is_quantity(const struct field *field)
{
    return field->type == TYPE_NUMBER || field->type == TYPE_SIZE || field->type == TYPE_DURATION;
}

/* For members that are a number, an enum or a flag. */
uint64_t field_value(const struct instruction *instruction, const struct field *field);
void set_field_value(struct instruction *instruction, const struct field *field, uint64_t value);
