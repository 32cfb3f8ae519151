#include "orchestrator/explore/series.h"

#include "orchestrator/explore/generator/generate.h"

enum {
    RIVALS = 3,
    MOST_BARREN_DRAFTS = 500,
};

static struct script *next_draft(struct series *series)
{
    struct script *script = NULL;
    for (size_t tries = 0; !script && tries < MOST_BARREN_DRAFTS; tries++)
        script = generate_script(series->find_end, mix_seed(series->seed, series->drafts++));
    return script;
}

struct script *next_in_series(struct series *series)
{
    struct script *best = NULL;
    struct features best_features;
    double best_yield = -1;
    for (size_t i = 0; i < RIVALS; i++) {
        struct script *script = next_draft(series);
        if (!script)
            break;
        struct features features = features_of(script);
        /* For each line, since the longest would otherwise always win. */
        double yield = (double)count_new_pairs(&series->pairs, &features) / (double)script->length;
        script_free(yield > best_yield ? best : script);
        if (yield > best_yield) {
            best = script;
            best_features = features;
            best_yield = yield;
        }
    }
    if (best)
        add_pairs(&series->pairs, &best_features);
    return best;
}
