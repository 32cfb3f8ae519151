/* Semaphores, timelines and fences. The model says what state each should be in. */
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "orchestrator/script/interpreter/parts.h"

enum {
    LAG_MILLISECONDS = 1000
};

/* Long enough that only the step's own deadline ends a wait. */
static const uint64_t for_ever = UINT64_C(1000000) * 1000000000;

static struct sync_spec sync_spec_of(const struct interpreter *it, const struct instruction *in)
{
    const struct object *sync = &it->expected->object;
    return (struct sync_spec){sync->kind, sync->handle, .temporary = in->temporary,
                              .device_list = in->memory.device_list};
}

static struct step valued_step(const struct interpreter *it, enum op op,
                               const struct instruction *in, uint64_t timeout)
{
    struct step step = step_for(op, in);
    memcpy(step.values, it->expected->values, sizeof it->expected->values);
    step.timeout = timeout;
    step.any = in->verb == DO_WAIT_ANY;
    return step;
}

void perform_create(struct interpreter *it, const struct instruction *in)
{
    struct step step = step_for(OP_CREATE_SYNC, in);
    step.sync = sync_spec_of(it, in);
    step.sync.exportable = in->exports.made;
    take_step(it, in->who, step);
}

void perform_sync_import(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who,
              (struct step){OP_IMPORT_SYNC, .count = 1, .objects = {in->target},
                            .handle = in->names[0], .sync = sync_spec_of(it, in)});
}

void perform_reimport(struct interpreter *it, const struct instruction *in)
{
    perform_sync_import(it, in);
}

void perform_signal(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, valued_step(it, OP_SIGNAL, in, 0));
}

void perform_wait(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, valued_step(it, OP_WAIT, in, 0));
}

void perform_host_signal(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who, valued_step(it, OP_HOST_SIGNAL, in, 0));
}

static const char *rule_of_state(const struct interpreter *it, const struct instruction *in)
{
    enum object_kind kind = it->model->processes[in->who.process].objects[in->names[0]].kind;
    return unless_cited(it, kind == OBJECT_FENCE      ? "VK-XFENCE-03"
                            : kind == OBJECT_TIMELINE ? "VK-XSEM-12"
                                                      : "CL-SEM-16");
}

static void expect_host_wait(struct interpreter *it, const struct instruction *in, uint64_t timeout,
                             bool satisfied)
{
    if (answered_truth(ask(it, in->who, valued_step(it, OP_HOST_WAIT, in, timeout))) == satisfied)
        return;
    uint64_t value = it->expected->values[0];
    fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, rule_of_state(it, in)),
              "%s waited on the host for %s%s, and the wait %s", title_of(it, in->who),
              object_title(it, in->names[0]), value ? case_printf(" to reach %" PRIu64, value) : "",
              satisfied ? "timed out though that had been signalled"
                        : "ended though nothing could have signalled that");
}

void perform_host_wait(struct interpreter *it, const struct instruction *in)
{
    expect_host_wait(it, in, for_ever, true);
}

void perform_wait_any(struct interpreter *it, const struct instruction *in)
{
    if (!answered_truth(ask(it, in->who, valued_step(it, OP_HOST_WAIT, in, for_ever))))
        fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, "VK-HABIT-08"),
                  "%s waited on the host for any of %u, and the wait timed out though one had "
                  "been signalled",
                  title_of(it, in->who), in->count);
}

void perform_try_wait(struct interpreter *it, const struct instruction *in)
{
    expect_host_wait(it, in, it->expected->may_lag ? for_ever : in->nanoseconds,
                     it->expected->satisfied);
}

static const char *state_text(enum object_kind kind, uint64_t state)
{
    if (kind == OBJECT_FENCE)
        return state ? "signalled" : "unsignalled";
    return case_printf("%s %" PRIu64, kind == OBJECT_TIMELINE ? "at" : "with a payload of", state);
}

static uint64_t query_state(struct interpreter *it, const struct instruction *in)
{
    for (unsigned waited = 0;; waited++) {
        uint64_t state = answered_payload(ask(it, in->who, step_for(OP_QUERY_SYNC, in)));
        if (state >= it->expected->state || !it->expected->may_lag || waited == LAG_MILLISECONDS)
            return state;
        usleep(1000);
    }
}

void perform_expect_state(struct interpreter *it, const struct instruction *in)
{
    const struct expected *expected = it->expected;
    enum object_kind kind = expected->object.kind;
    uint64_t state = query_state(it, in);
    if (state == expected->state) {
        if (kind == OBJECT_FENCE)
            expect_host_wait(it, in, 0, state);
        return;
    }
    const char *finding = case_printf(
        "%s finds the %s %s %s after %s, expected %s", title_of(it, in->who),
        object_kind_names[kind], object_title(it, in->names[0]), state_text(kind, state),
        expected->change
            ? case_printf("the %s's %s", it->processes[expected->changer].name, expected->change)
            : "its creation",
        state_text(kind, expected->state));
    struct evidence *evidence = BLAME(in->who, FAILURE_BEHAVIOUR, rule_of_state(it, in));
    evidence->check = case_printf("the state of a %s", object_kind_names[kind]);
    evidence->expected = state_text(kind, expected->state);
    evidence->actual = state_text(kind, state);
    if (!expected->only_advice)
        fail_with(evidence, "%s", finding);
    advise("%s (A-03)", finding);
}

void perform_reset(struct interpreter *it, const struct instruction *in)
{
    if (it->expected->may_lag)
        expect_host_wait(it, in, for_ever, true);
    take_step(it, in->who, step_for(OP_RESET_FENCE, in));
}
