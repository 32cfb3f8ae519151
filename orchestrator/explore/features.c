#include "orchestrator/explore/features.h"

#include <string.h>

#include "orchestrator/script/syntax.h"
#include "shared/exit_status.h"

static bool has(const struct features *features, size_t place)
{
    return features->bits[place / 64] >> place % 64 & 1;
}

static void add(struct features *features, uint64_t key)
{
    static uint64_t keys[FEATURE_LIMIT];
    key |= 1;
    size_t place = (key >> 1) % FEATURE_LIMIT;
    for (size_t probes = 0; keys[place] && keys[place] != key; place = (place + 1) % FEATURE_LIMIT)
        if (++probes == FEATURE_LIMIT)
            give_up("scripts have more than %d features", FEATURE_LIMIT);
    keys[place] = key;
    features->bits[place / 64] |= UINT64_C(1) << place % 64;
}

/* Returns false for a field that is a name or a quantity, or that the line leaves out. */
static bool choice_in(const struct instruction *line, enum field_id id, uint64_t *choice)
{
    const struct field *field = &fields[id];
    const void *member = (const char *)line + field->offset;
    char format[FORMAT_NAME_SIZE];
    switch (field->type) {
    case TYPE_WORD:
    case TYPE_FLAG:
        *choice = field_value(line, field);
        return *choice || has_field(syntax_of(line->verb).shown, id);
    case TYPE_CHOICE:
        *choice = ((const struct choice *)member)->value;
        return ((const struct choice *)member)->made;
    case TYPE_FORMAT:
        *choice = mix_seed_text(0, format_name(*(const struct pixel_format *)member, format));
        return true;
    default:
        return false;
    }
}

struct features features_of(const struct script *script)
{
    struct features features = {0};
    enum api apis[PROCESS_LIMIT + 1] = {0};
    for (const struct instruction *line = script->instructions;
         line < script->instructions + script->length; line++) {
        if (line->verb == DO_PROCESS || line->verb == DO_CONTEXT)
            apis[line->who.process] =
                line->verb == DO_PROCESS ? line->api : apis[line->other.process];
        if (line->verb == DO_END)
            continue;
        uint64_t use = mix_seed(line->verb, apis[line->who.process]), choice;
        add(&features, use);
        if (line->count > 1)
            add(&features, mix_seed_text(use, "list"));
        if (line->who.queue)
            add(&features, mix_seed_text(0, queue_names[line->who.queue]));
        const struct syntax syntax = syntax_of(line->verb);
        for (enum field_id id = 0; id < FIELD_COUNT; id++)
            if (has_field(syntax.allowed, id) && choice_in(line, id, &choice))
                add(&features, mix_seed(mix_seed(use, id), choice));
    }
    return features;
}

bool features_include(const struct features *whole, const struct features *part)
{
    struct features common = *part;
    keep_common_features(&common, whole);
    return memcmp(&common, part, sizeof common) == 0;
}

void keep_common_features(struct features *features, const struct features *other)
{
    for (size_t i = 0; i < COUNT_OF(features->bits); i++)
        features->bits[i] &= other->bits[i];
}

size_t count_new_pairs(const struct pairs *pairs, const struct features *features)
{
    size_t count = 0;
    for (size_t place = 0; place < FEATURE_LIMIT; place++)
        for (size_t i = 0; has(features, place) && i < COUNT_OF(features->bits); i++)
            count += __builtin_popcountll(features->bits[i] & ~pairs->with[place].bits[i]);
    return (count + 1) / 2;
}

void add_pairs(struct pairs *pairs, const struct features *features)
{
    for (size_t place = 0; place < FEATURE_LIMIT; place++)
        for (size_t i = 0; has(features, place) && i < COUNT_OF(features->bits); i++)
            pairs->with[place].bits[i] |= features->bits[i];
}

struct pair_coverage pair_coverage_of(const struct pairs *pairs)
{
    size_t features = 0, marks = 0;
    for (size_t place = 0; place < FEATURE_LIMIT; place++) {
        features += has(&pairs->with[place], place);
        for (size_t i = 0; i < COUNT_OF(pairs->with[place].bits); i++)
            marks += __builtin_popcountll(pairs->with[place].bits[i]);
    }
    return (struct pair_coverage){features, (marks - features) / 2,
                                  features ? features * (features - 1) / 2 : 0};
}
