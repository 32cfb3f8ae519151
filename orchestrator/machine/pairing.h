/* Chooses one device of each API. */
#pragma once

#include <jansson.h>

#include "orchestrator/cli/options.h"

enum pairing {
    PAIRING_NONE, /* an API has no device */
    PAIRING_BY_UUID,
    PAIRING_FORCED, /* the UUIDs do not agree, but both devices were named */
    PAIRING_MISMATCHED,
};

/* `offered` holds the arrays of crew_probe(). Exits if a named device is missing or ambiguous. */
enum pairing choose_devices(json_t *const offered[API_COUNT], const struct options *options,
                            const json_t *chosen[API_COUNT]);

/* Why two devices that do not share UUIDs may not share an opaque_fd. */
const char *explain_mismatch(const json_t *const devices[API_COUNT]);
