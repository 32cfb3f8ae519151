#include "orchestrator/cli/options.h"

#include <bsd/stdlib.h>
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <string.h>

#include "orchestrator/results/expectations.h"
#include "orchestrator/run/caselist.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

enum {
    DEFAULT_MAX_JOBS = 4,
    MAX_REPEATS = 100000,
    MAX_FRACTION = 100000,
};

static unsigned bit_of_name(const struct flag *flag, const char *name, const char *const *names,
                            unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return BIT(i);

    char *choices = NULL;
    for (unsigned i = 0; i < count; i++)
        append_choice(&choices, names[i]);
    give_up("--%s has no choice '%s'; the choices are %s", flag->name, name, choices);
}

static void add_names(const struct flag *flag, const char *text, const char *const *names,
                      unsigned count)
{
    char *rest = strdupa(text);
    for (const char *name; (name = strsep(&rest, ","));)
        *(unsigned *)flag->target |= bit_of_name(flag, name, names, count);
}

static void flag_apis(const struct flag *flag, const char *text)
{
    add_names(flag, text, api_names, API_COUNT);
}

static void flag_handles(const struct flag *flag, const char *text)
{
    add_names(flag, text, handle_type_names, HANDLE_TYPE_COUNT);
}

static void flag_fault(const struct flag *flag, const char *text)
{
    const struct fault *fault = fault_find(text);
    const struct fault **chosen = flag->target;
    if (fault && *chosen && *chosen != fault)
        give_up("--fault takes one fault, not both %s and %s", (*chosen)->name, text);
    *chosen = fault;
    if (!fault)
        give_up("--fault has no choice '%s'; 'handoff faults --list' prints all %d", text,
                FAULT_COUNT);
}

static void flag_caselist(const struct flag *flag, const char *path)
{
    json_t **names = flag->target;
    if (!*names)
        *names = json_object();
    caselist_load(*names, path);
}

static void load(const struct flag *flag, enum expectation_file kind, const char *path)
{
    struct problem problem;
    if (!expectations_load(flag->target, kind, path, &problem))
        give_up("%s", problem.text);
}

void flag_baseline(const struct flag *flag, const char *path)
{
    load(flag, EXPECT_BASELINE, path);
}

void flag_skips(const struct flag *flag, const char *path)
{
    load(flag, EXPECT_SKIPS, path);
}

void flag_flakes(const struct flag *flag, const char *path)
{
    load(flag, EXPECT_FLAKES, path);
}

static void flag_seed(const struct flag *flag, const char *text)
{
    struct options *options = flag->target;
    char *end;
    errno = 0;
    options->seed = strtoull(text, &end, 10);
    options->seed_given = true;
    if (errno || *end || !isdigit((unsigned char)*text))
        give_up("--seed takes a whole number from 0 to %" PRIu64 ", not '%s'", UINT64_MAX, text);
}

static uint32_t default_jobs(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) > DEFAULT_MAX_JOBS)
        return DEFAULT_MAX_JOBS;
    return CPU_COUNT(&cores);
}

#define CHOICE(id, name, ...) " " name
#define DEVICE_FLAG(id, name, short_name, title, ...)                                              \
    {short_name "-device", "D", "the " title " device: index, UUID or part of the name",           \
     flag_text, &to->machine.devices[id]},

