#include "tests/fuzz/mutate.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/data/pattern.h"

static uint64_t seed, draws;

static uint64_t setting(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : 1;
}

size_t fuzz_start(size_t quick)
{
    size_t rounds = quick * setting("HANDOFF_FUZZ_SCALE");
    seed = setting("HANDOFF_FUZZ_SEED");
    draws = 0;
    printf("%zu rounds with HANDOFF_FUZZ_SEED=%" PRIu64 "\n", rounds, seed);
    fflush(stdout);
    return rounds;
}

uint64_t random_below(uint64_t limit)
{
    return limit ? mix_seed(seed, draws++) % limit : 0;
}

static void splice(struct input *input, size_t at, size_t removed, const char *added, size_t size)
{
    if (input->size - removed + size > INPUT_CAPACITY)
        return;
    memmove(input->bytes + at + size, input->bytes + at + removed, input->size - at - removed);
    memcpy(input->bytes + at, added, size);
    input->size += size - removed;
}

static const char *random_word(const char *const *words)
{
    size_t count = 0;
    while (words[count])
        count++;
    return words[random_below(count)];
}

static void mutate_once(struct input *input, const char *const *words)
{
    size_t at = random_below(input->size + 1), rest = input->size - at;
    size_t span = random_below(rest < 8 || random_below(4) == 0 ? rest + 1 : 8);
    const char *word = random_word(words);
    char copy[INPUT_CAPACITY];
    switch (random_below(7)) {
    case 0:
        splice(input, at, rest > 0, &(char){(char)random_below(256)}, 1);
        break;
    case 1:
        if (rest > 0)
            input->bytes[at] = (char)(input->bytes[at] ^ 1 << random_below(8));
        break;
    case 2:
        splice(input, at, span, "", 0);
        break;
    case 3:
        memcpy(copy, input->bytes + at, span);
        splice(input, random_below(input->size + 1), 0, copy, span);
        break;
    case 4:
        splice(input, at, 0, word, strlen(word));
        break;
    case 5:
        splice(input, at, span, word, strlen(word));
        break;
    default:
        input->size = at;
    }
}

void mutate(struct input *input, const void *sample, size_t size, const char *const *words)
{
    input->size = 0;
    splice(input, 0, 0, sample, size);
    for (uint64_t count = random_below(random_below(4) ? 3 : 12); count > 0; count--)
        mutate_once(input, words);
}

size_t count_descriptors(void)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        abort();
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
