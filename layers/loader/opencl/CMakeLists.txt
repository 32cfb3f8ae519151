add_library(layer_loader_opencl STATIC ../opencl_layer.c ../registry.c)
handoff_sees(layer_loader_opencl layers/loader)
# A layer reaches the driver through the table it is given, and never links the loader.
target_include_directories(layer_loader_opencl SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
