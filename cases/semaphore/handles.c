/* Export and import inside one process. */
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "cases/semaphore/race.h"

enum {
    ROUNDS = 200,
    SYNC_FILE_MILLISECONDS = 10000,
};
#define GATE_SECONDS 0.25

static struct handle *already_signaled(void)
{
    return own_handle(SYNC_FD, -1);
}

static void handle_size(struct fixture *f)
{
    /* Asking for the size may use up a sync_fd's signal, so each try has its own semaphore.
     */
    for (size_t ignored = 0; ignored < 2; ignored++) {
        cl_semaphore_khr source = exportable_semaphore(f, kind_of_case(f));
        await(enqueue_signal(f, ONE(source)));
        size_t size = 0;
        note_call(EXPORT_CALL);
        cl_int code = f->khr->clGetSemaphoreHandleForTypeKHR(source, f->device, kind_of_case(f),
                                                             ignored, NULL, &size);
        if (check_open_code(code, CODES(CL_SUCCESS), CODES(CL_INVALID_VALUE), "A-11",
                            EXPORT_CALL " with no buffer"))
            CHECK_EQ(size, sizeof(int));
    }
    const struct handle *handle = signaled_handle(f, kind_of_case(f));
    if (handle->fd >= 0)
        CHECK(fcntl(handle->fd, F_GETFD) != -1);
}

static void outlives_exporter(struct fixture *f)
{
    for (int round = 0; round < ROUNDS; round++) {
        cl_semaphore_khr source = exportable_semaphore(f, kind_of_case(f));
        cl_event signaled = enqueue_signal(f, ONE(source));
        struct handle *handle = export_handle(f, source, kind_of_case(f));
        await(signaled);
        release_now(source);
        cl_semaphore_khr imported = import_handle(f, handle);
        await(enqueue_wait(f, ONE(imported)));
        release_now(imported);
    }
}

static void in_another_context(struct fixture *f)
{
    const struct fixture *other = another_context(f);
    cl_semaphore_khr source = exportable_semaphore(f, kind_of_case(f));
    for (int round = 0; round < 3; round++) {
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        enqueue_signal(f, ONE_AFTER(source, gate_event(gate)));
        cl_semaphore_khr imported = import_handle(other, export_handle(f, source, kind_of_case(f)));
        bool submitted_early = gate_is_shut(gate);
        cl_event waited = enqueue_wait(other, ONE(imported));
        expect_held(gate, waited, "the wait in the importing context");
        open_gate(gate);
        await(waited);
        if (!submitted_early)
            inconclusive("the signal had run before the wait could be submitted");
    }
}

static void both_directions(struct fixture *f)
{
    cl_semaphore_khr source = exportable_semaphore(f, OPAQUE_FD);
    cl_semaphore_khr sharers[] = {source, import_handle(f, export_handle(f, source, OPAQUE_FD)),
                                  import_handle(f, export_handle(f, source, OPAQUE_FD))};
    CHECK(sharers[1] != source && sharers[2] != source && sharers[1] != sharers[2]);
    for (struct race race = {f, another_queue(f, 0), .laps = MANY_LAPS}; next_lap(&race);) {
        enqueue_signal(f, ONE(sharers[race.lap % 3]));
        race_wait(&race, ONE(sharers[race.lap / 3 % 3]));
    }
}

static void export_keeps_state(struct fixture *f)
{
    cl_semaphore_khr source = exportable_semaphore(f, OPAQUE_FD);
    cl_semaphore_khr early = import_handle(f, export_handle(f, source, OPAQUE_FD));
    CHECK_EQ(payload_of(f, source), 0);
    CHECK_EQ(payload_of(f, early), 0);
    for (int round = 0; round < ROUNDS; round++) {
        await(enqueue_signal(f, ONE(source)));
        cl_semaphore_khr late = import_handle(f, export_handle(f, source, OPAQUE_FD));
        CHECK_EQ(payload_of(f, source), 1);
        CHECK_EQ(payload_of(f, early), 1);
        reports_signaled_import(f, late);
        release_now(late);
        await(enqueue_wait(f, ONE(early)));
        expect_consumed(f, source, "a wait on its importer");
    }
}

