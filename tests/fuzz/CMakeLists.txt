# HANDOFF_FUZZ_SCALE multiplies the rounds, and HANDOFF_FUZZ_SEED chooses other inputs.
handoff_test(fuzz_channel SOURCES channel.c mutate.c LINKS ipc shared LABELS fuzz)
handoff_test(fuzz_readers SOURCES readers.c mutate.c LINKS test_scratch LibXml2::LibXml2
    LABELS fuzz)
target_compile_definitions(test_fuzz_readers PRIVATE
    FORMAT_1="${PROJECT_SOURCE_DIR}/tests/report/format-1")
handoff_test(fuzz_script SOURCES script.c mutate.c LINKS orchestrator LABELS fuzz)
target_compile_definitions(test_fuzz_script PRIVATE
    SAMPLE="${PROJECT_SOURCE_DIR}/tests/script/format-1.script")
