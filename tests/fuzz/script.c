/* No text crashes the parser or the model, and whatever is read prints as text that reads alike. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/syntax.h"
#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "tests/fuzz/mutate.h"

#include <cmocka.h>

static struct input sample, input;
static struct {
    size_t parsed, valid;
} counts;

static void try_text(const char *text, size_t size)
{
    struct refusal refusal;
    struct script *script = parse_script(text, size, &refusal);
    if (!script) {
        assert_true(refusal.reason[0]);
        return;
    }
    counts.parsed++;
    counts.valid += check_script(script, &refusal);

    char *printed = script_text(script);
    struct script *again = parse_script(printed, strlen(printed), &refusal);
    if (!again)
        fail_msg("line %u: %s, in\n%s", refusal.line, refusal.reason, printed);
    char *reprinted = script_text(again);
    assert_string_equal(printed, reprinted);
    free(printed);
    free(reprinted);
    script_free(script);
    script_free(again);
}

static void mutated_bytes(void **state)
{
    (void)state;
    static const char *const words[] = {"\nend\n", "\nrepeat 3\n", "\r",         "=", "@", "/", ",",
                                        "#",       " 0 ",          "4294967296", "G", "x", NULL};
    size_t rounds = fuzz_start(1500);
    for (size_t round = 0; round < rounds; round++) {
        mutate(&input, sample.bytes, sample.size, words);
        try_text(input.bytes, input.size);
    }
    assert_in_range(counts.parsed, 1, rounds - 1);
}

/* Bytes seldom mutate into another instruction, so this moves whole ones about and swaps verbs. */
static void scramble(struct script *script)
{
    struct instruction *lines = script->instructions;
    struct instruction *one = &lines[random_below(script->length)];
    struct instruction *other = &lines[random_below(script->length)], kept = *one;
    uint64_t how = random_below(4);
    if (how == 0) {
        *one = *other;
        *other = kept;
    } else if (how == 1) {
        one->who.process = (process_id)(1 + random_below(script->process_count));
    } else if (how == 2) {
        one->names[0] = (name_id)(1 + random_below(script->name_count));
    } else {
        one->verb = (enum verb)random_below(VERB_COUNT);
        one->other = other->who;
        one->target = other->names[0];
        if (one->verb == DO_IMAGE)
            one->memory.image.shape = IMAGE_2D;
    }
}

static void scrambled_instructions(void **state)
{
    (void)state;
    size_t rounds = fuzz_start(1500);
    counts.parsed = counts.valid = 0;
    for (size_t round = 0; round < rounds; round++) {
        struct script *script = parse_script(sample.bytes, sample.size, &(struct refusal){0});
        assert_non_null(script);
        for (uint64_t changes = 1 + random_below(2); changes > 0; changes--)
            scramble(script);
        char *text = script_text(script);
        try_text(text, strlen(text));
        free(text);
        script_free(script);
    }
    assert_in_range(counts.valid, 1, counts.parsed - 1);
}

int main(void)
{
    FILE *file = fopen(SAMPLE, "re");
    if (!file)
        return EXIT_FAILURE;
    sample.size = fread(sample.bytes, 1, sizeof sample.bytes, file);
    fclose(file);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mutated_bytes),
        cmocka_unit_test(scrambled_instructions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
