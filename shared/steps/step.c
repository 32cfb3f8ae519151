#include "shared/steps/step.h"

#include <bsd/string.h>
#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *name;
    bool bookkeeping;
} ops[OP_COUNT] = {
    [OP_OPEN] = {"start the driver", true},
    [OP_RESET] = {"destroy all objects", true},
    [OP_FINISH] = {"finish"},
    [OP_FINISH_QUEUE] = {"finish one queue"},
    [OP_IDENTIFY] = {"ask for the device's identity"},
    [OP_FOLLOW] = {"follow by event"},
    [OP_DESTROY] = {"destroy"},
    [OP_STALL] = {"stall"},
    [OP_POLL_STALL] = {"poll the stall", true},
    [OP_AWAIT_STALL] = {"await the stall", true},
    [OP_SEND] = {"send fd"},
    [OP_RECEIVE] = {"receive fd", true},
    [OP_DUPLICATE] = {"dup fd"},
    [OP_MAKE_HANDLE] = {"make fd"},
    [OP_POLL_HANDLE] = {"poll fd"},
    [OP_HANDLE_FLAGS] = {"inspect fd"},
    [OP_HANDLE_NUMBER] = {"note the fd's number", true},
    [OP_HANDLE_FILE] = {"fstat fd"},
    [OP_HANDLE_SIZE] = {"lseek fd"},
    [OP_RENUMBER] = {"move fd"},
    [OP_PLANT_FILE] = {"open a new file"},
    [OP_COUNT_FDS] = {"count descriptors"},
    [OP_QUERY_IMAGE] = {"ask about an image", true},
    [OP_QUERY_TYPES] = {"ask about memory types", true},
    [OP_HEAP_USAGE] = {"ask for heap usage"},
    [OP_CREATE_PRIVATE] = {"create private"},
    [OP_CREATE_MEMORY] = {"allocate"},
    [OP_CREATE_PART] = {"create part"},
    [OP_EXPORT_MEMORY] = {"export"},
    [OP_IMPORT_MEMORY] = {"import"},
    [OP_ACQUIRE] = {"acquire"},
    [OP_RELEASE] = {"release"},
    [OP_WRITE] = {"write"},
    [OP_TRANSFORM] = {"transform"},
    [OP_READ] = {"read"},
    [OP_CHECK] = {"check what was read", true},
    [OP_CREATE_SYNC] = {"create"},
    [OP_EXPORT_SYNC] = {"export"},
    [OP_IMPORT_SYNC] = {"import"},
    [OP_SIGNAL] = {"signal"},
    [OP_AWAITED_SIGNAL] = {"signal and await the event of"},
    [OP_WAIT] = {"wait"},
    [OP_HOST_SIGNAL] = {"signal on the host"},
    [OP_HOST_WAIT] = {"wait on the host"},
    [OP_QUERY_SYNC] = {"query"},
    [OP_RESET_FENCE] = {"reset"},
    [OP_LAP] = {"read the clock", true},
    [OP_MAKE_STREAM] = {"make a socket", true},
    [OP_SEND_DATA] = {"send what was read"},
    [OP_RECEIVE_DATA] = {"receive into"},
};

const char *op_name(enum op op)
{
    return ops[op].name;
}

const char *route_name(enum route route)
{
    static const char *const names[ROUTE_COUNT] = {"kernel", "copy", "transfer",
                                                   "map",    "fill", "sampler"};
    return names[route];
}

static void describe_memory(const struct memory_spec *spec, char *text, size_t size)
{
    char what[64];
    if (is_image(spec))
        image_describe(&spec->image, what, sizeof what);
    else
        snprintf(what, sizeof what, "%" PRIu64 " bytes", spec->size);
    char type[24] = "";
    if (spec->barred_types)
        snprintf(type, sizeof type, ", memory type %d", __builtin_ctz(~spec->barred_types));
    snprintf(text, size, " (%s%s%s)", what, spec->dedicated ? ", dedicated" : "", type);
}

static void describe_detail(const struct step *step, char *text, size_t size)
{
    switch (step->op) {
    case OP_STALL:
        snprintf(text, size, " %.3g ms", (double)step->value / 1e6);
        break;
    case OP_CREATE_MEMORY:
        describe_memory(&step->memory, text, size);
        break;
    case OP_IMPORT_MEMORY:
        snprintf(text, size, "%s", step->value == MUST_REFUSE ? " (flawed on purpose)" : "");
        break;
    case OP_RENUMBER:
    case OP_PLANT_FILE:
        snprintf(text, size, " (number %" PRIu64 ")", step->value);
        break;
    case OP_CREATE_SYNC:
        snprintf(text, size, " (%s)", object_kind_names[step->sync.kind]);
        break;
    case OP_WRITE:
    case OP_TRANSFORM:
        if (step->access.content.current.generation == 0)
            snprintf(text, size, " (poison)");
        else
            snprintf(text, size, " (generation %u, by %s)", step->access.content.current.generation,
                     route_name(step->access.route));
        break;
    case OP_READ:
        snprintf(text, size, " (by %s)", route_name(step->access.route));
        break;
    default:
        if (step->count > 0 && step->value > 0)
            snprintf(text, size, " (value %" PRIu64 ")", step->value);
    }
}

void step_describe(const struct step *step, char *text, size_t size)
{
    static const char *const queues[QUEUE_COUNT] = {"", " on queue 2", " out of order"};
    text[0] = '\0';
    bool calibrating = step->op == OP_STALL && step->value == 0;
    if (ops[step->op].bookkeeping || calibrating)
        return;

    char part[112] = "";
    strlcpy(text, ops[step->op].name, size);
    for (uint32_t i = 0; i < step->count; i++) {
        snprintf(part, sizeof part, " #%u", step->objects[i]);
        strlcat(text, part, size);
    }
    part[0] = '\0';
    describe_detail(step, part, sizeof part);
    strlcat(text, part, size);
    strlcat(text, queues[step->queue], size);
}
