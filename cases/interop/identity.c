/* Two processes must be able to tell that they have the same device. No case here shares anything.
 */
#include "orchestrator/script/verbs/verbs.h"

static void same_identity(struct builder *b)
{
    emit(b, (struct instruction){DO_EXPECT_IDENTITY, .who = b->producer->party,
                                 .other = b->consumer->party});
}

static const struct scenario scenarios[] = {
    {
        .name = "same_identity",
        .why = "A device and its driver have the same UUIDs in every process.",
        .rules = "CL-ID-01 VK-ID-01",
        .run = same_identity,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_CL | VK_TO_VK,
    },
    {
        .name = "same_identity",
        .why = "A device and its driver have the same UUIDs in both APIs.",
        .rules = "CL-ID-01 VK-ID-01 A-12",
        .run = same_identity,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = VK_TO_CL,
    },
};
REGISTER_SCENARIOS(scenarios);
