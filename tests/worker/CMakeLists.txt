handoff_test(worker_mailbox SOURCES mailbox.c LINKS worker test_support)
