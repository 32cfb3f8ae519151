/* Events, order and common refusals, for each of the six SVM commands. */
#include "cases/svm/region.h"

struct subject {
    uint8_t *bytes; /* two pages */
    void *doomed;   /* for the next free */
};

static void *make_subject(const struct fixture *f)
{
    struct subject *subject = case_alloc(sizeof *subject);
    subject->bytes = make_region_of(f, &coarse_grain, 2 * PAGE)->bytes;
    return subject;
}

static uint8_t *bytes_of(const struct call *call)
{
    return ((struct subject *)call->subject)->bytes;
}

static cl_int allocate_doomed(const struct call *call)
{
    struct subject *subject = call->subject;
    disown(subject->doomed = make_svm(call->f, CL_MEM_READ_WRITE, PAGE));
    return CL_SUCCESS;
}

static cl_int enqueue_free(const struct call *call)
{
    struct subject *subject = call->subject;
    return clEnqueueSVMFree(call->queue, 1, &subject->doomed, NULL, NULL, WAITS_AND_EVENT(call));
}

static cl_int enqueue_copy(const struct call *call)
{
    return clEnqueueSVMMemcpy(call->queue, call->blocking, bytes_of(call), bytes_of(call) + PAGE,
                              PAGE, WAITS_AND_EVENT(call));
}

static cl_int enqueue_fill(const struct call *call)
{
    return clEnqueueSVMMemFill(call->queue, bytes_of(call), &(cl_uint){POISON_WORD}, WORD, PAGE,
                               WAITS_AND_EVENT(call));
}

static cl_int enqueue_map(const struct call *call)
{
    return clEnqueueSVMMap(call->queue, call->blocking, CL_MAP_READ, bytes_of(call), PAGE,
                           WAITS_AND_EVENT(call));
}

static cl_int enqueue_unmap(const struct call *call)
{
    return clEnqueueSVMUnmap(call->queue, bytes_of(call), WAITS_AND_EVENT(call));
}

static cl_int enqueue_migrate(const struct call *call)
{
    return clEnqueueSVMMigrateMem(call->queue, 1, (const void *[]){bytes_of(call)}, NULL, 0,
                                  WAITS_AND_EVENT(call));
}

static cl_int enqueue_empty_copy(const struct call *call)
{
    return clEnqueueSVMMemcpy(call->queue, call->blocking, bytes_of(call), bytes_of(call) + PAGE, 0,
                              WAITS_AND_EVENT(call));
}

static cl_int enqueue_empty_fill(const struct call *call)
{
    return clEnqueueSVMMemFill(call->queue, bytes_of(call), &(cl_uint){POISON_WORD}, WORD, 0,
                               WAITS_AND_EVENT(call));
}

static cl_int enqueue_empty_free(const struct call *call)
{
    return clEnqueueSVMFree(call->queue, 0, NULL, NULL, NULL, WAITS_AND_EVENT(call));
}

/* A driver may refuse a command that has nothing to do. One that it takes is a command. */
static void empty_command(struct fixture *f)
{
    const struct command *command = f->argument;
    note_call(command->function);
    cl_int code = command->enqueue(&(struct call){f, make_subject(f), f->queue});
    check_code_among(code, CODES(CL_SUCCESS, CL_INVALID_VALUE), command->function);
    if (code != CL_SUCCESS)
        skip_case("the driver refuses an empty %s, as it may", command->function);
    command_reports_type(f);
    command_waits_for_list(f);
}

static const struct command svm_free = {"clEnqueueSVMFree", CL_COMMAND_SVM_FREE, make_subject,
                                        enqueue_free, .before = allocate_doomed},
                            svm_copy = {"clEnqueueSVMMemcpy", CL_COMMAND_SVM_MEMCPY, make_subject,
                                        enqueue_copy},
                            svm_fill = {"clEnqueueSVMMemFill", CL_COMMAND_SVM_MEMFILL, make_subject,
                                        enqueue_fill},
                            svm_map = {"clEnqueueSVMMap", CL_COMMAND_SVM_MAP, make_subject,
                                       enqueue_map, .after = enqueue_unmap},
                            svm_unmap = {"clEnqueueSVMUnmap", CL_COMMAND_SVM_UNMAP, make_subject,
                                         enqueue_unmap, .before = enqueue_map},
                            svm_migrate = {"clEnqueueSVMMigrateMem", CL_COMMAND_SVM_MIGRATE_MEM,
                                           make_subject, enqueue_migrate};

