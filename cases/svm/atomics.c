/* Atomics on SVM, between kernels and between a kernel and the host. */
#include <stdatomic.h>

#include "cases/svm/overlap.h"
#include "shared/trace/notes.h"

#define ATOMICS_FILE "svm/atomics.cl"
enum {
    TICKETS = 1 << 19,
    /* A lost update needs one draw to cut into another, which a busy machine makes rare. */
    ENOUGH_OVERTAKES = 200,
    FEWEST_CONTESTS = 8,
    MOST_CONTESTS = 400,
    TURNS = 64,
    KERNEL_PATIENCE = 1 << 30,
};

static atomic_uint *first_word(const struct region *region)
{
    return (atomic_uint *)region->bytes;
}

/* The first word starts at 0, and should end at `final`. */
static void start_count(const struct fixture *f, struct region *region, uint32_t final)
{
    begin_access(f, region, CL_MAP_WRITE);
    *first_word(region) = 0;
    NOTE(wrote, region->bytes, WORD);
    end_access(f, region);
    memcpy(region->model, &final, WORD);
}

static struct range data_of(const struct region *region)
{
    return (struct range){WORD, region->size - WORD};
}

static bool needs_contest(int held, size_t overtakes)
{
    if (overtakes < ENOUGH_OVERTAKES && held == MOST_CONTESTS)
        inconclusive("no ticket was lost, but in %d rounds one side cut into the other's draws "
                     "only %zu times (A-16); try --jobs 1 on an idle machine",
                     held, overtakes);
    return held < FEWEST_CONTESTS || overtakes < ENOUGH_OVERTAKES;
}

static size_t sum_of_words(const struct fixture *f, const struct region *region)
{
    size_t sum = 0;
    begin_access(f, region, CL_MAP_READ);
    for (size_t i = 0; i < region->size / WORD; i++)
        sum += ((const cl_uint *)region->bytes)[i];
    end_access(f, region);
    return sum;
}

static void work_items_draw_tickets(struct fixture *f)
{
    struct region *region = make_region_of(f, f->argument, (1 + TICKETS) * WORD);
    struct region *overtaken = make_region_of(f, f->argument, WORK_ITEMS * WORD);
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "draw_tickets");
    CL_OK(clSetKernelArgSVMPointer(kernel, 3, overtaken->bytes));
    size_t overtakes = 0;
    for (int round = 0; needs_contest(round, overtakes); round++) {
        start_count(f, region, TICKETS);
        struct job job = make_job(f, kernel, region->bytes, TICKETS * WORD);
        CL_OK(clEnqueueNDRangeKernel(f->queue, kernel, 1, NULL, &(size_t){WORK_ITEMS}, &(size_t){1},
                                     0, NULL, NULL));
        transform_bytes(region->model, data_of(region), job.step);
        expect_region(f, region, "after work-items drew tickets from the counter in word 0");
        overtakes += sum_of_words(f, overtaken);
    }
}

/*
 * Each kernel has a transform of its own, so a word tells who drew its ticket. Brings the model up
 * to date, and returns how often one kernel cut into the other's draws.
 */
static size_t trace_draws(const struct fixture *f, struct region *region,
                          const struct transform steps[2])
{
    const uint32_t *words = (const uint32_t *)region->bytes;
    uint32_t *model = (uint32_t *)region->model;
    size_t changes = 0, last = 0;
    begin_access(f, region, CL_MAP_READ);
    for (size_t ticket = 1; ticket <= TICKETS; ticket++) {
        size_t drawer = words[ticket] == model[ticket] * steps[1].multiplier + steps[1].addend;
        model[ticket] = model[ticket] * steps[drawer].multiplier + steps[drawer].addend;
        changes += ticket > 1 && drawer != last;
        last = drawer;
    }
    end_access(f, region);
    /* One kernel after the other makes one change. */
    return changes > 0 ? changes - 1 : 0;
}

static void kernels_draw_tickets(struct fixture *f)
{
    struct fixture *queues[] = {another_queue(f, 0), f};
    struct region *region = make_region_of(f, f->argument, (1 + TICKETS) * WORD);
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "draw_tickets");
    CL_OK(clSetKernelArg(kernel, 3, sizeof(cl_mem), NULL));
    size_t overtakes = 0;
    for (int round = 0; needs_contest(round, overtakes); round++) {
        start_count(f, region, TICKETS);
        struct transform steps[COUNT_OF(queues)];
        for (size_t i = 0; i < COUNT_OF(queues); i++) {
            steps[i] = make_job(f, kernel, region->bytes, TICKETS / 2 * WORD).step;
            launch_one_group(queues[i], kernel);
        }
        CL_OK(clFinish(queues[0]->queue));
        overtakes += trace_draws(f, region, steps);
        expect_region(f, region, "after two kernels drew tickets from the counter in word 0");
    }
}

