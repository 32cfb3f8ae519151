/* A process ends as an application does, through exit() and its drivers' exit handlers. */
#include "cases/interop/moves.h"

static void leave(struct actor *actor)
{
    exit_as_application(actor, *(const enum leaving *)actor->stage->argument);
}

static void start_both_afresh(struct stage *s)
{
    start_afresh(s->producer);
    start_afresh(s->consumer);
}

static void exit_alone(struct stage *s)
{
    start_afresh(s->producer);
    struct memory *words = private_buffer(s->producer, KiB(64));

    write_pattern(s->producer, words);
    transform(s->producer, words);
    expect_content(s->producer, words);
    leave(s->producer);
}

/* The exporter goes first, and must not take the storage with it. */
static void exit_with_buffer(struct stage *s)
{
    start_both_afresh(s);
    struct memory *frame = share_buffer(s, KiB(64));

    write_pattern(s->producer, frame);
    pass_memory(s->producer, s->consumer, frame);
    leave(s->producer);
    transform(s->consumer, frame);
    pass_memory(s->consumer, s->consumer, frame);
    release(s->consumer, frame);
    leave(s->consumer);
}

static void exit_with_semaphore(struct stage *s)
{
    start_both_afresh(s);
    struct link *ready = share_semaphore(s);

    pass_signal(s->producer, s->consumer, ready);
    leave(s->producer);
    leave(s->consumer);
}

static const struct variant leavings[] = {{"torn_down", &(enum leaving){AFTER_TEARDOWN}},
                                          {"objects_alive", &(enum leaving){WITH_OBJECTS_ALIVE}},
                                          {NULL}};

#define EXIT_RULES "CL-EXIT-01 CL-EXIT-02 VK-EXIT-01 VK-EXIT-02 A-20"

static const struct scenario scenarios[] = {
    {
        .name = "exit",
        .why = "A process that has used its device and shared nothing can exit.",
        .rules = EXIT_RULES,
        .run = exit_alone,
        .object = OBJECT_BUFFER,
        .handles = BIT(HANDLE_OPAQUE_FD),
        .pairs = CL_TO_CL | VK_TO_VK,
        .variants = leavings,
        .alone = true,
    },
    {
        .name = "exit",
        .why = "The exporter and then the importer can exit, and the data outlasts the first.",
        .rules = EXIT_RULES " CL-XMEM-06 VK-XMEM-05",
        .run = exit_with_buffer,
        .object = OBJECT_BUFFER,
        .pairs = FROM_VULKAN,
        .variants = leavings,
    },
    {
        .name = "exit",
        .why = "The signaller and then the waiter of a shared semaphore can exit.",
        .rules = EXIT_RULES,
        .run = exit_with_semaphore,
        .object = OBJECT_SEMAPHORE,
        .pairs = CL_TO_CL | VK_TO_CL | VK_TO_VK,
        .variants = leavings,
    },
};
REGISTER_SCENARIOS(scenarios);
