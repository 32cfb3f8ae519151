#!/usr/bin/env bash
# A driver is not blamed for what its revision of the specification allows, or leaves open.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq

# under FAULT STATUS GLOB...: runs the cases on emulated sharing, and expects this exit status.
under() {
    rm -rf out
    exits "$2" handoff run --reference --jobs 1 --output out --fault "$1" "${@:3}"
}

# with STATUS: the cases of the latest run that have it.
with() {
    jq -rs --arg status "$1" '[.[] | select(.type == "case" and .status == $status) | .name]
        | sort | join(" ")' out/results.jsonl
}

exits 0 handoff list --rules
holds 'CL_INVALID_VALUE (bad flags). [since OpenCL 3.1]'
holds '[since cl_khr_external_memory 1.0.1]'
for rule in CL-XMEM-07 CL-XSEM-10 VK-XMEM-05 VK-XSEM-03 VK-XFENCE-02; do
    grep -q "^$rule .*leak (derived" printed || fail "$rule does not say that a leak is derived"
done

# Calling an extension that the string does not name would crash.
under cl_legal_unnamed_semaphores 0 'semaphore.*' 'interop.*cl*.semaphore.*'
equal "$(with warn)" semaphore.query.device_handle_types
equal "$(with pass)" semaphore.query.uuids
holds 'the handle type lists and the extension string disagree'
under cl_extension_vanishes 0 'external_memory.*' semaphore.query.uuids
equal "$(with warn)" external_memory.query.device
equal "$(with pass)" semaphore.query.uuids

# Scenarios and single-process cases agree on the name of the device list.
lists=(interop.cl-cl.semaphore.opaque_fd.device_list semaphore.query.device_list)
for variation in cl_legal_provisional_semaphores cl_legal_provisional_in_name; do
    under $variation 0 "${lists[@]}"
    equal "$(with pass)" "${lists[*]}"
done

under cl_legal_provisional_semaphores 0 'semaphore.errors.create.*' 'semaphore.*.exportable'
equal "$(with warn)" semaphore.errors.create.no_device_list
holds 'CL-SEM-25 dates from cl_khr_semaphore 1.0.0, and the driver reports 0.9.0'
under cl_semaphore_create_code 1 semaphore.errors.create.unknown_property

under cl_legal_provisional_imports_only 0 "${lists[@]}" 'semaphore.errors.*' \
    semaphore.sync_fd.minus_one
[[ $(with skip) == *"${lists[0]}"*"${lists[1]}"* ]] || fail "plain semaphores were demanded"
[[ $(with pass) == *semaphore.sync_fd.minus_one* ]] || fail "no import was tried"

open=(semaphore.sync_fd.{errors.import_closed,minus_one,shared_by_copy})
under cl_legal_open_answers 0 api.program.build.invalid_options "${open[@]}"
equal "$(with warn)" "api.program.build.invalid_options ${open[*]}"

# Two cases end their contexts, and the third then runs in the same worker.
doomed=(external_memory.acquire.errors.failed_event semaphore.errors.wait.event_has_failed)
under cl_legal_context_lost 0 "${doomed[@]}" semaphore.query.payload
equal "$(with pass)" "${doomed[*]} semaphore.query.payload"
under cl_semaphore_ignores_failed_event 1 semaphore.errors.wait.event_has_failed

# Each of these two is injected only on its side of OpenCL 3.1.
under cl_legal_no_empty_svm_set 0 svm.pointers.set_emptied
if [[ $(with warn) ]]; then
    holds 'CL-SVM-30 dates from OpenCL 3.1'
else
    under cl_svm_exec_info_refuses_empty 1 svm.pointers.set_emptied
fi

# A scenario has two drivers, so the age of one must not excuse a failure of the other.
handoff list --rules | awk '/\[since (OpenCL 3|cl_khr_(semaphore|external))/ && !/ 0\.9\.0\]$/ {print $1}' >late
holds CL-XSEM-18 late
handoff list --long 'interop.*' 'stress.*' | awk '$1 == "rules" {print $2}' | sort -u >first
equal "$(grep -Fxf late first)" ''
