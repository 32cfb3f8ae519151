#include "cases/common/commands.h"

enum {
    LIST_LENGTH = 3,
    GATED_ROUNDS = 64,
};
#define GLANCE_SECONDS 0.0005

size_t pick(const struct fixture *f, size_t bound)
{
    return (pattern_word(next_pattern(f), 0) >> 8) % bound;
}

cl_kernel make_modern_kernel(const struct fixture *f, const char *file, const char *name)
{
    const char *options = has(f, "opencl_3_0") ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
    return MAKE(clCreateKernel, shared_program(f, file, options), name);
}

static const struct command *command_of(const struct call *call)
{
    return call->f->argument;
}

static struct call valid_call(const struct fixture *f)
{
    const struct command *command = f->argument;
    return (struct call){f, command->make_subject(f), f->queue};
}

static void run_step(const struct call *call, cl_int (*step)(const struct call *))
{
    const struct fixture *f = call->f;
    if (step)
        opencl_check(step(&(struct call){f, call->subject, f->queue}), CL_SUCCESS,
                     case_printf("the call that goes with %s", command_of(call)->function));
    CL_OK(clFinish(f->queue));
}

static cl_event issue(struct call call, cl_int expected)
{
    const struct command *command = command_of(&call);
    call.event = event_slot();
    note_call(command->function);
    opencl_check(command->enqueue(&call), expected, command->function);
    if (expected == CL_SUCCESS && !*call.event)
        fail_case("%s returned no event", command->function);
    return *call.event;
}

static void conclude(const struct call *call, cl_event event)
{
    await(event);
    run_step(call, command_of(call)->after);
}

void command_reports_type(struct fixture *f)
{
    const struct command *command = f->argument;
    struct call call = valid_call(f);
    for (int round = 0; round < ROUNDS; round++) {
        run_step(&call, command->before);
        cl_event event = issue(call, CL_SUCCESS);
        expect_command_type(event, command->type);
        CHECK(INFO(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) == f->queue);
        CHECK(INFO(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT) == f->context);
        conclude(&call, event);
        expect_command_type(event, command->type);
        CHECK(has_ended(event));
    }
}

/* Completed events, with `odd_one` at `position`. */
static cl_event *list_with(const struct fixture *f, cl_event odd_one, int position)
{
    cl_event *list = case_alloc(LIST_LENGTH * sizeof *list);
    for (int i = 0; i < LIST_LENGTH; i++)
        list[i] = enqueue_marker(f, NULL);
    CL_OK(clFinish(f->queue));
    list[position] = odd_one;
    return list;
}

/* The first rounds take a long look, and the many that follow only a glance. */
static void watch_then_open(const struct call *call, struct gate *gate, cl_event event, int round)
{
    CL_OK(clFlush(call->queue));
    if (round < LIST_LENGTH || ends_within(event, GLANCE_SECONDS))
        expect_held(gate, event, case_printf("%s, round %d,", command_of(call)->function, round));
    if (!gate_is_shut(gate))
        inconclusive("%s blocked until the user event was set", command_of(call)->function);
    open_gate(gate);
    conclude(call, event);
}

void command_waits_for_list(struct fixture *f)
{
    struct call call = valid_call(f);
    for (int round = 0; round < GATED_ROUNDS; round++) {
        run_step(&call, command_of(&call)->before);
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        cl_event *list = list_with(f, gate_event(gate), round % LIST_LENGTH);
        call.wait_count = LIST_LENGTH;
        call.waits = list;
        cl_event event = issue(call, CL_SUCCESS);
        list[round % LIST_LENGTH] = list[(round + 1) % LIST_LENGTH]; /* the array is ours again */
        watch_then_open(&call, gate, event, round);
    }
}

void command_keeps_queue_order(struct fixture *f)
{
    struct call call = valid_call(f);
    for (int round = 0; round < GATED_ROUNDS; round++) {
        run_step(&call, command_of(&call)->before);
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        enqueue_marker(f, gate_event(gate));
        watch_then_open(&call, gate, issue(call, CL_SUCCESS), round);
    }
}

void expect_refusal(struct call valid, struct call wrong, cl_int code)
{
    run_step(&valid, command_of(&valid)->before);
    if (issue(wrong, code))
        fail_case("%s refused the command, yet returned an event", command_of(&valid)->function);
    conclude(&valid, issue(valid, CL_SUCCESS));
}

static void expect_wait_list_refused(struct call valid, cl_uint count, const cl_event *list,
                                     cl_int code)
{
    struct call wrong = valid;
    wrong.wait_count = count;
    wrong.waits = list;
    expect_refusal(valid, wrong, code);
}

void command_refuses_null_queue(struct fixture *f)
{
    struct call valid = valid_call(f);
    expect_refusal(valid, (struct call){f, valid.subject, NULL}, CL_INVALID_COMMAND_QUEUE);
}

void command_refuses_null_wait_list(struct fixture *f)
{
    expect_wait_list_refused(valid_call(f), 1, NULL, CL_INVALID_EVENT_WAIT_LIST);
}

void command_refuses_uncounted_wait_list(struct fixture *f)
{
    cl_event marker = enqueue_marker(f, NULL);
    expect_wait_list_refused(valid_call(f), 0, &marker, CL_INVALID_EVENT_WAIT_LIST);
}

static void expect_event_refused(const struct fixture *f, cl_event event, cl_int code)
{
    struct call valid = valid_call(f);
    for (int position = 0; position < LIST_LENGTH; position++)
        expect_wait_list_refused(valid, LIST_LENGTH, list_with(f, event, position), code);
}

void command_refuses_invalid_event(struct fixture *f)
{
    expect_event_refused(f, NULL, CL_INVALID_EVENT_WAIT_LIST);
}

void command_refuses_foreign_event(struct fixture *f)
{
    cl_event foreign = enqueue_marker(another_context(f), NULL);
    await(foreign);
    expect_event_refused(f, foreign, CL_INVALID_CONTEXT);
}

void command_refuses_failed_event(struct fixture *f)
{
    /* A failed command may spoil its queue, and may or may not leave an event. */
    struct call call = valid_call(f), doomed = call;
    cl_event failed = failed_event(f);
    doomed.queue = another_queue(f, 0)->queue;
    doomed.blocking = CL_TRUE;
    doomed.wait_count = LIST_LENGTH;
    doomed.waits = list_with(f, failed, LIST_LENGTH - 1);
    run_step(&call, command_of(&call)->before);
    issue(doomed, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    conclude(&call, issue(call, CL_SUCCESS));
}
