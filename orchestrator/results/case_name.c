#include "orchestrator/results/case_name.h"

#include "shared/text.h"

#include <stdio.h>
#include <string.h>

static bool parse_api(const char *word, enum api *api)
{
    for (*api = 0; *api < API_COUNT; (*api)++)
        if (strcmp(word, api_short_names[*api]) == 0)
            return true;
    return false;
}

struct case_place place_case(const char *name)
{
    struct case_place place = {0};
    char producer[8], consumer[8], object[24], handle[24];
    place.sharing = sscanf(name, "%*[^.].%7[a-z]-%7[a-z].%23[^.].%23[^.]", producer, consumer,
                           object, handle) == 4 &&
                    parse_api(producer, &place.producer) && parse_api(consumer, &place.consumer);
    if (place.sharing) {
        snprintf(place.group, sizeof place.group, "%s.%s", object, handle);
        return place;
    }

    size_t length = starts_with(name, "api.") ? strlen("api.") : 0;
    length += strcspn(name + length, ".");
    snprintf(place.group, sizeof place.group, "%.*s", (int)length, name);
    return place;
}
