/* What a script asked for, against what the devices let it do, so that a result can say so. */
#pragma once

#include "ipc/memory_spec.h"
#include "shared/catalogue/outcome.h"

enum direction {
    READING,
    WRITING,
    DIRECTION_COUNT
};

enum {
    NAMED_IMAGES = 4
};

/* Starts zeroed. */
struct coverage {
    unsigned images, images_left_out;
    struct image_spec left_out[NAMED_IMAGES];
    unsigned accesses, accesses_copied;
    unsigned copied_routes[API_COUNT][DIRECTION_COUNT]; /* a BIT() for each */
};

void count_image(struct coverage *coverage, const struct image_spec *image, bool shared);
/* What decides the routes that a process has. */
struct accessor {
    enum api api;
    enum queue_family family;
};
/* `route`, or BY_COPY where the accessor lacks it for this memory or for an access of this size. */
enum route fitting_route(const struct memory_spec *spec, struct accessor accessor,
                         enum direction direction, enum route route, uint64_t size);
/* The same for an access that will be made, which it counts. */
enum route take_route(struct coverage *coverage, const struct memory_spec *spec,
                      struct accessor accessor, enum direction direction, enum route route,
                      uint64_t size);

/* Adds "n of m" to the reason of a pass or a warning, if there were several images or any copy. */
void report_coverage(const struct coverage *coverage, struct outcome *outcome);
