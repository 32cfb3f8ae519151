#include "ipc/step.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "shared/util.h"

const struct step_kind step_kinds[OP_COUNT] = {
#define STEP(id, ...) {__VA_ARGS__},
#include "ipc/steps.def"
#undef STEP
};

struct text {
    char *bytes;
    size_t size;
};

const char *op_name(enum op op)
{
    return step_kinds[op].name;
}

PRINTF_LIKE(2, 3) static void append(struct text text, const char *format, ...)
{
    size_t used = strlen(text.bytes);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.bytes + used, text.size - used, format, arguments);
    va_end(arguments);
}

static void print_memory(struct text text, const struct memory_spec *spec)
{
    char what[120];
    if (is_image(spec))
        image_describe(&spec->image, what, sizeof what);
    else
        snprintf(what, sizeof what, "%" PRIu64 " bytes", spec->size);
    append(text, " (%s%s", what, spec->dedicated ? ", dedicated" : "");
    append(text, "%s%s", spec->two_types ? ", two types" : "", spec->udmabuf ? ", udmabuf" : "");
    if (spec->usage)
        append(text, ", usage=%s", resource_usage_names[spec->usage]);
    if (spec->concurrent)
        append(text, ", concurrent");
    if (spec->handover)
        append(text, ", handover=%s", handover_layout_names[spec->handover]);
    if (spec->changes_layout)
        append(text, ", changes-layout");
    append(text, "%s", spec->early_export ? ", exported before binding" : "");
    if (spec->barred_types)
        append(text, ", memory type %d", __builtin_ctz(~spec->barred_types));
    append(text, ")");
}

static void print_habits(struct text text, const struct habits *habits)
{
    char words[128];
    habits_describe(habits, words, sizeof words);
    append(text, " (%s)", words);
}

static void print_content(struct text text, const struct access *access)
{
    const struct stroke *stroke = &access->content.strokes[0];
    if (access->content.current.generation == 0) {
        append(text, " (poison)");
        return;
    }
    append(text, " (generation %u, by %s", access->content.current.generation,
           route_names[access->route]);
    if (stroke->kind != CONTENT_NOISE && !route_has(access->route, WRITES_FLAT))
        append(text, ", %s", content_kind_names[stroke->kind]);
    if (stroke->area.width)
        append(text, ", %ux%u+%u+%u", stroke->area.width, stroke->area.height, stroke->area.x,
               stroke->area.y);
    append(text, ")");
}

static void print_values(struct text text, const struct step *step)
{
    bool any = false;
    for (uint32_t i = 0; i < step->count; i++)
        any |= step->values[i] > 0;
    if (!any)
        return;
    append(text, step->count == 1 ? " (value" : " (values");
    for (uint32_t i = 0; i < step->count; i++)
        append(text, " %" PRIu64, step->values[i]);
    append(text, ")");
}

static void print_detail(struct text text, const struct step *step)
{
    switch (step_kinds[step->op].printing) {
    case UNPRINTED:
    case PRINTED:
        break;
    case PRINTED_WITH_HABITS:
        print_habits(text, &step->habits);
        break;
    case PRINTED_WITH_LENGTH:
        append(text, " %.3g ms", (double)step->stall.nanoseconds / 1e6);
        break;
    case PRINTED_WITH_NUMBER:
        append(text, " (number %u)", step->fd_number);
        break;
    case PRINTED_WITH_MEMORY:
        print_memory(text, &step->memory);
        break;
    case PRINTED_WITH_TYPE:
        append(text, "%s", step->as_opaque_fd ? " (as opaque_fd)" : "");
        break;
    case PRINTED_WITH_ORIGIN:
        append(text, " (at byte %" PRIu64 ")", step->origin);
        break;
    case PRINTED_WITH_FLAW:
        if (step->duty == MUST_REFUSE)
            append(text, " (flawed on purpose)");
        break;
    case PRINTED_WITH_CONTENT:
        print_content(text, &step->access);
        break;
    case PRINTED_WITH_ROUTE:
        append(text, " (by %s)", route_names[step->access.route]);
        break;
    case PRINTED_WITH_KIND:
        append(text, " (%s)", object_kind_names[step->sync.kind]);
        break;
    case PRINTED_WITH_VALUES:
        print_values(text, step);
        if (step->op == OP_HOST_WAIT && step->any)
            append(text, " (for any)");
        break;
    }
}

void step_describe(const struct step *step, object_names names, char *text, size_t size)
{
    static const char *const queues[QUEUE_COUNT] = {"", " on queue 2", " out of order"};
    const struct text words = {text, size};
    text[0] = '\0';
    bool calibrating = step->op == OP_STALL && step->stall.nanoseconds == 0;
    if (step_kinds[step->op].printing == UNPRINTED || calibrating)
        return;

    append(words, "%s", op_name(step->op));
    for (uint32_t i = 0; i < step->count; i++) {
        object_id id = step->objects[i];
        if (names && names[id][0])
            append(words, " %s", names[id]);
        else
            append(words, " #%u", id);
    }
    print_detail(words, step);
    append(words, "%s", queues[step->queue]);
}
