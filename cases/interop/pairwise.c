#include "cases/interop/pairwise.h"

#include "shared/catalogue/check.h"

enum {
    MOST_ROWS = 2 * MOST_CHOICES * MOST_CHOICES,
    /* Every choice of every factor has a number. */
    NUMBER_COUNT = MOST_FACTORS * MOST_CHOICES,
};

struct covering {
    const struct factors *factors;
    bool met[NUMBER_COUNT][NUMBER_COUNT];
    size_t count;
    struct row rows[MOST_ROWS];
};

static size_t number_of(const struct row *row, size_t factor)
{
    return factor * MOST_CHOICES + row->choices[factor];
}

static int new_pairs(const struct covering *c, const struct row *row, size_t factor)
{
    int count = 0;
    for (size_t other = 0; other < c->factors->count; other++)
        if (other != factor && row->choices[other] != UNCHOSEN)
            count += !c->met[number_of(row, factor)][number_of(row, other)];
    return count;
}

static int best_choice(const struct covering *c, struct row row, size_t factor)
{
    int best = UNCHOSEN, most = -1;
    for (int choice = 0; choice < c->factors->sizes[factor]; choice++) {
        row.choices[factor] = choice;
        if (!c->factors->clash(row.choices) && new_pairs(c, &row, factor) > most) {
            most = new_pairs(c, &row, factor);
            best = choice;
        }
    }
    if (best == UNCHOSEN)
        suite_error("no choice of factor %zu completes a row", factor);
    return best;
}

static void add_row(struct covering *c, struct row row)
{
    for (size_t factor = 0; factor < c->factors->count; factor++)
        if (row.choices[factor] == UNCHOSEN)
            row.choices[factor] = best_choice(c, row, factor);
    for (size_t one = 0; one < c->factors->count; one++)
        for (size_t other = 0; other < c->factors->count; other++)
            c->met[number_of(&row, one)][number_of(&row, other)] = true;
    if (c->count == MOST_ROWS)
        suite_error("the factors need more than %d rows", MOST_ROWS);
    c->rows[c->count++] = row;
}

static void cover(struct covering *c, size_t one, size_t other)
{
    struct row row;
    for (size_t factor = 0; factor < MOST_FACTORS; factor++)
        row.choices[factor] = UNCHOSEN;
    for (int i = 0; i < c->factors->sizes[one]; i++) {
        for (int j = 0; j < c->factors->sizes[other]; j++) {
            row.choices[one] = i;
            row.choices[other] = j;
            if (new_pairs(c, &row, one) > 0 && !c->factors->clash(row.choices))
                add_row(c, row);
        }
    }
}

const struct row *pairwise_rows(const struct factors *factors, size_t *count)
{
    struct covering *c = case_alloc(sizeof *c);
    c->factors = factors;
    for (size_t one = 0; one < factors->count; one++)
        for (size_t other = one + 1; other < factors->count; other++)
            cover(c, one, other);
    *count = c->count;
    return c->rows;
}
