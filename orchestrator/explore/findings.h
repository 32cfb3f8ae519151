/* One finding for each cause: its script, kept on disk as it shrinks, and what it has in common. */
#pragma once

#include "orchestrator/explore/features.h"
#include "orchestrator/explore/shrinker.h"

struct finding {
    struct finding *next;
    char *cause, *path;
    struct shrinker *shrinker;
    uint64_t script;   /* the number of the first to fail, from 1 */
    uint64_t failures; /* of generated scripts */
    struct features common;
    uint64_t alike_runs,
        alike_failures; /* of scripts with all of `common`, since it last changed */
};

/* The list is in the order found. Each returns the finding of the record's cause. */
struct finding *find_finding(struct finding *list, const json_t *record);
struct finding *add_finding(struct finding **list, const struct script *script, json_t *record,
                            const char *folder);
void findings_free(struct finding *list);

/* Replaces its file in one step. Exits if it cannot. */
void save_finding(const struct finding *finding, uint64_t seed);

/* Takes the result of a generated script; `failed` is its finding, or NULL. */
void learn_from_result(struct finding *list, const struct features *features,
                       struct finding *failed);
/* Whether a script would likely only fail as earlier ones did, which costs its workers. */
bool likely_repeats(const struct finding *list, const struct features *features);
