#include <string.h>

#include "orchestrator/ends/transcript.h"
#include "tests/shared/support.h"

static const char producer[] = "producer", consumer[] = "consumer";

static void steps_read_as_a_few_words(void **state)
{
    (void)state;
    static const struct {
        struct step step;
        const char *words;
    } trials[] = {
        {{OP_STALL, .stall.nanoseconds = 8000000}, "stall 8 ms"},
        {{OP_CREATE_MEMORY, .count = 1, .objects = {1}, .memory.size = 7}, "allocate #1 (7 bytes)"},
        {{OP_CREATE_SYNC, .count = 1, .objects = {2}, .sync.kind = OBJECT_FENCE},
         "create #2 (fence)"},
        {{OP_WRITE, .count = 1, .objects = {1}}, "write #1 (poison)"},
        {{OP_WRITE, .count = 1, .objects = {1},
          .access = {BY_COPY, .content.current.generation = 3}},
         "write #1 (generation 3, by copy)"},
        {{OP_READ, .queue = QUEUE_SECOND, .count = 1, .objects = {1}, .access.route = BY_MAP},
         "read #1 (by map) on queue 2"},
        {{OP_WAIT, .queue = QUEUE_OUT_OF_ORDER, .count = 2, .objects = {4, 5}},
         "wait #4 #5 out of order"},
        {{OP_SIGNAL, .count = 1, .objects = {4}, .values = {1ULL << 32}},
         "signal #4 (value 4294967296)"},
        {{OP_WAIT, .count = 2, .objects = {4, 5}, .values = {7, 9}}, "wait #4 #5 (values 7 9)"},
        {{OP_POLL_STALL}, ""},
        {{OP_STALL}, ""},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        char words[128];
        step_describe(&trials[i].step, NULL, words, sizeof words);
        assert_string_equal(words, trials[i].words);
    }
}

static void every_op_has_a_name_and_fits_any_buffer(void **state)
{
    (void)state;
    for (enum op op = 0; op < OP_COUNT; op++) {
        struct step step = {op, .count = STEP_OBJECTS};
        if (step_kinds[op].printing == PRINTED_WITH_VALUES)
            step.values[1] = any_number();
        char whole[256];
        assert_non_null(op_name(op));
        step_describe(&step, NULL, whole, sizeof whole);
        for (size_t size = 1; size <= strlen(whole) + 1; size++) {
            char *cut = case_alloc(size);
            step_describe(&step, NULL, cut, size);
            assert_string_equal(cut, case_printf("%.*s", (int)size - 1, whole));
        }
    }
}

static void add(const char *role, enum op op, object_id object)
{
    transcript_add(role, &(struct step){op, .count = 1, .objects = {object}});
}

static void expect_line(const json_t *lines, size_t index, const char *text)
{
    assert_true(index < json_array_size(lines));
    assert_string_equal(json_string_value(json_array_get(lines, index)), text);
}

static void a_line_is_one_turn_and_bookkeeping_takes_none(void **state)
{
    (void)state;
    add(consumer, OP_DESTROY, 9);
    transcript_clear();
    add(producer, OP_RELEASE, 1);
    add(consumer, OP_POLL_STALL, 0);
    add(producer, OP_SIGNAL, 2);
    add(consumer, OP_WAIT, 2);

    json_t *lines = transcript_lines();
    assert_int_equal(json_array_size(lines), 2);
    expect_line(lines, 0, "producer: release #1, signal #2");
    expect_line(lines, 1, "consumer: wait #2");
    json_decref(lines);
}

static void a_long_case_keeps_its_latest_steps_and_counts_the_rest(void **state)
{
    (void)state;
    const size_t steps = 1000;
    transcript_clear();
    for (size_t id = 1; id <= steps; id++)
        add(id % 2 ? producer : consumer, OP_WAIT, id);

    json_t *lines = transcript_lines();
    size_t kept = json_array_size(lines) - 1;
    expect_line(lines, 0, case_printf("(%zu earlier steps)", steps - kept));
    for (size_t line = 1, id = steps - kept + 1; line <= kept; line++, id++)
        expect_line(lines, line, case_printf("%s: wait #%zu", id % 2 ? producer : consumer, id));
    json_decref(lines);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(steps_read_as_a_few_words),
        COUNTED_TEST(every_op_has_a_name_and_fits_any_buffer),
        COUNTED_TEST(a_line_is_one_turn_and_bookkeeping_takes_none),
        COUNTED_TEST(a_long_case_keeps_its_latest_steps_and_counts_the_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
