/* Asking for devices. Only a worker calls a driver, so the list comes from one. */
#pragma once

#include "orchestrator/ends/end.h"
#include "shared/catalogue/outcome.h"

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
    bool greeted;   /* its worker started, and speaks our protocol */
    char *log;      /* what the loader and the drivers printed */
    char *obstacle; /* what on this machine may explain a lack of devices, or NULL */
};

/* Fills the probe of each end, all at once. Leaves no worker running. */
void probe_devices(struct end *const ends[], size_t count);
void probe_free(struct probe *probe);
