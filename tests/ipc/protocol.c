/* Steps and answers, as plain data. */
#include <string.h>

#include "ipc/protocol.h"
#include "tests/shared/support.h"

static void read_as_truth(void *answer)
{
    answered_truth(*(struct answer *)answer);
}

static void an_answer_is_read_only_as_its_own_type(void **state)
{
    (void)state;
    assert_int_equal(answered_bytes((struct answer){ANSWER_BYTES, .bytes = GiB(5)}), GiB(5));
    for (enum answer_type type = 0; type < ANSWER_TYPE_COUNT; type++) {
        struct outcome outcome = {0};
        bool read = attempt(read_as_truth, &(struct answer){type}, &outcome);
        assert_int_equal(read, type == ANSWER_TRUTH);
        assert_int_equal(outcome.suite_error, !read);
        assert_null(strstr(outcome.reason, "(null)"));
    }
}

static void a_received_answer_must_be_in_range(void **state)
{
    (void)state;
    assert_true(answer_is_well_formed(&(struct answer){ANSWER_TRUTH, .count = 1}, ANSWER_TRUTH));
    assert_false(answer_is_well_formed(&(struct answer){ANSWER_TRUTH, .count = 2}, ANSWER_TRUTH));
    assert_false(answer_is_well_formed(&(struct answer){ANSWER_COUNT, .count = 1}, ANSWER_TRUTH));
    assert_false(answer_is_well_formed(
        &(struct answer){ANSWER_LAYOUT, .layout = LAYOUT_RELATION_COUNT}, ANSWER_LAYOUT));
}

#define IMAGE(...)                                                                                 \
    {                                                                                              \
        OP_CREATE_MEMORY, .count = 1, .memory.image = { __VA_ARGS__ }                              \
    }

static void a_flawed_step_is_named_by_its_field(void **state)
{
    (void)state;
    static const struct {
        const char *field;
        struct step step;
    } trials[] = {
        {"op", {OP_COUNT}},
        {"context", {OP_FINISH, .context = CONTEXT_COUNT}},
        {"queue", {OP_FINISH, .queue = QUEUE_COUNT}},
        {"duty", {OP_IMPORT_MEMORY, .count = 1, .duty = IMPORT_DUTY_COUNT}},
        {"duty", {OP_CREATE_MEMORY, .count = 1, .duty = MUST_REFUSE}},
        {"number of objects", {OP_SIGNAL}},
        {"number of objects", {OP_SIGNAL, .count = STEP_OBJECTS + 1}},
        {"number of objects", {OP_CREATE_PART, .count = 1}},
        {"object id", {OP_WAIT, .count = 2, .objects = {1, OBJECT_LIMIT}}},
        {"handle id", {OP_SEND, .handle = OBJECT_LIMIT}},
        {"queue to follow", {OP_FOLLOW, .leader = QUEUE_COUNT}},
        {"descriptor number", {OP_RENUMBER, .fd_number = UINT32_MAX}},
        {"handle type", {OP_MAKE_HANDLE, .made.type = HANDLE_OPAQUE_FD}},
        {"handle type", {OP_CREATE_MEMORY, .count = 1, .memory.handle = HANDLE_SYNC_FD}},
        {"handle type", {OP_CREATE_SYNC, .count = 1, .sync = {OBJECT_TIMELINE, HANDLE_SYNC_FD}}},
        {"handle type", {OP_IMPORT_SYNC, .count = 1, .sync = {OBJECT_FENCE, HANDLE_TYPE_COUNT}}},
        {"kind of object", {OP_CREATE_SYNC, .count = 1, .sync.kind = OBJECT_BUFFER}},
        {"permission", {OP_IMPORT_MEMORY, .count = 1, .memory.host = PERMISSION_COUNT}},
        {"route", {OP_READ, .count = 1, .access = {ROUTE_COUNT, .size = 4}}},
        {"habit", {OP_ADOPT_HABITS, .habits.family = FAMILY_COUNT}},
        {"usage", {OP_CREATE_MEMORY, .count = 1, .memory.usage = USAGE_COUNT}},
        {"hand-over layout", {OP_CREATE_MEMORY, .count = 1, .memory.handover = HANDOVER_COUNT}},
        {"kind of content",
         {OP_WRITE, .count = 1, .access = {.size = 4, .content.strokes = {{CONTENT_KIND_COUNT}}}}},
        {"size", {OP_READ, .count = 1, .access.size = LONGEST_ACCESS + 1}},
        {"image shape", {OP_QUERY_IMAGE}},
        {"image shape", IMAGE(IMAGE_SHAPE_COUNT)},
        {"number of channels", IMAGE(IMAGE_2D, {3, 8}, 1, 1, 1)},
        {"channel width", IMAGE(IMAGE_2D, {4, 64}, 1, 1, 1)},
        {"format", IMAGE(IMAGE_2D, {4, 8, .depth = true}, 1, 1, 1)},
        {"mip level", IMAGE(IMAGE_2D, {4, 8}, 1, 1, 1, .level = DEEPEST_LEVEL + 1)},
        {"channel type", IMAGE(IMAGE_2D, {4, 8, CHANNEL_TYPE_COUNT}, 1, 1, 1)},
        {"image size", IMAGE(IMAGE_2D, {4, 8}, 1, 0, 1)},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const char *flaw = step_flaw(&trials[i].step);
        assert_string_equal(flaw ? flaw : "none", trials[i].field);
    }
    struct step sound = IMAGE(IMAGE_2D, {4, 8}, 1, 1, 1);
    assert_null(step_flaw(&sound));
    memset(&sound.memory.dedicated, 2, 1);
    assert_non_null(step_flaw(&sound));
}

/* The sanitizers watch both functions. */
static void any_bytes_are_flawed_or_printable(void **state)
{
    (void)state;
    static const struct step samples[] = {
        IMAGE(IMAGE_2D, {4, 8}, 1, 1, 1),
        {OP_WRITE, .count = 1, .access = {.size = 4, .content.current.generation = 1}},
        {OP_CREATE_SYNC, .count = 1, .sync.kind = OBJECT_FENCE},
    };
    size_t rounds = 100000, sound = 0;
    for (size_t round = 0; round < rounds; round++) {
        struct step step = samples[any_below(COUNT_OF(samples))];
        if (any_below(2))
            step.op = any_below(OP_COUNT);
        for (size_t changes = any_below(4); changes > 0; changes--)
            ((uint8_t *)&step)[any_below(sizeof step)] = any_below(2) ? any_below(8) : any_number();
        if (step_flaw(&step))
            continue;
        char words[256];
        step_describe(&step, NULL, words, sizeof words);
        assert_null(strstr(words, "(null)"));
        sound++;
    }
    assert_in_range(sound, rounds / 10, rounds - rounds / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(an_answer_is_read_only_as_its_own_type),
        COUNTED_TEST(a_received_answer_must_be_in_range),
        COUNTED_TEST(a_flawed_step_is_named_by_its_field),
        COUNTED_TEST(any_bytes_are_flawed_or_printable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
