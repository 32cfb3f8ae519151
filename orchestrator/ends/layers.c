#include "orchestrator/ends/layers.h"

#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ipc/check_events.h"
#include "orchestrator/ends/icd.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

#define CHECK_OPENCL_LAYER "libhandoff_check_cl"
#define CHECK_VULKAN_LAYER "VK_LAYER_HANDOFF_check"

/* Everything that this file sets, and what else decides which driver a worker gets. */
static const char *const variables[] = {
    "OCL_ICD_VENDORS",   "OCL_ICD_FILENAMES",   "OPENCL_LAYERS",      "VK_DRIVER_FILES",
    "VK_ICD_FILENAMES",  "VK_ADD_DRIVER_FILES", "VK_INSTANCE_LAYERS", "VK_LAYER_PATH",
    "VK_ADD_LAYER_PATH", "POCL_DEVICES",        "RUSTICL_ENABLE",     "LP_CL",
    "LD_LIBRARY_PATH",   FAULT_VARIABLE,        STRICT_VARIABLE,
};
static char *users_values[COUNT_OF(variables)];

static void restore_users_variables(void)
{
    static bool saved;
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        if (!saved)
            users_values[i] = value ? format_text("%s", value) : NULL;
        else if (users_values[i])
            setenv(variables[i], users_values[i], true);
        else
            unsetenv(variables[i]);
    }
    saved = true;
}

bool user_has_opencl_layers(void)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (strcmp(variables[i], "OPENCL_LAYERS") == 0)
            return users_values[i] && *users_values[i];
    return false;
}

void print_users_variables(FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (!users_values[i])
            continue;
        fprintf(out, "%s=", variables[i]);
        print_shell_word(out, users_values[i]);
        fputc(' ', out);
    }
}

const char *layer_folder(const char *program)
{
    static char *folder;
    char path[PATH_MAX];
    program = program ? program : "/proc/self/exe";
    if (!realpath(program, path))
        give_up("cannot find the layers beside %s: %s", program, strerror(errno));
    free(folder);
    folder = format_text("%s/lib/handoff", dirname(dirname(path)));
    if (strchr(folder, ':'))
        give_up("the loaders cannot use layers in %s, because the path holds a colon", folder);
    return folder;
}

/* Adds to a list that is separated by colons, unless the entry is there already. */
static void append_entry(const char *variable, const char *entry)
{
    const char *list = getenv(variable);
    char *rest = strdupa(list ? list : "");
    for (const char *present; (present = strsep(&rest, ":"));)
        if (strcmp(present, entry) == 0)
            return;
    char *longer = list && *list ? format_text("%s:%s", list, entry) : format_text("%s", entry);
    setenv(variable, longer, true);
    free(longer);
}

static void append_entries(const char *variable, const char *list, const char *suffix)
{
    char *rest = strdupa(list ? list : "");
    for (const char *entry; (entry = strsep(&rest, ":"));) {
        char *whole = format_text("%s%s", entry, suffix);
        if (*entry)
            append_entry(variable, whole);
        free(whole);
    }
}

static void append_layer_file(const char *variable, const char *program, const char *name,
                              const char *suffix)
{
    char *path = format_text("%s/%s%s", layer_folder(program), name, suffix);
    if (access(path, R_OK) != 0)
        give_up("a layer is missing: %s: %s", path, strerror(errno));
    append_entry(variable, path);
    free(path);
}

/* The last in the list is nearest the application. */
static void stack_opencl_layers(const char *program, bool reference, bool fault, bool check)
{
    const char *current = getenv("OPENCL_LAYERS");
    const char *users = strdupa(current ? current : "");
    unsetenv("OPENCL_LAYERS");
    if (reference)
        append_layer_file("OPENCL_LAYERS", program, "libhandoff_reference_cl", ".so");
    if (fault)
        append_layer_file("OPENCL_LAYERS", program, "libhandoff_faults_cl", ".so");
    if (check)
        append_layer_file("OPENCL_LAYERS", program, CHECK_OPENCL_LAYER, ".so");
    append_entries("OPENCL_LAYERS", users, "");
}

static const char *variable_or(const char *variable, const char *otherwise)
{
    const char *value = getenv(variable);
    return value && *value ? value : otherwise;
}

/*
 * Some loaders stack layers in the order in which they find them, whatever VK_INSTANCE_LAYERS
 * says, and VK_ADD_LAYER_PATH is searched first. So ours go after the usual search path.
 */
static void spell_out_vulkan_layer_path(void)
{
    if (getenv("VK_LAYER_PATH"))
        return;
    char *config = format_text("%s/.config", variable_or("HOME", ""));
    char *data = format_text("%s/.local/share", variable_or("HOME", ""));
    const char *roots[] = {
        variable_or("XDG_CONFIG_HOME", config),
        variable_or("XDG_CONFIG_DIRS", "/etc/xdg"),
        "/etc",
        variable_or("XDG_DATA_HOME", data),
        variable_or("XDG_DATA_DIRS", "/usr/local/share:/usr/share"),
    };
    append_entries("VK_LAYER_PATH", getenv("VK_ADD_LAYER_PATH"), "");
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        append_entries("VK_LAYER_PATH", roots[i], "/vulkan/explicit_layer.d");
    unsetenv("VK_ADD_LAYER_PATH");
    free(config);
    free(data);
}

