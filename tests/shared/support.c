#include "tests/shared/support.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "shared/data/pattern.h"

static size_t open_before;
static uint64_t seed, drawn;

size_t open_descriptors(void)
{
    struct dirent **entries;
    int count = scandir("/proc/self/fd", &entries, NULL, NULL);
    assert_true(count > 0);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count;
}

int begin_counting(void **state)
{
    (void)state;
    const char *chosen = getenv("HANDOFF_TEST_SEED");
    seed = chosen ? strtoull(chosen, NULL, 10) : 1;
    drawn = 0;
    open_before = open_descriptors();
    return 0;
}

int end_counting(void **state)
{
    (void)state;
    struct outcome outcome = {0};
    run_cleanups(&outcome);
    assert_string_equal(outcome.reason, "");
    assert_int_equal(open_descriptors(), open_before);
    return 0;
}

uint64_t any_number(void)
{
    return mix_seed(seed, drawn++);
}

size_t any_below(size_t limit)
{
    return any_number() % limit;
}

void expect_part(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text ? text : "(nothing)", part);
}
