#include "shared/text.h"
#include "tests/shared/support.h"

static void expect_json(json_t *string, const char *text)
{
    assert_non_null(string);
    assert_string_equal(json_string_value(string), text);
    json_decref(string);
}

static void valid_text_is_kept_and_the_rest_escaped(void **state)
{
    (void)state;
    expect_json(json_text("caf\xc3\xa9 \"\\\n"), "caf\xc3\xa9 \"\\\n");
    expect_json(json_text("a\xff b\n"), "a\\377 b\n");
    expect_json(json_hex("\x00\x7f\xff", 3), "007fff");
    expect_json(json_hex("", 0), "");
}

static void any_bytes_make_a_string(void **state)
{
    (void)state;
    for (int trial = 0; trial < 2000; trial++) {
        char bytes[32] = "";
        for (size_t left = any_below(sizeof bytes); left > 0; left--)
            bytes[left - 1] = (char)(1 + any_below(255));
        json_t *string = json_text(bytes);
        assert_true(json_is_string(string));
        json_decref(string);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        COUNTED_TEST(valid_text_is_kept_and_the_rest_escaped),
        COUNTED_TEST(any_bytes_make_a_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
