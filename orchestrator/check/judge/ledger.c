#include "orchestrator/check/judge/ledger.h"

#include "shared/printing.h"

const struct mistake_traits mistake_traits[MISTAKE_COUNT] = {
#define MISTAKE(name, ...) [name] = {__VA_ARGS__},
#include "orchestrator/check/judge/mistakes.def"
#undef MISTAKE
};

const char *deed_call(const struct deed *deed)
{
    return deed->site && deed->site->call ? deed->site->call : "a call";
}

const char *deed_api(const struct deed *deed)
{
    const char *call = deed_call(deed);
    if (strncmp(call, "vk", 2) == 0)
        return "Vulkan";
    return strncmp(call, "cl", 2) == 0 && strcmp(call, "close") != 0 ? "OpenCL" : "C library";
}

static bool is_same_place(const struct site *one, const struct site *other)
{
    return one == other ||
           (one && other && one->call && other->call && strcmp(one->call, other->call) == 0 &&
            strcmp(one->frames, other->frames) == 0);
}

void ledger_add(struct ledger *ledger, struct finding finding)
{
    finding.count = 1;
    if (ledger->on_each) {
        ledger->on_each(&finding, ledger->context);
        return;
    }
    FOR_EACH (known, ledger->found) {
        if (known->mistake == finding.mistake &&
            is_same_place(known->deeds[0].site, finding.deeds[0].site) &&
            strcmp(known->deeds[0].object.name, finding.deeds[0].object.name) == 0) {
            known->count++;
            return;
        }
    }
    APPEND(ledger->found, finding);
}

static bool is_listed(char *const *list, size_t count, const char *text)
{
    while (count > 0 && strcmp(list[count - 1], text) != 0)
        count--;
    return count > 0;
}

void ledger_note_unseen(struct ledger *ledger, const char *text)
{
    if (!is_listed(ledger->unseen.items, ledger->unseen.count, text))
        APPEND(ledger->unseen, format_text("%s", text));
}

void ledger_note_api(struct ledger *ledger, const char *name)
{
    if (!is_listed(ledger->apis.items, ledger->apis.count, name))
        APPEND(ledger->apis, format_text("%s", name));
}

void ledger_free(struct ledger *ledger)
{
    FOR_EACH (text, ledger->unseen)
        free(*text);
    FOR_EACH (text, ledger->apis)
        free(*text);
    free(ledger->unseen.items);
    free(ledger->apis.items);
    free(ledger->found.items);
}
