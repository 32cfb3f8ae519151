/* Chooses one device of each API for a side. */
#pragma once

#include <jansson.h>

#include "orchestrator/ends/settings.h"

enum pairing {
    PAIRING_NONE, /* fewer than two APIs have a device */
    PAIRING_BY_UUID,
    PAIRING_FORCED, /* the UUIDs do not agree, but --cl-device and --vk-device named both */
    PAIRING_MISMATCHED,
};

/* `offered` holds the probes' arrays. Exits if a named device is missing or ambiguous. */
enum pairing choose_devices(json_t *const offered[API_COUNT],
                            const struct machine_settings *settings, enum side side,
                            const json_t *chosen[API_COUNT]);

/* How one side's devices fail to match, or NULL if they match. It lasts until the next call. */
const char *explain_pairing(struct end *const ends[API_COUNT]);
