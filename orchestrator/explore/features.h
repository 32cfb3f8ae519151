/* A feature is one API's use of one instruction, or of one choice of one of its options. */
#pragma once

#include "orchestrator/script/script.h"

enum {
    FEATURE_LIMIT = 1024
};

struct features {
    uint64_t bits[FEATURE_LIMIT / 64];
};

/* A feature keeps the place that it gets when this process first meets it. */
struct features features_of(const struct script *script);
bool features_include(const struct features *whole, const struct features *part);
void keep_common_features(struct features *features, const struct features *other);

/* For each feature, those that have been in one script with it. Start it zeroed. */
struct pairs {
    struct features with[FEATURE_LIMIT];
};

size_t count_new_pairs(const struct pairs *pairs, const struct features *features);
void add_pairs(struct pairs *pairs, const struct features *features);

struct pair_coverage {
    size_t features, pairs, conceivable_pairs;
};
struct pair_coverage pair_coverage_of(const struct pairs *pairs);
