#include "shared/probe.h"

void add_capability(json_t *capabilities, bool offered, enum object_kind object,
                    enum handle_type handle, const char *ability)
{
    if (offered)
        json_array_append_new(capabilities, json_sprintf("%s.%s.%s", object_kind_names[object],
                                                         handle_type_names[handle], ability));
}
