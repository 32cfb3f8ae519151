#include "orchestrator/results/common.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "shared/printing.h"
#include "shared/terms.h"
#include "shared/util.h"

enum {
    TRAIT_LIMIT = 13,
    /* Each cause costs a look at every case. */
    CAUSE_LIMIT = 100,
};

struct traits {
    struct {
        char glob[96]; /* of a name with a dot at each end */
        char words[96];
    } items[TRAIT_LIMIT];
    size_t count;
};

static bool matches(const char *glob, const struct case_tally *tally)
{
    char dotted[256];
    snprintf(dotted, sizeof dotted, ".%s.", tally->name);
    return fnmatch(glob, dotted, 0) == 0;
}

static void add_if_common(struct traits *traits, const struct cause *cause, const char *glob,
                          const char *word, const char *words, const char *title)
{
    if (traits->count == TRAIT_LIMIT)
        return;
    __auto_type trait = &traits->items[traits->count];
    snprintf(trait->glob, sizeof trait->glob, glob, word);
    snprintf(trait->words, sizeof trait->words, words, title);
    for (size_t i = 0; i < cause->case_count; i++)
        if (!matches(trait->glob, cause->cases[i]))
            return;
    traits->count++;
}

static const char *wording_of(const char *part)
{
    for (enum object_kind kind = 0; kind < OBJECT_KIND_COUNT; kind++)
        if (strcmp(part, object_kind_names[kind]) == 0)
            return "%ss";
    return strcmp(part, "linear") == 0 || strcmp(part, "optimal") == 0 ? "%s images" : "%s";
}

static bool is_api(const char *part)
{
    for (enum api api = 0; api < API_COUNT; api++)
        if (strcmp(part, api_short_names[api]) == 0)
            return true;
    return false;
}

/* From the general to the particular. */
static void find_traits(struct traits *traits, const struct cause *cause)
{
    char name[256], *rest = name;
    snprintf(name, sizeof name, "%s", cause->cases[0]->name);
    for (const char *part; (part = strsep(&rest, ".-"));)
        if (!is_api(part))
            add_if_common(traits, cause, "*[.-]%s[.-]*", part, wording_of(part), part);
    for (enum api api = 0; api < API_COUNT; api++) {
        const char *word = api_short_names[api], *title = api_titles[api];
        add_if_common(traits, cause, "*[.-]%s[.-]*", word, "with %s", title);
        add_if_common(traits, cause, "*.%s-*", word, "from %s", title);
        add_if_common(traits, cause, "*-%s.*", word, "into %s", title);
    }
}

/* `passing` counts the passing cases by the set of traits that they have. */
static size_t passing_with(const uint32_t *passing, unsigned wanted)
{
    size_t count = 0;
    for (unsigned set = 0; set < BIT(TRAIT_LIMIT); set++)
        count += (set & wanted) == wanted ? passing[set] : 0;
    return count;
}

char *common_traits(const struct causes *causes, const struct cause *cause)
{
    if (cause->case_count < 2 || cause->suite_error || cause->number > CAUSE_LIMIT)
        return NULL;
    struct traits traits = {0};
    find_traits(&traits, cause);

    uint32_t passing[BIT(TRAIT_LIMIT)] = {0};
    for (size_t i = 0; i < causes->cases.count; i++) {
        const struct case_tally *tally = causes->cases.items[i];
        unsigned set = 0;
        for (size_t t = 0; tally->worst == STATUS_PASS && t < traits.count; t++)
            set |= matches(traits.items[t].glob, tally) ? BIT(t) : 0;
        passing[set] += tally->worst == STATUS_PASS;
    }

    /* A trait is worth naming only if leaving it out would let in a case that passes. */
    unsigned named = BIT(traits.count) - 1;
    size_t exceptions = passing_with(passing, named);
    char *text = NULL;
    for (size_t t = 0; t < traits.count; t++) {
        if (passing_with(passing, named & ~BIT(t)) == exceptions) {
            named &= ~BIT(t);
            continue;
        }
        char *words = format_text("only %s", traits.items[t].words);
        append_choice(&text, words);
        free(words);
    }
    if (!text || exceptions == 0)
        return text;
    char *longer = format_text("%s; but %zu such %s", text, exceptions,
                               exceptions == 1 ? "case passes" : "cases pass");
    free(text);
    return longer;
}
