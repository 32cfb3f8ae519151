#include "orchestrator/ends/end.h"

#include "orchestrator/ends/device.h"

const char *const side_names[SIDE_COUNT] = {"producer", "consumer"};

static const struct ends *in_use;

void use_ends(const struct ends *ends)
{
    in_use = ends;
}

struct end *end_of(enum side side, enum api api)
{
    return in_use->of[side][api];
}

const char *end_side_name(const struct end *end)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (end->sides == BIT(side))
            return side_names[side];
    return NULL;
}

const char *end_title(const struct end *end)
{
    static char titles[BIT(SIDE_COUNT)][API_COUNT][48];
    char *title = titles[end->sides][end->api];
    const char *side = end_side_name(end);
    snprintf(title, sizeof titles[0][0], "the %s%s%s device", side ? side : "", side ? "'s " : "",
             api_titles[end->api]);
    return title;
}

bool end_offers(const struct end *end, enum object_kind object, enum handle_type handle,
                const char *ability)
{
    return device_can(end->device, object, handle, ability);
}

bool end_has(const struct end *end, const char *capability)
{
    return device_has(end->device, capability);
}

bool end_is_emulated(const struct end *end)
{
    return device_flag(end->device, "emulated");
}

/* Naming both APIs' devices vouches for that pair, and for no two devices of one API. */
static bool are_forced(const struct end *one, const struct end *other)
{
    return one->api != other->api && one->forced && other->forced;
}

bool ends_are_one_device(const struct end *one, const struct end *other)
{
    return one == other || are_forced(one, other) ||
           devices_share_device_uuid(one->device, other->device);
}

const char *explain_mismatch(const struct end *one, const struct end *other)
{
    static char text[256];
    /* Skips are counted by their reason, so the order of the two must not show. */
    if (one->api > other->api || (one->api == other->api && one->sides > other->sides))
        return explain_mismatch(other, one);
    if (!*text_field(one->device, "device_uuid"))
        snprintf(text, sizeof text, "%s has no UUID (cl_khr_device_uuid) to match with %s",
                 end_title(one), end_title(other));
    else if (!*text_field(other->device, "device_uuid"))
        snprintf(text, sizeof text, "%s has no UUID (cl_khr_device_uuid) to match with %s",
                 end_title(other), end_title(one));
    else
        snprintf(text, sizeof text, "%s and %s %s", end_title(one), end_title(other),
                 !devices_share_device_uuid(one->device, other->device)
                     ? "have different device UUIDs"
                 : driver_uuid_says_nothing(one->device) || driver_uuid_says_nothing(other->device)
                     ? "are one device, but have different driver versions"
                     : "are one device, but have different driver UUIDs");
    return text;
}

static bool match_enough(const struct end *one, const struct end *other, enum uuid_match match)
{
    switch (match) {
    case MATCH_NOTHING:
        return true;
    case MATCH_DEVICE:
        /* Another device may refuse, so it is tried only where the user set sides apart. */
        return ends_are_one_device(one, other) || !(one->sides & other->sides);
    case MATCH_DEVICE_AND_DRIVER:
        return are_forced(one, other) || devices_share_uuids(one->device, other->device);
    }
    return false;
}

const char *why_ends_cannot_share(const struct end *one, const struct end *other,
                                  enum handle_type handle)
{
    static char text[512];
    if (!one->device || !other->device)
        return one->device ? other->absence : one->absence;
    if (one == other)
        return NULL;

    if (end_is_emulated(one) != end_is_emulated(other))
        snprintf(text, sizeof text, "only %s is emulated, and no driver knows its handles",
                 end_title(end_is_emulated(one) ? one : other));
    else if (!match_enough(one, other, handle_traits[handle].match))
        snprintf(text, sizeof text, "%s, so no %s may pass between them",
                 explain_mismatch(one, other), handle_type_names[handle]);
    else
        return NULL;
    return text;
}
