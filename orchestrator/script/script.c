#include "orchestrator/script/script.h"

#include <bsd/string.h>
#include <stdlib.h>

#include "shared/catalogue/check.h"

struct script *script_new(void)
{
    return must_alloc(sizeof(struct script));
}

void script_free(void *script)
{
    struct script *doomed = script;
    if (!doomed)
        return;
    free(doomed->origin);
    free(doomed->rules);
    free(doomed->instructions);
    free(doomed);
}

void script_insert(struct script *script, size_t index, const struct instruction *instruction)
{
    if (script->length == script->capacity) {
        script->capacity = 2 * script->capacity + 64;
        struct instruction *roomier = must_alloc(script->capacity * sizeof *roomier);
        if (script->instructions)
            memcpy(roomier, script->instructions, script->length * sizeof *roomier);
        free(script->instructions);
        script->instructions = roomier;
    }
    struct instruction *place = &script->instructions[index];
    memmove(place + 1, place, (script->length++ - index) * sizeof *place);
    *place = *instruction;
}

static size_t find(const script_name *names, size_t count, const char *name)
{
    while (count > 0 && strcmp(names[count], name) != 0)
        count--;
    return count;
}

process_id find_process(const struct script *script, const char *name)
{
    return (process_id)find(script->processes, script->process_count, name);
}

name_id find_name(const struct script *script, const char *name)
{
    return (name_id)find(script->names, script->name_count, name);
}

static size_t add(script_name *names, size_t *count, size_t limit, const char *name)
{
    if (*count == limit)
        return 0;
    strlcpy(names[++*count], name, sizeof(script_name));
    return *count;
}

process_id add_process_name(struct script *script, const char *name)
{
    return (process_id)add(script->processes, &script->process_count, PROCESS_LIMIT, name);
}

name_id add_name(struct script *script, const char *name)
{
    return (name_id)add(script->names, &script->name_count, NAME_LIMIT, name);
}

const char *script_name_of(const struct script *script, name_id name)
{
    if (name <= NAME_LIMIT)
        return script->names[name];
    return name == CONTROL_BUFFER ? "the race's control" : "the descriptor";
}

size_t block_end(const struct script *script, size_t index)
{
    for (size_t depth = 1; depth > 0;) {
        enum verb verb = script->instructions[++index].verb;
        depth += opens_block(verb);
        depth -= verb == DO_END;
    }
    return index;
}
