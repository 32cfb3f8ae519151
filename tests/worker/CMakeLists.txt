handoff_test(worker_mailbox SOURCES mailbox.c LINKS worker test_support)
handoff_test(worker_tables SOURCES tables.c LINKS worker test_support)
handoff_test(worker_requests SOURCES requests.c LINKS worker test_support)
