/* Chooses few rows of choices in which every pair of choices that can meet does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_FACTORS = 12,
    MOST_CHOICES = 16,
    UNCHOSEN = -1,
};

struct row {
    int choices[MOST_FACTORS];
};

struct factors {
    size_t count;
    int sizes[MOST_FACTORS];
    /* Some choices of the row may be UNCHOSEN. A row that has no clash can always be completed. */
    bool (*clash)(const int *choices);
};

/* The same rows each time, until the case ends. Choice 0 is taken where no other adds a pair. */
const struct row *pairwise_rows(const struct factors *factors, size_t *count);
