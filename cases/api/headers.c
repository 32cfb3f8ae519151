#include "cases/api/headers.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "cases/fixture/fixture.h"
#include "shared/trace/notes.h"

static void remove_path(void *path)
{
    remove(path);
}

void write_header(const char *folder, const char *name, const char *text)
{
    char *path = case_printf("%s/%s", folder, name);
    FILE *file = fopen(path, "we");
    SYSTEM_OK(file ? 0 : -1);
    defer(remove_path, path);
    fputs(text, file);
    SYSTEM_OK(fclose(file));
    NOTE(statement, "write_file(%s, %s)", path, text);
}

const char *folder_with_headers(const char *stem)
{
    /* Only some drivers take a path with spaces or quotes in an option. */
    const char *parent = getenv("TMPDIR");
    if (!parent || *parent != '/' || strpbrk(parent, " \t\n\"'\\"))
        parent = P_tmpdir;
    char *folder = case_printf("%s/handoff-%s-XXXXXX", parent, stem);
    SYSTEM_OK(mkdtemp(folder) ? 0 : -1);
    defer(remove_path, folder);
    char *nested = case_printf("%s/folder", folder);
    SYSTEM_OK(mkdir(nested, S_IRWXU));
    defer(remove_path, nested);
    write_header(folder, "salt.h", "#define SALT (10 + PEPPER)\n");
    write_header(nested, "pepper.h", "#define PEPPER 20\n");
    return folder;
}
