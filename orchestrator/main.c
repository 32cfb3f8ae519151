#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "orchestrator/cli/commands.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/printing.h"
#include "worker/worker.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", command_run, "run cases"},
    {"list", command_list, "list cases, or the rules that they check"},
    {"script", command_script, "print a case as a script"},
    {"replay", command_replay, "run scripts"},
    {"explore", command_explore, "generate scripts, and shrink those that fail"},
    {"reproduce", command_reproduce, "write a failing case out as a C program and a bug report"},
    {"devices", command_devices, "show devices, how they pair and what they advertise"},
    {"doctor", command_doctor, "say which ways of sharing work on this machine"},
    {"bench", command_bench, "measure the cost, latency and frame rate of sharing"},
    {"report", command_report, "merge results; write HTML or JUnit XML"},
    {"diff", command_diff, "show what changed between two runs"},
    {"faults", command_faults, "inject each fault, and show which case catches it"},
    {"check", command_check, "find any program's own mistakes in sharing"},
    {"exec", command_exec, "run any program on the reference or fault layers"},
};

static void print_usage(FILE *out)
{
    fputs("usage: handoff COMMAND [FLAG...]\n\n"
          "Validates sharing between OpenCL and Vulkan across processes.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-11s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'handoff COMMAND --help' lists a command's flags. 'handoff --version' prints the "
          "version.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    if (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0 ||
        strcmp(argv[0], "help") == 0) {
        print_usage(stdout);
        return EXIT_AS_EXPECTED;
    }
    if (strcmp(argv[0], "--version") == 0) {
        puts("handoff " HANDOFF_VERSION);
        return EXIT_AS_EXPECTED;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);

    char *choices = NULL;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        append_choice(&choices, commands[i].name);
    give_up("there is no command '%s'; the commands are %s", argv[0], choices);
}

/* Otherwise the next file opened, which may be the journal, would receive what is printed. */
static void fill_closed_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) == -1)
            open("/dev/null", O_RDWR);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_TROUBLE;
    }
    /* Jansson would call a lack of memory bad input, or leave a field out. */
    json_set_alloc_funcs(must_alloc, free);
    if (strcmp(argv[1], "worker") == 0)
        return worker_main(argc - 1, argv + 1);

    fill_closed_standard_streams();
    /* If a parent left it ignored, there would be no way to learn how a child ended. */
    signal(SIGCHLD, SIG_DFL);
    int status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        give_up("could not write to standard output");
    return status;
}
