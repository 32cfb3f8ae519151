/* What devices say of themselves: their identity, their heaps and their offers. */
#include <inttypes.h>
#include <string.h>

#include "orchestrator/script/interpreter/parts.h"

static const char *uuid_text(const uint8_t uuid[UUID_SIZE])
{
    const char *text = "";
    for (size_t i = 0; i < UUID_SIZE; i++)
        text = case_printf("%s%02x", text, uuid[i]);
    return text;
}

/* NULL if both give the same. */
static const char *difference(const struct interpreter *it, const struct instruction *in,
                              const char *of, const uint8_t *near, const uint8_t *far)
{
    if (memcmp(near, far, UUID_SIZE) == 0)
        return NULL;
    return case_printf("the %s UUID is %s in the %s (%s) and %s in the %s (%s)", of,
                       uuid_text(near), it->processes[in->who.process].name,
                       api_titles[api_of(it, in->who)], uuid_text(far),
                       it->processes[in->other.process].name, api_titles[api_of(it, in->other)]);
}

/* Of two ends, only the bus can say that devices with different UUIDs are one. */
void perform_expect_identity(struct interpreter *it, const struct instruction *in)
{
    const struct step identify = {OP_IDENTIFY};
    const struct device_identity near = answered_identity(ask(it, in->who, identify));
    const struct device_identity far = answered_identity(ask(it, in->other, identify));
    const char *device = difference(it, in, "device", near.device_uuid, far.device_uuid);
    const char *driver = difference(it, in, "driver", near.driver_uuid, far.driver_uuid);
    bool one_end = it->processes[in->who.process].end == it->processes[in->other.process].end;
    bool one_api = api_of(it, in->who) == api_of(it, in->other);

    if (one_end && (device || driver))
        fail_case("on one device, %s", device ? device : driver);
    if (device && !one_api && near.has_pci && far.has_pci &&
        memcmp(&near.pci, &far.pci, sizeof near.pci) == 0)
        fail_case("both devices have the same PCI address, but %s", device);
    if (device)
        skip_case("nothing says that the two devices are one: %s", device);
    if (driver && one_api)
        skip_case("nothing says that the two drivers are one: %s", driver);
    if (driver)
        advise("%s, so a program that compares both will not share (A-12)", driver);
}

void perform_expect_unoffered(struct interpreter *it, const struct instruction *in)
{
    const struct end *end = it->processes[in->who.process].end;
    enum object_kind kind = in->kind.value;
    if (end_offers(end, kind, in->memory.handle, "export") ||
        end_offers(end, kind, in->memory.handle, "import"))
        fail_case("%s offers %s for a %s", end_title(end), handle_type_names[in->memory.handle],
                  object_kind_names[kind]);
}

void perform_expect_query_refusals(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, (struct step){OP_QUERY_EVERY_TYPE});
}

static int64_t heap_usage(struct interpreter *it, struct party party)
{
    return answered_bytes(ask(it, party, (struct step){OP_HEAP_USAGE}));
}

void perform_note_usage(struct interpreter *it, const struct instruction *in)
{
    it->processes[in->who.process].heap_usage = heap_usage(it, in->who);
}

/* The figure is an estimate, so this only advises. */
void perform_expect_usage(struct interpreter *it, const struct instruction *in)
{
    uint64_t size = it->expected->object.size;
    int64_t growth = heap_usage(it, in->who) - it->processes[in->who.process].heap_usage;
    if (growth < (int64_t)size / 2)
        advise("importing and writing %" PRIu64
               " bytes changed the importer's heapUsage by %" PRId64,
               size, growth);
}