/* Returns the end of what it wrote. */
static struct flag *add_shared_flags(struct flag *flags, unsigned groups, struct options *to)
{
    const struct {
        enum option_group group;
        struct flag flag;
    } shared[] = {
        {OPTIONS_FILTERS,
         {"producer", "LIST", "only these producers, with commas:" EACH_API(CHOICE), flag_apis,
          &to->producers}},
        {OPTIONS_FILTERS,
         {"consumer", "LIST", "only these consumers, with commas:" EACH_API(CHOICE), flag_apis,
          &to->consumers}},
        {OPTIONS_FILTERS,
         {"handle", "LIST", "only these handle types, with commas:" EACH_HANDLE_TYPE(CHOICE),
          flag_handles, &to->handles}},
        {OPTIONS_CASELIST,
         {"caselist", "FILE", "only the cases named here, one a line", flag_caselist,
          &to->caselist}},
        {OPTIONS_FRACTION,
         {"fraction", "N", "split the cases into N shards", flag_count, &to->fraction,
          MAX_FRACTION}},
        {OPTIONS_FRACTION,
         {"fraction-start", "K", "take shard K, counted from 1", flag_count, &to->fraction_start,
          MAX_FRACTION}},
        {OPTIONS_ENDS,
         {"producer-device", "D", "the producer's device: index, UUID or part of the name",
          flag_text, &to->machine.side_devices[SIDE_PRODUCER]}},
        {OPTIONS_ENDS,
         {"producer-wrap", "COMMAND", "start the producer's workers under this command", flag_text,
          &to->machine.launchers[SIDE_PRODUCER].wrap}},
        {OPTIONS_ENDS,
         {"producer-program", "PATH", "another build of handoff for the producer's workers",
          flag_text, &to->machine.launchers[SIDE_PRODUCER].program}},
        {OPTIONS_ENDS,
         {"consumer-device", "D", "the consumer's device: index, UUID or part of the name",
          flag_text, &to->machine.side_devices[SIDE_CONSUMER]}},
        {OPTIONS_ENDS,
         {"consumer-wrap", "COMMAND", "start the consumer's workers under this command", flag_text,
          &to->machine.launchers[SIDE_CONSUMER].wrap}},
        {OPTIONS_ENDS,
         {"consumer-program", "PATH", "another build of handoff for the consumer's workers",
          flag_text, &to->machine.launchers[SIDE_CONSUMER].program}},
        {OPTIONS_REFERENCE,
         {"reference", NULL, "emulate sharing on the CPU drivers", flag_switch,
          &to->machine.reference}},
        {OPTIONS_FAULT, {"fault", "NAME", "inject this fault", flag_fault, &to->machine.fault}},
        {OPTIONS_JOBS,
         {"jobs", "N", "cases to run at once (default: the cores, at most 4)", flag_count,
          &to->jobs, MAX_JOBS}},
        {OPTIONS_CASES,
         {"timeout", "SECONDS", "limit for one step or single-process case (default 60)",
          flag_seconds, &to->machine.timeout}},
        {OPTIONS_CASES, {"seed", "N", "seed of all test data (default: random)", flag_seed, to}},
        {OPTIONS_WORKERS,
         {"repeat", "N", "run each case N times, with different data", flag_count, &to->repeats,
          MAX_REPEATS}},
        {OPTIONS_WORKERS,
         {"isolate", NULL, "start fresh workers for every case", flag_switch,
          &to->machine.isolate}},
        {OPTIONS_WATCHING,
         {"validate", NULL, "enable the Vulkan validation layer", flag_switch,
          &to->machine.validate}},
        {OPTIONS_WATCHING,
         {"wrap", "COMMAND", "start each worker under this command, such as valgrind", flag_text,
          &to->machine.wrap}},
    };
    const struct flag device_flags[API_COUNT] = {EACH_API(DEVICE_FLAG)};
    for (size_t i = 0; i < COUNT_OF(shared); i++)
        if (groups & shared[i].group)
            *flags++ = shared[i].flag;
    for (enum api api = 0; api < API_COUNT && groups & OPTIONS_DEVICES; api++)
        *flags++ = device_flags[api];
    return flags;
}

struct options parse_options(int argc, char **argv, unsigned groups, const struct syntax *syntax)
{
    struct options options = {
        .fraction = 1,
        .fraction_start = 1,
        .jobs = groups & OPTIONS_JOBS ? default_jobs() : 1,
        .machine.timeout = DEFAULT_TIMEOUT,
        .seed = arc4random(),
        .repeats = 1,
    };
    struct flag flags[MAX_FLAGS + 1] = {0};
    struct flag *end = add_shared_flags(flags, groups, &options);
    for (const struct flag *own = syntax->flags; own && own->name; own++)
        *end++ = *own;

    struct syntax whole = *syntax;
    whole.flags = flags;
    options.operands = parse_flags(argc, argv, &whole);
    if (options.fraction_start > options.fraction)
        give_up("--fraction-start %" PRIu32 " is beyond --fraction %" PRIu32,
                options.fraction_start, options.fraction);
    return options;
}
