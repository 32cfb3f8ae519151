#include "tests/cli/harness.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define JOURNAL "out/results.jsonl"
#define OUTPUT "output.txt"

enum {
    POLL_MICROSECONDS = 2000,
    PATIENCE_SECONDS = 60, /* only a test that is failing waits so long */
};

static char scratch[64];
static char *last_output;
static json_t *last_records;

static void prepare_environment(void)
{
    char program[] = PROGRAM, *path;
    assert_true(asprintf(&path, "%s:%s", dirname(program), getenv("PATH")) > 0);
    setenv("PATH", path, true);
    free(path);
    expect_status(0, "handoff list 'interop.vk-vk.buffer.opaque_fd.one_way*'");
    last_output[strcspn(last_output, "\n")] = '\0';
    setenv("CASE", last_output, true);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

int enter_scratch(void **state)
{
    (void)state;
    static bool prepared;
    snprintf(scratch, sizeof scratch, "/tmp/handoff-test-XXXXXX");
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        return -1;
    if (!prepared)
        prepare_environment();
    prepared = true;
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state)
{
    (void)state;
    expect_no_process_left();
    return chdir("/") || nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static pid_t start(const char *format, va_list arguments)
{
    char *script;
    assert_true(vasprintf(&script, format, arguments) > 0);
    pid_t pid = fork();
    assert_true(pid >= 0);
    if (pid == 0) {
        int file = open(OUTPUT, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
        dup2(file, STDOUT_FILENO);
        dup2(file, STDERR_FILENO);
        closefrom(STDERR_FILENO + 1);
        /* As a shell's foreground job, even if the tests were started in the background. */
        setpgid(0, 0);
        signal(SIGINT, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execlp("bash", "bash", "-o", "pipefail", "-c", script, NULL);
        _exit(127);
    }
    free(script);
    return pid;
}

pid_t start_script(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pid_t script = start(format, arguments);
    va_end(arguments);
    return script;
}

bool script_is_running(pid_t script)
{
    siginfo_t how = {0};
    return waitid(P_PID, script, &how, WEXITED | WNOHANG | WNOWAIT) == 0 && how.si_pid == 0;
}

int finish_script(pid_t script)
{
    int status;
    assert_int_equal(waitpid(script, &status, 0), script);

    FILE *file = fopen(OUTPUT, "re");
    size_t size = 0;
    assert_non_null(file);
    free(last_output);
    last_output = NULL;
    if (getdelim(&last_output, &size, '\0', file) < 0)
        last_output[0] = '\0';
    fclose(file);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void expect_status(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int actual = finish_script(start(format, arguments));
    va_end(arguments);
    if (actual == status)
        return;
    fputs(last_output, stderr);
    fail_msg("`%s` ended with %d, not %d", format, actual, status);
}

const char *output(void)
{
    return last_output;
}

static void expect_presence(const char *part, bool present)
{
    if ((strstr(last_output, part) != NULL) == present)
        return;
    fputs(last_output, stderr);
    fail_msg("the output above %s \"%s\"", present ? "lacks" : "has", part);
}

void expect_output(const char *part)
{
    expect_presence(part, true);
}

void expect_no_output(const char *part)
{
    expect_presence(part, false);
}

const json_t *case_records(void)
{
    FILE *file = fopen(JOURNAL, "re");
    assert_non_null(file);
    json_decref(last_records);
    last_records = json_array();
    char *line = NULL;
    size_t size = 0;
    while (getline(&line, &size, file) > 0 && strchr(line, '\n')) {
        json_t *record = json_loads(line, 0, NULL);
        assert_non_null(record);
        if (strcmp(text_field(record, "type"), "case") == 0)
            json_array_append(last_records, record);
        json_decref(record);
    }
    free(line);
    fclose(file);
    return last_records;
}

size_t count_status(const json_t *records, const char *status)
{
    size_t index, count = 0;
    const json_t *record;
    json_array_foreach (records, index, record)
        count += strcmp(text_field(record, "status"), status) == 0;
    return count;
}

void expect_one_result_each(const json_t *records, size_t planned)
{
    json_t *seen = json_object();
    size_t index;
    const json_t *record;
    json_array_foreach (records, index, record) {
        char key[300];
        snprintf(key, sizeof key, "%s %d", text_field(record, "name"),
                 (int)integer_field(record, "repeat"));
        json_object_set_new(seen, key, json_true());
    }
    assert_int_equal(json_array_size(records), planned);
    assert_int_equal(json_object_size(seen), planned);
    json_decref(seen);
}

size_t journal_lines(void)
{
    FILE *file = fopen(JOURNAL, "re");
    size_t lines = 0;
    for (int byte; file && (byte = getc_unlocked(file)) != EOF;)
        lines += byte == '\n';
    if (file)
        fclose(file);
    return lines;
}

bool wait_for_lines(pid_t script, size_t lines)
{
    while (journal_lines() < lines && script_is_running(script))
        usleep(POLL_MICROSECONDS);
    return script_is_running(script);
}

void expect_no_process_left(void)
{
    double deadline = now() + PATIENCE_SECONDS;
    for (pid_t reaped; (reaped = waitpid(-1, NULL, WNOHANG)) >= 0;) {
        if (now() > deadline)
            fail_msg("a process outlived handoff");
        if (reaped == 0)
            usleep(POLL_MICROSECONDS);
    }
    assert_int_equal(errno, ECHILD);
}

unsigned random_below(unsigned limit)
{
    static bool seeded;
    if (!seeded) {
        const char *seed = getenv("HANDOFF_TEST_SEED");
        srandom(seed ? strtoul(seed, NULL, 10) : 1);
    }
    seeded = true;
    return random() % limit;
}
