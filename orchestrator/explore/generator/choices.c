/* Dice, and options. Those come from the table of fields, so a new word is explored unasked. */
#include "orchestrator/explore/generator/draft.h"

uint64_t below(struct draft *d, uint64_t limit)
{
    d->dice = mix_seed(d->dice, 1);
    return d->dice % limit;
}

bool chance(struct draft *d, unsigned percent)
{
    return below(d, 100) < percent;
}

bool allows(const struct draft *d, const char *feature, unsigned percent)
{
    return mix_seed_text(d->profile, feature) % 100 < percent;
}

bool sometimes(struct draft *d, const char *feature)
{
    return allows(d, feature, 50) && chance(d, 50);
}

/* They say what a line is about, which is for its move to decide. */
static bool is_structural(enum field_id id)
{
    return id == FIELD_KIND || id == FIELD_EXPORTS || id == FIELD_ON_HOST || id == FIELD_END;
}

/* The model would refuse most routes, or let a copy stand in, and so make the others rare. */
static bool is_plausible(const struct draft *d, const struct instruction *line, enum route route)
{
    const struct route_traits *traits = &route_traits[route];
    unsigned kinds = line->verb == DO_WRITE ? traits->writes : traits->reads;
    return kinds & BIT(object_at(d, (struct place){line->who, line->names[0]})->kind) &&
           (api_in(d, line->who) == API_VULKAN || !route_has(route, VULKAN_ONLY));
}

static void vary_word(struct draft *d, struct instruction *line, const struct field *field)
{
    for (size_t tries = field->word_count; tries > 0; tries--) {
        size_t value = below(d, field->word_count);
        if (field == &fields[FIELD_BY] && !is_plausible(d, line, (enum route)value))
            continue;
        if (field->words[value] && allows(d, field->words[value], 60)) {
            set_field_value(line, field, value);
            return;
        }
    }
}

static struct instruction varied(struct draft *d, struct instruction line, unsigned percent)
{
    struct syntax syntax = syntax_of(line.verb);
    for (enum field_id id = 0; id < FIELD_COUNT; id++) {
        const struct field *field = &fields[id];
        if (!has_field(syntax.allowed, id) || has_field(syntax.required, id) || is_structural(id))
            continue;
        bool wanted = has_field(syntax.shown, id) ? percent > 0
                                                  : allows(d, field->key, 50) && chance(d, percent);
        if (wanted && field->type == TYPE_FLAG)
            set_field_value(&line, field, true);
        else if (wanted && field->type == TYPE_WORD && !field_value(&line, field))
            vary_word(d, &line, field);
    }
    return line;
}

bool try_varied(struct draft *d, struct instruction line)
{
    static const unsigned boldness[] = {70, 50, 50, 30, 30, 10, 0};
    for (size_t i = 0; i < COUNT_OF(boldness); i++)
        if (try_line(d, varied(d, line, boldness[i])))
            return true;
    return false;
}

void say_varied(struct draft *d, struct instruction line)
{
    if (!try_varied(d, line))
        abandon(d);
}
