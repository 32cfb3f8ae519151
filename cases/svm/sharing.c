/* Host and kernels working on the same memory: in turn, side by side, and through atomics. */
#include <stdatomic.h>

#include "cases/svm/region.h"

#define ATOMICS_FILE "svm/atomics.cl"
enum {
    TICKETS = 1 << 19,
    TURNS = 64,
    KERNEL_PATIENCE = 1 << 30,
};

static void alternate(const struct fixture *f, struct region *region)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct range range = pick_range(f, region->size, WORD);
        begin_access(f, region, CL_MAP_WRITE);
        scribble(f, region, pick_range(f, region->size, 1));
        end_access(f, region);
        kernel_transforms(f, region, range, NULL);
        expect_region(f, region, after_range("a host write and a kernel's transform", range));
    }
}

static void in_turn(struct fixture *f)
{
    alternate(f, make_region(f));
}

static void static_data(struct fixture *f)
{
    static cl_uint words[REGION_SIZE / WORD];
    alternate(f, region_over(f, &host_memory, words, sizeof words));
}

static void stack(struct fixture *f)
{
    cl_uint words[REGION_SIZE / WORD];
    expect_shared(f, region_over(f, &host_memory, words, sizeof words),
                  "after a write to the stack");
}

static void two_queues_side_by_side(struct fixture *f)
{
    struct fixture *other = another_queue(f, 0);
    struct region *region = make_region(f);
    for (int round = 0; round < ROUNDS; round++) {
        size_t split = WORD + WORD * pick(f, region->size / WORD - 1);
        cl_event low = kernel_transforms(other, region, (struct range){0, split}, NULL);
        kernel_transforms(f, region, (struct range){split, region->size - split}, NULL);
        await(low);
        expect_region(f, region, case_printf("after two kernels that meet at offset %zu", split));
    }
}

static void host_side_by_side(struct fixture *f)
{
    struct region *region = make_region_of(f, f->argument, KiB(256));
    cl_kernel kernel = make_kernel(f, WORDS_FILE, "transform_even_bytes");
    for (int round = 0; round < 64; round++) {
        struct job job = make_job(f, kernel, region->bytes, region->size);
        cl_event done = launch(f, kernel, WORK_ITEMS);
        CL_OK(clFlush(f->queue));
        for (size_t at = 0; at < region->size; at += 2) {
            region->model[at] = region->model[at] * job.step.multiplier + job.step.addend;
            region->bytes[at + 1] = ++region->model[at + 1];
        }
        await(done);
        expect_range(region, whole(region),
                     "after a kernel wrote the even bytes and the host the odd");
    }
}

static atomic_uint *first_word(const struct region *region)
{
    return (atomic_uint *)region->bytes;
}

/* The first word starts at 0, and should end at `final`. */
static struct region *counted_region(const struct fixture *f, size_t words, uint32_t final)
{
    struct region *region = make_region_of(f, f->argument, (1 + words) * WORD);
    begin_access(f, region, CL_MAP_WRITE);
    *first_word(region) = 0;
    end_access(f, region);
    memcpy(region->model, &final, WORD);
    return region;
}

static struct range data_of(const struct region *region)
{
    return (struct range){WORD, region->size - WORD};
}

static void kernels_draw_tickets(struct fixture *f)
{
    struct fixture *other = another_queue(f, 0);
    for (int round = 0; round < 8; round++) {
        struct region *region = counted_region(f, TICKETS, TICKETS);
        struct job job = make_job(f, make_kernel(f, WORDS_FILE, "draw_tickets"), region->bytes,
                                  TICKETS / 2 * WORD);
        struct gate *gate = shut_gate(f, GATE_SECONDS);
        cl_event theirs = launch_after(other, job.kernel, WORK_ITEMS, gate_event(gate));
        launch_after(f, job.kernel, WORK_ITEMS, gate_event(gate));
        CL_OK(clFlush(other->queue));
        CL_OK(clFlush(f->queue));
        open_gate(gate);
        await(theirs);
        transform_bytes(region->model, data_of(region), job.step);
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
    for (int round = 0; round < 8; round++) {
        struct region *region = counted_region(f, TICKETS, TICKETS);
        struct job job = make_job(f, kernel, region->bytes, TICKETS / 2 * WORD);
        cl_event done = launch(f, kernel, WORK_ITEMS);
        CL_OK(clFlush(f->queue));
        kernel_moves_on(region, 0, done);
        for (int i = 0; i < TICKETS / 2; i++) {
            size_t ticket = atomic_fetch_add(first_word(region), 1) % TICKETS;
            transform_bytes(region->bytes, (struct range){(1 + ticket) * WORD, WORD}, job.step);
        }
        transform_bytes(region->model, data_of(region), job.step);
        expect_region(f, region, "after the host and a kernel drew tickets from word 0");
    }
}

static void publish_while_running(struct fixture *f)
{
    require_shared_atomics(f);
    struct region *region = counted_region(f, PAGE / WORD, TURNS);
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

static const struct solo_case cases[] = {
    {"svm.sharing.in_turn.coarse", "Host and kernels agree at every map and unmap.",
     "CL-SVM-03 CL-SVM-19", "svm_coarse", in_turn, .argument = &coarse_grain},
    {"svm.sharing.in_turn.fine", "Host and kernels agree with no mapping.", "CL-SVM-05 CL-SVM-19",
     "svm_fine", in_turn, .argument = &fine_grain},
    {"svm.sharing.in_turn.system", "Kernels work on memory from malloc.", "CL-SVM-07", "svm_system",
     in_turn, .argument = &host_memory},
    {"svm.sharing.static_data", "Kernels work on the program's own data.", "CL-SVM-07",
     "svm_system", static_data},
    {"svm.sharing.stack", "Kernels work on the host's stack.", "CL-SVM-07", "svm_system", stack},
    EVERY_GRAIN_CASES("svm.sharing.two_queues",
                      "Kernels on two queues write different parts of one allocation at once.",
                      "CL-SVM-04", two_queues_side_by_side),
    {"svm.sharing.alternate_bytes.fine", "Host and kernel write neighbouring bytes at once.",
     "CL-SVM-05", "svm_fine", host_side_by_side, .argument = &fine_grain},
    {"svm.sharing.alternate_bytes.system", "Host and kernel write neighbouring heap bytes at once.",
     "CL-SVM-05 CL-SVM-07", "svm_system", host_side_by_side, .argument = &host_memory},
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
REGISTER_SOLO_CASES(cases);
