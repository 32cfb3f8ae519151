/* Faults in OpenCL C's built-in functions, made by redefining them ahead of the source. */
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "layers/faults/opencl/programs.h"

static const struct rewrite {
    enum fault_id fault;
    const char *trigger;
    const char *prelude;
} rewrites[] = {
    {FAULT_ID_cl_devq_child_dropped, "enqueue_kernel", "#define enqueue_kernel(...) CLK_SUCCESS\n"},
    {FAULT_ID_cl_devq_child_dropped_sometimes, "enqueue_kernel",
     "#define enqueue_kernel(...) \\\n"
     "    (get_global_linear_id() % 50 == 49 ? CLK_SUCCESS : enqueue_kernel(__VA_ARGS__))\n"},
    {FAULT_ID_cl_devq_child_runs_twice, "enqueue_kernel",
     "#define enqueue_kernel(...) (enqueue_kernel(__VA_ARGS__), enqueue_kernel(__VA_ARGS__))\n"},
    {FAULT_ID_cl_devq_ignores_offset, "ndrange_1D",
     "#define FAULT_FOURTH(a, b, c, d, ...) d\n"
     "#define FAULT_AT_ZERO(offset, items, group) ndrange_1D(0, items, group)\n"
     "#define ndrange_1D(...) \\\n"
     "    FAULT_FOURTH(__VA_ARGS__, FAULT_AT_ZERO, ndrange_1D, ndrange_1D, 0)(__VA_ARGS__)\n"},
    {FAULT_ID_cl_devq_user_event_born_set, "create_user_event",
     "static clk_event_t fault_set_event(void) {\n"
     "    clk_event_t event = create_user_event();\n"
     "    set_user_event_status(event, CL_COMPLETE);\n"
     "    return event;\n"
     "}\n"
     "#define create_user_event fault_set_event\n"
     "#define set_user_event_status(...) ((void)0)\n"},
    {FAULT_ID_cl_devq_profiling_unwritten, "capture_event_profiling_info",
     "#define capture_event_profiling_info(...) ((void)0)\n"},
    {FAULT_ID_cl_devq_block_query_zero, "get_kernel_work_group_size",
     "#define get_kernel_work_group_size(...) 0u\n"},
    {FAULT_ID_cl_svm_atomics_lose_updates, "atomic_",
     "#undef atomic_inc\n"
     "#undef atomic_add\n"
     "#undef atomic_fetch_add_explicit\n"
     "#define FAULT_ADD(p, n) ({ uint old = *(p); *(p) = old + (n); old; })\n"
     "#define atomic_inc(p) FAULT_ADD(p, 1)\n"
     "#define atomic_add(p, n) FAULT_ADD(p, n)\n"
     "#define atomic_fetch_add_explicit(p, n, ...) ({ \\\n"
     "    __auto_type old = atomic_load_explicit(p, memory_order_relaxed); \\\n"
     "    atomic_store_explicit(p, old + (n), memory_order_relaxed); old; })\n"},
};

bool matches_pattern(const char *text, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        abort();
    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches;
}

bool declares_large_private_array(const char *source)
{
    return matches_pattern(source, "\n +(volatile |private )*[a-z0-9]+ [a-z_]+\\[[0-9]{3,}]");
}

/* Taken to be a block that begins with a call on a program-scope variable. */
static bool has_block_without_captures(const char *source)
{
    for (const char *block = source; (block = strstr(block, "^{")); block++) {
        char argument[64], declaration[80];
        if (sscanf(block, "^{ %*[a-z_](%63[a-z_]", argument) != 1)
            continue;
        snprintf(declaration, sizeof(declaration), "global %s;", argument);
        if (strstr(source, declaration))
            return true;
    }
    return false;
}

const char *faulty_prelude(const char *source)
{
    if (SELECTED(cl_devq_block_needs_capture) && has_block_without_captures(source) &&
        mark_reached())
        return "#error internal compiler error\n";
    if (SELECTED(cl_devq_child_lacks_private_memory) && strstr(source, "enqueue_kernel") &&
        declares_large_private_array(source) && mark_reached())
        return "#define enqueue_kernel(...) CLK_SUCCESS\n";
    for (size_t i = 0; i < sizeof(rewrites) / sizeof(*rewrites); i++)
        if (rewrites[i].fault == selected_fault() && strstr(source, rewrites[i].trigger) &&
            mark_reached())
            return rewrites[i].prelude;
    return NULL;
}
