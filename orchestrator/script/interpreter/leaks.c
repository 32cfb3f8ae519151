/* The oracles of descriptor ownership: one that is never closed, and one that is closed twice. */
#include <inttypes.h>

#include "orchestrator/script/interpreter/parts.h"
#include "shared/trace/trace.h"

/* A count does not say which kind of object leaked, so a case's own rule is the better one. */
static struct evidence *blame_for_leak(const struct interpreter *it, struct party party)
{
    bool opencl = api_of(it, party) == API_OPENCL;
    return BLAME(party, FAILURE_LEAK, unless_cited(it, opencl ? "CL-XMEM-07" : "VK-XMEM-05"));
}

/* A driver may close late or keep spares, so only growth in every stretch counts. */
static uint32_t steady_growth(const uint32_t *counts, uint64_t least)
{
    for (size_t stretch = 1; stretch < LEAK_STRETCHES; stretch++)
        if (counts[stretch] < counts[stretch - 1] + least)
            return 0;
    return counts[LEAK_STRETCHES - 1] - counts[0];
}

static void judge_counts(const struct interpreter *it, process_id id, uint64_t cycles)
{
    const struct party party = {id};
    uint32_t descriptors = steady_growth(it->processes[id].descriptors, 1);
    /* A driver's own pools are mappings too, but do not grow with every cycle. */
    uint32_t mappings = steady_growth(it->processes[id].mappings, cycles);
    if (descriptors) {
        trace_verdict(it->processes[id].worker->pid, "!leaks(descriptor_counts, 1)");
        fail_with(blame_for_leak(it, party),
                  "%s leaks descriptors: %u more are open after %" PRIu64 " more cycles",
                  title_of(it, party), descriptors, cycles * (LEAK_STRETCHES - 1));
    }
    if (mappings) {
        trace_verdict(it->processes[id].worker->pid,
                      case_printf("!leaks(mapping_counts, %" PRIu64 ")", cycles));
        fail_with(blame_for_leak(it, party),
                  "%s leaks shared memory: it has %u more mappings after %" PRIu64 " more cycles",
                  title_of(it, party), mappings, cycles * (LEAK_STRETCHES - 1));
    }
}

void end_leak_stretch(void *self, size_t stretch, uint64_t cycles)
{
    struct interpreter *it = self;
    for (process_id id = 1; id <= PROCESS_LIMIT; id++) {
        struct live_process *process = &it->processes[id];
        if (!process->worker || !it->model->processes[id].used)
            continue;
        uint32_t count = answered_count(ask(it, (struct party){id}, (struct step){OP_COUNT_FDS}));
        /* A count that has stopped at the limit has not levelled off. */
        if ((rlim_t)count + IPC_MAX_FDS >= process_limits()->descriptors)
            fail_with(blame_for_leak(it, (struct party){id}), "the %s has run out of descriptors",
                      process->name);
        process->descriptors[stretch] = count;
        process->mappings[stretch] =
            answered_count(ask(it, (struct party){id}, (struct step){OP_COUNT_MAPPINGS}));
        if (stretch == LEAK_STRETCHES - 1)
            judge_counts(it, id, cycles);
    }
}

void perform_note_number(struct interpreter *it, const struct instruction *in)
{
    int number = answered_fd_number(
        ask(it, in->who, (struct step){OP_HANDLE_NUMBER, .handle = in->names[0]}));
    if (number == -1)
        inconclusive("the export gave -1, so there is no descriptor to close");
    it->processes[in->who.process].bystander.number = number;
}

static uint64_t planted_file(struct interpreter *it, struct party party)
{
    return answered_file(ask(it, party, (struct step){OP_HANDLE_FILE, .handle = PLANTED_FILE}));
}

void perform_take_number(struct interpreter *it, const struct instruction *in)
{
    struct bystander *bystander = &it->processes[in->who.process].bystander;
    const struct step plant = {OP_PLANT_FILE, .handle = PLANTED_FILE,
                               .fd_number = bystander->number};
    if (bystander->since)
        return;
    if (answered_truth(ask(it, in->who, plant))) {
        bystander->file = planted_file(it, in->who);
        bystander->since = it->expected->last_chance ? "by the time its object was freed"
                                                     : "while its object lived";
        return;
    }
    destroy_id(it, in->who, PLANTED_FILE);
    if (it->expected->last_chance)
        inconclusive("number %d is still in use after the object was freed, so no new file could "
                     "take it",
                     bystander->number);
}

void perform_expect_unharmed(struct interpreter *it, const struct instruction *in)
{
    const struct live_process *process = &it->processes[in->who.process];
    const struct bystander *bystander = &process->bystander;
    if (planted_file(it, in->who) != bystander->file)
        fail_with(BLAME(in->who, FAILURE_BEHAVIOUR, NULL),
                  "the %s's driver closed descriptor %d %s, and later closed the application's new "
                  "file of the same number",
                  process->name, bystander->number, bystander->since);
    remark("the driver closed the descriptor %s", bystander->since);
}
