#include "orchestrator/machine/pairing.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/printing.h"
#include "orchestrator/cli/status.h"
#include "orchestrator/machine/device.h"

enum {
    INDEX_DIGITS = 2, /* a longer number, such as 4090, is part of a name */
    /* Two GPUs beat a matched pair of CPU devices, and that beats one GPU. */
    PREFERRED_TYPE_SCORE = 2,
    SHARED_UUID_SCORE = 3,
};

static bool is_uuid(const char *uuid, const char *wanted)
{
    for (; *wanted; wanted++)
        if (*wanted != '-' && strncasecmp(wanted, uuid++, 1) != 0)
            return false;
    return !*uuid;
}

static bool answers_to(const json_t *device, const char *wanted)
{
    size_t digits = strspn(wanted, "0123456789");
    if (!wanted[digits] && digits <= INDEX_DIGITS)
        return device_index(device) == strtol(wanted, NULL, 10);
    const char *uuid = text_field(device, "device_uuid");
    return (*uuid && is_uuid(uuid, wanted)) || strcasestr(text_field(device, "name"), wanted);
}

static _Noreturn void reject(enum api api, const json_t *devices, const char *wanted,
                             const char *how_many)
{
    char *choices = NULL;
    size_t index;
    const json_t *device;
    json_array_foreach (devices, index, device) {
        char *choice = format_text("%d (%s)", device_index(device), text_field(device, "name"));
        append_choice(&choices, choice);
        free(choice);
    }
    give_up("--%s-device '%s' matches %s %s device; %s%s", api_short_names[api], wanted, how_many,
            api_titles[api],
            choices ? "the choices are " : "'handoff devices' says why there is none",
            choices ? choices : "");
}

/* Of several devices with one name, such as a pair of equal cards, the first is taken. */
static const json_t *find_named(enum api api, const json_t *devices, const char *wanted)
{
    const json_t *found = NULL, *device;
    size_t index;
    json_array_foreach (devices, index, device) {
        if (!answers_to(device, wanted))
            continue;
        if (!found)
            found = device;
        else if (strcmp(text_field(found, "name"), text_field(device, "name")) != 0)
            reject(api, devices, wanted, "more than one");
    }
    if (!found)
        reject(api, devices, wanted, "no");
    return found;
}

static int score(const json_t *const pair[API_COUNT], const char *preferred_type)
{
    int points = devices_share_uuids(pair[API_OPENCL], pair[API_VULKAN]) ? SHARED_UUID_SCORE : 0;
    for (enum api api = 0; api < API_COUNT; api++)
        if (strcmp(text_field(pair[api], "type"), preferred_type) == 0)
            points += PREFERRED_TYPE_SCORE;
    return points;
}

enum pairing choose_devices(json_t *const offered[API_COUNT], const struct options *options,
                            const json_t *chosen[API_COUNT])
{
    const json_t *named[API_COUNT] = {NULL};
    size_t counts[API_COUNT];
    for (enum api api = 0; api < API_COUNT; api++) {
        if (options->devices[api])
            named[api] = find_named(api, offered[api], options->devices[api]);
        /* An API with no device still has one candidate: none. */
        counts[api] = json_array_size(offered[api]) ? json_array_size(offered[api]) : 1;
    }

    int best = -1;
    for (size_t i = 0; i < counts[API_OPENCL] * counts[API_VULKAN]; i++) {
        const size_t indexes[API_COUNT] = {i / counts[API_VULKAN], i % counts[API_VULKAN]};
        const json_t *pair[API_COUNT];
        for (enum api api = 0; api < API_COUNT; api++)
            pair[api] = named[api] ? named[api] : json_array_get(offered[api], indexes[api]);
        int points = score(pair, options->reference ? "cpu" : "gpu");
        if (points > best) {
            best = points;
            memcpy(chosen, pair, sizeof pair);
        }
    }

    if (!chosen[API_OPENCL] || !chosen[API_VULKAN])
        return PAIRING_NONE;
    if (devices_share_uuids(chosen[API_OPENCL], chosen[API_VULKAN]))
        return PAIRING_BY_UUID;
    return named[API_OPENCL] && named[API_VULKAN] ? PAIRING_FORCED : PAIRING_MISMATCHED;
}

const char *explain_mismatch(const json_t *const devices[API_COUNT])
{
    const char *opencl_uuid = text_field(devices[API_OPENCL], "device_uuid");
    if (!*opencl_uuid)
        return "the OpenCL device has no UUID (cl_khr_device_uuid) to match with the Vulkan device";
    if (strcmp(opencl_uuid, text_field(devices[API_VULKAN], "device_uuid")) != 0)
        return "the OpenCL and Vulkan devices have different device UUIDs";
    return "the OpenCL and Vulkan devices are one device, but have different driver UUIDs";
}
