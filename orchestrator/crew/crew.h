/*
 * The workers of one process: started on demand, kept warm between cases, and discarded after a
 * failure. They die with the process that started them.
 */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "shared/catalogue.h"
#include "shared/outcome.h"

struct crew_setup {
    const char *wrap; /* shell words put before each worker's command line, or NULL */
    bool validate;
    bool isolate;
    bool users_layers; /* in OPENCL_LAYERS: a misuse reported beneath them may be theirs */
    double timeout;    /* seconds for one step, or for one single-process case */
    /* The chosen entry of crew_probe() for each API, or NULL and the reason to skip with. */
    const json_t *devices[API_COUNT];
    char *absence[API_COUNT];
    /* Why the two devices may not share an opaque_fd, or NULL if they may. */
    const char *mismatch;
};

/* Workers inherit the environment, which selects drivers and layers. `setup` must stay valid. */
void crew_configure(const struct crew_setup *setup);

struct probe {
    /*
     * An array, empty if there are none or the probe failed, of:
     *   api, index, name, platform, driver, version, type ("gpu", "cpu" or "other"),
     *   device_uuid and driver_uuid (32 hex digits, or null),
     *   emulated and faults (whether that layer is loaded), validation (whether it is installed),
     *   extensions {name: revision}, capabilities ["buffer.opaque_fd.import", ...]
     */
    json_t *devices;
    struct outcome outcome;
    char *log; /* what the loader and the drivers printed; the caller frees it */
    char
        *obstacle; /* what on this machine may explain a lack of devices, or NULL; likewise freed */
};

/* Asks a worker of each API, both at once, for its devices. Leaves no worker running. */
void crew_probe(struct probe probes[API_COUNT]);

/*
 * Runs one case and returns its record for results.jsonl:
 *   type, name, status, reason, seconds, rules, emulated, repeat
 * and, unless it passed or skipped: steps (lines of text), log, suite_error (only if true), and
 * for an image mismatch picture {width, height, expected, actual}, both as hex digits of RGB8.
 * A failure on a warm worker also has a hint.
 */
json_t *crew_run_case(const struct test_case *test, uint64_t seed, uint32_t repeat);

/* The fields that every such record has. */
json_t *case_record(const struct test_case *test, uint32_t repeat, enum status status,
                    const char *reason, double seconds, bool emulated);

/* Stops the warm workers. */
void crew_dismiss(void);
