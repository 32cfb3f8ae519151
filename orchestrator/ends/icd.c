#include "orchestrator/ends/icd.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/catalogue/check.h"
#include "shared/printing.h"
#include "shared/terms.h"

enum {
    LOAD_SECONDS = 10,
    ERRORS_SIZE = 4096,
};

bool icd_library(const char *path, char library[PATH_MAX])
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool found = fgets(library, PATH_MAX, file) != NULL;
    fclose(file);
    if (found)
        library[strcspn(library, "\r\n")] = '\0';
    return found;
}

static glob_t find_icd_files(void)
{
    /* The variable names a folder or one file. */
    const char *vendors = getenv("OCL_ICD_VENDORS");
    char *pattern = format_text(
        "%s{,/*.icd}", vendors && *vendors ? vendors : api_traits[API_OPENCL].driver_folder);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    free(pattern);
    return found;
}

bool icd_lists(const char *part)
{
    glob_t found = find_icd_files();
    bool listed = false;
    for (size_t i = 0; i < found.gl_pathc && !listed; i++) {
        char library[PATH_MAX];
        listed = icd_library(found.gl_pathv[i], library) && strstr(library, part);
    }
    globfree(&found);
    return listed;
}

static _Noreturn void try_each_library(int errors)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(LOAD_SECONDS);
    glob_t found = find_icd_files();
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char library[PATH_MAX];
        if (icd_library(found.gl_pathv[i], library) && !dlopen(library, RTLD_LAZY))
            dprintf(errors, "%s\n", dlerror());
    }
    _exit(0);
}

/* Loading a library runs its code, so a process that is thrown away does it. */
char *icd_load_errors(void)
{
    int ends[2];
    SYSTEM_OK(pipe2(ends, O_CLOEXEC | O_NONBLOCK));
    fflush(NULL);
    pid_t child = (pid_t)SYSTEM_OK(fork());
    if (child == 0) {
        dup2((int)SYSTEM_OK(open("/dev/null", O_WRONLY)), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        try_each_library(ends[1]);
    }
    waitpid(child, NULL, 0);

    char errors[ERRORS_SIZE];
    ssize_t size = read(ends[0], errors, sizeof errors);
    close(ends[0]);
    close(ends[1]);
    return format_text("%.*s", size > 0 ? (int)size : 0, errors);
}
