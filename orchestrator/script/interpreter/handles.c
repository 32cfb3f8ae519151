/* Making descriptors, moving them about, and what they must be like. */
#include <fcntl.h>
#include <inttypes.h>

#include "orchestrator/script/interpreter/parts.h"

static struct answer inspect(struct interpreter *it, const struct instruction *in, enum op op)
{
    return ask(it, in->who, (struct step){op, .handle = in->names[0]});
}

static void derive_handle(struct interpreter *it, const struct instruction *in, enum op op)
{
    struct step step = step_for(op, in);
    step.handle = in->target;
    take_step(it, in->who, step);
}

void perform_export(struct interpreter *it, const struct instruction *in)
{
    const struct object *handle = &it->expected->object;
    struct step step = step_for(is_memory(handle->kind) ? OP_EXPORT_MEMORY : OP_EXPORT_SYNC, in);
    step.handle = in->target;
    step.as_opaque_fd = is_memory(handle->kind) && handle->handle != spec_of(it, handle)->handle;
    take_step(it, in->who, step);
}

void perform_attach_sync_file(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who,
              (struct step){OP_ATTACH_SYNC_FILE, .count = 1, .objects = {in->target},
                            .handle = in->names[0]});
}

void perform_extract_sync_file(struct interpreter *it, const struct instruction *in)
{
    derive_handle(it, in, OP_EXTRACT_SYNC_FILE);
}

void perform_dup(struct interpreter *it, const struct instruction *in)
{
    derive_handle(it, in, OP_DUPLICATE);
}

void perform_send(struct interpreter *it, const struct instruction *in)
{
    send_id(it, in->who, in->other, in->names[0]);
}

void perform_import(struct interpreter *it, const struct instruction *in)
{
    (is_memory(it->expected->object.kind) ? perform_memory_import : perform_sync_import)(it, in);
}

void perform_close(struct interpreter *it, const struct instruction *in)
{
    destroy_id(it, in->who, in->names[0]);
}

void perform_minus_one(struct interpreter *it, const struct instruction *in)
{
    take_step(it, in->who,
              (struct step){OP_MAKE_HANDLE, .handle = in->names[0], .made.type = HANDLE_SYNC_FD});
}

/* Readiness may lag the signaller's own status a little, but once seen it stays. */
void perform_poll(struct interpreter *it, const struct instruction *in)
{
    const struct expected *expected = it->expected;
    uint64_t seconds = expected->satisfied ? 0 : expected->finished ? 2 : 1000000;
    const struct step step = {OP_POLL_HANDLE, .handle = in->names[0],
                              .timeout = seconds * 1000000000};
    if (!answered_truth(ask(it, in->who, step)))
        fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, unless_cited(it, "CL-XSEM-13")),
                  "%s polls the sync_fd %s, and finds it pending %s", title_of(it, in->who),
                  object_title(it, in->names[0]),
                  expected->satisfied ? "again" : "after its signal has finished");
}

void perform_renumber(struct interpreter *it, const struct instruction *in)
{
    int number = answered_fd_number(
        ask(it, in->who,
            (struct step){OP_RENUMBER, .handle = in->names[0], .fd_number = (uint32_t)in->number}));
    if (number < (int)in->number)
        remark("the high number was %d, the last that ulimit -n allows", number);
}

void perform_expect_distinct(struct interpreter *it, const struct instruction *in)
{
    int numbers[STEP_OBJECTS];
    for (size_t i = 0; i < in->count; i++) {
        numbers[i] = answered_fd_number(
            ask(it, in->who, (struct step){OP_HANDLE_NUMBER, .handle = in->names[i]}));
        for (size_t j = 0; j < i; j++)
            if (numbers[i] == numbers[j] && numbers[i] != -1)
                fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, NULL),
                          "two exports gave the same descriptor");
    }
}

