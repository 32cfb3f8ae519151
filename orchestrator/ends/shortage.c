#include "orchestrator/ends/shortage.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "shared/catalogue/check.h"
#include "shared/text.h"

/* What a driver may take between two samples, or give back on its way out of a failed call. */
static const uint64_t descriptor_margin = 24, address_space_margin = GiB(2);
/* User and system time are each rounded down. */
static const uint64_t rounding_seconds = 2;

static rlim_t soft_limit(int resource)
{
    struct rlimit limit;
    SYSTEM_OK(getrlimit(resource, &limit));
    return limit.rlim_cur;
}

const struct limits *process_limits(void)
{
    static struct limits limits;
    if (!limits.descriptors)
        limits = (struct limits){
            .descriptors = soft_limit(RLIMIT_NOFILE),
            .address_space = MIN(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)),
            .file_size = soft_limit(RLIMIT_FSIZE),
            .cpu_seconds = soft_limit(RLIMIT_CPU),
        };
    return &limits;
}

bool limits_are_tight(const struct limits *limits)
{
    return limits->descriptors < AMPLE_DESCRIPTORS || limits->address_space != RLIM_INFINITY;
}

/* The number after `label` in a file of /proc, or 0. */
static uint64_t read_counter(const char *path, const char *label)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    uint64_t value = 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (starts_with(line, label))
            value = strtoull(line + strlen(label), NULL, 10);
    fclose(file);
    return value;
}

uint64_t count_oom_kills(void)
{
    return read_counter("/proc/vmstat", "oom_kill ");
}

void footprint_sample(struct footprint *footprint, pid_t worker)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/*", worker);
    glob_t open_files = {0};
    glob(path, GLOB_NOSORT, NULL, &open_files);
    footprint->descriptors = MAX(footprint->descriptors, open_files.gl_pathc);
    globfree(&open_files);

    snprintf(path, sizeof path, "/proc/%d/status", worker);
    uint64_t peak = KiB(read_counter(path, "VmPeak:"));
    footprint->address_space = MAX(footprint->address_space, peak);
}

static bool lacks_descriptors(const struct footprint *footprint, const struct limits *limits)
{
    return footprint->descriptors + descriptor_margin >= limits->descriptors;
}

bool leaked_all_descriptors(const struct footprint *footprint, const struct limits *limits)
{
    return limits->descriptors >= AMPLE_DESCRIPTORS && lacks_descriptors(footprint, limits);
}

const char *worker_shortage(const struct footprint *footprint, const char *log,
                            const struct limits *limits)
{
    int signal = footprint->signal;
    if (signal == SIGSTOP || signal == SIGTSTP)
        return "something stopped the worker, and did not continue it";
    /* LLVM catches the signal, and reports the failed write instead. */
    if (limits->file_size != RLIM_INFINITY && (signal == SIGXFSZ || strstr(log, strerror(EFBIG))))
        return case_printf("files, shared memory among them, may have only %ju KiB; raise the "
                           "limit with ulimit -f",
                           (uintmax_t)(limits->file_size / KiB(1)));
    if (limits->cpu_seconds != RLIM_INFINITY &&
        (signal == SIGXCPU ||
         (signal == SIGKILL && footprint->cpu_seconds + rounding_seconds >= limits->cpu_seconds)))
        return case_printf("a process may use only %ju s of CPU time; raise the limit with "
                           "ulimit -t",
                           (uintmax_t)limits->cpu_seconds);
    if (signal == SIGKILL && footprint->oom_killer)
        return "the kernel killed it for lack of memory; free some, or lower --jobs";
    if (limits->descriptors < AMPLE_DESCRIPTORS && lacks_descriptors(footprint, limits))
        return case_printf("a process may have only %ju descriptors; raise the limit with "
                           "ulimit -n %d",
                           (uintmax_t)limits->descriptors, AMPLE_DESCRIPTORS);
    if (footprint->address_space + address_space_margin >= limits->address_space)
        return case_printf("a process may map only %ju MiB; raise the limit with ulimit -v or -d",
                           (uintmax_t)(limits->address_space / MiB(1)));
    return NULL;
}

static void *pass_gate(void *gate)
{
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* The user's limit, the cgroup's and the kernel's all count other processes, so only trying tells.
 */
static size_t count_startable_threads(size_t wanted)
{
    pthread_t *threads = case_alloc(wanted * sizeof *threads);
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    pthread_attr_setstacksize(&small_stack, KiB(128));
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&gate);
    size_t started = 0;
    while (started < wanted &&
           pthread_create(&threads[started], &small_stack, pass_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&small_stack);
    return started;
}

const char *thread_shortage(size_t workers)
{
    /* A CPU driver starts two pools with a thread for each core. One more worker is the margin. */
    size_t wanted = (workers + 1) * (2 * (size_t)sysconf(_SC_NPROCESSORS_ONLN) + 8);
    size_t room = count_startable_threads(wanted);
    if (room == wanted)
        return NULL;
    return case_printf("only %zu more threads can start; lower --jobs, or raise the limit with "
                       "ulimit -u or the container's on processes",
                       room);
}
