/* Two processes must be able to tell that they have the same device. No case here shares anything.
 */
#include <string.h>

#include "orchestrator/stage/script.h"

static struct device_identity identify(struct actor *actor)
{
    return answered_identity(ask(actor, (struct step){OP_IDENTIFY}));
}

static const char *uuid_text(const uint8_t uuid[UUID_SIZE])
{
    const char *text = "";
    for (size_t i = 0; i < UUID_SIZE; i++)
        text = case_printf("%s%02x", text, uuid[i]);
    return text;
}

/* NULL if both sides give the same. */
static const char *difference(struct stage *s, const char *of, const uint8_t *near,
                              const uint8_t *far)
{
    if (memcmp(near, far, UUID_SIZE) == 0)
        return NULL;
    return case_printf("the %s UUID is %s in the producer (%s) and %s in the consumer (%s)", of,
                       uuid_text(near), api_titles[s->producer->api], uuid_text(far),
                       api_titles[s->consumer->api]);
}

static void across_processes(struct stage *s)
{
    require_one_driver(s->producer, s->consumer);
    const struct device_identity near = identify(s->producer), far = identify(s->consumer);
    const char *differs = difference(s, "device", near.device_uuid, far.device_uuid);
    if (differs || (differs = difference(s, "driver", near.driver_uuid, far.driver_uuid)))
        fail_case("%s", differs);
}

/* Only the bus can say that two devices with different UUIDs are one. */
static void across_apis(struct stage *s)
{
    const struct device_identity near = identify(s->producer), far = identify(s->consumer);
    const char *differs = difference(s, "device", near.device_uuid, far.device_uuid);
    if (differs && near.has_pci && far.has_pci && memcmp(&near.pci, &far.pci, sizeof near.pci) == 0)
        fail_case("both devices have the same PCI address, but %s", differs);
    if (differs)
        skip_case("nothing says that the two devices are one: %s", differs);
    differs = difference(s, "driver", near.driver_uuid, far.driver_uuid);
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
