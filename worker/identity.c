#include "worker/identity.h"

#include <endian.h>
#include <string.h>

#include "shared/opencl/session.h"
#include "shared/vulkan/session.h"

static void answer_half(const struct step *step, const uint8_t *uuid)
{
    uint64_t half;
    memcpy(&half, uuid + step->value % 2 * sizeof half, sizeof half);
    this_worker.answer = (int64_t)be64toh(half);
}

static void answer_address(uint64_t domain, uint64_t bus, uint64_t device, uint64_t function)
{
    this_worker.answer = (int64_t)(1 + (domain << 24 | bus << 16 | device << 8 | function));
}

void opencl_identify(const struct step *step)
{
    cl_device_id device = opencl_session(step)->device.id;
    this_worker.answer = 0;
    if (step->value != PCI_ADDRESS) {
        if (!opencl_has_extension(device, "cl_khr_device_uuid"))
            skip_case("the OpenCL device does not advertise cl_khr_device_uuid");
        cl_uchar uuid[CL_UUID_SIZE_KHR] = {0};
        cl_device_info name = step->value < DRIVER_UUID ? CL_DEVICE_UUID_KHR : CL_DRIVER_UUID_KHR;
        CL_OK(clGetDeviceInfo(device, name, sizeof uuid, uuid, NULL));
        answer_half(step, uuid);
    } else if (opencl_has_extension(device, "cl_khr_pci_bus_info")) {
        cl_device_pci_bus_info_khr pci;
        CL_OK(clGetDeviceInfo(device, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof pci, &pci, NULL));
        answer_address(pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function);
    }
}

void vulkan_identify(const struct step *step)
{
    VkPhysicalDevice device = vulkan_session(step)->physical;
    this_worker.answer = 0;
    if (step->value != PCI_ADDRESS) {
        VkPhysicalDeviceIDProperties identity = vulkan_identity(device);
        answer_half(step, step->value < DRIVER_UUID ? identity.deviceUUID : identity.driverUUID);
    } else if (vulkan_has_extension(device, VK_EXT_PCI_BUS_INFO_EXTENSION_NAME)) {
        VkPhysicalDevicePCIBusInfoPropertiesEXT pci = {
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT};
        VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &pci};
        vkGetPhysicalDeviceProperties2(device, &all);
        answer_address(pci.pciDomain, pci.pciBus, pci.pciDevice, pci.pciFunction);
    }
}