static void duplicated(struct fixture *f)
{
    cl_semaphore_khr source = exportable_semaphore(f, OPAQUE_FD);
    struct handle *original = export_handle(f, source, OPAQUE_FD), *copies[3];
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        copies[i] = own_handle(
            OPAQUE_FD, SYSTEM_OK(i ? open("/dev/null", O_RDONLY | O_CLOEXEC) : dup(original->fd)));
    SYSTEM_OK(dup2(original->fd, copies[1]->fd));
    SYSTEM_OK(dup3(original->fd, copies[2]->fd, O_CLOEXEC));
    CHECK_EQ(close(original->fd), 0);
    original->fd = -1;
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        cl_semaphore_khr imported = import_handle(f, copies[i]);
        signal_and_wait(f, source, imported);
        signal_and_wait(f, imported, source);
        release_now(imported);
    }
}

static void import_each_round(struct fixture *f)
{
    cl_semaphore_khr source = exportable_semaphore(f, SYNC_FD);
    for (struct race race = {f, another_queue(f, 0), .laps = MANY_LAPS}; next_lap(&race);) {
        enqueue_signal(f, ONE(source));
        cl_semaphore_khr imported = import_handle(f, export_handle(f, source, SYNC_FD));
        race_wait(&race, ONE(imported));
        release_now(imported);
    }
}

static void reimport_each_round(struct fixture *f)
{
    require_reimport(f);
    cl_semaphore_khr source = exportable_semaphore(f, SYNC_FD);
    cl_semaphore_khr imported = import_handle(f, already_signaled());
    for (struct race race = {f, another_queue(f, 0), .laps = MANY_LAPS}; next_lap(&race);) {
        /* Every other lap replaces a signal that nothing has consumed. */
        if (race.lap % 2)
            reimport_handle(f, imported, NULL, already_signaled());
        enqueue_signal(f, ONE(source));
        reimport_handle(f, imported, NULL, export_handle(f, source, SYNC_FD));
        race_wait(&race, ONE(imported));
    }
}

static void minus_one(struct fixture *f)
{
    for (int round = 0; round < ROUNDS; round++) {
        cl_semaphore_khr imported = import_handle(f, already_signaled());
        reports_signaled_import(f, imported);
        await(enqueue_wait(f, ONE(imported)));
        release_now(imported);
    }
}

static void reimport_minus_one(struct fixture *f)
{
    require_reimport(f);
    cl_semaphore_khr imported = import_handle(f, already_signaled());
    for (int round = 0; round < ROUNDS; round++) {
        await(enqueue_wait(f, ONE(imported)));
        reimport_handle(f, imported, NULL, already_signaled());
        reports_signaled_import(f, imported);
    }
    await(enqueue_wait(f, ONE(imported)));
    if (opencl_predates(f->device, "CL-XSEM-28"))
        return remark("no empty property list was tried: CL-XSEM-28 is newer than the driver");
    reimport_handle(f, imported, (cl_properties[]){0}, already_signaled());
    await(enqueue_wait(f, ONE(imported)));
}

static void shared_by_copy(struct fixture *f)
{
    cl_semaphore_khr source = exportable_semaphore(f, SYNC_FD);
    await(enqueue_signal(f, ONE(source)));
    for (int round = 0; round < ROUNDS; round++) {
        struct handle *handle = export_handle(f, source, SYNC_FD);
        struct handle *copy =
            handle->fd < 0 ? handle : own_handle(SYNC_FD, SYSTEM_OK(dup(handle->fd)));
        expect_consumed(f, source, "the export of a sync_fd");
        cl_semaphore_khr first = import_handle(f, handle), second = import_handle(f, copy);
        bool reported = reports_signaled_import(f, second);
        await(enqueue_signal(f, ONE(source)));
        await(enqueue_wait(f, ONE(first)));
        CHECK_EQ(payload_of(f, source), 1);
        if (reported)
            CHECK_EQ(payload_of(f, second), 1);
        await(enqueue_wait(f, ONE(second)));
        release_now(second);
        release_now(first);
    }
}