/* The first in the list is nearest the application. */
static void append_vulkan_layer(const char *program, const char *name)
{
    spell_out_vulkan_layer_path();
    append_layer_file("VK_LAYER_PATH", program, name, ".json");
    append_entry("VK_INSTANCE_LAYERS", name);
}

static void stack_vulkan_layers(const char *program, bool reference, bool fault, bool check,
                                bool validate)
{
    /* A layer that only the worker enabled would sit below ours, and not see its calls. */
    if (validate && (reference || fault))
        append_entry("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    if (check)
        append_vulkan_layer(program, CHECK_VULKAN_LAYER);
    if (fault)
        append_vulkan_layer(program, "VK_LAYER_HANDOFF_faults");
    if (reference)
        append_vulkan_layer(program, "VK_LAYER_HANDOFF_reference");
}

static void select_pocl(void)
{
    glob_t found;
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*pocl*.icd", api_traits[API_OPENCL].driver_folder);
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    /* ocl-icd takes one .icd file. The Khronos loader takes the library that the file names. */
    char library[PATH_MAX];
    if (icd_library(found.gl_pathv[0], library)) {
        setenv("OCL_ICD_VENDORS", found.gl_pathv[0], true);
        setenv("OCL_ICD_FILENAMES", library, true);
    }
    globfree(&found);
}

static void select_lavapipe(void)
{
    glob_t found;
    if (glob("{/etc,/usr/local/share,/usr/share}/vulkan/icd.d/lvp_icd*.json", GLOB_BRACE, NULL,
             &found) != 0)
        return;
    /* There is one for each architecture, and the loader passes over those that do not fit. */
    for (size_t i = 0; i < found.gl_pathc; i++)
        append_entry("VK_DRIVER_FILES", found.gl_pathv[i]);
    globfree(&found);
}

static void select_cpu_drivers(void)
{
    if (!getenv("OCL_ICD_VENDORS") && !getenv("OCL_ICD_FILENAMES"))
        select_pocl();
    if (!getenv("VK_DRIVER_FILES") && !getenv("VK_ICD_FILENAMES") && !getenv("VK_ADD_DRIVER_FILES"))
        select_lavapipe();
    /* A second device lets the cases that need two execute. */
    setenv("POCL_DEVICES", "pthread pthread", false);
}

static bool needs_fault_layer(const struct machine_settings *settings, enum fault_api api)
{
    return (settings->fault && settings->fault->api == api) ||
           (settings->variation && settings->variation->api == api);
}

void select_layers(const struct machine_settings *settings, const char *program)
{
    const struct fault *fault = settings->fault;
    restore_users_variables();
    if (settings->reference)
        select_cpu_drivers();
    if (fault) {
        setenv(FAULT_VARIABLE, fault->name, true);
        /* A fault that drops a release would otherwise be taken for a mistake in the case. */
        setenv(STRICT_VARIABLE, "0", true);
    }
    if (settings->variation)
        setenv(FAULT_VARIATION_VARIABLE, settings->variation->name, true);
    else
        unsetenv(FAULT_VARIATION_VARIABLE);
    stack_opencl_layers(program, settings->reference, needs_fault_layer(settings, FAULT_OPENCL),
                        settings->reports_misuse);
    stack_vulkan_layers(program, settings->reference, needs_fault_layer(settings, FAULT_VULKAN),
                        settings->reports_misuse, settings->validate);
}

bool reference_is_strict(void)
{
    return strcmp(variable_or(STRICT_VARIABLE, ""), "0") != 0;
}

static void move_last_entry_first(const char *variable)
{
    char *list = strdupa(variable_or(variable, "")), *last = strrchr(list, ':');
    if (!last)
        return;
    *last = '\0';
    setenv(variable, last + 1, true);
    append_entries(variable, list, "");
}

void add_checking_layers(void)
{
    append_layer_file("OPENCL_LAYERS", NULL, CHECK_OPENCL_LAYER, ".so");
    if (strstr(variable_or("VK_INSTANCE_LAYERS", ""), CHECK_VULKAN_LAYER))
        return;
    append_vulkan_layer(NULL, CHECK_VULKAN_LAYER);
    move_last_entry_first("VK_LAYER_PATH");
    move_last_entry_first("VK_INSTANCE_LAYERS");
}

void preload_descriptor_checks(void)
{
    /* A space separates the entries of LD_PRELOAD. */
    if (strchr(layer_folder(NULL), ' ')) {
        append_entry("LD_LIBRARY_PATH", layer_folder(NULL));
        append_entry("LD_PRELOAD", CHECK_LIBRARY);
    } else {
        append_layer_file("LD_PRELOAD", NULL, CHECK_LIBRARY, "");
    }
    /* A program built with AddressSanitizer would refuse to start. */
    append_entry("ASAN_OPTIONS", "verify_asan_link_order=0");
}
