#include "orchestrator/script/model/walk.h"

#include <stdlib.h>

#include "orchestrator/script/model/parts.h"

enum {
    MOST_MODIFIERS = 256 /* of one format */
};

/* The lines from the one that opens a block to its `end`. */
struct block {
    const struct instruction *opening;
    size_t first, end;
};

static void walk_lines(struct walk *walk, size_t first, size_t end);

static void spend_effort(struct walk *walk, uint64_t effort)
{
    walk->effort += effort;
    if (walk->effort > MOST_EXECUTED)
        refuse(walk->model, FORMAT_RULE, "a script may run at most %d instructions", MOST_EXECUTED);
}

void walk_on(struct walk *walk, struct instruction instruction)
{
    static void (*const expansions[VERB_COUNT])(struct walk *, const struct instruction *) = {
#define PRIMITIVE(...)
#define COMPOUND(id, name, ...) [DO_##id] = expand_##name,
#define BLOCK(...)
#include "orchestrator/script/instructions.def"
#undef COMPOUND
#undef BLOCK
    };
    if (walk->declined)
        return;
    if (expansions[instruction.verb]) {
        expansions[instruction.verb](walk, &instruction);
        return;
    }
    model_apply(walk->model, &instruction);
    if (walk->performer && !walk->performer->perform(walk->self, &instruction)) {
        model_decline_import(walk->model, &instruction);
        walk->declined = true;
    }
}

static void walk_body(struct walk *walk, struct block block)
{
    spend_effort(walk, 1);
    walk_lines(walk, block.first, block.end);
    walk->model->refusal.line = block.opening->line;
}

static void walk_repeat(struct walk *walk, struct block block)
{
    for (uint64_t turn = 0; turn < block.opening->number && !walk->declined; turn++)
        walk_body(walk, block);
}

static void walk_leak_loop(struct walk *walk, struct block block)
{
    struct model *model = walk->model;
    uint64_t cycles = block.opening->number / LEAK_STRETCHES;
    if (block.opening->number % LEAK_STRETCHES != 0 || block.opening->number < FEWEST_LEAK_CYCLES ||
        walk->in_leak_loop || model->race.open)
        refuse(model, FORMAT_RULE,
               "a leak-loop runs a multiple of %d times, at least %d, and is inside no race and no "
               "other leak-loop",
               LEAK_STRETCHES, FEWEST_LEAK_CYCLES);
    walk->in_leak_loop = true;
    for (size_t stretch = 0; stretch < LEAK_STRETCHES; stretch++) {
        for (uint64_t cycle = 0; cycle < cycles && !walk->declined; cycle++)
            walk_body(walk, block);
        for (process_id id = 1; id <= model->script->process_count; id++)
            if (model->processes[id].used && !model->processes[id].gone)
                walk_on(walk, (struct instruction){DO_FINISH, .who = {id}});
        if (walk->performer && !walk->declined)
            walk->performer->end_leak_stretch(walk->self, stretch, cycles);
    }
    walk->in_leak_loop = false;
}

static void leave_scope(struct walk *walk, uint32_t births)
{
    spend_effort(walk, walk->model->script->name_count / 8);
    discard_since(walk, births);
}

static void walk_optional(struct walk *walk, struct block block)
{
    uint32_t births = walk->model->births;
    walk->optional_depth++;
    walk_body(walk, block);
    walk->optional_depth--;
    walk->declined = false;
    leave_scope(walk, births);
}

static void walk_each_memory_type(struct walk *walk, struct block block)
{
    const struct instruction *buffer = block.opening + 1;
    uint32_t births = walk->model->births;
    if (buffer->verb != DO_BUFFER)
        refuse(walk->model, FORMAT_RULE, "each-memory-type starts by declaring its buffer");
    /* A second turn shows whether the block can be repeated. */
    uint32_t types = walk->performer ? walk->performer->find_memory_types(walk->self, buffer) : 3;
    for (; types && !walk->declined; types &= types - 1) {
        walk->barred_types = ~BIT(__builtin_ctz(types));
        walk_body(walk, block);
        leave_scope(walk, births);
    }
}

