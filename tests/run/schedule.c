/* Random plans, taken by lanes in a random order. */
#include "orchestrator/run/schedule.h"

#include <stdlib.h>

#include "tests/cli/harness.h"

enum {
    MOST_CASES = 40,
    MOST_REPEATS = 3,
    MOST_LANES = 6,
    ROUNDS = 2000,
};

static struct test_case cases[MOST_CASES];

static struct plan random_plan(void)
{
    struct plan plan = {calloc(MOST_CASES, sizeof *plan.cases), random_below(MOST_CASES + 1),
                        1 + random_below(MOST_REPEATS)};
    unsigned pair = 0;
    for (size_t i = 0; i < plan.count; i++) {
        pair = random_below(4) ? pair : random_below(API_COUNT * API_COUNT);
        cases[i] = (struct test_case){.producer = pair / API_COUNT,
                                      .consumer = pair % API_COUNT,
                                      .arrangement = random_below(ARRANGEMENT_COUNT)};
        plan.cases[i] = &cases[i];
        if (random_below(4) == 0)
            plan_settle(&plan, i, random_below(plan.repeats));
    }
    return plan;
}

static void every_open_job_is_given_once(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        struct plan plan = random_plan();
        struct schedule schedule = schedule_new(&plan, MOST_LANES);
        struct stretch *places[MOST_LANES] = {0};
        int given[MOST_CASES][MOST_REPEATS] = {{0}};
        struct job job;
        for (unsigned lanes = 1 + random_below(MOST_LANES); lanes > 0;) {
            unsigned lane = random_below(lanes);
            if (schedule_next(&schedule, &places[lane], &job))
                given[job.test - cases][job.repeat]++;
            else
                places[lane] = places[--lanes];
        }
        for (size_t i = 0; i < plan.count; i++)
            for (uint32_t repeat = 0; repeat < plan.repeats; repeat++)
                assert_int_equal(given[i][repeat], !plan_is_settled(&plan, i, repeat));
        schedule_free(&schedule);
        plan_free(&plan);
    }
}

static void one_lane_keeps_the_order(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        struct plan plan = random_plan();
        struct schedule schedule = schedule_new(&plan, 1);
        struct stretch *place = NULL;
        const struct test_case *previous = cases;
        for (struct job job; schedule_next(&schedule, &place, &job); previous = job.test)
            assert_true(job.test >= previous);
        schedule_free(&schedule);
        plan_free(&plan);
    }
}

static void lanes_keep_to_the_workers_that_they_have(void **state)
{
    (void)state;
    const struct test_case to_opencl = {.consumer = API_OPENCL},
                           to_vulkan = {.consumer = API_VULKAN};
    const struct test_case *order[] = {&to_opencl, &to_opencl, &to_vulkan, &to_vulkan};
    struct plan plan = {order, COUNT_OF(order), 3};
    struct schedule schedule = schedule_new(&plan, API_COUNT);
    struct stretch *places[API_COUNT] = {0};
    struct job job;
    for (unsigned turn = 0; turn < plan.count * plan.repeats; turn++) {
        assert_true(schedule_next(&schedule, &places[turn % API_COUNT], &job));
        assert_int_equal(job.test->consumer, turn % API_COUNT);
    }
    schedule_free(&schedule);
}

static size_t lanes_given_crowds(uint32_t repeats)
{
    const struct test_case plain = {0}, third = {.arrangement = THIRD_EXPORTS},
                           chain = {.consumer = API_VULKAN,
                                    .scenario = &(struct scenario){.crowded = true}};
    const struct test_case *order[] = {&plain, &third, &plain, &chain, &third};
    struct plan plan = {order, COUNT_OF(order), repeats};
    struct schedule schedule = schedule_new(&plan, MOST_LANES);
    struct stretch *places[MOST_LANES] = {0};
    unsigned crowded = 0;
    struct job job;
    for (unsigned turn = 0; turn < plan.count * repeats * MOST_LANES; turn++)
        if (schedule_next(&schedule, &places[turn % MOST_LANES], &job) && job.test != &plain)
            crowded |= BIT(turn % MOST_LANES);
    schedule_free(&schedule);
    return __builtin_popcount(crowded);
}

static void one_lane_takes_the_crowded_cases_unless_they_are_many(void **state)
{
    (void)state;
    assert_int_equal(lanes_given_crowds(3), 1);
    assert_true(lanes_given_crowds(1000) > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_open_job_is_given_once),
        cmocka_unit_test(one_lane_keeps_the_order),
        cmocka_unit_test(lanes_keep_to_the_workers_that_they_have),
        cmocka_unit_test(one_lane_takes_the_crowded_cases_unless_they_are_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