static void unsupported(struct fixture *f)
{
    const struct command *command = f->argument;
    struct subject subject = {make_region_of(f, &host_memory, 2 * PAGE)->bytes};
    note_call(command->function);
    opencl_check(command->enqueue(&(struct call){f, &subject, f->queue}), CL_INVALID_OPERATION,
                 command->function);
}

#define COMMAND_CASES(name, order_rule, needs, needs_for_type)                                     \
    {"svm." #name ".event", "The event reports its command, queue and context.",                   \
     "CL-SVM-18",           needs needs_for_type,                                                  \
     command_reports_type,  .argument = &svm_##name},                                              \
        {"svm." #name ".wait_list",                                                                \
         "The command waits for every event of its list.",                                         \
         order_rule,                                                                               \
         needs,                                                                                    \
         command_waits_for_list,                                                                   \
         .argument = &svm_##name},                                                                 \
        {"svm." #name ".queue_order",                                                              \
         "The command waits for earlier ones in its queue.",                                       \
         order_rule,                                                                               \
         needs,                                                                                    \
         command_keeps_queue_order,                                                                \
         .argument = &svm_##name},                                                                 \
        {"svm.unsupported." #name,                                                                 \
         "A device without SVM refuses the command.",                                              \
         "CL-SVM-28",                                                                              \
         "no_svm",                                                                                 \
         unsupported,                                                                              \
         .argument = &svm_##name},                                                                 \
        COMMAND_ERROR_CASES("svm." #name ".errors", "CL-SVM-22", needs, &svm_##name)
#define FOREIGN_EVENT_CASE(name, needs)                                                            \
    {                                                                                              \
        "svm." #name ".errors.foreign_event", "An event of another context is refused.",           \
            "CL-SVM-22", needs, command_refuses_foreign_event, .argument = &svm_##name             \
    }
#define FAILED_EVENT_CASE(name)                                                                    \
    {                                                                                              \
        "svm." #name ".errors.failed_event", "A blocking call reports an event that has failed.",  \
            "CL-SVM-22", "svm_coarse", command_refuses_failed_event, .argument = &svm_##name       \
    }
#define EMPTY_CASE(name, function, type)                                                           \
    {"svm." #name ".empty_has_event",                                                              \
     "A command with nothing to do still has its own event, which waits for its list.",            \
     "CL-SVM-18 A-19", "svm_coarse", empty_command,                                                \
     .argument = &(const struct command){function, type, make_subject, enqueue_empty_##name}}

static const struct single_process_case cases[] = {
    EMPTY_CASE(copy, "clEnqueueSVMMemcpy", CL_COMMAND_SVM_MEMCPY),
    EMPTY_CASE(fill, "clEnqueueSVMMemFill", CL_COMMAND_SVM_MEMFILL),
    EMPTY_CASE(free, "clEnqueueSVMFree", CL_COMMAND_SVM_FREE),
    COMMAND_CASES(free, "CL-SVM-11", "svm_coarse", ""),
    COMMAND_CASES(copy, "CL-SVM-13", "svm_coarse", ""),
    COMMAND_CASES(fill, "CL-SVM-14", "svm_coarse", ""),
    COMMAND_CASES(map, "CL-SVM-15", "svm_coarse", ""),
    COMMAND_CASES(unmap, "CL-SVM-15", "svm_coarse", ""),
    COMMAND_CASES(migrate, "CL-SVM-16", "svm_coarse opencl_2_1", " opencl_3_0"),
    FOREIGN_EVENT_CASE(copy, "svm_coarse"),
    FOREIGN_EVENT_CASE(fill, "svm_coarse"),
    FOREIGN_EVENT_CASE(map, "svm_coarse"),
    FOREIGN_EVENT_CASE(unmap, "svm_coarse"),
    FOREIGN_EVENT_CASE(migrate, "svm_coarse opencl_2_1"),
    FAILED_EVENT_CASE(copy),
    FAILED_EVENT_CASE(map),
};
REGISTER_SINGLE_PROCESS_CASES(cases);
