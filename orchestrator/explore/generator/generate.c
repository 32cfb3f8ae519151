#include "orchestrator/explore/generator/generate.h"

#include "orchestrator/explore/generator/moves.h"

static const char *const process_names[] = {"producer", "consumer", "third", "fourth"};

/* `scripts` is the percentage that may use the move. One that costs a process is rare. */
static const struct {
    const char *name;
    move *make;
    unsigned scripts, weight;
} moves[] = {
    {"buffer", declare_buffer, 60, 2},
    {"image", declare_image, 45, 2},
    {"allocate", allocate_buffer, 30, 2},
    {"part", declare_part, 20, 4},
    {"hand over", hand_memory_over, 100, 10},
    {"use", use_memory, 50, 4},
    {"sync", play_with_sync, 30, 8},
    {"stacked imports", stack_imports, 10, 2},
    {"rounds", signal_in_rounds, 10, 3},
    {"minus one", use_minus_one, 15, 2},
    {"races", race_without_memory, 15, 1},
    {"free", free_early, 40, 4},
    {"leave", leave, 2, 4},
    {"leaks", loop_for_leaks, 5, 3},
    {"repeat", repeat_rounds, 10, 3},
    {"identity", compare_identities, 5, 1},
};

static enum api pick_api(struct draft *d, enum side side)
{
    enum api api = (enum api)below(d, API_COUNT);
    for (size_t i = 1; i < API_COUNT && !d->find_end(side, api)->device; i++)
        api = (api + 1) % API_COUNT;
    return api;
}

static void declare_processes(struct draft *d)
{
    static const size_t counts[] = {2, 2, 2, 2, 3, 3, 4};
    size_t count = ONE_OF(d, counts);
    bool exports_memory = false;
    for (size_t i = 0; i < count; i++) {
        struct instruction line = {DO_PROCESS,
                                   .who = {add_process_name(d->script, process_names[i])}};
        line.api = pick_api(d, i == 1 ? SIDE_CONSUMER : SIDE_PRODUCER);
        say_varied(d, line);
        exports_memory |= (api_traits[line.api].exports & ANY_MEMORY) != 0;
        count += i + 1 == count && !exports_memory && count < COUNT_OF(process_names);
    }
    if (allows(d, "context", 5)) {
        struct party host = {pick_party(d, 0).process};
        say(d, (struct instruction){DO_CONTEXT, .who = {add_process_name(d->script, "neighbour")},
                                    .other = host});
    }
}

/* Among the first `count`. */
static move *pick_move(struct draft *d, size_t count)
{
    move *picked = declare_buffer;
    unsigned total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!allows(d, moves[i].name, moves[i].scripts))
            continue;
        total += moves[i].weight;
        if (below(d, total) < moves[i].weight)
            picked = moves[i].make;
    }
    return picked;
}

static bool shares_anything(const struct script *script)
{
    for (size_t i = 0; i < script->length; i++) {
        const struct instruction *line = &script->instructions[i];
        if (line->verb == DO_SEND || line->between[0].process)
            return true;
    }
    return false;
}

struct script *generate_script(end_finder *find_end, uint64_t seed)
{
    enum {
        MAKERS = 3, /* the first moves of the table */
        MOST_TRIES = 30,
    };
    struct draft draft = draft_new(find_end, seed), *d = &draft;
    if (try_move(d, declare_processes)) {
        size_t wanted = 2 + below(d, 7), made = 0;
        for (size_t tries = 0; tries < MOST_TRIES && made < wanted; tries++)
            made += try_move(d, pick_move(d, made == 0 && tries < 3 ? MAKERS : COUNT_OF(moves)));
        for (size_t tries = 0; tries < MOST_TRIES; tries++)
            try_move(d, read_unread);
        try_move(d, check_reads);
        /* Last, since a number that stays in use ends the script as inconclusive. */
        for (size_t tries = allows(d, "numbers", 10) ? 3 : 0; tries > 0; tries--)
            if (try_move(d, watch_number))
                break;
    }
    if (!shares_anything(d->script)) {
        draft_drop(d);
        return NULL;
    }
    return draft_finish(d);
}
