handoff_test(ipc SOURCES channel.c LINKS ipc test_support)
