#include <stdlib.h>
#include <string.h>

#include "orchestrator/ends/transcript.h"
#include "orchestrator/script/interpreter/parts.h"
#include "shared/trace/trace.h"

static _Noreturn void report_refusal(const struct refusal *refusal)
{
    suite_error("the script is invalid%s: %s%s",
                refusal->line ? case_printf(" at line %u", refusal->line) : "", refusal->reason,
                refusal->rule ? case_printf(" (%s)", refusal->rule) : "");
}

static bool perform(void *self, const struct instruction *primitive)
{
    static void (*const handlers[VERB_COUNT])(struct interpreter *, const struct instruction *) = {
#define PRIMITIVE(id, name, ...) [DO_##id] = perform_##name,
#define COMPOUND(...)
#define BLOCK(...)
#include "orchestrator/script/instructions.def"
    };
    struct interpreter *it = self;
    if (it->model->unsupported[0])
        skip_case("%s", it->model->unsupported);
    if (it->expected->begins_wait)
        note_wait(it);
    it->declined = false;
    handlers[primitive->verb](it, primitive);
    return !it->declined;
}

/* A skip does not outrank the warning of a refused import. */
static _Noreturn void skip_for_images(const struct interpreter *it)
{
    const struct coverage *coverage = &it->coverage;
    skip_case("the devices do not advertise %s%s, with this handle type",
              image_title(&coverage->left_out[0]),
              coverage->images_left_out > 1 ? " or any other of this case" : "");
}

static void count_offered_image(void *self, const struct image_spec *image, bool shared)
{
    struct interpreter *it = self;
    count_image(&it->coverage, image, shared);
}

struct run {
    struct interpreter *it;
    void (*author)(struct interpreter *, void *); /* NULL unless the script is live */
    void *argument;
};

static void play(void *argument)
{
    const struct run *run = argument;
    struct interpreter *it = run->it;
    if (run->author)
        run->author(it, run->argument);
    if (!(run->author ? walk_conclusion : walk_script)(&it->walk))
        report_refusal(&it->model->refusal);
    join_all(it);
    const struct coverage *coverage = &it->coverage;
    if (it->walk.declined ||
        (coverage->images > 0 && coverage->images_left_out == coverage->images))
        skip_for_images(it);
}

/* Leaves the workers as the next case expects them. Destroying objects is part of the test. */
static void reset_workers(void *self)
{
    struct interpreter *it = self;
    drop_gathered(it);
    for (process_id id = 1; id <= PROCESS_LIMIT; id++) {
        if (it->processes[id].worker) {
            take_step(it, (struct party){id}, (struct step){OP_RESET});
            leave_running(it, id);
        }
    }
    join_all(it);
}

static void run_once(const struct script *script, uint64_t seed, struct demands demands,
                     struct race_runs *runs, struct run run)
{
    static const struct performer performer = {
        perform,           find_routes,   count_offered_image,
        find_memory_types, find_modifier, end_leak_stretch};
    struct model *model = model_new(script, end_of, mix_seed(seed, runs->doublings));
    struct interpreter *it = run.it = case_alloc(sizeof *it);
    *it = (struct interpreter){{model, &performer, it}, model,       &model->expected, demands,
                               .mailbox = -1,           .runs = runs};

    struct outcome outcome = {0};
    attempt(play, &run, &outcome);
    if (!is_failure(outcome.status))
        attempt(reset_workers, it, &outcome);
    free(model);
    for (name_id name = 1; name <= script->name_count; name++)
        transcript_name(name, script->names[name]);
    transcript_name(CONTROL_BUFFER, "control");
    report_coverage(&it->coverage, &outcome);
    pass_on(&outcome);
    pool_offer_again();
}

/* Its demands are known beforehand, so that all its drivers can start at once. */
static struct demands check_in_advance(const struct script *script)
{
    struct walk walk = {model_new(script, end_of, 0)};
    bool valid = walk_script(&walk);
    struct refusal refusal = walk.model->refusal;
    const char *unsupported = case_printf("%s", walk.model->unsupported);
    struct demands demands = {0};
    for (process_id id = 1; id <= script->process_count; id++) {
        demands.used |= walk.model->processes[id].used ? BIT(id) : 0;
        demands.needs_driver |= walk.model->processes[id].needs_driver ? BIT(id) : 0;
        demands.fresh |= walk.model->processes[id].runs_exit_handlers ? BIT(id) : 0;
    }
    free(walk.model);

    if (!valid)
        report_refusal(&refusal);
    if (*unsupported)
        skip_case("%s", unsupported);
    return demands;
}

void run_script(const struct script *script, uint64_t seed)
{
    struct demands demands = check_in_advance(script);
    struct race_runs runs = {0};
    for (;;) {
        run_once(script, seed, demands, &runs, (struct run){0});
        if (!needs_longer_stall(&runs))
            return;
        /* A reproducer is made from the last run alone, so that one must start from nothing. */
        if (tracing)
            pool_release(false);
        trace_record("{sb}", "again", true);
    }
}

void run_live(const struct script *script, uint64_t seed,
              void (*author)(struct interpreter *, void *), void *argument)
{
    run_once(script, seed, (struct demands){.used = ~0U, .needs_driver = ~0U},
             &(struct race_runs){0}, (struct run){NULL, author, argument});
}

void interpret(struct interpreter *it, const struct instruction *instruction)
{
    if (!walk_instruction(&it->walk, instruction))
        report_refusal(&it->model->refusal);
}
