#include "ipc/memory_spec.h"

const char *const resource_usage_names[] = {"storage", "graphics", "both"};
const char *const handover_layout_names[] = {"general", "attachment", "shader-read", "transfer-src",
                                             "transfer-dst"};
