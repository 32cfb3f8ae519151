#include "orchestrator/script/text/quantities.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* Largest first, up to one of scale 1. */
struct unit {
    const char *suffix;
    uint64_t scale;
};

static const struct {
    const char *example;
    struct unit units[4];
} quantities[] = {
    [TYPE_NUMBER] = {"a whole number", {{"", 1}}},
    [TYPE_HEX] = {"a hexadecimal number such as 0x300000000606014", {{"", 1}}},
    [TYPE_SIZE] = {"a size such as 4100, 64K or 2M",
                   {{"G", GiB(1)}, {"M", MiB(1)}, {"K", KiB(1)}, {"", 1}}},
    [TYPE_DURATION] = {"a time such as 500us, 6ms or 1s",
                       {{"s", 1000000000}, {"ms", 1000000}, {"us", 1000}, {"ns", 1}}},
};

struct quantity_text quantity_text(enum field_type type, uint64_t value)
{
    const struct unit *unit = quantities[type].units;
    while (unit->scale > 1 && (value == 0 || value % unit->scale != 0))
        unit++;
    struct quantity_text result;
    snprintf(result.text, sizeof result.text,
             type == TYPE_HEX ? "0x%" PRIx64 "%s" : "%" PRIu64 "%s", value / unit->scale,
             unit->suffix);
    return result;
}

bool parse_quantity(enum field_type type, const char *text, uint64_t *value)
{
    char *suffix;
    errno = 0;
    uint64_t number = strtoull(text, &suffix, type == TYPE_HEX ? 16 : 10);
    if (!isdigit((unsigned char)*text) || errno)
        return false;
    for (const struct unit *unit = quantities[type].units;; unit++) {
        if (strcasecmp(suffix, unit->suffix) == 0 || (number == 0 && !*suffix))
            return !__builtin_mul_overflow(number, unit->scale, value);
        if (unit->scale == 1)
            return false;
    }
}

const char *quantity_example(enum field_type type)
{
    return quantities[type].example;
}
