/* A process ends as an application does, through exit() and its drivers' exit handlers. */
#include "cases/interop/moves.h"

static void leave(struct process *process)
{
    finish(process);
    exit_process(process, *(const enum leaving *)process->builder->argument);
}

static void exit_alone(struct builder *b)
{
    struct memory *words = private_buffer(b->producer, KiB(64));

    write_pattern(b->producer, words);
    transform(b->producer, words);
    expect_content(b->producer, words);
    leave(b->producer);
}

/* The exporter goes first, and must not take the storage with it. */
static void exit_with_buffer(struct builder *b)
{
    struct memory *frame = share_buffer(b, KiB(64));

    write_pattern(b->producer, frame);
    pass_memory(b->producer, b->consumer, frame);
    leave(b->producer);
    transform(b->consumer, frame);
    pass_memory(b->consumer, b->consumer, frame);
    release(b->consumer, frame);
    leave(b->consumer);
}

static void exit_with_semaphore(struct builder *b)
{
    struct link *ready = share_semaphore(b);

    pass_signal(b->producer, b->consumer, ready);
    leave(b->producer);
    leave(b->consumer);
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
