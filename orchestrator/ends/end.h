/*
 * An end is where a worker runs: an API, a device, and the command that starts it. Each side of a
 * case has one for each API. Further processes, and single-process cases, use the producer's.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>

#include "shared/race/calibration.h"
#include "shared/terms.h"
#include "shared/util.h"

enum side {
    SIDE_PRODUCER,
    SIDE_CONSUMER,
    SIDE_COUNT
};
extern const char *const side_names[SIDE_COUNT]; /* producer, consumer */

/* What starts one side's workers, as the user gave it. Either may be NULL. */
struct launcher {
    const char *wrap;    /* shell words before the program */
    const char *program; /* another build of handoff */
};

static inline bool launcher_is_plain(const struct launcher *launcher)
{
    return !launcher->wrap && !launcher->program;
}

struct end {
    enum api api;
    unsigned sides; /* BIT(side) for each side that it serves */
    struct launcher launcher;
    struct probe *probe;
    const json_t *device;           /* an entry of the probe's devices, or NULL */
    char *absence;                  /* why there is no device, to skip with; NULL if there is one */
    bool forced;                    /* paired by --cl-device and --vk-device, against the UUIDs */
    struct calibration calibration; /* zeroed; the scripts of this process fill it in */
};

struct ends {
    struct end *of[SIDE_COUNT][API_COUNT];
};
/* `ends` must stay valid. */
void use_ends(const struct ends *ends);

/*
 * The ends of the machine in use. Never NULL. Both sides get the same pointer when nothing tells
 * them apart, and so share warm workers.
 */
struct end *end_of(enum side side, enum api api);

/* The one side that it serves, or NULL if it serves both. */
const char *end_side_name(const struct end *end);
/* "the Vulkan device", or "the consumer's Vulkan device" if the sides differ. Static text. */
const char *end_title(const struct end *end);

/* `ability` is "import", "export" and so on. An end with no device offers nothing. */
bool end_offers(const struct end *end, enum object_kind object, enum handle_type handle,
                const char *ability);
/* Any capability of the probe, such as "queue.out_of_order". */
bool end_has(const struct end *end, const char *capability);
bool end_is_emulated(const struct end *end);

/*
 * NULL if a handle of this type may pass between the two, or else the reason to skip with, which
 * lasts until the next call. It does not ask whether they offer the handle type.
 */
const char *why_ends_cannot_share(const struct end *one, const struct end *other,
                                  enum handle_type handle);

/* Whether they are known to be one device, if perhaps under two drivers. */
bool ends_are_one_device(const struct end *one, const struct end *other);
/* How the UUIDs of two devices fail to match. It lasts until the next call. */
const char *explain_mismatch(const struct end *one, const struct end *other);

/*
 * An idle worker of the end, warm if there is one; it is the case's until the case ends. `role`
 * names it in failures, and must last as long. Skips the case if the end has no device.
 * exchange.h talks to it. pool.h has pool_offer_again(), for a script that runs once more.
 */
struct worker *take_worker(struct end *end, const char *role);
/* The same, but always a new process. */
struct worker *take_fresh_worker(struct end *end, const char *role);
