/* The scripts of one seed, in order. No result has any say in them. */
#pragma once

#include "orchestrator/explore/features.h"
#include "orchestrator/script/model/model.h"

struct series {
    end_finder *find_end;
    uint64_t seed;
    uint64_t drafts;
    struct pairs pairs;
};

/* The best of a few drafts, by pairs of features that are new. NULL if the ends share nothing. */
struct script *next_in_series(struct series *series);
