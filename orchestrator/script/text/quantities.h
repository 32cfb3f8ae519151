/* Numbers with their units: 240, 64K, 6ms. */
#pragma once

#include "orchestrator/script/syntax.h"

struct quantity_text {
    char text[24];
};

/* `type` is TYPE_NUMBER, TYPE_SIZE or TYPE_DURATION. The unit is the largest that loses nothing. */
struct quantity_text quantity_text(enum field_type type, uint64_t value);
/* `text` is in lower case. False unless all of it is one quantity that fits 64 bits. */
bool parse_quantity(enum field_type type, const char *text, uint64_t *value);
/* For errors: "a size such as 4096, 64K or 2M". */
const char *quantity_example(enum field_type type);
