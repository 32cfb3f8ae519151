#include "tests/results/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int enter_scratch(void **state)
{
    char *folder = strdup("/tmp/handoff-test-XXXXXX");
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int leave_scratch(void **state)
{
    int result = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

void put_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void put_text(const char *path, const char *text)
{
    put_bytes(path, text, strlen(text));
}

const char *text_of_file(const char *path)
{
    static char text[MiB(1)];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    assert_true(feof(file));
    fclose(file);
    return text;
}

void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in '%.2000s'", part, text);
}

struct run_description plain_run(void)
{
    return (struct run_description){
        .version = "1", .seed = UINT64_MAX, .repeat = 1, .fraction = 1, .fraction_start = 1};
}

json_t *case_record(const char *name, const char *status)
{
    return json_pack("{ss ss ss ss sf s[] sb}", "type", "case", "name", name, "status", status,
                     "reason", "", "seconds", 0.25, "rules", "emulated", false);
}
