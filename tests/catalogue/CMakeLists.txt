handoff_test(catalogue_listing SOURCES listing.c LINKS program_harness shared)
handoff_test(catalogue_expansion SOURCES expansion.c LINKS test_support)
handoff_test(catalogue_pairwise SOURCES pairwise.c LINKS cases_interop orchestrator test_support)