/* -1 stands for a sync file that has signaled. */
static bool is_ready(const struct handle *handle, int milliseconds)
{
    struct pollfd file = {handle->fd, POLLIN};
    return handle->fd < 0 || (SYSTEM_OK(poll(&file, 1, milliseconds)) && (file.revents & POLLIN));
}

static void polled(struct fixture *f)
{
    cl_semaphore_khr source = exportable_semaphore(f, SYNC_FD);
    for (int round = 0; round < 3; round++) {
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        enqueue_signal(f, ONE_AFTER(source, gate_event(gate)));
        bool exported_early = gate_is_shut(gate);
        struct handle *handle = export_handle(f, source, SYNC_FD);
        if (is_ready(handle, 20) && gate_is_shut(gate))
            fail_as(FAILURE_ORDER,
                    "the sync_fd (%d) was ready while a user event still held its signal",
                    handle->fd);
        open_gate(gate);
        if (!is_ready(handle, SYNC_FILE_MILLISECONDS))
            fail_case("the sync_fd did not become ready after its signal");
        if (!exported_early)
            inconclusive("the signal had run before it could be exported");
    }
}

#define OPAQUE(name, why, rules, run) FOR_KIND("opaque_fd", OPAQUE_FD, name, why, rules, run)
#define SYNC(name, why, rules, run) FOR_KIND("sync_fd", SYNC_FD, name, why, rules, run)

static const struct single_process_case cases[] = {
    FOR_BOTH_KINDS("handle_size", "An export reports the size of an int, with or without a buffer.",
                   "CL-XSEM-04", handle_size),
    FOR_BOTH_KINDS("outlives_exporter",
                   "A descriptor keeps its signal after its source is released.",
                   "CL-XSEM-08 CL-XSEM-14", outlives_exporter),
    FOR_BOTH_KINDS("in_another_context", "A wait in a second context stays behind the signal.",
                   "CL-XSEM-09 CL-SEM-07", in_another_context),
    OPAQUE("both_directions", "An exporter and two importers act as one semaphore, in any roles.",
           "CL-XSEM-05 CL-XSEM-09", both_directions),
    OPAQUE("export_keeps_state",
           "Exporting, importing and releasing leave the shared payload alone.",
           "CL-XSEM-06 CL-XSEM-05 CL-SEM-16", export_keeps_state),
    OPAQUE("duplicated", "Copies by dup, dup2 and dup3 work after the original is closed.",
           "CL-XSEM-07", duplicated),
    SYNC("import_each_round", "One source is signaled and exported again and again, never early.",
         "CL-XSEM-12 CL-XSEM-17 CL-SEM-18", import_each_round),
    SYNC("reimport_each_round", "A re-import replaces the old payload, consumed or not.",
         "CL-XSEM-18 CL-XSEM-17 CL-XSEM-12", reimport_each_round),
    SYNC("shared_by_copy", "A wait on one import touches neither the source nor another import.",
         "CL-XSEM-11 CL-XSEM-12 CL-XSEM-09 CL-SEM-16", shared_by_copy),
    {"semaphore.sync_fd.polled",
     "An exported sync file is ready to poll after its signal, not before.",
     "CL-XSEM-13 CL-XSEM-14", "semaphore_export_sync_fd", polled},
    {"semaphore.sync_fd.minus_one", "Importing -1 gives a signaled semaphore.", "CL-XSEM-15",
     "semaphore_import_sync_fd", minus_one},
    {"semaphore.sync_fd.reimport_minus_one", "Re-import takes -1, with NULL or empty properties.",
     "CL-XSEM-19 CL-XSEM-28", "semaphore_import_sync_fd", reimport_minus_one},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
