/* What the cases of a cause have in common that passing cases lack, judged by their names. */
#pragma once

#include "orchestrator/results/causes.h"

/* Such as "only linear images, only into OpenCL", or NULL. The caller frees it. */
char *common_traits(const struct causes *causes, const struct cause *cause);
