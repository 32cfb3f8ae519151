#include "orchestrator/reproduce/loops.h"

#include <stdlib.h>
#include <string.h>

#include "shared/catalogue/check.h"
#include "shared/printing.h"

enum {
    LONGEST_ROUND = 4096,
    FEWEST_SAVED = 4, /* passages, for a loop to be worth its own lines */
};

static void print_indented(FILE *out, const char *text)
{
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n") + 1;
        fprintf(out, "    %.*s", (int)length, text);
    }
}

static const char *joined(const struct passage *passages, size_t count, bool with_turns)
{
    struct capture capture;
    FILE *out = capture_start(&capture);
    for (size_t i = 0; i < count; i++) {
        const char *process = with_turns ? passages[i].process : NULL;
        if (!process) {
            fputs(passages[i].text, out);
            continue;
        }
        if (i == 0 || passages[i - 1].process != process)
            fprintf(out, "if (turn_of(%s)) {\n", process);
        print_indented(out, passages[i].text);
        if (i + 1 == count || passages[i + 1].process != process)
            fputs("}\n", out);
    }
    return capture_for_case(&capture);
}

static struct passage loop_of(const struct passage *round, size_t length, size_t rounds)
{
    struct passage loop = round[0];
    struct capture likeness, text;
    fprintf(capture_start(&likeness), "%zu(", rounds);
    for (size_t i = 0; i < length; i++) {
        loop.process = round[i].process == loop.process ? loop.process : NULL;
        loop.stalls &= round[i].stalls;
        fprintf(likeness.stream, "%s)", round[i].likeness);
    }
    fprintf(capture_start(&text), "for (int i = 0; i < %zu%s; i++) {\n", rounds,
            loop.stalls ? " * STALL" : "");
    print_indented(text.stream, joined(round, length, !loop.process));
    fputs("}\n", text.stream);
    return (struct passage){loop.process, capture_for_case(&text), capture_for_case(&likeness)};
}

static bool are_alike(const struct passage *one, const struct passage *other)
{
    return one->process == other->process && strcmp(one->likeness, other->likeness) == 0;
}

static size_t count_rounds(const struct passage *passages, size_t count, size_t length)
{
    size_t end = length;
    while (end < count && are_alike(&passages[end], &passages[end - length]))
        end++;
    return end / length;
}

/* Returns the new count. */
static size_t fold(struct passage *passages, size_t count, size_t longest)
{
    size_t folded = 0;
    for (size_t at = 0, length, rounds = 1; at < count; at += length * rounds) {
        for (length = 1; length <= longest && at + 2 * length <= count; length++) {
            rounds = count_rounds(passages + at, count - at, length);
            if ((rounds - 1) * length >= FEWEST_SAVED)
                break;
        }
        if (length > longest || at + 2 * length > count)
            length = rounds = 1;
        passages[folded++] = rounds > 1 ? loop_of(passages + at, length, rounds) : passages[at];
    }
    return folded;
}

const char *lay_out(struct passage *passages, size_t count)
{
    /* Inner loops first. */
    for (size_t longest = 4; longest <= LONGEST_ROUND; longest *= 4)
        count = fold(passages, count, longest);
    return joined(passages, count, true);
}
