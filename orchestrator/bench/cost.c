/* What an export and an import cost, by the clock of the worker that makes the calls. */
#include "orchestrator/bench/samples.h"
#include "orchestrator/bench/scripts.h"

enum {
    FEWEST_SAMPLES = 5
};

struct sharing {
    struct actor *exporter, *importer;
    struct samples exports, imports;
};

/* Starting a new message keeps the socket out of what is timed. */
static void start_clock(struct actor *actor)
{
    join(actor);
    take_step(actor, (struct step){OP_LAP});
}

static void stop_clock(struct actor *actor, struct samples *samples)
{
    add_sample(samples, (double)answered_nanoseconds(ask(actor, (struct step){OP_LAP})) / 1e3);
}

static void share_one_frame(struct stage *s, struct sharing *sharing)
{
    struct actor *exporter = sharing->exporter, *importer = sharing->importer;
    const struct brief *brief = s->argument;
    struct memory *frame = allocate(
        exporter, (struct memory_spec){.size = brief->frame_size, .handle = s->test->handle});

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
    discard_memory(s, frame);
}

/* The signal comes first because a sync_fd cannot be exported without one. */
static void share_one_semaphore(struct stage *s, struct sharing *sharing)
{
    (void)s;
    struct actor *exporter = sharing->exporter, *importer = sharing->importer;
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

static void time_sharing(struct stage *s, void (*share_one)(struct stage *, struct sharing *))
{
    const struct brief *brief = s->argument;
    struct sharing *sharing = case_alloc(sizeof *sharing);
    sharing->exporter =
        choose_exporter(s->producer, s->consumer, s->test->scenario->object, s->test->handle);
    sharing->importer = sharing->exporter == s->consumer ? s->producer : s->consumer;

    /* The first warms the drivers up. */
    share_one(s, sharing);
    sharing->exports.count = sharing->imports.count = 0;
    double deadline = now() + brief->seconds;
    while (wants_more(&sharing->exports, FEWEST_SAMPLES, deadline))
        share_one(s, sharing);

    *brief->findings = (struct findings){
        .figures = {percentile(&sharing->exports, 50), percentile(&sharing->imports, 50)},
        .count = sharing->exports.count,
        .exporter = api_names[sharing->exporter->api],
        .importer = api_names[sharing->importer->api],
    };
}

void time_memory_sharing(struct stage *s)
{
    time_sharing(s, share_one_frame);
}

void time_semaphore_sharing(struct stage *s)
{
    time_sharing(s, share_one_semaphore);
}
