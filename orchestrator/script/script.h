/* A script: instructions, and the names that they use. */
#pragma once

#include "orchestrator/script/instruction.h"

typedef char script_name[LONGEST_NAME + 1];

struct script {
    char *origin; /* the case that it was printed from, which seeds its data; or NULL */
    char *rules;  /* ids, separated by spaces; or NULL */

    /* Entry 0 of each is unused. */
    script_name processes[PROCESS_LIMIT + 1];
    size_t process_count;
    script_name names[NAME_LIMIT + 1];
    size_t name_count;

    struct instruction *instructions;
    size_t length, capacity;
};

/* Why a script cannot run. */
struct refusal {
    uint32_t line;    /* 0 if the script has no file, or the file as a whole is meant */
    const char *rule; /* of usage.def, or NULL if only the format's own rules are broken */
    char reason[400];
};

struct script *script_new(void);
/* A void pointer, so that it can be deferred. */
void script_free(void *script);
void script_insert(struct script *script, size_t index, const struct instruction *instruction);

/* Each gives 0 for a name that is not there. */
process_id find_process(const struct script *script, const char *name);
name_id find_name(const struct script *script, const char *name);
/* Each gives 0 at the limit. */
process_id add_process_name(struct script *script, const char *name);
name_id add_name(struct script *script, const char *name);

const char *script_name_of(const struct script *script, name_id name);
/* The index of the `end` of the block that opens at `index`. */
size_t block_end(const struct script *script, size_t index);
