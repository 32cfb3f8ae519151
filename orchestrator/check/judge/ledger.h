/* What the judge has found, and what it followed. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "ipc/check_events.h"
#include "orchestrator/check/judge/containers.h"

enum mistake {
#define MISTAKE(name, ...) name,
#include "orchestrator/check/judge/mistakes.def"
#undef MISTAKE
    MISTAKE_COUNT
};

extern const struct mistake_traits {
    const char *key, *rule, *rule_text;
} mistake_traits[MISTAKE_COUNT];

struct site {
    uint64_t number;
    char *call;   /* NULL until the process has defined it */
    char *frames; /* a line of MODULE+OFFSET for each */
};

struct title {
    char label[48]; /* the type and the handle */
    char name[80];  /* the debug name, or empty */
};

/* One call of one process. It stays valid as long as the judge. */
struct deed {
    const char *verb; /* NULL if there is no such deed */
    pid_t pid;
    const char *program;
    const struct site *site;
    struct title object;
};

enum {
    MOST_DEEDS = 3,
    PHRASE_SIZE = 256,
};

struct finding {
    enum mistake mistake;
    struct deed deeds[MOST_DEEDS]; /* the first is at fault */
    char what[PHRASE_SIZE];        /* follows the first deed's call and object in a sentence */
    char missing[PHRASE_SIZE];
    char misuse[PHRASE_SIZE]; /* what `exec` has always said of it, if anything */
    uint64_t count;
};

struct ledger {
    LIST_OF(struct finding) found;
    LIST_OF(char *) unseen;
    LIST_OF(char *) apis;
    struct tally {
        uint64_t processes, exports, imports, commands, uses, transfers, waits;
    } followed;

    /* Optional. With it, each occurrence goes there and none is kept. */
    void (*on_each)(const struct finding *finding, void *context);
    void *context;
};

const char *deed_call(const struct deed *deed);
const char *deed_api(const struct deed *deed);

/* One that repeats an earlier one's mistake, backtrace and debug name only counts. */
void ledger_add(struct ledger *ledger, struct finding finding);
void ledger_note_unseen(struct ledger *ledger, const char *text);
void ledger_note_api(struct ledger *ledger, const char *name);
void ledger_free(struct ledger *ledger);

#define PHRASE(buffer, ...) snprintf(buffer, PHRASE_SIZE, __VA_ARGS__)
