#!/usr/bin/env bash
# The JUnit file, as an independent XML parser reads it.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"
needs xmllint

query() {
    xmllint --xpath "string($1)" junit.xml
}

exits 1 handoff report "$fixture" --junit junit.xml
xmllint --noout junit.xml
equal "$(query 'concat(//testsuite/@tests, " ", count(//testcase))')" '11 11'
equal "$(query 'concat(//testsuite/@failures, " ", count(//failure))')" '3 3'
equal "$(query 'concat(//testsuite/@errors, " ", count(//error))')" '1 1'
equal "$(query 'concat(//testsuite/@skipped, " ", count(//skipped))')" '5 5'
equal "$(query 'count(//testcase[contains(@classname, "(emulated)")])')" 11
equal "$(query 'count(//hostile)')" 0
equal "$(query '//error/@message')" \
    "crash: </script><hostile a=\"1\" onload='x'> &amp; ]]> <!-- \\001\\033[31m \\357\\277\\277 \\377 %s é"
equal "$(query '//testcase[contains(@name, "wait_orders_read")]/skipped/@message')" \
    'inconclusive: the control did not finish during the stall'

query '//testcase[contains(@name, ".image.")]/failure' >printed
holds 'rule   CL-XMEM-03  An imported object'
holds 'rerun  handoff run interop.vk-cl.image.opaque_fd.one_way --seed 18446744073709551615'
