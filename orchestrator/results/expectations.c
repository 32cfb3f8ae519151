#include "orchestrator/results/expectations.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "orchestrator/results/name_pattern.h"
#include "shared/catalogue/check.h"
#include "shared/data/pattern.h"
#include "shared/fields.h"
#include "shared/files.h"
#include "shared/text.h"

enum {
    FILE_LIMIT_MIB = 4,
    PATTERN_LIMIT = 5000,
};

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct listed {
    STAILQ_ENTRY(listed) link;
    enum expectation_file kind;
    regex_t pattern;
    json_t *text, *reason;
};

struct expectations {
    json_t *baseline; /* name: {word, place}, where word indexes baseline_words */
    bool has_baseline;
    json_t *required; /* globs */
    STAILQ_HEAD(, listed) patterns;
    size_t pattern_count;
    uint64_t digest;
};

struct loading {
    struct expectations *expectations;
    enum expectation_file kind;
};

struct expectations *expectations_new(void)
{
    struct expectations *expectations = must_alloc(sizeof *expectations);
    expectations->baseline = json_object();
    expectations->required = json_array();
    STAILQ_INIT(&expectations->patterns);
    return expectations;
}

void expectations_free(struct expectations *expectations)
{
    if (!expectations)
        return;
    for (struct listed *entry = STAILQ_FIRST(&expectations->patterns), *next; entry; entry = next) {
        next = STAILQ_NEXT(entry, link);
        regfree(&entry->pattern);
        json_decref(entry->text);
        json_decref(entry->reason);
        free(entry);
    }
    json_decref(expectations->baseline);
    json_decref(expectations->required);
    free(expectations);
}

