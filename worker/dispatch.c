#include "worker/dispatch.h"

#include <inttypes.h>

#include "shared/data/image/painting.h"
#include "shared/trace/notes.h"
#include "worker/bench.h"
#include "worker/compare.h"
#include "worker/descriptor_numbers.h"
#include "worker/handles.h"

static enum api chosen_api;
static int lent_mailbox;

void choose_api(enum api api)
{
    chosen_api = api;
}

const struct api_operations *worker_api(void)
{
#define OPERATIONS(id, ...) &OPERATIONS_OF_##id,
    static const struct api_operations *const operations[API_COUNT] = {EACH_API(OPERATIONS)};
#undef OPERATIONS
    return operations[chosen_api];
}

static void reset(const struct step *step)
{
    (void)step;
    const struct handler *handlers = worker_api()->handlers;
    for (uint32_t context = 0; context < CONTEXT_COUNT; context++) {
        handlers[OP_FINISH].act(&(struct step){OP_FINISH, context});
        if (handlers[OP_ADOPT_HABITS].act)
            handlers[OP_ADOPT_HABITS].act(&(struct step){OP_ADOPT_HABITS, context, .habits = {0}});
    }
    destroy_all_objects();
    empty_mailbox();
}

static void plan_exit(const struct step *step)
{
    (void)step;
    this_worker.runs_exit_handlers = true;
}

static void destroy_objects(const struct step *step)
{
    for (uint32_t i = 0; i < step->count; i++)
        object_destroy(step, step->objects[i]);
}

static void send_to_mailbox(const struct step *step)
{
    if (lent_mailbox == -1)
        suite_error("was told to send a handle, and lent no mailbox");
    send_handle(step, lent_mailbox);
}

/* The steps that are the same for every API. */
static const struct handler common_handlers[OP_COUNT] = {
    [OP_RESET] = {reset},
    [OP_PLAN_EXIT] = {plan_exit},
    [OP_SEND] = {send_to_mailbox},
    [OP_DESTROY] = {destroy_objects},
    [OP_RECEIVE] = {receive_handle},
    [OP_DUPLICATE] = {hold_duplicate},
    [OP_MAKE_HANDLE] = {make_handle},
    [OP_POLL_HANDLE] = {.answer = poll_handle},
    [OP_HANDLE_FLAGS] = {.answer = report_handle_flags},
    [OP_HANDLE_NUMBER] = {.answer = report_handle_number},
    [OP_HANDLE_FILE] = {.answer = report_handle_file},
    [OP_HANDLE_SIZE] = {.answer = report_handle_size},
    [OP_RENUMBER] = {.answer = renumber_handle},
    [OP_PLANT_FILE] = {.answer = plant_file},
    [OP_ATTACH_SYNC_FILE] = {attach_to_dma_buf},
    [OP_EXTRACT_SYNC_FILE] = {extract_from_dma_buf},
    [OP_COUNT_MAPPINGS] = {.answer = count_shared_mappings},
    [OP_COUNT_FDS] = {.answer = count_descriptors},
    [OP_CHECK] = {.answer = compare_readout},
    [OP_LAP] = {.answer = report_lap},
    [OP_MAKE_STREAM] = {make_stream},
    [OP_SEND_DATA] = {send_data},
    [OP_RECEIVE_DATA] = {receive_data},
};

const struct handler *find_handler(enum op op)
{
    const struct handler *choices[] = {&worker_api()->handlers[op], &common_handlers[op]};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i]->act || choices[i]->answer)
            return choices[i];
    return NULL;
}

/* A driver that crashed on such an access would be blamed for it. */
static void require_access_within_object(const struct step *step)
{
    const struct access *access = &step->access;
    const struct memory_spec spec = worker_api()->describe_memory(step).spec;
    if (access->offset > spec.size || access->size > spec.size - access->offset)
        suite_error("the script accessed %" PRIu64 " bytes at byte %" PRIu64
                    " of #%u, which has %" PRIu64,
                    access->size, access->offset, step->objects[0], spec.size);
    if (is_image(&spec) && access->size != packed_size(&spec.image))
        suite_error("the script accessed other than the whole of image #%u", step->objects[0]);
    for (size_t age = 0; age <= EARLIER_PATTERNS; age++)
        if (!area_lies_within(access->content.strokes[age].area, &spec.image))
            suite_error("the script named an area outside #%u", step->objects[0]);
}

static struct answer serve_step(const struct step *step)
{
    const char *flaw = step_flaw(step);
    if (flaw)
        suite_error("received a step with an invalid %s", flaw);
    const struct step_kind *kind = &step_kinds[step->op];
    if (kind->argument == ARGUMENT_ACCESS && step->count > 0)
        require_access_within_object(step);

    const struct handler *handler = find_handler(step->op);
    if (!handler)
        suite_error("the script asked %s to %s", api_titles[chosen_api], op_name(step->op));
    NOTE(step, op_name(step->op));
    struct answer answer = {ANSWER_NONE};
    if (handler->answer)
        answer = handler->answer(step);
    else
        handler->act(step);
    require_answer_type(&answer, kind->answer);
    if (handler->answer)
        NOTE(answered);
    return answer;
}

void serve_batch(void *batch)
{
    struct batch *work = batch;
    lent_mailbox = work->mailbox;
    for (size_t i = 0; i < work->count; i++) {
        const struct step *step = &work->steps[i];
        this_worker.progress->step = i;
        note_call("");
        work->answer = serve_step(step);
        if (i + 1 == work->count || step[1].context != step->context)
            worker_api()->flush(step);
    }
}