static void require_shared_atomics(const struct fixture *f)
{
    cl_bitfield wanted = CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES | CL_DEVICE_ATOMIC_ORDER_ACQ_REL;
    if (has(f, "opencl_3_0") && wanted & ~INFO(cl_bitfield, clGetDeviceInfo, f->device,
                                               CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES))
        skip_case("the device lacks acquire and release atomics with the scope of all devices");
}

/* False if the kernel ended, or took too long, without moving the first word on from `value`. */
static bool kernel_moves_on(const struct region *region, uint32_t value, cl_event kernel)
{
    for (double deadline = now() + 2 * GATE_SECONDS; now() < deadline && !has_ended(kernel);)
        if (*first_word(region) != value)
            return true;
    return *first_word(region) != value;
}

static void host_draws_tickets(struct fixture *f)
{
    require_shared_atomics(f);
    cl_kernel kernel = make_modern_kernel(f, ATOMICS_FILE, "draw_tickets");
    struct region *region = make_region_of(f, f->argument, (1 + TICKETS) * WORD);
    size_t overtakes = 0;
    for (int round = 0; needs_contest(round, overtakes); round++) {
        start_count(f, region, TICKETS);
        struct job job = make_job(f, kernel, region->bytes, TICKETS / 2 * WORD);
        cl_event done = launch(f, kernel, WORK_ITEMS);
        CL_OK(clFlush(f->queue));
        kernel_moves_on(region, 0, done);
        for (size_t i = 0, last = 0; i < TICKETS / 2; i++) {
            size_t ticket = atomic_fetch_add(first_word(region), 1) % TICKETS;
            overtakes += i > 0 && ticket != last + 1;
            last = ticket;
            transform_bytes(region->bytes, (struct range){(1 + ticket) * WORD, WORD}, job.step);
        }
        transform_bytes(region->model, data_of(region), job.step);
        expect_region(f, region, "after the host and a kernel drew tickets from word 0");
    }
}

static void publish_while_running(struct fixture *f)
{
    require_shared_atomics(f);
    struct region *region = make_region_of(f, f->argument, WORD + PAGE);
    start_count(f, region, TURNS);
    struct job job =
        make_job(f, make_modern_kernel(f, ATOMICS_FILE, "take_turns"), region->bytes, region->size);
    SET_ARG(job.kernel, 3, (cl_uint)TURNS);
    SET_ARG(job.kernel, 4, (cl_uint)KERNEL_PATIENCE);
    cl_event done = launch(f, job.kernel, 1);
    CL_OK(clFlush(f->queue));
    for (uint32_t turn = 1; turn < TURNS; turn += 2) {
        scribble(f, region, data_of(region));
        *first_word(region) = turn;
        /* Nothing promises that both run at once, so the kernel may be started again. */
        if (!kernel_moves_on(region, turn, done)) {
            await(launch(f, job.kernel, 1));
            CHECK_EQ(*first_word(region), turn + 1);
            inconclusive("the kernel did not run at the same time as the host");
        }
        transform_bytes(region->model, data_of(region), job.step);
        expect_range(region, data_of(region), "after a running kernel released its turn");
    }
    expect_region(f, region, "after the last turn");
}

static const struct single_process_case cases[] = {
    BUFFER_GRAIN_CASES("svm.atomics.one_kernel",
                       "A kernel's work-items never draw the same ticket from one counter.",
                       "CL-SVM-04", work_items_draw_tickets),
    BUFFER_GRAIN_CASES("svm.atomics.two_kernels",
                       "Kernels on two queues never draw the same ticket from one counter.",
                       "CL-SVM-04", kernels_draw_tickets),
    {"svm.atomics.host_and_kernel.fine", "Host and kernel never draw the same ticket.", "CL-SVM-06",
     "svm_fine svm_atomics", host_draws_tickets, .argument = &atomic_grain},
    {"svm.atomics.host_and_kernel.system", "Host and kernel share a counter on the heap.",
     "CL-SVM-06 CL-SVM-07", "svm_system svm_atomics", host_draws_tickets, .argument = &host_memory},
    {"svm.atomics.publish", "Release and acquire pass data to a running kernel and back.",
     "CL-SVM-06", "svm_fine svm_atomics", publish_while_running, .argument = &atomic_grain},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