static char *trim(char *text, const char *unwanted)
{
    text += strspn(text, unwanted);
    for (size_t length = strlen(text); length > 0 && strchr(unwanted, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static char *next_field(char **rest)
{
    return trim(*rest ? strsep(rest, ",") : "", " \t\"'");
}

static char *past_byte_order_mark(char *text)
{
    size_t length = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, length) == 0 ? text + length : text;
}

char *baseline_line_name(char *line)
{
    char *text = past_byte_order_mark(line);
    text = trim(strsep(&text, "#"), "\r");
    return next_field(&text);
}

static json_t *place_of(const char *prefix, const struct line *line)
{
    struct problem place;
    complain(&place, "%s%s:%zu", prefix, line->path, line->number);
    return json_text(place.text);
}

/* deqp-runner's statuses, with its meanings. Their order is part of the digest. */
static const struct baseline_word {
    const char *word;
    const char *expected; /* for the results; NULL if the line expects nothing */
    unsigned excuses;     /* BIT(status) */
    bool bars_pass;
} baseline_words[] = {
    {"Pass"},
    {"Fail", "fail", BIT(STATUS_FAIL), true},
    {"Crash", "crash", BIT(STATUS_CRASH), true},
    {"Timeout", "timeout", BIT(STATUS_TIMEOUT), true},
    {"ExpectedFail", "fail", BIT(STATUS_FAIL) | BIT(STATUS_CRASH)},
    {"Missing", "missing", 0, true},
    {"Skip"},
    {"Warn"},
    {"Flake"},
    {"KnownFlake"},
    {"UnexpectedPass"},
    {"UnexpectedImprovement(Pass)"},
    {"UnexpectedImprovement(Fail)"},
    {"UnexpectedImprovement(Skip)"},
    {"UnexpectedImprovement(Warn)"},
};

static bool add_baseline_line(struct expectations *expectations, const struct line *line,
                              char *text, struct problem *problem)
{
    const char *name = next_field(&text), *word = next_field(&text), *seconds = next_field(&text);
    const char *surplus = text ? trim(text, " \t\",") : "";
    if (!*name && !*word && !*seconds && !*surplus)
        return true;
    if (!*name || !*word || seconds[strspn(seconds, "0123456789.eE+-")] || *surplus)
        return complain_at(
            problem, line,
            "expected two fields with a comma, and perhaps the seconds: name,Status");

    size_t found = 0;
    while (found < COUNT_OF(baseline_words) && strcasecmp(word, baseline_words[found].word) != 0)
        found++;
    if (found == COUNT_OF(baseline_words))
        return complain_at(problem, line, "the status is '%s'; use Fail, Crash or Timeout", word);
    if (!baseline_words[found].expected)
        return true;

    const json_t *earlier = json_object_get(expectations->baseline, name);
    if (earlier)
        return (size_t)integer_field(earlier, "word") == found ||
               complain_at(problem, line, "%s has another status at %s", name,
                           text_field(earlier, "place"));
    json_object_set_new(expectations->baseline, name,
                        json_pack("{si so}", "word", (int)found, "place", place_of("", line)));
    expectations->digest += mix_seed_text(mix_seed(EXPECT_BASELINE, found), name);
    return true;
}

static bool add_pattern_line(const struct loading *loading, const struct line *line,
                             const char *text, struct problem *problem)
{
    struct expectations *expectations = loading->expectations;
    if (expectations->pattern_count == PATTERN_LIMIT)
        return complain_at(problem, line, "over the limit of %d expressions", PATTERN_LIMIT);

    struct listed *entry = must_alloc(sizeof *entry);
    if (!name_pattern_compile(&entry->pattern, text, problem)) {
        free(entry);
        return complain_at(problem, line, "bad regular expression '%.200s': %s", text,
                           problem->text);
    }
    entry->kind = loading->kind;
    entry->reason = place_of(LISTED_PREFIX, line);
    entry->text = json_text(text);
    STAILQ_INSERT_TAIL(&expectations->patterns, entry, link);
    expectations->pattern_count++;
    expectations->digest += mix_seed_text(loading->kind, text);
    return true;
}

bool is_plain_line(const struct line *line, struct problem *problem)
{
    if ((uint64_t)line->end > MiB(FILE_LIMIT_MIB))
        return complain(problem, "%s is over the limit of %d MiB", line->path, FILE_LIMIT_MIB);
    if (strlen(line->text) != line->length)
        return complain_at(problem, line, "the line holds NUL bytes; save the file as UTF-8");
    return !strchr(trim(strdupa(line->text), " \t\r"), '\r') ||
           complain_at(problem, line, "lines end in a lone CR; save the file with LF or CRLF");
}

static bool take_line(struct line *line, void *context, struct problem *problem)
{
    const struct loading *loading = context;
    if (!is_plain_line(line, problem))
        return false;

    char *text = trim(past_byte_order_mark(line->text), " \t\r");
    text = trim(strsep(&text, "#"), " \t");
    for (const char *at = text; *at; at++)
        if ((*at < ' ' && *at != '\t') || *at > '~')
            return complain_at(problem, line, "byte %td is 0x%02x, which no case name holds",
                               at - line->text + 1, (unsigned char)*at);
    if (loading->kind == EXPECT_BASELINE)
        return add_baseline_line(loading->expectations, line, text, problem);
    /* A spreadsheet adds quotes and empty fields, and a shell's habits add quotes. */
    text = trim(text, " \t\"',;");
    return !*text || add_pattern_line(loading, line, text, problem);
}

bool expectations_load(struct expectations *expectations, enum expectation_file kind,
                       const char *path, struct problem *problem)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return complain(problem, "cannot read %s: %s", path, strerror(errno));
    expectations->has_baseline |= kind == EXPECT_BASELINE;
    struct loading loading = {expectations, kind};
    bool ok = read_lines(file, path, EXPECTATION_LINE_LIMIT, take_line, &loading, problem);
    fclose(file);
    return ok;
}

void expectations_require(struct expectations *expectations, const char *glob)
{
    json_array_append_new(expectations->required, json_text(glob));
    expectations->digest += mix_seed_text(UINT64_MAX, glob);
}

static bool names_a_case(const char *name, const struct test_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(cases[i].name, name) == 0)
            return true;
    return false;
}

