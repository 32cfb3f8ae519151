#include "orchestrator/script/interpreter/coverage.h"

#include <bsd/string.h>
#include <sys/param.h>

#include "ipc/step.h"
#include "shared/catalogue/check.h"

void count_image(struct coverage *coverage, const struct image_spec *image, bool shared)
{
    coverage->images++;
    if (shared)
        return;
    if (coverage->images_left_out < NAMED_IMAGES)
        coverage->left_out[coverage->images_left_out] = *image;
    coverage->images_left_out++;
}

static bool has_route(const struct memory_spec *spec, struct accessor accessor,
                      enum direction direction, enum route route, uint64_t size)
{
    const enum api api = accessor.api;
    if (accessor.family > route_traits[route].family ||
        (api != API_VULKAN && route_has(route, VULKAN_ONLY)))
        return false;
    bool stays_mapped = spec->mapped && (!is_image(spec) || direction == READING);
    if (!api_traits[api].host_transfers && (route == BY_TRANSFER || route == BY_MAP))
        return route == BY_MAP && stays_mapped;
    if (!is_image(spec))
        return route != BY_KERNEL || size % 4 == 0;
    /* A kernel fetches texels from any image that it can sample. */
    return spec->routes[api] & BIT(direction == READING && route == BY_KERNEL ? BY_SAMPLER : route);
}

enum route fitting_route(const struct memory_spec *spec, struct accessor accessor,
                         enum direction direction, enum route route, uint64_t size)
{
    return has_route(spec, accessor, direction, route, size) ? route : BY_COPY;
}

enum route take_route(struct coverage *coverage, const struct memory_spec *spec,
                      struct accessor accessor, enum direction direction, enum route route,
                      uint64_t size)
{
    enum route taken = fitting_route(spec, accessor, direction, route, size);
    coverage->accesses++;
    if (taken != route) {
        coverage->accesses_copied++;
        coverage->copied_routes[accessor.api][direction] |= BIT(route);
    }
    return taken;
}

static const char *describe_images(const struct coverage *coverage)
{
    unsigned left_out = coverage->images_left_out;
    const char *text =
        case_printf("shared %u of %u images", coverage->images - left_out, coverage->images);
    for (size_t i = 0; i < MIN(left_out, NAMED_IMAGES); i++)
        text = case_printf("%s%s %s", text, i ? "," : ", leaving out",
                           image_title(&coverage->left_out[i]));
    if (left_out > NAMED_IMAGES)
        text = case_printf("%s and %u more", text, left_out - NAMED_IMAGES);
    return text;
}

static const char *describe_routes(const struct coverage *coverage)
{
    const char *text =
        case_printf("made %u of %u reads and writes as asked, and copied in place of",
                    coverage->accesses - coverage->accesses_copied, coverage->accesses);
    const char *separator = "";
    for (enum api api = 0; api < API_COUNT; api++) {
        for (enum direction direction = 0; direction < DIRECTION_COUNT; direction++) {
            for (enum route route = 0; route < ROUTE_COUNT; route++) {
                if (!(coverage->copied_routes[api][direction] & BIT(route)))
                    continue;
                text = case_printf("%s%s %s %s by %s", text, separator, api_titles[api],
                                   direction == READING ? "reads" : "writes", route_names[route]);
                separator = ",";
            }
        }
    }
    return text;
}

static void append(struct outcome *outcome, const char *text)
{
    if (outcome->reason[0])
        strlcat(outcome->reason, "; ", sizeof outcome->reason);
    strlcat(outcome->reason, text, sizeof outcome->reason);
}

void report_coverage(const struct coverage *coverage, struct outcome *outcome)
{
    if (outcome->status != STATUS_PASS && outcome->status != STATUS_WARN)
        return;
    if (coverage->images > 1)
        append(outcome, describe_images(coverage));
    if (coverage->accesses_copied > 0)
        append(outcome, describe_routes(coverage));
}
