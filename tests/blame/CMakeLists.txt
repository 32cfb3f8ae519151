include(../report/Script.cmake)

handoff_test(blame_revision SOURCES revision.c LINKS shared)
handoff_script_test(blame_variations variations.sh)
