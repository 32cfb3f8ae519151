#include "shared/data/stroke.h"

const char *const content_kind_names[] = {"noise", "tiles", "flat", "counts"};