void perform_expect_cloexec(struct interpreter *it, const struct instruction *in)
{
    int flags = answered_fd_flags(inspect(it, in, OP_HANDLE_FLAGS));
    if (flags == -1 || flags & FD_CLOEXEC)
        return;
    if (api_of(it, in->who) == API_VULKAN)
        fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, NULL),
                  "the exported descriptor is not close-on-exec");
    advise("the exported descriptor is not close-on-exec, which OpenCL does not promise (A-07)");
}

void perform_expect_size(struct interpreter *it, const struct instruction *in)
{
    uint64_t least = spec_of(it, &it->expected->object)->size;
    int64_t size = answered_bytes(inspect(it, in, OP_HANDLE_SIZE));
    if (size < (int64_t)least)
        fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, "VK-XMEM-16"),
                  "lseek gives %" PRId64 " as the size of a dma_buf of %" PRIu64 " bytes", size,
                  least);
}

static struct step flawed_import(const struct interpreter *it, const struct instruction *in)
{
    const struct object *handle = &it->expected->object;
    struct step step = {OP_IMPORT_SYNC, .count = 1, .objects = {REFUSED_OBJECT},
                        .handle = in->names[0], .duty = MUST_REFUSE};
    if (in->flaw == FLAW_TYPE) {
        step.sync = (struct sync_spec){handle->kind, handle->handle};
        return step;
    }
    step.op = OP_IMPORT_MEMORY;
    step.memory = *spec_of(it, handle);
    if (in->flaw == FLAW_FLAGS)
        step.memory.kernels = MAY_NOT_ACCESS;
    else if (in->flaw == FLAW_SIZE)
        step.memory.size = 0;
    else
        step.memory.image =
            (struct image_spec){IMAGE_2D, {4, 8, CHANNEL_UNORM}, .height = 1, .slices = 1};
    /* Only its exporter treats a udmabuf apart. */
    step.memory.udmabuf = false;
    return step;
}

void perform_expect_refusal(struct interpreter *it, const struct instruction *in)
{
    uint64_t file = answered_file(inspect(it, in, OP_HANDLE_FILE));
    take_step(it, in->who, flawed_import(it, in));
    if (answered_file(inspect(it, in, OP_HANDLE_FILE)) != file)
        fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, NULL),
                  "the %s's driver refused an import, and closed the application's descriptor",
                  it->processes[in->who.process].name);
}

struct bogus_import {
    struct interpreter *it;
    const struct instruction *in;
};

static void import_bogus(void *argument)
{
    struct interpreter *it = ((struct bogus_import *)argument)->it;
    const struct instruction *in = ((struct bogus_import *)argument)->in;
    enum handle_type type = in->memory.handle;
    struct step import = {OP_IMPORT_SYNC, .count = 1, .objects = {REFUSED_OBJECT},
                          .handle = PASSING_HANDLE};
    if (is_memory(in->kind.value)) {
        import.op = OP_IMPORT_MEMORY;
        import.duty = MUST_REFUSE;
        import.memory = (struct memory_spec){.size = KiB(64), .handle = type};
    } else {
        import.sync = (struct sync_spec){in->kind.value, type, .bogus = true};
    }
    take_step(
        it, in->who,
        (struct step){OP_MAKE_HANDLE, .handle = PASSING_HANDLE, .made = {type, .bogus = true}});
    take_step(it, in->who, import);
    join(it, in->who.process);
}

/* No case may insist on this (U-07), so whatever goes wrong, a crash included, is a warning. */
void perform_import_bogus(struct interpreter *it, const struct instruction *in)
{
    struct outcome outcome = {0};
    join_all(it);
    attempt(import_bogus, &(struct bogus_import){it, in}, &outcome);
    drop_gathered(it);

    struct worker *worker = give_up_worker(it, in->who.process);
    worker_reap(worker, 0);
    /* The import breaks a rule on purpose, so a layer's report of that is no news. */
    worker->log.misuse[0] = '\0';
    if (outcome.status == STATUS_SKIP)
        skip_case("%s", outcome.reason);
    if (outcome.suite_error)
        suite_error("%s", outcome.reason);
    if (outcome.status != STATUS_PASS)
        advise("%s", outcome.reason);
}
