/* The parts of `reproduce` that work on text alone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "orchestrator/reproduce/loops.h"
#include "orchestrator/reproduce/paragraphs.h"
#include "orchestrator/reproduce/source.h"
#include "shared/catalogue/check.h"
#include "shared/printing.h"
#include "shared/trace/literal.h"

static int tidy_up(void **state)
{
    (void)state;
    run_cleanups(&(struct outcome){0});
    return 0;
}

static void paragraphs_that_nothing_names_are_dropped(void **state)
{
    (void)state;
    const char *source =
        "#pragma first\n\n"
        "/* Used by another. */\nint helper(void)\n{\n    int x;\n\n    return 1;\n}\n\n"
        "#define HELP 2\n\n"
        "int help(void) { return HELP; }\n\n"
        "#ifdef WIDE\nint lonely;\n\nint lonelier;\n#endif\n\n"
        "EXPANDS_TO(anything)\n\n"
        "kernel void wanted(void) { helper(); }\n";
    assert_string_equal(
        used_paragraphs(source, "make(\"wanted\")"),
        "#pragma first\n\n"
        "/* Used by another. */\nint helper(void)\n{\n    int x;\n\n    return 1;\n}\n\n"
        "#ifdef WIDE\nint lonely;\n\nint lonelier;\n#endif\n\n"
        "EXPANDS_TO(anything)\n\n"
        "kernel void wanted(void) { helper(); }\n");
}

/* Carries out the text as the compiled program would, giving each letter with its process's. */
static const char *unroll(const char *text, char process, FILE *out)
{
    while (*(text += strspn(text, " \n")) && *text != '}') {
        const char *body = strchr(text, '\n');
        if (strncmp(text, "for", 3) == 0) {
            for (long rounds = strtol(strchr(text, '<') + 1, NULL, 10); rounds > 0; rounds--)
                text = unroll(body, process, out);
        } else if (strncmp(text, "if", 2) == 0) {
            assert_int_equal(process, '?');
            text = unroll(body, text[strlen("if (turn_of(")], out);
        } else {
            fprintf(out, "%c%c", process, *text++);
        }
    }
    return text + (*text == '}');
}

static void loops_do_what_the_statements_did(void **state)
{
    (void)state;
    static const char *const processes[] = {"P", "Q"}, *const lines[] = {"a\n", "b\n", "c\n"};
    enum {
        COUNT = 400
    };
    unsigned seed = 1;
    for (int trial = 0; trial < 100; trial++) {
        struct passage passages[COUNT];
        char expected[2 * COUNT + 1] = "";
        for (size_t i = 0, period = 1; i < COUNT; i++) {
            period = rand_r(&seed) % 40 ? period : 1 + (size_t)rand_r(&seed) % 12;
            const char *line = lines[rand_r(&seed) % 3];
            passages[i] = i >= period && rand_r(&seed) % 30
                              ? passages[i - period]
                              : (struct passage){processes[rand_r(&seed) % 2], line, line};
            expected[2 * i] = *passages[i].process;
            expected[2 * i + 1] = *passages[i].text;
        }
        const char *text = lay_out(passages, COUNT);
        struct capture done;
        unroll(text, '?', capture_start(&done));
        char *actual = capture_finish(&done);
        assert_string_equal(actual, expected);
        assert_non_null(strstr(text, "for ("));
        free(actual);
    }
}

static void a_literal_holds_any_bytes(void **state)
{
    (void)state;
    static const char bytes[] = "\"\\\n\0007?\?/$`\377";
    struct capture literal;
    print_string_literal(capture_start(&literal), bytes, sizeof bytes - 1);
    char *text = capture_finish(&literal);
    assert_string_equal(text, "\"\\\"\\\\\\n\\0007?\\?/\\044\\140\\377\"");
    free(text);
}

static void a_drivers_words_stay_in_the_comment(void **state)
{
    (void)state;
    const char *source = source_of(&(struct program){case_alloc(sizeof(struct recording))},
                                   (struct source_form){"*/ boom(); /*/\n\033[2J?\?/\n*\\\n/ \r"});
    assert_ptr_equal(strstr(source, "*/"), strstr(source, "*/\n#define _GNU_SOURCE"));
    assert_true(strstr(source + 1, "/*") == NULL ||
                strstr(source + 1, "/*") > strstr(source, "*/"));
    assert_null(strstr(source, "?\?"));
    assert_null(strpbrk(source, "\033\r"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(paragraphs_that_nothing_names_are_dropped, tidy_up),
        cmocka_unit_test_teardown(loops_do_what_the_statements_did, tidy_up),
        cmocka_unit_test(a_literal_holds_any_bytes),
        cmocka_unit_test_teardown(a_drivers_words_stay_in_the_comment, tidy_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
