#!/usr/bin/env bash
# The manual's gdb command leaves a pass alone, and shows the whole stack of a crash.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs gdb
gdb -q -batch -return-child-result -ex run /bin/true || exit 77 # ptrace may be forbidden

wrap=$(sed -n "s/.* --wrap '\(gdb .*\)'$/\1/p" "$source_dir/docs/running.md")
exits 0 handoff run svm.free.null --reference --isolate --wrap "$wrap"
exits 1 handoff run svm.free.null --reference --isolate --wrap "$wrap" --fault cl_svm_free_null_crashes
holds 'CRASH svm.free.null'
holds 'received signal SIGSEGV'
holds ' #0 '
lacks 'status 0'
