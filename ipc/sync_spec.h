/* What a step says about a semaphore, a timeline or a fence. */
#pragma once

#include "ipc/wire.h"
#include "shared/terms.h"

struct sync_spec {
    enum object_kind kind;
    enum handle_type handle;
    bool exportable;
    bool temporary;   /* Vulkan imports temporarily, as it always does for a sync_fd */
    bool bogus;       /* Vulkan must refuse the import, and leave the descriptor open */
    bool device_list; /* OpenCL names its device at creation */
};
