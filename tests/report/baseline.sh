#!/usr/bin/env bash
# Upgrading a driver: judging results again, and editing a baseline to fit them.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/report/results.sh
source "$source_dir/tests/report/results.sh"
needs jq

results new <<'END'
svm.fixed pass
svm.still fail behaviour.CL-SVM-11.old
svm.worse crash crash.CL-SVM-24.worse
svm.fresh fail error_code.CL-SVM-25.fresh
svm.fresh_too fail error_code.CL-SVM-25.fresh
svm.skipping skip
svm.sometimes pass - 0
svm.sometimes fail data.CL-XMEM-03.rare 1
svm.sometimes pass - 2
svm.sometimes pass - 3
END
printf '%s\r\n' $'\xef\xbb\xbf# Known faults.' 'svm.fixed,Fail' '' '# Why it fails.' \
    ' svm.still , fail' 'svm.worse,Fail # since 1.0' 'svm.skipping,Fail' >baseline.csv
printf 'svm.not_run,Crash' >>baseline.csv
cp baseline.csv before.csv

exits 1 handoff report new --baseline baseline.csv
holds '1 in the baseline; 5 unexpected'
holds 'PASS svm.fixed (but the baseline expects a failure)'
holds 'svm.skipping  now: skip'
holds '# svm.sometimes failed 1 of 4 runs (25%)'
cmp baseline.csv before.csv
grep -F '^svm' printed >flakes
equal "$(cat flakes)" '  ^svm\.sometimes$'

exits 1 handoff report new --update-baseline baseline.csv
holds '2 added, 1 changed, 1 removed'
printf '%s\r\n' $'\xef\xbb\xbf# Known faults.' '' '# Why it fails.' ' svm.still , fail' \
    'svm.worse,Crash # since 1.0' 'svm.skipping,Fail' 'svm.not_run,Crash' '' \
    '# CL-SVM-25: wrong error code: the reason of svm.fresh' '# cause error_code.CL-SVM-25.fresh' \
    'svm.fresh,Fail' 'svm.fresh_too,Fail' >expected.csv
diff expected.csv baseline.csv
exits 0 handoff report new --update-baseline baseline.csv --flakes flakes
holds '0 added, 0 changed, 0 removed'
cmp expected.csv baseline.csv

results later <<<'svm.third fail error_code.CL-SVM-25.fresh'
ln -s baseline.csv link.csv
exits 0 handoff report later --update-baseline link.csv
equal "$(grep -c '^# cause' baseline.csv) $(grep -A1 '^# cause' baseline.csv | tail -n 1)" $'1 svm.third,Fail\r'
[[ -L link.csv ]] || fail 'the link was replaced'
exits 0 handoff report later --update-baseline first.csv
holds 'svm.third,Fail' first.csv

echo 'svm.third;Fail' | tee bad.csv >before.csv
exits 2 handoff report later --update-baseline bad.csv
holds 'bad.csv:1: expected two fields'
cmp bad.csv before.csv
exits 2 handoff report later --update-baseline no/such/folder.csv
exits 2 handoff report later --baseline first.csv --html first.csv
holds 'svm.third,Fail' first.csv

# deqp-runner's statuses, with its meanings.
printf '%s\n' svm.fixed,Missing svm.still,ExpectedFail,0.5 svm.worse,ExpectedFail \
    'svm.fresh,UnexpectedImprovement(Pass)' svm.fresh_too,Skip,1e-3 >theirs.csv
exits 1 handoff report new --baseline theirs.csv --flakes flakes
holds '2 in the baseline; 1 known to flake; 3 unexpected'

# The files of a real run.
passing=interop.vk-vk.buffer.opaque_fd.one_way.producer_exports
echo "$passing,Fail" >wrong.csv
exits 1 handoff run $passing --baseline wrong.csv --output out
equal "$(cat out/failures.csv)/$(cat out/unexpected.csv)" "/$passing,UnexpectedImprovement(Pass)"
exits 0 handoff report out --baseline /dev/null
exits 1 handoff run interop.vk-cl.buffer.opaque_fd.one_way.producer_exports --reference --jobs 1 \
    --fault cl_import_stale_sometimes --repeat 100 --output rare
holds 'intermittent' rare/failures.csv
lacks ,Fail rare/failures.csv
