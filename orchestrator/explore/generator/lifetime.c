/* Moves in which objects and processes go away, once or in a loop. */
#include "orchestrator/explore/generator/moves.h"

void free_early(struct draft *d)
{
    struct place place = pick_object(d, (struct wanted){.exportable = chance(d, 50)});
    check_reads(d);
    if (!needs_own_finish(d, place) && try_line(d, line_on(DO_DESTROY, place.party, place.name)))
        return;
    say_on(d, DO_FREE, place.party, place.name);
}

void leave(struct draft *d)
{
    struct party leaver = {pick_party(d, 0).process};
    pick_party(d, leaver.process);
    check_reads(d);
    for (size_t payload = 1; payload <= d->model->memory_count; payload++) {
        const struct memory_payload *memory = &d->model->memories[payload];
        if (memory->users > 0 && memory->holder.process == leaver.process)
            say_on(d, DO_RELEASE, memory->holder, memory->held_as);
    }
    say_on(d, DO_FINISH, leaver, 0);
    struct instruction line = line_on(chance(d, 30) ? DO_KILL : DO_EXIT, leaver, 0);
    if (line.verb == DO_EXIT)
        line.leaving = (enum leaving)below(d, LEAVING_COUNT);
    say(d, line);
}

static void discard_inner_names(struct draft *d)
{
    /* A part is younger than its buffer, and goes first. */
    for (name_id name = (name_id)d->script->name_count; name > d->outer_names; name--)
        for (process_id id = 1; id <= d->script->process_count; id++)
            if (object_at(d, (struct place){{id}, name})->sort != SORT_ABSENT)
                say_on(d, DO_DISCARD, (struct party){0}, name);
}

static void refuse_slow_lines(struct draft *d, size_t first)
{
    for (size_t i = first; i < d->script->length; i++) {
        enum verb verb = d->script->instructions[i].verb;
        if (verb == DO_RACE || verb == DO_RACE_EVENT || verb == DO_STALL)
            abandon(d);
    }
}

void loop_for_leaks(struct draft *d)
{
    static move *const makers[] = {declare_buffer, declare_image, allocate_buffer, play_with_sync,
                                   signal_in_rounds};
    static move *const users[] = {hand_memory_over, hand_memory_over, play_with_sync};
    check_reads(d);
    size_t first = d->script->length;
    d->outer_names = (name_id)d->script->name_count;
    ONE_OF(d, makers)(d);
    for (uint64_t uses = below(d, 3); uses > 0; uses--)
        try_move(d, ONE_OF(d, users));
    for (size_t tries = 0; tries < 3; tries++)
        try_move(d, read_unread);
    check_reads(d);
    discard_inner_names(d);
    d->outer_names = 0;
    refuse_slow_lines(d, first);
    /* A leak in one import of fifty needs that many in each stretch. */
    uint64_t cycles = chance(d, 5) ? 64 * LEAK_STRETCHES : FEWEST_LEAK_CYCLES;
    enclose(d, first, (struct instruction){DO_LEAK_LOOP, .number = cycles});
}

/* The model accepts the loop only if the memory comes back to where it started. */
void repeat_rounds(struct draft *d)
{
    check_reads(d);
    size_t first = d->script->length;
    name_id names = (name_id)d->script->name_count;
    hand_memory_over(d);
    hand_memory_over(d);
    for (size_t tries = 0; tries < 3; tries++)
        try_move(d, read_unread);
    check_reads(d);
    d->outer_names = names;
    discard_inner_names(d);
    d->outer_names = 0;
    refuse_slow_lines(d, first);
    enclose(d, first, (struct instruction){DO_REPEAT, .number = 2 + below(d, 8)});
}

void compare_identities(struct draft *d)
{
    struct party one = {pick_party(d, 0).process}, other = {pick_party(d, one.process).process};
    if (api_in(d, one) != api_in(d, other))
        abandon(d);
    say(d, (struct instruction){DO_EXPECT_IDENTITY, .who = one, .other = other});
}
