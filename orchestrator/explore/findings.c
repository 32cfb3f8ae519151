#include "orchestrator/explore/findings.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "orchestrator/script/text/text.h"
#include "shared/catalogue/check.h"
#include "shared/exit_status.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/printing.h"

struct finding *find_finding(struct finding *list, const json_t *record)
{
    while (list && strcmp(list->cause, text_field(record, "cause")) != 0)
        list = list->next;
    return list;
}

struct finding *add_finding(struct finding **list, const struct script *script, json_t *record,
                            const char *folder)
{
    while (*list)
        list = &(*list)->next;
    struct finding *finding = *list = must_alloc(sizeof *finding);
    finding->cause = format_text("%s", text_field(record, "cause"));
    finding->path = format_text("%s/%s.script", folder, finding->cause);
    finding->common = features_of(script);
    char *name = script_case_name(finding->path);
    finding->shrinker = shrinker_new(script, record, name);
    free(name);
    return finding;
}

void findings_free(struct finding *list)
{
    while (list) {
        struct finding *finding = list;
        list = list->next;
        shrinker_free(finding->shrinker);
        free(finding->cause);
        free(finding->path);
        free(finding);
    }
}

void save_finding(const struct finding *finding, uint64_t seed)
{
    const json_t *record = finding->shrinker->record;
    char *account = shrinker_account(finding->shrinker);
    struct capture capture;
    FILE *comment = capture_start(&capture);
    const char *reason = text_field(record, "reason");
    print_line(comment, "%s%.*s",
               json_is_true(json_object_get(record, "emulated")) ? "[emulated] " : "",
               (int)strcspn(reason, "\n"), reason);
    fprintf(comment, "Script %" PRIu64 " of seed %" PRIu64 ": %s.", finding->script, seed, account);
    char *text = capture_finish(&capture), *draft = format_text("%s.new", finding->path);

    struct problem problem;
    FILE *file = open_output(draft, &problem);
    if (file)
        print_script(file, finding->shrinker->best, text);
    if (!file || !close_output(file, draft, &problem))
        give_up("%s", problem.text);
    if (rename(draft, finding->path) != 0)
        give_up("cannot write %s: %s", finding->path, strerror(errno));
    free(account);
    free(text);
    free(draft);
}

void learn_from_result(struct finding *list, const struct features *features,
                       struct finding *failed)
{
    if (failed && !features_include(features, &failed->common)) {
        keep_common_features(&failed->common, features);
        failed->alike_runs = failed->alike_failures = 0;
    }
    if (failed) {
        failed->failures++;
        failed->alike_failures++;
    }
    for (; list; list = list->next)
        list->alike_runs += features_include(features, &list->common);
}

/* A failure takes as long as some twenty passes, so even a small share of them is a drag. */
bool likely_repeats(const struct finding *list, const struct features *features)
{
    for (; list; list = list->next)
        if (list->alike_failures >= 3 && list->alike_failures * 5 > list->alike_runs &&
            features_include(features, &list->common))
            return true;
    return false;
}
