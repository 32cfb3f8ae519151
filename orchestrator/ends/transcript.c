#include "orchestrator/ends/transcript.h"

#include <bsd/string.h>
#include <stdio.h>

enum {
    KEPT_STEPS = 64
};

static struct {
    const char *role;
    struct step step;
} entries[KEPT_STEPS];
static size_t added;
static object_names names;

void transcript_clear(void)
{
    added = 0;
    memset(names, 0, sizeof names);
}

void transcript_name(object_id id, const char *name)
{
    strlcpy(names[id], name, sizeof names[id]);
}

void transcript_add(const char *role, const struct step *step)
{
    entries[added % KEPT_STEPS].role = role;
    entries[added++ % KEPT_STEPS].step = *step;
}

json_t *transcript_lines(void)
{
    json_t *lines = json_array();
    size_t first = added > KEPT_STEPS ? added - KEPT_STEPS : 0;
    if (first > 0)
        json_array_append_new(lines, json_sprintf("(%zu earlier steps)", first));

    const char *speaker = NULL;
    char line[KEPT_STEPS * 64] = "";
    for (size_t i = first; i < added; i++) {
        const char *role = entries[i % KEPT_STEPS].role;
        char words[128];
        step_describe(&entries[i % KEPT_STEPS].step, names, words, sizeof words);
        if (!words[0])
            continue;
        if (role == speaker) {
            strlcat(line, ", ", sizeof line);
        } else {
            if (speaker)
                json_array_append_new(lines, json_string(line));
            snprintf(line, sizeof line, "%s: ", role);
            speaker = role;
        }
        strlcat(line, words, sizeof line);
    }
    if (speaker)
        json_array_append_new(lines, json_string(line));
    return lines;
}
