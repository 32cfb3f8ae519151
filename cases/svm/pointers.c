/* Linked lists: pointers stored in SVM, which the host and a kernel both follow and write. */
#include "cases/svm/region.h"

#include "shared/trace/notes.h"

enum {
    REGIONS = 9,
    NODES_PER_REGION = 7,
    NODES = REGIONS * NODES_PER_REGION,
    WALKS = 64,
};

/* As in kernels/svm/words.cl. */
struct node {
    struct node *next;
    uint32_t value;
};

/* Nodes in a seeded order that hops between allocations. */
struct list {
    size_t region_count;
    struct region *regions[REGIONS];
    struct place {
        struct region *region;
        size_t index;
    } order[NODES];
};

static struct node *address_of(struct place place)
{
    return (struct node *)place.region->bytes + place.index;
}

static struct node *model_of(struct place place)
{
    return (struct node *)place.region->model + place.index;
}

static void link_model(const struct list *list)
{
    for (size_t i = 0; i < NODES; i++)
        model_of(list->order[i])->next = i + 1 < NODES ? address_of(list->order[i + 1]) : NULL;
}

static void swap_places(struct list *list, size_t i, size_t j)
{
    struct place kept = list->order[i];
    list->order[i] = list->order[j];
    list->order[j] = kept;
}

static struct list *make_list(const struct fixture *f, size_t region_count)
{
    struct list *list = case_alloc(sizeof *list);
    list->region_count = region_count;
    for (size_t i = 0; i < region_count; i++)
        list->regions[i] = make_region(f);
    for (size_t i = 0; i < NODES; i++) {
        list->order[i] = (struct place){list->regions[i % region_count], 12 * (i / region_count)};
        swap_places(list, i, pick(f, i + 1));
    }
    link_model(list);
    for (size_t i = 0; i < region_count; i++) {
        struct region *region = list->regions[i];
        begin_access(f, region, CL_MAP_WRITE);
        memcpy(region->bytes, region->model, region->size);
        NOTE(obstacle, "it stores addresses in SVM, which would differ in another run");
        end_access(f, region);
    }
    return list;
}

static cl_kernel make_walker(const struct fixture *f)
{
    return make_kernel(f, WORDS_FILE, "walk_and_reverse");
}

/* The array is overwritten as soon as the call returns. */
static void declare(cl_kernel walker, const struct list *list, size_t offset)
{
    void **pointers = case_alloc(list->region_count * sizeof *pointers);
    for (size_t i = 0; i < list->region_count; i++)
        pointers[i] = list->regions[i]->bytes + offset;
    CL_OK(clSetKernelExecInfo(walker, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                              list->region_count * sizeof *pointers, pointers));
    memset(pointers, 0, list->region_count * sizeof *pointers);
}

static void start_walk(const struct fixture *f, cl_kernel walker, struct list *list, cl_event after)
{
    struct job job = make_job(f, walker, address_of(list->order[0]), NODES * WORD);
    launch_after(f, walker, 1, after);
    for (uint32_t i = 0; i < NODES; i++) {
        struct node *node = model_of(list->order[i]);
        node->value = node->value * job.step.multiplier + job.step.addend + 2 * i;
    }
    for (size_t i = 0; i < NODES / 2; i++)
        swap_places(list, i, NODES - 1 - i);
    link_model(list);
}

static void expect_list(const struct fixture *f, const struct list *list)
{
    for (size_t i = 0; i < list->region_count; i++)
        expect_region(f, list->regions[i],
                      case_printf("in allocation %zu of %zu, after a kernel walked the list", i + 1,
                                  list->region_count));
}

static void walk(const struct fixture *f, cl_kernel walker, struct list *list, int times)
{
    for (int i = 0; i < times; i++) {
        start_walk(f, walker, list, NULL);
        expect_list(f, list);
    }
}

static void one_allocation(struct fixture *f)
{
    walk(f, make_walker(f), make_list(f, 1), WALKS);
}

static void walk_declared_at(const struct fixture *f, size_t offset)
{
    struct list *list = make_list(f, REGIONS);
    cl_kernel walker = make_walker(f);
    declare(walker, list, offset);
    walk(f, walker, list, WALKS);
}

static void across_allocations(struct fixture *f)
{
    walk_declared_at(f, 0);
}

static void declared_by_interior(struct fixture *f)
{
    walk_declared_at(f, PAGE + WORD);
    walk_declared_at(f, REGION_SIZE - 1);
}

static void free_list(const struct list *list)
{
    for (size_t i = 0; i < list->region_count; i++)
        release_now(list->regions[i]->bytes);
}

static void set_replaced(struct fixture *f)
{
    struct list *lists[] = {make_list(f, 3), make_list(f, REGIONS), make_list(f, 2)};
    cl_kernel walker = make_walker(f);
    for (int round = 0; round < WALKS; round++) {
        declare(walker, lists[round % COUNT_OF(lists)], 0);
        walk(f, walker, lists[round % COUNT_OF(lists)], 1);
    }
    if (opencl_predates(f->device, "CL-SVM-30"))
        return remark("no earlier set was freed: CL-SVM-30 is newer than the driver");
    declare(walker, lists[2], 0);
    free_list(lists[0]);
    free_list(lists[1]);
    walk(f, walker, lists[2], 1);
}

