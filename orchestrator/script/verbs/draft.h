/* What the files of the verbs share. */
#pragma once

#include "orchestrator/script/verbs/verbs.h"

enum {
    MOST_SPENT = 256
};

/* Imports of a sync_fd that have been waited for, to destroy once their process is next idle. */
struct spent_imports {
    struct process *process;
    name_id names[MOST_SPENT];
    size_t count;
};

struct draft {
    struct script *script;
    size_t declarations; /* the lines that declare processes, which come first */
    struct process *third_exporter;
    bool gone[PROCESS_LIMIT + 1];
    struct spent_imports spent[PROCESS_LIMIT + 1];

    enum verb blocks[DEEPEST_BLOCK];
    size_t depth;
    struct {
        const char *stem;
        unsigned users;
        size_t depth; /* of the block that claimed it */
    } names[NAME_LIMIT + 1];
};

/* "frame", or "frame2" while that is in use. */
name_id claim_name(struct builder *b, const char *stem);
/* The same name, for one more process's object. */
name_id share_name(struct builder *b, name_id name);
void return_name(struct builder *b, name_id name);

/* The instruction `PROCESS verb NAME`, for the caller to add options to. */
struct instruction on_name(enum verb verb, const struct process *process, name_id name);
void emit_on(enum verb verb, const struct process *process, name_id name);
void add_to_list(struct instruction *instruction, const struct sync *sync);
/* Leaves `between` out where it would name the first two processes. */
void set_between(struct instruction *declaration, struct party first, struct party second);

void declare_sides(struct builder *b);
void destroy_when_idle(struct process *process, name_id name);
/* Imports the handle by `import`, whose subject it is first sent to. */
void spend_handle(struct process *process, struct handle *handle, struct instruction import);
struct handle *export_object(struct process *process, name_id name);
struct handle *export_as(struct process *process, name_id name, enum handle_type type);
