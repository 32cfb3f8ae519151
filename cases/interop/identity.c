/* Two processes must be able to tell that they have the same device. No case here shares anything.
 */
#include <inttypes.h>
#include <string.h>

#include "orchestrator/stage/script.h"

static uint64_t identify(struct actor *actor, enum identity_part part)
{
    return ask(actor, (struct step){OP_IDENTIFY, .value = part});
}

static const char *uuid_of(struct actor *actor, enum identity_part uuid)
{
    return case_printf("%016" PRIx64 "%016" PRIx64, identify(actor, uuid),
                       identify(actor, uuid + 1));
}

/* NULL if both sides give the same. */
static const char *difference(struct stage *s, enum identity_part uuid)
{
    const char *near = uuid_of(s->producer, uuid), *far = uuid_of(s->consumer, uuid);
    if (strcmp(near, far) == 0)
        return NULL;
    return case_printf("the %s UUID is %s in the producer (%s) and %s in the consumer (%s)",
                       uuid == DEVICE_UUID ? "device" : "driver", near,
                       api_titles[s->producer->api], far, api_titles[s->consumer->api]);
}

static void across_processes(struct stage *s)
{
    const char *differs = difference(s, DEVICE_UUID);
    if (differs || (differs = difference(s, DRIVER_UUID)))
        fail_case("%s", differs);
}

/* Only the bus can say that two devices with different UUIDs are one. */
static void across_apis(struct stage *s)
{
    const char *differs = difference(s, DEVICE_UUID);
    uint64_t address = identify(s->producer, PCI_ADDRESS);
    if (differs && address != 0 && address == identify(s->consumer, PCI_ADDRESS))
        fail_case("both devices have the same PCI address, but %s", differs);
    if (differs)
        skip_case("nothing says that the two devices are one: %s", differs);
    differs = difference(s, DRIVER_UUID);
    if (differs)
        advise("%s, so a program that compares both will not share (A-12)", differs);
}

static const struct scenario scenarios[] = {
    {
        .name = "same_identity",
        .why = "A device and its driver have the same UUIDs in every process.",
        .rules = "CL-ID-01 VK-ID-01",
        .run = across_processes,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_CL | VK_TO_VK,
    },
    {
        .name = "same_identity",
        .why = "A device and its driver have the same UUIDs in both APIs.",
        .rules = "CL-ID-01 VK-ID-01 A-12",
        .run = across_apis,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
