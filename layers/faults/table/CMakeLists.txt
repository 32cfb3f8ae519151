add_library(fault_table STATIC table.c)
handoff_sees(fault_table layers/faults/table)