static bool matches_a_case(const regex_t *pattern, const struct test_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (regexec(pattern, cases[i].name, 0, NULL, 0) == 0)
            return true;
    return false;
}

size_t expectations_warn_unknown(const struct expectations *expectations,
                                 const struct test_case *cases, size_t count, FILE *out)
{
    size_t unknown = 0;
    const char *name;
    const json_t *entry;
    json_object_foreach (expectations->baseline, name, entry) {
        /* No catalogue has the scripts that `replay` and `explore` report. */
        if (starts_with(name, "script.") || names_a_case(name, cases, count))
            continue;
        fprintf(out, "handoff: %s: no case is named %s\n", text_field(entry, "place"), name);
        unknown++;
    }
    const struct listed *listed;
    STAILQ_FOREACH (listed, &expectations->patterns, link) {
        if (matches_a_case(&listed->pattern, cases, count))
            continue;
        fprintf(out, "handoff: %s: no case matches the regular expression %s\n",
                json_string_value(listed->reason) + strlen(LISTED_PREFIX),
                json_string_value(listed->text));
        unknown++;
    }
    return unknown;
}

static const struct listed *listing(const struct expectations *expectations,
                                    enum expectation_file kind, const char *name)
{
    const struct listed *entry;
    STAILQ_FOREACH (entry, &expectations->patterns, link)
        if (entry->kind == kind && regexec(&entry->pattern, name, 0, NULL, 0) == 0)
            return entry;
    return NULL;
}

const char *expectations_skip_reason(const struct expectations *expectations, const char *name)
{
    const struct listed *entry = listing(expectations, EXPECT_SKIPS, name);
    return entry ? json_string_value(entry->reason) : NULL;
}

static bool is_required(const struct expectations *expectations, const char *name)
{
    size_t i;
    const json_t *glob;
    json_array_foreach (expectations->required, i, glob)
        if (fnmatch(json_string_value(glob), name, 0) == 0)
            return true;
    return false;
}

static enum verdict judge(const struct baseline_word *entry, const struct result *result,
                          bool flaky, bool required)
{
    if (result->status == STATUS_PASS)
        return entry->bars_pass && !flaky ? VERDICT_UNEXPECTED_PASS : VERDICT_OK;
    if (!is_failure(result->status))
        return required ? VERDICT_REQUIRED : VERDICT_OK;
    if (result->suite_error)
        return VERDICT_FAILURE;
    if (entry->excuses & BIT(result->status))
        return VERDICT_EXPECTED_FAILURE;
    return flaky ? VERDICT_KNOWN_FLAKE : VERDICT_FAILURE;
}

static const struct baseline_word *entry_for(const struct expectations *expectations,
                                             const json_t *record)
{
    const json_t *entry = json_object_get(expectations->baseline, text_field(record, "name"));
    for (size_t i = 0; !expectations->has_baseline && i < COUNT_OF(baseline_words); i++)
        if (baseline_words[i].expected &&
            strcmp(baseline_words[i].expected, text_field(record, "expected")) == 0)
            return &baseline_words[i];
    return &baseline_words[integer_field(entry, "word")];
}

enum verdict expectations_judge(const struct expectations *expectations, json_t *record)
{
    struct result result;
    result_parse(record, &result);
    const struct baseline_word *entry = entry_for(expectations, record);
    bool flaky = json_is_true(json_object_get(record, "flaky")) ||
                 result.verdict == VERDICT_KNOWN_FLAKE ||
                 listing(expectations, EXPECT_FLAKES, result.name);
    bool required = result.verdict == VERDICT_REQUIRED || is_required(expectations, result.name);

    enum verdict verdict = judge(entry, &result, flaky, required);
    json_object_set_new(record, "verdict", json_string(verdict_names[verdict]));
    json_object_del(record, "expected");
    if (entry->expected)
        json_object_set_new(record, "expected", json_string(entry->expected));
    if (flaky)
        json_object_set_new(record, "flaky", json_true());
    return verdict;
}

uint64_t expectations_digest(const struct expectations *expectations)
{
    return expectations->digest;
}
