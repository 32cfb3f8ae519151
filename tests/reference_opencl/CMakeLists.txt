foreach(part identity memory semaphore)
    handoff_test(reference_opencl_${part} SOURCES ${part}.c fixture.c ../shared/compiler_leaks.c
        LINKS reference_test_support OpenCL::OpenCL LABELS layers
        ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:handoff_reference_cl>
            "POCL_DEVICES=pthread pthread")
    add_dependencies(test_reference_opencl_${part} handoff_reference_cl)
endforeach()
