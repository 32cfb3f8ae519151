#include "orchestrator/check/backtrace.h"

#include <stdlib.h>
#include <string.h>

#include "shared/printing.h"
#include "shared/text.h"

static void set_if_known(json_t *frame, const char *key, char *line)
{
    char *remark = strstr(line, " (discriminator");
    line[remark ? (size_t)(remark - line) : strcspn(line, "\n")] = '\0';
    if (strncmp(line, "??", 2) != 0 && !strstr(line, ":?"))
        json_object_set_new(frame, key, json_text(line));
}

static json_t *add_frame(json_t *list, const char *module, const char *offset)
{
    json_t *frame = json_pack("{so so}", "module", json_text(module), "offset", json_text(offset));
    json_array_append_new(list, frame);
    return frame;
}

/* One address stands for several frames where functions were inlined. */
static void add_frames(json_t *list, const char *module, const char *offset)
{
    struct capture capture;
    FILE *out = capture_start(&capture);
    fputs("exec 2>/dev/null addr2line --functions --inlines --demangle --exe ", out);
    print_shell_word(out, module);
    fprintf(out, " %#llx", strtoull(offset, NULL, 16));
    char *command = capture_finish(&capture);
    FILE *tool = popen(command, "re"); /* NOLINT(cert-env33-c): the one word is quoted */
    free(command);

    size_t before = json_array_size(list), function_size = 0, source_size = 0;
    char *function = NULL, *source = NULL;
    while (tool && getline(&function, &function_size, tool) > 0 &&
           getline(&source, &source_size, tool) > 0) {
        json_t *frame = add_frame(list, module, offset);
        set_if_known(frame, "function", function);
        set_if_known(frame, "source", source);
    }
    if (json_array_size(list) == before)
        add_frame(list, module, offset);
    if (tool)
        pclose(tool);
    free(function);
    free(source);
}

json_t *describe_frames(const char *frames)
{
    json_t *list = json_array();
    char *rest = strdupa(frames);
    for (char *line; (line = strsep(&rest, "\n")) && !strstr(line, "/libc.so.");) {
        char *plus = strrchr(line, '+');
        if (plus) {
            *plus = '\0';
            add_frames(list, line, plus + 1);
        }
    }
    return list;
}
