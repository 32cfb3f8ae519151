/* Owning, writing and checking memory. */
#include "orchestrator/script/verbs/draft.h"

void acquire(struct process *process, struct memory *memory)
{
    emit_on(DO_ACQUIRE, process, memory->name);
}

void release(struct process *process, struct memory *memory)
{
    emit_on(DO_RELEASE, process, memory->name);
}

void move_memory(struct process *from, struct process *to, struct memory *memory)
{
    release(from, memory);
    finish(from);
    acquire(to, memory);
}

static struct instruction access_by(enum verb verb, const struct process *process,
                                    const struct memory *memory, enum route route)
{
    struct instruction instruction = on_name(verb, process, memory->name);
    instruction.route = route;
    return instruction;
}

void write_pattern(struct process *process, struct memory *memory)
{
    struct instruction write = access_by(DO_WRITE, process, memory, process->writes);
    write.stroke = process->stroke;
    emit(process->builder, write);
}

void transform(struct process *process, struct memory *memory)
{
    emit_on(DO_TRANSFORM, process, memory->name);
}

void expect_content(struct process *process, struct memory *memory)
{
    expect_content_from(process, memory, 0);
}

void expect_content_from(struct process *process, struct memory *memory, uint64_t offset)
{
    struct instruction expect = access_by(DO_EXPECT, process, memory, process->reads);
    expect.offset = offset;
    emit(process->builder, expect);
}

void start_reading(struct process *process, struct memory *memory)
{
    emit(process->builder, access_by(DO_READ, process, memory, process->reads));
}

void check_reading(struct process *process, struct memory *memory)
{
    emit_on(DO_CHECK, process, memory->name);
}

void transmit(struct process *from, struct memory *source, struct process *to,
              struct memory *target)
{
    struct instruction instruction = access_by(DO_TRANSMIT, from, source, from->reads);
    instruction.other = to->party;
    instruction.target = target->name;
    emit(from->builder, instruction);
}

void expect_usage(struct process *process, struct memory *memory)
{
    emit_on(DO_EXPECT_USAGE, process, memory->name);
}

void pass_memory(struct process *from, struct process *to, struct memory *memory)
{
    move_memory(from, to, memory);
    expect_content(to, memory);
}

void trade(struct builder *b, struct memory *memory)
{
    write_pattern(b->producer, memory);
    pass_memory(b->producer, b->consumer, memory);
    write_pattern(b->consumer, memory);
    pass_memory(b->consumer, b->producer, memory);
}

static void change_owner(enum verb verb, struct process *process, struct memory *const *memories,
                         size_t count)
{
    struct instruction instruction = {verb, .who = process->party, .count = (uint8_t)count};
    if (count > STEP_OBJECTS)
        suite_error("an instruction may name at most %d objects", STEP_OBJECTS);
    for (size_t i = 0; i < count; i++)
        instruction.names[i] = memories[i]->name;
    emit(process->builder, instruction);
}

void pass_all(struct process *from, struct process *to, struct memory *const *memories,
              size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_pattern(from, memories[i]);
    change_owner(DO_RELEASE, from, memories, count);
    finish(from);
    change_owner(DO_ACQUIRE, to, memories, count);
    for (size_t i = 0; i < count; i++)
        expect_content(to, memories[i]);
}
