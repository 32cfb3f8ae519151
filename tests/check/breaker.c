/*
 * A build of handoff that can leave an instruction out. The model still sees the valid script, and
 * so has no reason to refuse.
 *
 *   check_breaker generate SEED COUNT   writes N.script, and prints "N.script LINE VERB RULE" for
 *                                       each line without which the model refuses that script
 *   check_breaker LINE ARGUMENT...      is `handoff replay ARGUMENT...` without that line
 */
#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/commands.h"
#include "orchestrator/ends/machine.h"
#include "orchestrator/explore/edits.h"
#include "orchestrator/explore/series.h"
#include "orchestrator/script/interpreter/interpreter.h"
#include "orchestrator/script/model/walk.h"
#include "orchestrator/script/text/text.h"
#include "shared/exit_status.h"
#include "shared/printing.h"
#include "worker/worker.h"

#define EACH_NEEDED_VERB(X) X(ACQUIRE, acquire) X(RELEASE, release) X(SIGNAL, signal) X(WAIT, wait) X(HOST_SIGNAL, host_signal) X(HOST_WAIT, host_wait) X(FINISH, finish) X(FINISH_QUEUE, finish_queue) X(FOLLOW, follow) X(RESET, reset)

static uint32_t left_out;

#define WRAP(id, name) \
    void real_##name(struct interpreter *it, const struct instruction *in) \
        __asm__("__real_perform_" #name); \
    void maybe_##name(struct interpreter *it, const struct instruction *in) \
        __asm__("__wrap_perform_" #name); \
    void maybe_##name(struct interpreter *it, const struct instruction *in) \
    { \
        if (!left_out || in->line != left_out) \
            real_##name(it, in); \
    }
EACH_NEEDED_VERB(WRAP)

static void list_needed_lines(const char *path, const struct script *script)
{
#define NAME(id, name) [DO_##id] = #name,
    static const char *const verbs[VERB_COUNT] = {EACH_NEEDED_VERB(NAME)};
    for (size_t i = 0; i < script->length; i++) {
        const struct instruction *in = &script->instructions[i];
        if (!verbs[in->verb])
            continue;
        struct script *broken = copy_script(script);
        memmove(broken->instructions + i, broken->instructions + i + 1,
                (--broken->length - i) * sizeof *in);
        struct refusal refusal;
        if (!check_script(broken, &refusal) && refusal.rule)
            printf("%s %u %s %s\n", path, in->line, verbs[in->verb], refusal.rule);
        script_free(broken);
    }
}

static int generate(uint64_t seed, unsigned long count)
{
    static struct machine machine;
    static struct series series;
    machine_open(&machine, &(struct machine_settings){.reference = true, .timeout = 60});
    series.find_end = end_of;
    series.seed = seed;
    for (unsigned long i = 0; i < count; i++) {
        struct script *draft = next_in_series(&series);
        char *path = format_text("%lu.script", i);
        FILE *file = fopen(path, "we");
        if (!draft || !file)
            give_up("cannot generate %s", path);
        print_script(file, draft, NULL);
        fclose(file);
        struct script *script = copy_script(draft);
        list_needed_lines(path, script);
        script_free(script);
        script_free(draft);
        free(path);
    }
    machine_close(&machine);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        give_up("usage: check_breaker generate SEED COUNT | LINE ARGUMENT...");
    if (strcmp(argv[1], "worker") == 0)
        return worker_main(argc - 1, argv + 1);
    if (strcmp(argv[1], "generate") == 0 && argc == 4)
        return generate(strtoull(argv[2], NULL, 10), strtoul(argv[3], NULL, 10));
    left_out = strtoul(argv[1], NULL, 10);
    argv[1] = "replay";
    return command_replay(argc - 1, argv + 1);
}
