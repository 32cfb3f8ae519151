#include "orchestrator/ends/pairing.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/device.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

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

/* A flag that names a device, and the devices that it may mean. */
struct naming {
    const char *flag; /* its first word, as in --cl-device or --consumer-device */
    const char *wanted;
    json_t *const *offered;
    unsigned apis;
    const char *whose; /* the side, if the other one has devices of its own, or NULL */
};

static _Noreturn void reject(const struct naming *naming, const char *how_many)
{
    char *choices = NULL;
    const char *api_title = "";
    for (enum api api = 0; api < API_COUNT; api++) {
        if (naming->apis == BIT(api))
            api_title = api_titles[api];
        for (size_t i = 0; naming->apis & BIT(api) && i < json_array_size(naming->offered[api]);
             i++) {
            const json_t *device = json_array_get(naming->offered[api], i);
            char *choice =
                format_text("%s%s%d (%s)", *api_title ? "" : api_titles[api], *api_title ? "" : " ",
                            device_index(device), text_field(device, "name"));
            append_choice(&choices, choice);
            free(choice);
        }
    }
    give_up("--%s-device '%s' matches %s %s%sdevice%s%s; %s%s", naming->flag, naming->wanted,
            how_many, api_title, *api_title ? " " : "", naming->whose ? " of the " : "",
            naming->whose ? naming->whose : "",
            choices ? "the choices are " : "'handoff devices' says why there is none",
            choices ? choices : "");
}

/* Of several devices with one name, such as a pair of equal cards, the first is taken. */
static const json_t *find_in_api(const struct naming *naming, enum api api)
{
    const json_t *found = NULL, *device;
    size_t index;
    json_array_foreach (naming->offered[api], index, device) {
        if (!answers_to(device, naming->wanted))
            continue;
        if (!found)
            found = device;
        else if (strcmp(text_field(found, "name"), text_field(device, "name")) != 0)
            reject(naming, "more than one");
    }
    return found;
}

/* Returns the APIs in which it found the device. */
static unsigned find_named(const struct naming *naming, const json_t *named[API_COUNT])
{
    unsigned found = 0;
    if (!naming->wanted)
        return found;
    for (enum api api = 0; api < API_COUNT; api++) {
        if (!(naming->apis & BIT(api)))
            continue;
        named[api] = find_in_api(naming, api);
        found |= named[api] ? BIT(api) : 0;
    }
    if (!found)
        reject(naming, "no");
    return found;
}

/* Returns whether --cl-device and --vk-device named them all. */
static bool apply_names(json_t *const offered[API_COUNT], const struct machine_settings *settings,
                        enum side side, const json_t *named[API_COUNT])
{
    const unsigned every_api = BIT(API_COUNT) - 1;
    unsigned by_api = 0,
             by_side = find_named(&(struct naming){side_names[side], settings->side_devices[side],
                                                   offered, every_api},
                                  named);
    const char *whose = launcher_is_plain(&settings->launchers[side]) ? NULL : side_names[side];
    for (enum api api = 0; api < API_COUNT; api++)
        if (!(by_side & BIT(api)))
            by_api |= find_named(&(struct naming){api_short_names[api], settings->devices[api],
                                                  offered, BIT(api), whose},
                                 named);
    return by_api == every_api;
}

struct api_pairs {
    int present, matching; /* those with both devices, and those whose UUIDs agree */
};

static struct api_pairs count_pairs(const json_t *const devices[API_COUNT])
{
    struct api_pairs pairs = {0};
    for (enum api one = 0; one < API_COUNT; one++) {
        for (enum api other = one + 1; other < API_COUNT; other++) {
            pairs.present += devices[one] && devices[other];
            pairs.matching += devices_share_uuids(devices[one], devices[other]);
        }
    }
    return pairs;
}

static int score(const json_t *const devices[API_COUNT], const char *preferred_type)
{
    int points = count_pairs(devices).matching * SHARED_UUID_SCORE;
    for (enum api api = 0; api < API_COUNT; api++)
        if (strcmp(text_field(devices[api], "type"), preferred_type) == 0)
            points += PREFERRED_TYPE_SCORE;
    return points;
}

/* Counts through every choice of one index for each API. False after the last. */
static bool advance(size_t indexes[API_COUNT], json_t *const offered[API_COUNT])
{
    for (int api = API_COUNT - 1; api >= 0; api--) {
        if (++indexes[api] < json_array_size(offered[api]))
            return true;
        indexes[api] = 0;
    }
    return false;
}

enum pairing choose_devices(json_t *const offered[API_COUNT],
                            const struct machine_settings *settings, enum side side,
                            const json_t *chosen[API_COUNT])
{
    const json_t *named[API_COUNT] = {NULL};
    bool forcing = apply_names(offered, settings, side, named);
    size_t indexes[API_COUNT] = {0};
    int best = -1;
    do {
        const json_t *devices[API_COUNT];
        for (enum api api = 0; api < API_COUNT; api++)
            devices[api] = named[api] ? named[api] : json_array_get(offered[api], indexes[api]);
        int points = score(devices, settings->reference ? "cpu" : "gpu");
        if (points > best) {
            best = points;
            memcpy(chosen, devices, sizeof devices);
        }
    } while (advance(indexes, offered));

    struct api_pairs pairs = count_pairs(chosen);
    if (pairs.present == 0)
        return PAIRING_NONE;
    if (pairs.matching == pairs.present)
        return PAIRING_BY_UUID;
    return forcing ? PAIRING_FORCED : PAIRING_MISMATCHED;
}

const char *explain_pairing(struct end *const ends[API_COUNT])
{
    for (enum api one = 0; one < API_COUNT; one++)
        for (enum api other = one + 1; other < API_COUNT; other++)
            if (ends[one]->device && ends[other]->device &&
                !devices_share_uuids(ends[one]->device, ends[other]->device))
                return explain_mismatch(ends[one], ends[other]);
    return NULL;
}
