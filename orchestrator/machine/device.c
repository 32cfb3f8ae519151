#include "orchestrator/machine/device.h"

#include <string.h>

#include "orchestrator/cli/printing.h"

bool device_flag(const json_t *device, const char *field)
{
    return json_is_true(json_object_get(device, field));
}

int device_index(const json_t *device)
{
    return (int)integer_field(device, "index");
}

bool device_can(const json_t *device, enum object_kind object, enum handle_type handle,
                const char *direction)
{
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s.%s.%s", object_kind_names[object],
             handle_type_names[handle], direction);
    size_t index;
    const json_t *capability;
    json_array_foreach (json_object_get(device, "capabilities"), index, capability)
        if (json_is_string(capability) && strcmp(json_string_value(capability), wanted) == 0)
            return true;
    return false;
}

static bool agree(const json_t *one, const json_t *other, const char *field)
{
    const char *uuid = text_field(one, field);
    return *uuid && strcmp(uuid, text_field(other, field)) == 0;
}

bool device_names_no_driver(const json_t *device)
{
    return strcmp(text_field(device, "api"), api_names[API_OPENCL]) == 0 &&
           strcmp(text_field(device, "driver_uuid"), text_field(device, "device_uuid")) == 0;
}

bool devices_share_uuids(const json_t *one, const json_t *other)
{
    return agree(one, other, "device_uuid") &&
           (agree(one, other, "driver_uuid") || device_names_no_driver(one) ||
            device_names_no_driver(other));
}

void print_device_line(FILE *out, enum api api, const json_t *device)
{
    print_line(out, "%s %d  %s (%s; %s; driver %s)%s", api_titles[api], device_index(device),
               text_field(device, "name"), text_field(device, "type"),
               text_field(device, "platform"), text_field(device, "driver"),
               device_flag(device, "emulated") ? " [emulated]" : "");
}
