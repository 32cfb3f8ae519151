#include "tests/results/scratch.h"

#include <libxml/parser.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/report/formats.h"
#include "orchestrator/results/expectations.h"
#include "orchestrator/results/reader.h"
#include "shared/catalogue/catalogue.h"
#include "tests/fuzz/mutate.h"

/* The page treats the cases that this version knows differently. */
static const struct single_process_case known[] = {
    {"svm.fill", "A case of the sample.", "CL-SVM-14"}};
REGISTER_SINGLE_PROCESS_CASES(known);

static struct input input;
static struct problem problem;

static void assert_both_happened(size_t accepted, size_t rounds)
{
    printf("%zu accepted\n", accepted);
    assert_in_range(accepted, rounds / 20, rounds - rounds / 20);
}

static char *render(void (*write)(const struct merged *, FILE *), const struct merged *merged)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    write(merged, out);
    assert_int_equal(fclose(out), 0);
    return text;
}

static void check_reports(const struct merged *merged)
{
    char *html = render(write_html, merged), *junit = render(write_junit, merged);
    assert_null(strstr(html, "<hostile"));
    assert_null(strstr(junit, "<hostile"));
    xmlDoc *tree = xmlReadDoc(BAD_CAST junit, NULL, NULL, 0);
    assert_non_null(tree);
    xmlFreeDoc(tree);
    free(html);
    free(junit);
}

/* Bytes seldom mutate into valid JSON of the wrong shape, so this swaps whole values. */
static void swap_a_value(json_t *container)
{
    static const char *const values[] = {
        "null", "true", "-1", "0",         "9223372036854775807",           "1e308",
        "\"\"", "[]",   "{}", "[7, null]", "\"<hostile>\\u0001\\uffff]]>\""};
    void *entry = json_object_iter(container);
    for (uint64_t skipped = random_below(json_object_size(container)); skipped > 0; skipped--)
        entry = json_object_iter_next(container, entry);
    size_t index = random_below(json_array_size(container));
    json_t *child = entry ? json_object_iter_value(entry) : json_array_get(container, index);
    if (json_object_size(child) + json_array_size(child) > 0 && random_below(3)) {
        swap_a_value(child);
        return;
    }
    json_t *value = json_loads(values[random_below(COUNT_OF(values))], JSON_DECODE_ANY, NULL);
    if (entry)
        json_object_iter_set_new(container, entry, value);
    else
        json_array_set_new(container, index, value);
}

static void put_reshaped(const char *sample)
{
    FILE *out = fopen(RESULTS_FILE, "w");
    for (const char *line = sample; *line; line = strchr(line, '\n') + 1) {
        json_t *record = json_loads(line, JSON_DISABLE_EOF_CHECK, NULL);
        if (random_below(4) == 0)
            swap_a_value(record);
        json_dumpf(record, out, JSON_COMPACT);
        fputc('\n', out);
        json_decref(record);
    }
    fclose(out);
}

static void results_are_reported_or_refused(void **state)
{
    (void)state;
    static const char *const words[] = {"\n", "\"",         "\\u0000", "\\ud800", "<hostile>",
                                        "-",  "9999999999", "[[[[",    "%s%n",    NULL};
    const char *sample = text_of_file(FORMAT_1 "/" RESULTS_FILE);
    assert_in_range(strlen(sample), 1, INPUT_CAPACITY / 2);
    size_t rounds = fuzz_start(1000), accepted = 0, open_before = count_descriptors();
    for (size_t round = 0; round < rounds; round++) {
        if (round % 2) {
            put_reshaped(sample);
        } else {
            mutate(&input, sample, strlen(sample), words);
            put_bytes(RESULTS_FILE, input.bytes, input.size);
        }
        struct merged merged;
        problem.text[0] = '\0';
        if (merged_load(&merged, (const char *[]){"."}, 1, NULL, &problem)) {
            check_reports(&merged);
            accepted++;
        } else {
            assert_int_not_equal(problem.text[0], '\0');
        }
        merged_free(&merged);
    }
    assert_int_equal(count_descriptors(), open_before);
    assert_both_happened(accepted, rounds);
}

static void expectations_are_used_or_refused(void **state)
{
    (void)state;
    static const char *const words[] = {
        "\n",  "\r\n", ",",     "#",       "\"",   " ", "\xef\xbb\xbf", "Crash",     "\\", "\\d",
        "\\w", "(",    ")",     "(?:",     "[",    "]", "[^",           "[:alpha:]", "*",  "+",
        "?",   "|",    "{2,9}", "{99999}", "%s%n", NULL};
    static const char baseline[] = "# why\napi.a,Fail\r\n\n svm.b , timeout # rule\n\"c\",Crash,";
    static const char patterns[] =
        "# why\n^api\\.(a|b)+$\r\n\nsize_\\d{1,3}[km\\-]?\n.*image.* # slow";
    size_t rounds = fuzz_start(3000), accepted = 0, open_before = count_descriptors();
    for (size_t round = 0; round < rounds; round++) {
        enum expectation_file kind = round % 3;
        const char *sample = kind == EXPECT_BASELINE ? baseline : patterns;
        mutate(&input, sample, strlen(sample), words);
        put_bytes("list", input.bytes, input.size);

        struct expectations *expectations = expectations_new();
        if (expectations_load(expectations, kind, "list", &problem))
            accepted++;
        else
            assert_memory_equal(problem.text, "list:", strlen("list:"));
        json_t *record = case_record("api.a", "fail");
        assert_int_not_equal(expectations_judge(expectations, record), VERDICT_OK);
        if (expectations_skip_reason(expectations, "api.a"))
            assert_int_equal(kind, EXPECT_SKIPS);
        json_decref(record);
        expectations_free(expectations);
    }
    assert_int_equal(count_descriptors(), open_before);
    assert_both_happened(accepted, rounds);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(results_are_reported_or_refused),
        SCRATCH_TEST(expectations_are_used_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
