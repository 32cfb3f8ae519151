#include "cases/interop/habit_sets.h"

#define HABITS(...) (&(const struct habits){__VA_ARGS__})
#define SUBMIT2 .submit = FORM_2
#define BARRIER2 .barrier = FORM_2
#define NARROW .masks = MASKS_NARROW
#define SEVERAL .batches = BATCHES_SEVERAL
#define APART .batches = BATCHES_APART
#define COMPUTE .family = FAMILY_COMPUTE
#define TRANSFER .family = FAMILY_TRANSFER
#define OPTIMAL .layouts = LAYOUTS_OPTIMAL
#define DYNAMIC .rendering = RENDERING_DYNAMIC

const struct variant habit_sets[] = {
    {"defaults", HABITS(0)},
    {"submit2_barrier2_narrow_optimal_dynamic",
     HABITS(SUBMIT2, BARRIER2, NARROW, OPTIMAL, DYNAMIC)},
    {"submit2_barrier2_optimal", HABITS(SUBMIT2, BARRIER2, OPTIMAL)},
    {"narrow_several_optimal", HABITS(NARROW, SEVERAL, OPTIMAL)},
    {"submit2_barrier2_several_dynamic", HABITS(SUBMIT2, BARRIER2, SEVERAL, DYNAMIC)},
    {"narrow_apart", HABITS(NARROW, APART)},
    {"barrier2_apart_optimal_dynamic", HABITS(BARRIER2, APART, OPTIMAL, DYNAMIC)},
    {"submit2_narrow_apart_dynamic", HABITS(SUBMIT2, NARROW, APART, DYNAMIC)},
    {"compute_submit2_narrow_optimal", HABITS(COMPUTE, SUBMIT2, NARROW, OPTIMAL)},
    {"compute_barrier2_several", HABITS(COMPUTE, BARRIER2, SEVERAL)},
    {"compute_narrow_apart", HABITS(COMPUTE, NARROW, APART)},
    {"transfer_narrow_optimal", HABITS(TRANSFER, NARROW, OPTIMAL)},
    {"transfer_submit2_barrier2_narrow_several",
     HABITS(TRANSFER, SUBMIT2, BARRIER2, NARROW, SEVERAL)},
    {"transfer_barrier2_apart_optimal", HABITS(TRANSFER, BARRIER2, APART, OPTIMAL)},
    {NULL},
};

const struct variant submission_sets[] = {
    {"several", HABITS(SEVERAL)},
    {"apart", HABITS(APART)},
    {"submit2", HABITS(SUBMIT2)},
    {"submit2_apart", HABITS(SUBMIT2, APART)},
    {NULL},
};

void adopt_habit_set(struct builder *b)
{
    const struct habits *habits = b->argument;
    give_habits(b->producer, *habits);
    give_habits(b->consumer, *habits);
}
