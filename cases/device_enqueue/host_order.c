/* What the host orders after a parent also follows all of that parent's descendants. */
#include "cases/device_enqueue/family.h"

static const struct parent quick_child = {"block_literal", 1};

struct rig {
    struct family *family;
    cl_kernel first, second;
};

static struct rig make_rig(const struct fixture *f)
{
    make_device_queue(f, DEFAULT_QUEUE);
    return (struct rig){make_family(f), make_parent(f, f->argument), make_parent(f, &quick_child)};
}

static void two_parents(struct fixture *f)
{
    struct rig rig = make_rig(f);
    for (int round = 0; round < LAUNCHES; round++) {
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        launch_parent(f, rig.family, f->argument, rig.first, gate_event(gate));
        cl_event second = launch_parent(f, rig.family, &quick_child, rig.second, NULL);
        if (round == 0)
            expect_held(gate, second, "the second parent");
        open_gate(gate);
        expect_work_done(f, rig.family);
    }
}

static void many_parents(struct fixture *f)
{
    struct rig rig = make_rig(f);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    for (int round = 0; round < LAUNCHES; round++)
        launch_parent(f, rig.family, f->argument, rig.first, round == 0 ? gate_event(gate) : NULL);
    open_gate(gate);
    expect_work_done(f, rig.family);
}

static void dependent_command(struct fixture *f)
{
    struct rig rig = make_rig(f);
    struct fixture *other = another_queue(f, 0);
    for (int round = 0; round < LAUNCHES; round++) {
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        cl_event first = launch_parent(f, rig.family, f->argument, rig.first, gate_event(gate));
        launch_parent(other, rig.family, &quick_child, rig.second, first);
        open_gate(gate);
        expect_work_done(other, rig.family);
    }
}

/* The reads go to another queue, so that only the host's wait orders them. */
static void host_waits(struct fixture *f, bool by_event)
{
    struct rig rig = make_rig(f);
    struct fixture *reader = another_queue(f, 0);
    for (int round = 0; round < LAUNCHES; round++) {
        cl_event done = launch_parent(f, rig.family, f->argument, rig.first, NULL);
        if (by_event)
            await(done);
        else
            CL_OK(clFinish(f->queue));
        expect_work_done(reader, rig.family);
    }
}

static void wait_for_events(struct fixture *f)
{
    host_waits(f, true);
}

static void finish(struct fixture *f)
{
    host_waits(f, false);
}

#define ORDER(name, why, run, ...)                                                                 \
    {                                                                                              \
        "device_enqueue.host_queue_order." name, why, "CL-DEVQ-16 CL-DEVQ-17", "device_enqueue",   \
            run, .argument = &(const struct parent)                                                \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

static const struct single_process_case cases[] = {
    ORDER("children", "The second parent follows the children of a held first.", two_parents,
          "event_chain", 4),
    ORDER("descendants", "The second parent follows four generations of a held first.", two_parents,
          "nested_chain", 4),
    ORDER("unordered_leaves", "The second parent follows grandchildren that nothing waits for.",
          two_parents, "nested_tree", 1, 3),
    ORDER("held_child", "The second parent follows a child held by a device user event.",
          two_parents, "user_event", 2),
    ORDER("many_parents", "A long queue of parents runs one whole family at a time.", many_parents,
          "nested_chain", 4),
    ORDER("dependent_command", "A parent on another queue that waits follows all descendants.",
          dependent_command, "nested_chain", 4),
    ORDER("wait_for_events", "A parent's event completes after all descendants.", wait_for_events,
          "nested_chain", 4),
    ORDER("finish", "clFinish returns after all descendants.", finish, "nested_chain", 4),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
