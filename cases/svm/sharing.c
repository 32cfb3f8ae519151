/* Host and kernels working on the same memory: in turn, and side by side. */
#include "cases/svm/region.h"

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
};
REGISTER_SOLO_CASES(cases);
