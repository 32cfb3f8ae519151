/* Properties of generated scripts, on ends that offer whatever each test says. */
#include <stdlib.h>
#include <string.h>

#include "orchestrator/explore/generator/generate.h"
#include "orchestrator/explore/series.h"
#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/syntax.h"
#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "tests/shared/support.h"

#define WRAPS(function) __asm__("__wrap_" #function)

static unsigned offered_handles;

bool offered(const struct end *end, enum object_kind object, enum handle_type handle,
             const char *ability) WRAPS(end_offers);
bool has_anything(const struct end *end, const char *capability) WRAPS(end_has);
const char *no_obstacle(const struct end *one, const struct end *other, enum handle_type handle)
    WRAPS(why_ends_cannot_share);

bool offered(const struct end *end, enum object_kind object, enum handle_type handle,
             const char *ability)
{
    const struct api_traits *api = &api_traits[end->api];
    return offered_handles & BIT(handle) && handle_carries(handle, object) &&
           (strcmp(ability, "export") == 0 ? api->exports : api->objects) & BIT(object);
}

bool has_anything(const struct end *end, const char *capability)
{
    (void)end, (void)capability;
    return true;
}

const char *no_obstacle(const struct end *one, const struct end *other, enum handle_type handle)
{
    (void)one, (void)other, (void)handle;
    return NULL;
}

static struct end *find_end(enum side side, enum api api)
{
    static struct end ends[API_COUNT];
    (void)side;
    ends[api] = (struct end){api, BIT(SIDE_COUNT) - 1, .device = json_true()};
    return &ends[api];
}

static struct series *new_series(uint64_t seed, unsigned handles)
{
    struct series *series = must_alloc(sizeof *series);
    series->find_end = find_end;
    series->seed = seed;
    offered_handles = handles;
    return series;
}

/* From its text, with a model of its own, which was never taken back. */
static void expect_sound(const struct script *generated)
{
    char *text = script_text(generated);
    struct refusal refusal;
    struct script *script = parse_script(text, strlen(text), &refusal);
    if (!script)
        fail_msg("line %u: %s, in\n%s", refusal.line, refusal.reason, text);
    struct walk walk = {model_new(script, find_end, 0)};
    if (!walk_script(&walk) || walk.model->unsupported[0])
        fail_msg("%s%s, in\n%s", walk.model->refusal.reason, walk.model->unsupported, text);
    for (size_t payload = 1; payload <= PAYLOAD_LIMIT; payload++)
        if (walk.model->memories[payload].unread)
            fail_msg("a write is never read, in\n%s", text);
    free(walk.model);
    script_free(script);
    free(text);
}

static void scripts_are_valid_and_supported(void **state)
{
    (void)state;
    const unsigned offers[] = {~0U, BIT(HANDLE_OPAQUE_FD), BIT(HANDLE_DMA_BUF),
                               BIT(HANDLE_SYNC_FD)};
    for (size_t i = 0; i < COUNT_OF(offers); i++) {
        struct series *series = new_series(i, offers[i]);
        for (size_t count = 0; count < 60; count++) {
            struct script *script = next_in_series(series);
            assert_non_null(script);
            expect_sound(script);
            script_free(script);
        }
        free(series);
    }
}

static void ends_that_share_nothing_give_no_script(void **state)
{
    (void)state;
    struct series *series = new_series(1, 0);
    assert_null(next_in_series(series));
    free(series);
}

static uint64_t digest_of_series(uint64_t seed)
{
    struct series *series = new_series(seed, ~0U);
    uint64_t digest = 0;
    for (size_t count = 0; count < 20; count++) {
        struct script *script = next_in_series(series);
        char *text = script_text(script);
        digest = mix_seed_text(digest, text);
        free(text);
        script_free(script);
    }
    free(series);
    return digest;
}

static void the_seed_decides_the_scripts(void **state)
{
    (void)state;
    uint64_t first = digest_of_series(5);
    assert_int_not_equal(digest_of_series(6), first);
    assert_int_equal(digest_of_series(5), first);
}

static void steering_meets_more_pairs_in_as_many_lines(void **state)
{
    (void)state;
    struct series *steered = new_series(3, ~0U), *blind = new_series(3, ~0U);
    size_t lines = 0;
    for (size_t count = 0; count < 100; count++) {
        struct script *script = next_in_series(steered);
        lines += script->length;
        script_free(script);
    }
    for (size_t blind_lines = 0; blind_lines < lines;) {
        struct script *script = generate_script(find_end, blind->drafts++);
        if (!script)
            continue;
        const struct features features = features_of(script);
        add_pairs(&blind->pairs, &features);
        blind_lines += script->length;
        script_free(script);
    }
    assert_true(pair_coverage_of(&steered->pairs).pairs > pair_coverage_of(&blind->pairs).pairs);
    free(steered);
    free(blind);
}

static bool is_set(const struct instruction *line, const struct field *field)
{
    static const struct instruction blank;
    return memcmp((const char *)line + field->offset, (const char *)&blank + field->offset,
                  field->size) != 0;
}

/* A new instruction or option fails here until the generator knows it, or it is listed. */
static void every_instruction_and_option_is_generated(void **state)
{
    (void)state;
    /* They share nothing, only advise, or go through a list that a driver gives. */
    bool verbs[VERB_COUNT] = {
        [DO_REQUIRE] = true,
        [DO_PRIVATE] = true,
        [DO_TRANSMIT] = true,
        [DO_IMPORT_BOGUS] = true,
        [DO_NOTE_USAGE] = true,
        [DO_EXPECT_USAGE] = true,
        [DO_OPTIONAL] = true,
        [DO_EXPECT_UNOFFERED] = true,
        [DO_EACH_MEMORY_TYPE] = true,
        [DO_EACH_MODIFIER] = true,
        [DO_EXPECT_QUERY_REFUSALS] = true,
    };
    bool options[FIELD_COUNT] = {[FIELD_END] = true, [FIELD_MODIFIER] = true};
    offered_handles = ~0U;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        struct script *script = generate_script(find_end, seed);
        for (size_t i = 0; script && i < script->length; i++) {
            const struct instruction *line = &script->instructions[i];
            const struct syntax syntax = syntax_of(line->verb);
            verbs[line->verb] = true;
            for (enum field_id id = 0; id < FIELD_COUNT; id++)
                options[id] |= has_field(syntax.allowed, id) && is_set(line, &fields[id]);
        }
        script_free(script);
    }
    for (enum verb verb = 0; verb < VERB_COUNT; verb++) {
        if (!verbs[verb])
            fail_msg("no script has %s", verb_word(verb));
        for (enum field_id id = 0; id < FIELD_COUNT; id++)
            if (has_field(syntax_of(verb).allowed, id) && !options[id])
                fail_msg("no script has the option %s", fields[id].key);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(scripts_are_valid_and_supported),
        COUNTED_TEST(ends_that_share_nothing_give_no_script),
        COUNTED_TEST(the_seed_decides_the_scripts),
        COUNTED_TEST(steering_meets_more_pairs_in_as_many_lines),
        COUNTED_TEST(every_instruction_and_option_is_generated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
