#include "layers/record/provenance.h"

#include <inttypes.h>
#include <string.h>
#include <vulkan/vulkan.h>

#include "shared/trace/trace.h"

static struct requirements requirements;

const struct requirements *latest_requirements(void)
{
    return &requirements;
}

static const char *stem_of(const char *pitch_name)
{
    return strstr(pitch_name, "row") ? "row_pitch" : "slice_pitch";
}

void offer_pitch(const char *name, const char *expression, uint64_t pitch)
{
    if (pitch == 0)
        return;
    char offer[48], source[48];
    snprintf(offer, sizeof offer, "%s %" PRIu64, stem_of(name), pitch);
    snprintf(source, sizeof source, "%s", expression);
    struct call *call = statement_begin(KIND_QUERY);
    variable id = define(call, new_variable(stem_of(name), ROLE_VALUE, "size_t %s", NULL));
    fprintf(call->out, "%s = %s", variable_text(id), source);
    statement_end(call, "offers", offer);
}

void print_pitch(struct call *call, const char *name, uint64_t pitch)
{
    fprintf(call->out, "%c{%s %" PRIu64 "}", VARIABLE_MARK, stem_of(name), pitch);
}

static void offer_layout(variable id, const VkSubresourceLayout *layout)
{
    const struct {
        const char *member;
        uint64_t pitch;
    } pitches[] = {{"rowPitch", layout->rowPitch},
                   {"arrayPitch", layout->arrayPitch},
                   {"depthPitch", layout->depthPitch}};
    for (size_t i = 0; i < COUNT_OF(pitches); i++) {
        char expression[48];
        snprintf(expression, sizeof expression, "%s.%s", variable_text(id), pitches[i].member);
        offer_pitch(pitches[i].member, expression, pitches[i].pitch);
    }
}

static void offer_requirements(variable id, const char *member, const VkMemoryRequirements *needs)
{
    snprintf(requirements.expression, sizeof requirements.expression, "%s%s", variable_text(id),
             member);
    requirements.size = needs->size;
}

void offer_values(variable id, const struct type *type, const void *value)
{
    if (strcmp(type->name, "VkSubresourceLayout") == 0)
        offer_layout(id, value);
    else if (strcmp(type->name, "VkMemoryRequirements") == 0)
        offer_requirements(id, "", value);
    else if (strcmp(type->name, "VkMemoryRequirements2") == 0)
        offer_requirements(id, ".memoryRequirements",
                           &((const VkMemoryRequirements2 *)value)->memoryRequirements);
}
