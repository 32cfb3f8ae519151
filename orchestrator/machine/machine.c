#include "orchestrator/machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include "orchestrator/cli/printing.h"
#include "orchestrator/cli/status.h"
#include "orchestrator/crew/pocl_cache.h"
#include "orchestrator/machine/device.h"
#include "orchestrator/machine/drivers.h"
#include "orchestrator/machine/icd.h"
#include "orchestrator/machine/layers.h"

static const char *const cpu_driver_packages[API_COUNT] = {
    "PoCL (Debian: pocl-opencl-icd)", "lavapipe (Debian: mesa-vulkan-drivers)"};

/* The Vulkan loader says why a driver did not load only when it is asked to. */
static void probe_with_loader_errors(struct probe probes[API_COUNT])
{
    bool users = getenv("VK_LOADER_DEBUG") != NULL;
    setenv("VK_LOADER_DEBUG", "error", false);
    crew_probe(probes);
    if (!users)
        unsetenv("VK_LOADER_DEBUG");
}

static void add_icd_load_errors(struct probe *probe)
{
    char *errors = icd_load_errors();
    char *log = format_text("%s%s", errors, probe->log);
    free(errors);
    free(probe->log);
    probe->log = log;
}

static void check_pocl_cache(struct probe *probe)
{
    if (json_array_size(probe->devices) > 0 || is_failure(probe->outcome.status) ||
        probe->obstacle || !icd_lists("pocl"))
        return;
    const char *trouble = pocl_cache_trouble();
    if (trouble)
        probe->obstacle = format_text("%s", trouble);
}

static void require_probes_ran(const struct machine *machine)
{
    for (enum api api = 0; api < API_COUNT; api++) {
        const struct probe *probe = &machine->probes[api];
        if (!probe->outcome.suite_error)
            continue;
        print_probe_log(stderr, probe);
        give_up("could not ask for %s devices: %s", api_titles[api], probe->outcome.reason);
    }
    /* The wrapper is what two unrelated drivers have in common. */
    if (machine->setup.wrap && machine_is_broken(machine, BIT(API_OPENCL)) &&
        machine_is_broken(machine, BIT(API_VULKAN))) {
        print_probe_log(stderr, &machine->probes[API_VULKAN]);
        give_up("no worker starts under --wrap '%s': %s", machine->setup.wrap,
                machine->probes[API_VULKAN].outcome.reason);
    }
}

/* `field` is the probe's sign of the layer that `flag` asks for. */
static void require_layer(const struct machine *machine, enum api api, const char *flag,
                          const char *field)
{
    static const char *const advice[API_COUNT] = {
        "some loaders, such as CUDA's, ignore OPENCL_LAYERS, so put the folder of ocl-icd's or "
        "Khronos's libOpenCL.so.1 first in LD_LIBRARY_PATH",
        "check its library with ldd, and that the Vulkan loader is 1.3.207 or newer; the reference "
        "layer also needs lavapipe"};
    const json_t *device = machine->setup.devices[api];
    if (device_flag(device, field))
        return;
    if (machine->probes[api].obstacle)
        give_up("%s: %s", flag, machine->setup.absence[api]);
    print_driver_trouble(stderr, api, &machine->probes[api]);
    if (!device)
        give_up("%s needs a working %s driver, such as %s", flag, api_titles[api],
                cpu_driver_packages[api]);
    give_up("%s: the %s layer in %s did not take on %s; %s", flag, api_titles[api], layer_folder(),
            text_field(device, "name"), advice[api]);
}

static void require_layers(const struct machine *machine, const struct options *options)
{
    for (enum api api = 0; api < API_COUNT && options->reference; api++)
        require_layer(machine, api, "--reference", "emulated");
    const char *platform = text_field(machine->setup.devices[API_OPENCL], "platform");
    if (options->reference && strcmp(platform, "rusticl") == 0)
        give_up("--reference hangs on rusticl; it needs another CPU driver, such as %s",
                cpu_driver_packages[API_OPENCL]);
    if (options->fault)
        require_layer(machine, api_of_fault(options->fault), "--fault", "faults");

    const json_t *vulkan = machine->setup.devices[API_VULKAN];
    if (options->validate && vulkan && !device_flag(vulkan, "validation"))
        give_up("--validate needs VK_LAYER_KHRONOS_validation, which is not installed "
                "(Debian: vulkan-validationlayers)");
}