/* With no driver to ask, one turn is linear and one is not. */
static uint64_t modifier_at(struct walk *walk, const struct instruction *image, uint32_t position)
{
    if (walk->performer)
        return walk->performer->find_modifier(walk->self, image, position);
    return position < 2 ? position : ANY_MODIFIER;
}

static void walk_each_modifier(struct walk *walk, struct block block)
{
    const struct instruction *image = block.opening + 1;
    const struct image_spec *spec = &image->memory.image;
    if (image->verb != DO_IMAGE || spec->modifier.form == NO_MODIFIER || spec->modifier.value ||
        spec->linear)
        refuse(walk->model, FORMAT_RULE,
               "each-modifier starts by declaring its image, with tiling=optimal and modifier-by=, "
               "but no modifier=");
    uint32_t position = 0;
    uint64_t modifier;
    while (position < MOST_MODIFIERS &&
           (modifier = modifier_at(walk, image, position)) != ANY_MODIFIER) {
        walk->modifier = &modifier;
        walk_optional(walk, block);
        position++;
    }
    if (position == 0 && walk->performer) {
        struct image_spec any = *spec;
        any.modifier.value = ANY_MODIFIER;
        walk->performer->count_image(walk->self, &any, false);
    }
}

static void walk_lines(struct walk *walk, size_t first, size_t end)
{
    /* A block's `end` is never reached as a line of its own. */
#define walk_end NULL
    static void (*const blocks[VERB_COUNT])(struct walk *, struct block) = {
#define COMPOUND(...)
#define BLOCK(id, name, ...) [DO_##id] = walk_##name,
#include "orchestrator/script/instructions.def"
    };
    const struct script *script = walk->model->script;
    for (size_t index = first; index < end && !walk->declined; index++) {
        const struct instruction *instruction = &script->instructions[index];
        walk->model->refusal.line = instruction->line;
        if (opens_block(instruction->verb)) {
            struct block block = {instruction, index + 1, block_end(script, index)};
            spend_effort(walk, (block.end - block.first) / 64);
            blocks[instruction->verb](walk, block);
            index = block.end;
        } else {
            spend_effort(walk, 1);
            walk_on(walk, *instruction);
        }
    }
}

static bool guarded(struct walk *walk, void (*body)(struct walk *, const struct instruction *),
                    const struct instruction *instruction)
{
    jmp_buf escape;
    walk->model->on_refusal = &escape;
    if (setjmp(escape)) {
        walk->model->on_refusal = NULL;
        return false;
    }
    body(walk, instruction);
    walk->model->on_refusal = NULL;
    return true;
}

static void walk_one(struct walk *walk, const struct instruction *instruction)
{
    walk_on(walk, *instruction);
}

static void conclude(struct walk *walk, const struct instruction *unused)
{
    (void)unused;
    /* A script that skips stops anywhere, but a worker that it left waiting would hang. */
    if (!walk->declined || walk->model->unmet_count > 0)
        model_conclude(walk->model);
    release_everything(walk);
}

static void walk_all(struct walk *walk, const struct instruction *unused)
{
    const struct script *script = walk->model->script;
    walk_lines(walk, 0, script->length);
    walk->model->refusal.line = script->instructions[script->length - 1].line;
    conclude(walk, unused);
}

bool walk_script(struct walk *walk)
{
    return guarded(walk, walk_all, NULL);
}

bool walk_instruction(struct walk *walk, const struct instruction *instruction)
{
    return guarded(walk, walk_one, instruction);
}

static void walk_rest(struct walk *walk, const struct instruction *first)
{
    const struct script *script = walk->model->script;
    walk_lines(walk, first - script->instructions, script->length);
}

bool walk_from(struct walk *walk, size_t first)
{
    const struct script *script = walk->model->script;
    return first == script->length || guarded(walk, walk_rest, &script->instructions[first]);
}

bool walk_conclusion(struct walk *walk)
{
    return guarded(walk, conclude, NULL);
}

bool check_script(const struct script *script, struct refusal *refusal)
{
    struct walk walk = {model_new(script, NULL, 0)};
    bool valid = walk_script(&walk);
    *refusal = walk.model->refusal;
    free(walk.model);
    return valid;
}
