#include "ipc/answer.h"

#include "shared/catalogue/check.h"

static const char *const type_names[ANSWER_TYPE_COUNT] = {
    [ANSWER_NONE] = "nothing",
    [ANSWER_TRUTH] = "a yes or no",
    [ANSWER_COUNT] = "a count",
    [ANSWER_BYTES] = "a number of bytes",
    [ANSWER_NANOSECONDS] = "a duration",
    [ANSWER_PAYLOAD] = "a payload",
    [ANSWER_ROUTES] = "a set of routes",
    [ANSWER_MEMORY_TYPES] = "a set of memory types",
    [ANSWER_MODIFIER] = "a modifier",
    [ANSWER_LAYOUT] = "a relation of layouts",
    [ANSWER_FD_NUMBER] = "a descriptor's number",
    [ANSWER_FD_FLAGS] = "a descriptor's flags",
    [ANSWER_FILE] = "a file",
    [ANSWER_IDENTITY] = "a device's identity",
};

void require_answer_type(const struct answer *answer, enum answer_type type)
{
    if (answer->type != type)
        suite_error("expected %s of a step that answered with %s", type_names[type],
                    type_names[answer->type]);
}

bool answer_is_well_formed(const struct answer *answer, enum answer_type type)
{
    return answer->type == type && (type != ANSWER_TRUTH || is_boolean(&answer->truth)) &&
           (type != ANSWER_LAYOUT || answer->layout < LAYOUT_RELATION_COUNT) &&
           (type != ANSWER_IDENTITY || is_boolean(&answer->identity.has_pci));
}

#define READER(result, member, type)                                                               \
    result answered_##member(struct answer answer)                                                 \
    {                                                                                              \
        require_answer_type(&answer, type);                                                        \
        return answer.member;                                                                      \
    }

READER(bool, truth, ANSWER_TRUTH)
READER(uint32_t, count, ANSWER_COUNT)
READER(int64_t, bytes, ANSWER_BYTES)
READER(uint64_t, nanoseconds, ANSWER_NANOSECONDS)
READER(uint64_t, payload, ANSWER_PAYLOAD)
READER(uint32_t, routes, ANSWER_ROUTES)
READER(uint32_t, memory_types, ANSWER_MEMORY_TYPES)
READER(uint64_t, modifier, ANSWER_MODIFIER)
READER(enum layout_relation, layout, ANSWER_LAYOUT)
READER(int, fd_number, ANSWER_FD_NUMBER)
READER(int, fd_flags, ANSWER_FD_FLAGS)
READER(uint64_t, file, ANSWER_FILE)
READER(struct device_identity, identity, ANSWER_IDENTITY)
