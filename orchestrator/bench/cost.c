/* What an export and an import cost, by the clock of the worker that makes the calls. */
#include "orchestrator/bench/samples.h"
#include "orchestrator/bench/scripts.h"

enum {
    FEWEST_SAMPLES = 5
};

struct sharing {
    struct process *exporter, *importer;
    struct samples exports, imports;
};

static void start_clock(struct process *process)
{
    start_lap(process->builder->live, process->party.process);
}

static void stop_clock(struct process *process, struct samples *samples)
{
    add_sample(samples,
               (double)lap_nanoseconds(process->builder->live, process->party.process) / 1e3);
}

static void share_one_frame(struct builder *b, struct sharing *sharing)
{
    struct process *exporter = sharing->exporter, *importer = sharing->importer;
    const struct brief *brief = b->argument;
    struct memory *frame = allocate(exporter, brief->frame_size);

    start_clock(exporter);
    struct handle *handle = export_memory(frame);
    stop_clock(exporter, &sharing->exports);
    pass_handle(handle, importer);
    start_clock(importer);
    import_memory(importer, frame, handle);
    stop_clock(importer, &sharing->imports);

    acquire(exporter, frame);
    write_pattern(exporter, frame);
    pass_memory(exporter, importer, frame);
    discard_memory(b, frame);
}

/* The signal comes first because a sync_fd cannot be exported without one. */
static void share_one_semaphore(struct builder *b, struct sharing *sharing)
{
    (void)b;
    struct process *exporter = sharing->exporter, *importer = sharing->importer;
    struct sync *original = create_exportable(exporter);
    signal_sync(exporter, original, 0);

    start_clock(exporter);
    struct handle *handle = export_sync(original);
    stop_clock(exporter, &sharing->exports);
    pass_handle(handle, importer);
    start_clock(importer);
    struct sync *imported = import_sync(importer, handle);
    stop_clock(importer, &sharing->imports);

    wait_sync(importer, imported, 0);
    finish(importer);
    destroy_sync(imported);
    finish(exporter);
    destroy_sync(original);
}

static void time_sharing(struct builder *b, void (*share_one)(struct builder *, struct sharing *))
{
    const struct brief *brief = b->argument;
    struct sharing *sharing = case_alloc(sizeof *sharing);
    sharing->exporter =
        choose_exporter(b->producer, b->consumer, b->test->scenario->object, b->test->handle);
    sharing->importer = sharing->exporter == b->consumer ? b->producer : b->consumer;

    /* The first warms the drivers up. */
    share_one(b, sharing);
    sharing->exports.count = sharing->imports.count = 0;
    double deadline = now() + brief->seconds;
    while (wants_more(&sharing->exports, FEWEST_SAMPLES, deadline))
        share_one(b, sharing);

    *brief->findings = (struct findings){
        .figures = {percentile(&sharing->exports, 50), percentile(&sharing->imports, 50)},
        .count = sharing->exports.count,
        .exporter = api_names[sharing->exporter->api],
        .importer = api_names[sharing->importer->api],
    };
}

void time_memory_sharing(struct builder *b)
{
    time_sharing(b, share_one_frame);
}

void time_semaphore_sharing(struct builder *b)
{
    time_sharing(b, share_one_semaphore);
}
