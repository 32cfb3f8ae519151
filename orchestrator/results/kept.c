#include "orchestrator/results/kept.h"

#include <stdlib.h>

#include "shared/catalogue/check.h"
#include "shared/printing.h"

struct kept_result keep_result(const struct result *result)
{
    char *line = json_dumps(result->record, JSON_COMPACT);
    if (!line)
        suite_error("no host memory for the results");
    return (struct kept_result){line,
                                format_text("%s", result->name),
                                result->repeat,
                                result->status,
                                result->verdict,
                                result->suite_error};
}

void kept_free(struct kept_result *kept)
{
    free(kept->line);
    free(kept->name);
}

struct result kept_open(const struct kept_result *kept)
{
    struct result result;
    if (result_parse(json_loads(kept->line, 0, NULL), &result))
        suite_error("no host memory for the results");
    return result;
}

void result_close(struct result *result)
{
    json_decref((json_t *)result->record);
}
