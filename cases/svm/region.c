#include "cases/svm/region.h"

#include <sys/param.h>

#include "shared/trace/notes.h"

const struct grain coarse_grain = {CL_MEM_READ_WRITE};
const struct grain fine_grain = {CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER};
const struct grain atomic_grain = {CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER |
                                   CL_MEM_SVM_ATOMICS};
const struct grain host_memory = {.from_malloc = true};

struct region *make_region(const struct fixture *f)
{
    return make_region_of(f, f->argument, REGION_SIZE);
}

static void *allocate_on_host(size_t size)
{
    uintptr_t start = (uintptr_t)case_alloc(size + LARGEST_TYPE);
    return (void *)roundup(start, LARGEST_TYPE);
}

struct region *make_region_of(const struct fixture *f, const struct grain *grain, size_t size)
{
    void *bytes = grain->from_malloc ? allocate_on_host(size) : make_svm(f, grain->flags, size);
    return region_over(f, grain, bytes, size);
}

struct region *region_over(const struct fixture *f, const struct grain *grain, void *bytes,
                           size_t size)
{
    struct region *region = case_alloc(sizeof *region);
    *region = (struct region){grain, bytes, case_alloc(size), size};
    host_writes(f, region);
    return region;
}

struct range whole(const struct region *region)
{
    return (struct range){0, region->size};
}

struct range pick_range(const struct fixture *f, size_t limit, size_t unit)
{
    size_t units = limit / unit;
    size_t near_power = BIT(pick(f, 15)) + pick(f, 3) - 1;
    size_t count = pick(f, 4) ? MAX(1, MIN(near_power, units)) : 1 + pick(f, units);
    size_t starts[] = {0, units - count, pick(f, units - count + 1)};
    size_t way = pick(f, 5);
    return (struct range){starts[MIN(way, 2)] * unit, count * unit};
}

static bool needs_map(const struct region *region)
{
    return !region->grain->from_malloc && !(region->grain->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

void begin_access(const struct fixture *f, const struct region *region, cl_map_flags flags)
{
    if (needs_map(region))
        CL_OK(clEnqueueSVMMap(f->queue, CL_TRUE, flags, region->bytes, region->size, NO_EVENTS));
    else
        CL_OK(clFinish(f->queue));
}

void end_access(const struct fixture *f, const struct region *region)
{
    if (needs_map(region))
        CL_OK(clEnqueueSVMUnmap(f->queue, region->bytes, NO_EVENTS));
    CL_OK(clFinish(f->queue));
}

void scribble(const struct fixture *f, struct region *region, struct range range)
{
    pattern_fill(next_pattern(f), region->model + range.offset, 0, range.size);
    memcpy(region->bytes + range.offset, region->model + range.offset, range.size);
    NOTE(wrote, region->bytes + range.offset, range.size);
}

void host_writes(const struct fixture *f, struct region *region)
{
    begin_access(f, region, CL_MAP_WRITE);
    scribble(f, region, whole(region));
    end_access(f, region);
}

struct job make_job(const struct fixture *f, cl_kernel kernel, void *words, size_t size)
{
    struct job job = {kernel, next_transform(f)};
    CL_OK(clSetKernelArgSVMPointer(kernel, 0, words));
    SET_ARG(kernel, 1, job.step);
    SET_ARG(kernel, 2, (cl_uint)(size / WORD));
    return job;
}

struct job transform_job(const struct fixture *f, const struct region *region, struct range range)
{
    return make_job(f, make_kernel(f, WORDS_FILE, "transform"), region->bytes + range.offset,
                    range.size);
}

void transform_bytes(uint8_t *bytes, struct range range, struct transform step)
{
    uint32_t *words = (uint32_t *)(bytes + range.offset);
    for (size_t n = 0; n < range.size / WORD; n++)
        words[n] = words[n] * step.multiplier + step.addend;
}

cl_event kernel_transforms(const struct fixture *f, struct region *region, struct range range,
                           cl_event after)
{
    struct job job = transform_job(f, region, range);
    transform_bytes(region->model, range, job.step);
    cl_event event = launch_after(f, job.kernel, WORK_ITEMS, after);
    CL_OK(clFlush(f->queue));
    return event;
}

void expect_range_at(const char *source, const struct region *region, struct range range,
                     const char *when)
{
    NOTE(checks_bytes, region->bytes + range.offset, region->model + range.offset, range.size);
    if (memcmp(region->bytes + range.offset, region->model + range.offset, range.size) == 0)
        return;
    size_t wrong = 0, first = range.offset, last = range.offset;
    unsigned found = 0;
    for (size_t at = range.offset; at < range.offset + range.size; at++) {
        /* Read once: a faulty device may still be writing. */
        unsigned byte = region->bytes[at];
        if (byte == region->model[at])
            continue;
        if (wrong++ == 0) {
            first = at;
            found = byte;
        }
        last = at;
    }
    if (wrong == 0)
        fail_with(&(struct evidence){source, FAILURE_DATA},
                  "%s, the allocation was wrong at first, and changed while it was read", when);
    fail_with(&(struct evidence){source, FAILURE_DATA,
                                 .expected = case_printf("0x%02x", region->model[first]),
                                 .actual = case_printf("0x%02x", found)},
              "%s, %zu of the allocation's %zu bytes are wrong, from offset %zu to %zu; the first "
              "is 0x%02x, expected 0x%02x",
              when, wrong, region->size, first, last, found, region->model[first]);
}

void expect_region_at(const char *source, const struct fixture *f, const struct region *region,
                      const char *when)
{
    begin_access(f, region, CL_MAP_READ);
    expect_range_at(source, region, whole(region), when);
    end_access(f, region);
}

void expect_shared(const struct fixture *f, struct region *region, const char *when)
{
    kernel_transforms(f, region, whole(region), NULL);
    expect_region(f, region, case_printf("%s and a kernel over all of it", when));
}

char *after_range(const char *action, struct range range)
{
    return case_printf("after %s of %zu bytes at offset %zu", action, range.size, range.offset);
}