/* The user may have loaded a layer without a flag, and results must still say so. */
static void note_loaded_layers(struct machine *machine)
{
    for (enum api api = 0; api < API_COUNT; api++) {
        machine->emulated |= device_flag(machine->setup.devices[api], "emulated");
        if (device_flag(machine->setup.devices[api], "faults") && getenv(FAULT_VARIABLE))
            machine->fault = fault_find(getenv(FAULT_VARIABLE));
    }
}

void machine_open(struct machine *machine, const struct options *options)
{
    *machine = (struct machine){
        .setup = {.wrap = options->wrap, .isolate = options->isolate, .timeout = options->timeout}};
    struct crew_setup *setup = &machine->setup;
    select_layers(options);
    setup->users_layers = user_has_opencl_layers();
    crew_configure(setup);
    probe_with_loader_errors(machine->probes);
    require_probes_ran(machine);
    check_pocl_cache(&machine->probes[API_OPENCL]);
    setup->validate = options->validate;

    json_t *offered[API_COUNT] = {machine->probes[API_OPENCL].devices,
                                  machine->probes[API_VULKAN].devices};
    machine->pairing = choose_devices(offered, options, setup->devices);
    if (machine->pairing != PAIRING_BY_UUID)
        add_icd_load_errors(&machine->probes[API_OPENCL]);
    if (machine->pairing == PAIRING_MISMATCHED)
        setup->mismatch = explain_mismatch(setup->devices);
    for (enum api api = 0; api < API_COUNT; api++)
        if (!setup->devices[api])
            setup->absence[api] = explain_absence(api, &machine->probes[api]);

    require_layers(machine, options);
    note_loaded_layers(machine);
}

void machine_close(struct machine *machine)
{
    for (enum api api = 0; api < API_COUNT; api++) {
        json_decref(machine->probes[api].devices);
        free(machine->probes[api].log);
        free(machine->probes[api].obstacle);
        free(machine->setup.absence[api]);
    }
}

json_t *machine_chosen_devices(const struct machine *machine)
{
    json_t *devices = json_array();
    for (enum api api = 0; api < API_COUNT; api++)
        if (machine->setup.devices[api])
            json_array_append_new(devices, json_deep_copy(machine->setup.devices[api]));
    return devices;
}

bool machine_is_broken(const struct machine *machine, unsigned apis)
{
    for (enum api api = 0; api < API_COUNT; api++)
        if (apis & BIT(api) && is_failure(machine->probes[api].outcome.status))
            return true;
    return false;
}

void machine_describe_layers(const struct machine *machine, FILE *out)
{
    if (machine->emulated)
        fputs("emulated  sharing comes from handoff's reference layers, not from a driver\n", out);
    if (machine->fault)
        fprintf(out, "fault     %s is injected: %s\n", machine->fault->name,
                machine->fault->summary);
}

void machine_describe(const struct machine *machine, FILE *out)
{
    const struct crew_setup *setup = &machine->setup;
    for (enum api api = 0; api < API_COUNT; api++) {
        if (setup->devices[api])
            print_device_line(out, api, setup->devices[api]);
        print_driver_trouble(out, api, &machine->probes[api]);
    }
    if (machine->pairing == PAIRING_BY_UUID)
        fprintf(out, "pairing   %s\n",
                device_names_no_driver(setup->devices[API_OPENCL])
                    ? "device UUIDs match; OpenCL's driver UUID only repeats its device UUID"
                    : "device and driver UUIDs match");
    if (machine->pairing == PAIRING_FORCED)
        fprintf(out, "pairing   forced, although %s\n", explain_mismatch(setup->devices));
    if (machine->pairing == PAIRING_MISMATCHED)
        fprintf(out,
                "pairing   none: %s,\n"
                "          so they may not share an opaque_fd (naming both devices forces it)\n",
                setup->mismatch);
    machine_describe_layers(machine, out);
}
