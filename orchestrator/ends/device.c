#include "orchestrator/ends/device.h"

#include <string.h>

#include "shared/printing.h"

bool device_flag(const json_t *device, const char *field)
{
    return json_is_true(json_object_get(device, field));
}

int device_index(const json_t *device)
{
    return (int)integer_field(device, "index");
}

bool device_has(const json_t *device, const char *capability)
{
    const json_t *listed = json_object_get(device, "capabilities");
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (strcmp(text_item(listed, i), capability) == 0)
            return true;
    return false;
}

bool device_can(const json_t *device, enum object_kind object, enum handle_type handle,
                const char *ability)
{
    char wanted[64];
    snprintf(wanted, sizeof wanted, "%s.%s.%s", object_kind_names[object],
             handle_type_names[handle], ability);
    return device_has(device, wanted);
}

static bool agree(const json_t *one, const json_t *other, const char *field)
{
    const char *text = text_field(one, field);
    return *text && strcmp(text, text_field(other, field)) == 0;
}

bool device_names_no_driver(const json_t *device)
{
    return strcmp(text_field(device, "api"), api_names[API_OPENCL]) == 0 &&
           strcmp(text_field(device, "driver_uuid"), text_field(device, "device_uuid")) == 0;
}

bool driver_uuid_says_nothing(const json_t *device)
{
    return device_names_no_driver(device) || device_flag(device, "emulated");
}

bool devices_share_device_uuid(const json_t *one, const json_t *other)
{
    return agree(one, other, "device_uuid");
}

bool devices_share_uuids(const json_t *one, const json_t *other)
{
    if (!devices_share_device_uuid(one, other))
        return false;
    if (!driver_uuid_says_nothing(one) && !driver_uuid_says_nothing(other))
        return agree(one, other, "driver_uuid");
    /* Versions can be compared only within an API. */
    return !agree(one, other, "api") || agree(one, other, "driver");
}

void print_device_line(FILE *out, enum api api, const json_t *device)
{
    print_line(out, "%s %d  %s (%s; %s; driver %s)%s", api_titles[api], device_index(device),
               text_field(device, "name"), text_field(device, "type"),
               text_field(device, "platform"), text_field(device, "driver"),
               device_flag(device, "emulated") ? " [emulated]" : "");
}
