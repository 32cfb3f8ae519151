#include "orchestrator/ends/requirements.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "orchestrator/ends/device.h"
#include "orchestrator/ends/drivers.h"
#include "orchestrator/ends/layers.h"
#include "shared/exit_status.h"
#include "shared/printing.h"

static const enum api layered_apis[] = {[FAULT_OPENCL] = API_OPENCL, [FAULT_VULKAN] = API_VULKAN};

void require_programs(const struct machine_settings *settings)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *program = settings->launchers[side].program;
        struct stat file;
        /* A container may hold a program that is not here. */
        if (!program || (settings->launchers[side].wrap && access(program, F_OK) != 0))
            continue;
        if (stat(program, &file) != 0 || access(program, X_OK) != 0)
            give_up("--%s-program '%s': %s", side_names[side], program, strerror(errno));
        if (!S_ISREG(file.st_mode))
            give_up("--%s-program '%s' is not a file", side_names[side], program);
    }
}

static bool has_command(const struct machine *machine, const struct end *end)
{
    return machine->settings.wrap || !launcher_is_plain(&end->launcher);
}

/* As " under --consumer-wrap 'x'", or "" if the end starts plainly. Only for a last message. */
static const char *under_flags(const struct machine *machine, const struct end *end)
{
    const char *side = side_names[end->sides & BIT(SIDE_PRODUCER) ? SIDE_PRODUCER : SIDE_CONSUMER];
    static struct capture flags;
    FILE *out = capture_start(&flags);
    if (has_command(machine, end))
        fputs(" under", out);
    if (end->launcher.wrap)
        fprintf(out, " --%s-wrap '%s'", side, end->launcher.wrap);
    if (machine->settings.wrap)
        fprintf(out, " --wrap '%s'", machine->settings.wrap);
    if (end->launcher.program)
        fprintf(out, " --%s-program '%s'", side, end->launcher.program);
    return capture_finish(&flags);
}

static void require_side_starts(const struct machine *machine, struct end *const ends[API_COUNT])
{
    size_t failed = 0;
    for (enum api api = 0; api < API_COUNT; api++) {
        const struct probe *probe = ends[api]->probe;
        failed += is_failure(probe->outcome.status);
        /* The command is what unrelated drivers have in common. */
        bool command_fails = failed == API_COUNT && has_command(machine, ends[api]);
        if (!probe->outcome.suite_error && !command_fails)
            continue;
        print_probe_log(stderr, probe);
        if (command_fails || !probe->greeted)
            give_up("no worker starts%s: %s", under_flags(machine, ends[api]),
                    probe->outcome.reason);
        give_up("could not ask for %s devices%s: %s", api_titles[api],
                under_flags(machine, ends[api]), probe->outcome.reason);
    }
}

void require_workers_start(const struct machine *machine)
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        require_side_starts(machine, machine->ends.of[side]);
}

/* One side may lack an API, as a 32-bit one often lacks OpenCL. Its cases then skip. */
static void require_some_device(const struct machine *machine, enum api api, const char *flag)
{
    const struct end *end = machine->ends.of[SIDE_PRODUCER][api];
    if (end->device || machine->ends.of[SIDE_CONSUMER][api]->device)
        return;
    if (end->probe->obstacle)
        give_up("%s: %s", flag, end->absence);
    print_driver_trouble(stderr, end);
    give_up("%s needs a working %s driver, such as %s (Debian: %s)", flag, api_titles[api],
            api_traits[api].cpu_driver, api_traits[api].cpu_driver_package);
}

/* `field` is the probe's sign of the layer that `flag` asks for. */
static void require_layer(const struct machine *machine, enum api api, const char *flag,
                          const char *field)
{
    static const char *const advice[API_COUNT] = {
        [API_OPENCL] =
            "some loaders, such as CUDA's, ignore OPENCL_LAYERS, so put the folder of ocl-icd's or "
            "Khronos's libOpenCL.so.1 first in LD_LIBRARY_PATH",
        [API_VULKAN] = "check its library with ldd, and that the Vulkan loader is 1.3.207 or "
                       "newer; the reference layer also needs lavapipe"};
    require_some_device(machine, api, flag);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct end *end = machine->ends.of[side][api];
        if (!end->device || device_flag(end->device, field))
            continue;
        print_driver_trouble(stderr, end);
        give_up("%s: the %s layer in %s did not take on %s%s; %s%s", flag, api_titles[api],
                layer_folder(end->launcher.program), text_field(end->device, "name"),
                under_flags(machine, end),
                end->launcher.wrap ? "a wrapper must keep the environment and that folder; " : "",
                advice[api]);
    }
}

static void require_fit_for_emulation(const struct machine *machine, const struct end *end)
{
    static const struct {
        const char *platform, *trouble;
    } unfit[] = {
        {"rusticl", "hangs on rusticl"},
        {"SwiftShader driver", "cannot bind memory on SwiftShader"},
    };
    for (size_t i = 0; i < COUNT_OF(unfit); i++)
        if (strcmp(text_field(end->device, "platform"), unfit[i].platform) == 0)
            give_up("--reference %s%s; it needs another CPU driver, such as %s", unfit[i].trouble,
                    under_flags(machine, end), api_traits[end->api].cpu_driver);
}

void require_layers(const struct machine *machine)
{
    const struct machine_settings *settings = &machine->settings;
    for (size_t i = 0; i < COUNT_OF(layered_apis) && settings->reference; i++)
        require_layer(machine, layered_apis[i], "--reference", "emulated");
    struct end_list ends = machine_ends(machine);
    for (struct end **end = ends.items; *end && settings->reference; end++)
        require_fit_for_emulation(machine, *end);
    if (settings->fault)
        require_layer(machine, layered_apis[settings->fault->api], "--fault", "faults");
    if (settings->variation)
        require_layer(machine, layered_apis[settings->variation->api], "--under", "faults");
}
