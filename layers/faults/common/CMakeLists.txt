add_library(fault_common STATIC descriptors.c inject.c records.c)
handoff_sees(fault_common layers/faults/common layers/faults/table)
target_link_libraries(fault_common PUBLIC fault_table Threads::Threads ${CMAKE_DL_LIBS})
