/* OpenCL's types, as the recorder describes them. */
#pragma once

#include "layers/record/values.h"
#include "shared/opencl/api.h"

/* Every error code, and every name of a query, property or format. They do not overlap. */
extern const struct constant opencl_names[];

extern const struct form form_pitch;

#define FLAG(name) {name, #name}

UNSIGNED(cl_uint)
UNSIGNED(cl_ulong)
ENUM(cl_bool, FLAG(CL_FALSE), FLAG(CL_TRUE), {0})
DESCRIBE(cl_int, TYPE_ENUM, sizeof(cl_int), opencl_names)
DESCRIBE(name, TYPE_ENUM, sizeof(cl_uint), opencl_names + 1)
UNSIGNED(cl_properties)
UNSIGNED(cl_mem_properties)
UNSIGNED(cl_queue_properties)
SIGNED(cl_context_properties)
SIGNED(cl_device_partition_property)
HANDLE(cl_platform_id)
HANDLE(cl_device_id)
HANDLE(cl_context)
HANDLE(cl_command_queue)
HANDLE(cl_mem)
HANDLE(cl_sampler)
HANDLE(cl_program)
HANDLE(cl_kernel)
HANDLE(cl_event)
HANDLE(cl_semaphore_khr)

/* clang-format off */
FLAGS(cl_mem_flags, FLAG(CL_MEM_READ_WRITE), FLAG(CL_MEM_WRITE_ONLY), FLAG(CL_MEM_READ_ONLY),
      FLAG(CL_MEM_USE_HOST_PTR), FLAG(CL_MEM_ALLOC_HOST_PTR), FLAG(CL_MEM_COPY_HOST_PTR),
      FLAG(CL_MEM_HOST_WRITE_ONLY), FLAG(CL_MEM_HOST_READ_ONLY), FLAG(CL_MEM_HOST_NO_ACCESS),
      FLAG(CL_MEM_SVM_FINE_GRAIN_BUFFER), FLAG(CL_MEM_SVM_ATOMICS), {0})
FLAGS(cl_map_flags, FLAG(CL_MAP_READ), FLAG(CL_MAP_WRITE), FLAG(CL_MAP_WRITE_INVALIDATE_REGION), {0})
FLAGS(cl_mem_migration_flags, FLAG(CL_MIGRATE_MEM_OBJECT_HOST),
      FLAG(CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED), {0})
FLAGS(cl_command_queue_properties, FLAG(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
      FLAG(CL_QUEUE_PROFILING_ENABLE), FLAG(CL_QUEUE_ON_DEVICE), FLAG(CL_QUEUE_ON_DEVICE_DEFAULT), {0})

STRUCT(cl_buffer_region,
       MEMBER(cl_buffer_region, origin, size_t, value, ""),
       MEMBER(cl_buffer_region, size, size_t, value, ""), {0})
STRUCT(cl_image_format,
       MEMBER(cl_image_format, image_channel_order, name, value, ""),
       MEMBER(cl_image_format, image_channel_data_type, name, value, ""), {0})
STRUCT(cl_image_desc,
       MEMBER(cl_image_desc, image_type, name, value, ""),
       MEMBER(cl_image_desc, image_width, size_t, value, ""),
       MEMBER(cl_image_desc, image_height, size_t, value, ""),
       MEMBER(cl_image_desc, image_depth, size_t, value, ""),
       MEMBER(cl_image_desc, image_array_size, size_t, value, ""),
       MEMBER(cl_image_desc, image_row_pitch, size_t, pitch, ""),
       MEMBER(cl_image_desc, image_slice_pitch, size_t, pitch, ""),
       MEMBER(cl_image_desc, num_mip_levels, cl_uint, value, ""),
       MEMBER(cl_image_desc, num_samples, cl_uint, value, ""),
       MEMBER(cl_image_desc, buffer, cl_mem, value, ""), {0})
/* clang-format on */

/* opencl_objects.c */
extern const struct form form_platforms, form_devices, form_sub_devices, form_properties,
    form_error, form_callback, form_user_data, form_kernel_argument;
/* opencl_memory.c */
extern const struct form form_host_pointer, form_host_source, form_host_target, form_svm,
    form_svm_list, form_exec_info, form_new_region, form_ended_region;
/* opencl_queries.c */
extern const struct form form_capacity, form_answer, form_binary_sizes, form_binaries;

/* The recorder's own questions must not be recorded. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names. */
cl_int __real_clGetDeviceInfo(cl_device_id, cl_uint, size_t, void *, size_t *);
cl_int __real_clGetImageInfo(cl_mem, cl_uint, size_t, void *, size_t *);
cl_int __real_clGetProgramInfo(cl_program, cl_uint, size_t, void *, size_t *);
/* NOLINTEND(bugprone-reserved-identifier) */
