#include "ipc/greeting.h"

#include "ipc/step.h"
#include "shared/catalogue/check.h"

enum {
    GREETING_MAGIC = 0x48454c4f
};

static uint32_t hash_tables(void)
{
    uint64_t hash = 0;
    for (const struct step_kind *kind = step_kinds; kind < step_kinds + OP_COUNT; kind++)
        hash = mix_seed(mix_seed(mix_seed_text(hash, kind->name), kind->argument), kind->answer);
    for (enum api api = 0; api < API_COUNT; api++)
        hash = mix_seed_text(hash, api_names[api]);
    for (enum handle_type handle = 0; handle < HANDLE_TYPE_COUNT; handle++)
        hash = mix_seed_text(hash, handle_type_names[handle]);
    return (uint32_t)hash;
}

struct greeting our_greeting(void)
{
    return (struct greeting){GREETING_MAGIC, PROTOCOL_VERSION, hash_tables()};
}

bool is_greeting(const struct greeting *theirs)
{
    return theirs->magic == GREETING_MAGIC;
}

const char *greeting_mismatch(const struct greeting *theirs)
{
    if (!is_greeting(theirs))
        return "names no protocol version";
    if (theirs->version != PROTOCOL_VERSION)
        return case_printf("speaks protocol %u, not %d", theirs->version, PROTOCOL_VERSION);
    if (theirs->tables != hash_tables())
        return case_printf("speaks protocol %d with other steps, APIs or handle types",
                           PROTOCOL_VERSION);
    return NULL;
}
