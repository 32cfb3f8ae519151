#include <stdio.h>
#include <string.h>

#include "orchestrator/script/interpreter/interpreter.h"
#include "orchestrator/script/verbs/draft.h"

static char *copy_of(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(must_alloc(size), text, size);
}

static struct builder *new_builder(const struct test_case *test)
{
    struct script *script = script_new();
    defer(script_free, script);
    script->origin = copy_of(test->name);
    script->rules = copy_of(test->rules);

    struct builder *b = case_alloc(sizeof *b);
    *b = (struct builder){test, test->argument, .draft = case_alloc(sizeof *b->draft)};
    b->draft->script = script;
    return b;
}

static void write_out(struct interpreter *live, void *builder)
{
    struct builder *b = builder;
    b->live = live;
    declare_sides(b);
    b->test->scenario->run(b);
    if (b->draft->depth > 0)
        suite_error("the scenario leaves a block open");
}

struct script *build_script(const struct test_case *test)
{
    struct builder *b = new_builder(test);
    write_out(NULL, b);
    return b->draft->script;
}

void run_scenario(const struct test_case *test, uint64_t seed)
{
    if (!test->scenario->live) {
        run_script(build_script(test), seed);
        return;
    }
    struct builder *b = new_builder(test);
    run_live(b->draft->script, seed, write_out, b);
}

void emit(struct builder *b, struct instruction instruction)
{
    struct draft *draft = b->draft;
    bool declares = instruction.verb == DO_PROCESS || instruction.verb == DO_CONTEXT;
    if (b->live)
        interpret(b->live, &instruction);
    else
        script_insert(draft->script, declares ? draft->declarations++ : draft->script->length,
                      &instruction);
}

struct instruction on_name(enum verb verb, const struct process *process, name_id name)
{
    return (struct instruction){verb, .who = process->party, .count = 1, .names = {name}};
}

void emit_on(enum verb verb, const struct process *process, name_id name)
{
    emit(process->builder, on_name(verb, process, name));
}

void set_between(struct instruction *declaration, struct party first, struct party second)
{
    if (first.process == 1 && second.process == 2 && !first.queue && !second.queue)
        return;
    declaration->between[0] = first;
    declaration->between[1] = second;
}

name_id claim_name(struct builder *b, const char *stem)
{
    struct draft *draft = b->draft;
    unsigned number = 1;
    name_id name = 1;
    for (; name <= draft->script->name_count; name++) {
        if (strcmp(draft->names[name].stem, stem) != 0)
            continue;
        if (draft->names[name].users == 0)
            break;
        number++;
    }
    if (name > draft->script->name_count &&
        !add_name(draft->script, number > 1 ? case_printf("%s%u", stem, number) : stem))
        suite_error("a script may use at most %d names", NAME_LIMIT);
    draft->names[name].stem = stem;
    draft->names[name].depth = draft->depth;
    return share_name(b, name);
}

name_id share_name(struct builder *b, name_id name)
{
    b->draft->names[name].users++;
    return name;
}

void return_name(struct builder *b, name_id name)
{
    b->draft->names[name].users--;
}

/* Each turn of a block must find the same objects as the first did. */
static void destroy_spent_imports(struct builder *b)
{
    for (process_id id = 1; id <= PROCESS_LIMIT; id++)
        if (b->draft->spent[id].count > 0)
            finish(b->draft->spent[id].process);
}

static void begin_block(struct builder *b, enum verb verb, unsigned times)
{
    if (b->live || b->draft->depth == DEEPEST_BLOCK)
        suite_error("blocks nest at most %d deep, and a live script has none", DEEPEST_BLOCK);
    destroy_spent_imports(b);
    emit(b, (struct instruction){verb, .number = times});
    b->draft->blocks[b->draft->depth++] = verb;
}

void begin_repeat(struct builder *b, unsigned times)
{
    begin_block(b, DO_REPEAT, times);
}

void begin_leak_loop(struct builder *b, unsigned cycles)
{
    begin_block(b, DO_LEAK_LOOP, cycles);
}

void begin_optional(struct builder *b)
{
    begin_block(b, DO_OPTIONAL, 0);
}

void begin_each_memory_type(struct builder *b)
{
    begin_block(b, DO_EACH_MEMORY_TYPE, 0);
}

void begin_each_modifier(struct builder *b)
{
    begin_block(b, DO_EACH_MODIFIER, 0);
}

void end_block(struct builder *b)
{
    struct draft *draft = b->draft;
    if (draft->depth == 0)
        suite_error("the scenario ends a block that it did not begin");
    destroy_spent_imports(b);
    emit(b, (struct instruction){DO_END});

    enum verb verb = draft->blocks[--draft->depth];
    bool frees = verb == DO_OPTIONAL || verb == DO_EACH_MEMORY_TYPE || verb == DO_EACH_MODIFIER;
    for (name_id name = 1; name <= draft->script->name_count; name++) {
        if (draft->names[name].depth <= draft->depth)
            continue;
        draft->names[name].depth = draft->depth;
        if (frees)
            draft->names[name].users = 0;
    }
}