static void set_taken_at_enqueue(struct fixture *f)
{
    struct list *lists[] = {make_list(f, REGIONS), make_list(f, 2)};
    cl_kernel walker = make_walker(f);
    struct gate *gate = shut_gate(f, GATE_SECONDS);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        declare(walker, lists[i], 0);
        start_walk(f, walker, lists[i], gate_event(gate));
    }
    open_gate(gate);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        expect_list(f, lists[i]);
}

static void set_emptied(struct fixture *f)
{
    struct list *former = make_list(f, 2), *list = make_list(f, 1);
    cl_kernel walker = make_walker(f);
    declare(walker, former, 0);
    CL_OK(clSetKernelExecInfo(walker, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL));
    free_list(former);
    walk(f, walker, list, 1);
}

static void after_migration(struct fixture *f)
{
    struct list *list = make_list(f, REGIONS);
    cl_kernel walker = make_walker(f);
    declare(walker, list, 0);
    for (int round = 0; round < WALKS; round++) {
        for (size_t i = 0; i < REGIONS; i++)
            CL_OK(clEnqueueSVMMigrateMem(f->queue, 1, (const void *[]){list->regions[i]->bytes},
                                         NULL, pick(f, 2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 0, NULL,
                                         NULL));
        walk(f, walker, list, 1);
    }
}

static void through_clone(struct fixture *f)
{
    struct list *list = make_list(f, REGIONS);
    cl_kernel source = make_walker(f);
    declare(source, list, 0);
    cl_kernel clone = MAKE(clCloneKernel, source);
    release_now(source);
    walk(f, clone, list, 2);
}

/* More than a driver's table of arguments or dependencies holds. */
static void many_allocations(struct fixture *f)
{
    enum {
        MANY = 300
    };
    struct region *table = make_region_of(f, f->argument, MANY * sizeof(void *));
    struct region **words = case_alloc(MANY * sizeof *words);
    void **pointers = (void **)table->model;
    for (size_t i = 0; i < MANY; i++) {
        words[i] = make_region_of(f, f->argument, WORD);
        pointers[i] = words[i]->bytes;
    }
    begin_access(f, table, CL_MAP_WRITE);
    memcpy(table->bytes, pointers, table->size);
    end_access(f, table);

    cl_kernel kernel = make_kernel(f, "svm/arguments.cl", "transform_listed");
    CL_OK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, table->size, pointers));
    struct job job = make_job(f, kernel, table->bytes, MANY * WORD);
    launch(f, kernel, WORK_ITEMS);
    for (size_t i = 0; i < MANY; i++) {
        transform_bytes(words[i]->model, whole(words[i]), job.step);
        expect_region(f, words[i], case_printf("in declared allocation %zu of %d", i + 1, MANY));
    }
}

static void system_by_default(struct fixture *f)
{
    walk(f, make_walker(f), make_list(f, REGIONS), WALKS);
}

static void system_enabled_again(struct fixture *f)
{
    cl_kernel walker = make_walker(f);
    for (cl_bool indirect = CL_FALSE; indirect <= CL_TRUE; indirect++) {
        CL_OK(clSetKernelExecInfo(walker, CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
                                  sizeof indirect, &indirect));
    }
    walk(f, walker, make_list(f, REGIONS), 2);
}

#define COARSE(needs, run) "CL-SVM-20 CL-SVM-02", "svm_coarse" needs, run, .argument = &coarse_grain

static const struct single_process_case cases[] = {
    BUFFER_GRAIN_CASES("svm.pointers.one_allocation",
                       "A kernel follows and rewrites pointers within its argument's allocation.",
                       "CL-SVM-02 CL-SVM-19", one_allocation),
    BUFFER_GRAIN_CASES("svm.pointers.across_allocations",
                       "A kernel follows pointers into every declared allocation.",
                       "CL-SVM-02 CL-SVM-20", across_allocations),
    {"svm.pointers.declared_by_interior", "Any pointer into an allocation declares all of it.",
     COARSE("", declared_by_interior)},
    {"svm.pointers.many_allocations", "A kernel reaches each of 300 declared allocations.",
     COARSE("", many_allocations)},
    {"svm.pointers.set_replaced", "Each declaration replaces the last, whose memory may be freed.",
     "CL-SVM-20 CL-SVM-30 CL-SVM-02", "svm_coarse", set_replaced, .argument = &coarse_grain},
    {"svm.pointers.set_taken_at_enqueue", "A held launch keeps the set it was enqueued with.",
     COARSE("", set_taken_at_enqueue)},
    {"svm.pointers.set_emptied", "Size 0 with NULL empties the declared set.", "CL-SVM-30",
     "svm_coarse", set_emptied, .argument = &coarse_grain},
    {"svm.pointers.after_migration", "Stored pointers hold wherever their targets migrate.",
     COARSE(" opencl_2_1", after_migration)},
    {"svm.pointers.through_clone", "A clone reaches the allocations declared on its source.",
     COARSE(" opencl_2_1", through_clone)},
    {"svm.pointers.system_by_default", "Heap memory needs no declaration to be reached.",
     "CL-SVM-07 CL-SVM-02", "svm_system", system_by_default, .argument = &host_memory},
    {"svm.pointers.system_enabled_again", "Reaching heap memory can be turned off and on again.",
     "CL-SVM-07", "svm_system", system_enabled_again, .argument = &host_memory},
};
REGISTER_SINGLE_PROCESS_CASES(cases);
