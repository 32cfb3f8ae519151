/* Faults in teardown and exit. */
#include "layers/faults/opencl/faults.h"

static void exit_handler(void)
{
    if (INJECT(cl_exit_crashes))
        crash();
    if (INJECT(cl_exit_hangs))
        hang();
}

static cl_int release_context(cl_context context)
{
    if (INJECT(cl_teardown_crashes))
        crash();
    if (INJECT(cl_teardown_hangs))
        hang();
    return next.clReleaseContext(context);
}

void install_teardown(cl_icd_dispatch *table)
{
    table->clReleaseContext = release_context;
    if (SELECTED(cl_exit_crashes) || SELECTED(cl_exit_hangs))
        at_process_exit(exit_handler);
}
