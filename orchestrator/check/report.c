#include "orchestrator/check/report.h"

#include "orchestrator/check/backtrace.h"
#include "shared/printing.h"
#include "shared/text.h"

static json_t *text_or_null(const char *text)
{
    return *text ? json_text(text) : json_null();
}

static json_t *report_deed(const struct deed *deed)
{
    return json_pack("{ss si so ss so so so so}", "role", deed->verb, "pid", (int)deed->pid,
                     "program", json_text(deed->program), "api", deed_api(deed), "call",
                     json_text(deed_call(deed)), "object", text_or_null(deed->object.label), "name",
                     text_or_null(deed->object.name), "backtrace",
                     describe_frames(deed->site && deed->site->frames ? deed->site->frames : ""));
}

static json_t *report_finding(const struct finding *finding)
{
    const struct mistake_traits *traits = &mistake_traits[finding->mistake];
    json_t *sides = json_array();
    for (const struct deed *deed = finding->deeds; deed < finding->deeds + MOST_DEEDS; deed++)
        if (deed->verb)
            json_array_append_new(sides, report_deed(deed));
    return json_pack("{ss sI ss ss so so so}", "kind", traits->key, "count",
                     (json_int_t)finding->count, "rule", traits->rule, "rule_text",
                     traits->rule_text, "what", json_text(finding->what), "missing",
                     json_text(finding->missing), "sides", sides);
}

json_t *report_ledger(const struct ledger *ledger)
{
    json_t *mistakes = json_array(), *apis = json_array(), *unseen = json_array();
    FOR_EACH (finding, ledger->found)
        json_array_append_new(mistakes, report_finding(finding));
    FOR_EACH (name, ledger->apis)
        json_array_append_new(apis, json_text(*name));
    FOR_EACH (text, ledger->unseen)
        json_array_append_new(unseen, json_text(*text));
#define COUNT(name) #name, (json_int_t)ledger->followed.name
    return json_pack("{si so s{so sI sI sI sI sI sI sI} so}", "format", 1, "mistakes", mistakes,
                     "followed", "apis", apis, COUNT(processes), COUNT(exports), COUNT(imports),
                     COUNT(commands), COUNT(uses), COUNT(transfers), COUNT(waits), "not_followed",
                     unseen);
#undef COUNT
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static long long number_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static void print_call(FILE *out, const json_t *side)
{
    print_text(out, "%s", text_at(side, "call"));
    if (text_at(side, "object"))
        print_text(out, " on %s", text_at(side, "object"));
    if (text_at(side, "name"))
        print_text(out, " \"%s\"", text_at(side, "name"));
}

static void print_side(FILE *out, const json_t *side)
{
    print_text(out, "  %-10s%s, process %lld (%s): ", text_at(side, "role"), text_at(side, "api"),
               number_at(side, "pid"), text_at(side, "program"));
    print_call(out, side);
    fputc('\n', out);
    size_t i;
    const json_t *frame;
    json_array_foreach (json_object_get(side, "backtrace"), i, frame) {
        const char *function = text_at(frame, "function"), *source = text_at(frame, "source");
        print_text(out, "%14s%s%s", "", function ? function : "", function ? " at " : "");
        if (source)
            print_line(out, "%s", source);
        else
            print_line(out, "%s+%s", text_at(frame, "module"), text_at(frame, "offset"));
    }
}

static void print_mistake(FILE *out, const json_t *mistake)
{
    const json_t *sides = json_object_get(mistake, "sides"), *side;
    long long count = number_at(mistake, "count");
    fputs("handoff: mistake: ", out);
    print_call(out, json_array_get(sides, 0));
    print_line(out, " %s (%lld time%s)", text_at(mistake, "what"), count, count == 1 ? "" : "s");
    print_line(out, "  %-10s%s  %s", "rule", text_at(mistake, "rule"),
               text_at(mistake, "rule_text"));
    print_line(out, "  %-10s%s", "missing", text_at(mistake, "missing"));
    size_t i;
    json_array_foreach (sides, i, side)
        print_side(out, side);
    fputc('\n', out);
}

static void print_followed(FILE *out, const json_t *followed)
{
    static const struct {
        const char *key, *one, *many;
    } counts[] = {
        {"exports", "export", "exports"},
        {"imports", "import", "imports"},
        {"commands", "command", "commands"},
        {"waits", "semaphore wait", "semaphore waits"},
        {"transfers", "acquire or release", "acquires and releases"},
        {"uses", "use of shared memory", "uses of shared memory"},
    };
    long long processes = number_at(followed, "processes");
    if (processes == 0) {
        fputs("handoff: followed nothing: no process called OpenCL or Vulkan through the checker\n",
              out);
        return;
    }
    size_t i;
    const json_t *api;
    fputs("handoff: followed", out);
    json_array_foreach (json_object_get(followed, "apis"), i, api)
        print_text(out, "%s %s", i > 0 ? " and" : "", json_string_value(api));
    fprintf(out, " in %lld process%s", processes, processes == 1 ? "" : "es");
    for (i = 0; i < COUNT_OF(counts); i++) {
        long long count = number_at(followed, counts[i].key);
        fprintf(out, "%c %lld %s", i > 0 ? ',' : ':', count,
                count == 1 ? counts[i].one : counts[i].many);
    }
    fputc('\n', out);
}

void print_check_report(FILE *out, const json_t *report)
{
    const json_t *mistakes = json_object_get(report, "mistakes"),
                 *followed = json_object_get(report, "followed"), *item;
    size_t i, count = json_array_size(mistakes);
    json_array_foreach (mistakes, i, item)
        print_mistake(out, item);
    print_followed(out, followed);
    json_array_foreach (json_object_get(report, "not_followed"), i, item)
        print_line(out, "handoff: could not follow %s", json_string_value(item));

    if (count > 0)
        fprintf(out, "handoff: %zu mistake%s", count, count == 1 ? "" : "s");
    else if (number_at(followed, "exports") + number_at(followed, "imports") > 0)
        fputs("handoff: no mistakes", out);
    else
        fputs("handoff: nothing was shared, so nothing was checked", out);
    const char *stopped = text_at(report, "stopped");
    if (stopped)
        fprintf(out, "; the program was ended %s",
                strcmp(stopped, "stuck") == 0 ? "because it was stuck" : "there");
    else if (number_at(report, "program_status") != 0)
        fprintf(out, "; the program's exit status was %lld", number_at(report, "program_status"));
    fputs(json_is_true(json_object_get(report, "emulated")) ? " (emulated)\n" : "\n", out);
}
