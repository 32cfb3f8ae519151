#include "orchestrator/ends/excuse.h"

#include <bsd/string.h>
#include <inttypes.h>
#include <string.h>

#include "orchestrator/ends/awake.h"
#include "orchestrator/ends/exchange.h"
#include "orchestrator/ends/pocl_cache.h"
#include "shared/fields.h"

static bool runs_pocl(const struct worker *worker)
{
    const char *platform = text_field(worker->end->device, "platform");
    return strcmp(platform, "Portable Computing Language") == 0;
}

const char *find_shortage(const struct outcome *outcome)
{
    const char *cause = NULL;
    size_t workers = 0, survivors = 0;
    for (size_t slot = 0; slot < POOL_SIZE; slot++) {
        struct worker *worker = pool[slot];
        if (!is_taken(worker))
            continue;
        if (!worker->reaped)
            footprint_sample(&worker->footprint, worker->pid);
        if (worker->failed_case)
            survivors++;
        else
            worker_reap(worker, 0);
        workers++;
        const char *said = case_printf("%s\n%s", outcome->reason, worker->log.tail);
        if (!cause)
            cause = worker_shortage(&worker->footprint, said, process_limits());
        if (!cause && runs_pocl(worker))
            cause = pocl_cache_trouble();
    }
    if (workers == 0)
        cause = worker_shortage(&(struct footprint){0}, outcome->reason, process_limits());
    return cause ? cause : thread_shortage(workers - survivors);
}

static const char *find_leak(void)
{
    for (size_t slot = 0; slot < POOL_SIZE; slot++)
        if (is_taken(pool[slot]) &&
            leaked_all_descriptors(&pool[slot]->footprint, process_limits()))
            return case_printf("%s leaks descriptors: %" PRIu64 " are open",
                               worker_title(pool[slot], 0), pool[slot]->footprint.descriptors);
    return NULL;
}

static void add_cause(struct outcome *outcome, const char *cause, bool machines)
{
    const char *addition = case_printf("; %s", cause);
    outcome->reason[sizeof outcome->reason - 1 - strlen(addition)] = '\0';
    strlcat(outcome->reason, addition, sizeof outcome->reason);
    outcome->suite_error = machines;
}

void excuse_failure(struct outcome *outcome)
{
    const char *shortage = find_shortage(outcome), *leak = find_leak();
    if (leak) {
        /* After a leak it may be a call of handoff's own that fails. */
        outcome->failure.kind = FAILURE_LEAK;
        add_cause(outcome, leak, false);
    } else if (shortage) {
        add_cause(outcome, shortage, true);
    } else if (outcome->status == STATUS_FAIL && was_suspended()) {
        /* The timeout leaves a suspension out, but the times that a case takes itself do not. */
        add_cause(outcome, "the run was suspended during this case; run it again", true);
    }
}
