#!/usr/bin/env bash
# A user explores a broken driver, replays what was found, and explores again with a baseline.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"

broken=(--reference --fault vk_memory_fd_inherited)

exits 1 handoff explore "${broken[@]}" --seed 1 --max-fails 1 --output first
holds 'fails on fresh workers'
rerun=$(sed -n 's/^ *rerun  *//p' printed)
found=(first/*.script)
((${#found[@]} == 1)) || fail "one fault gave ${found[*]}"
holds expect-cloexec "${found[0]}"
(($(grep -cvE '^(#|$|handoff-script)' "${found[0]}") <= 5)) || fail "$(cat "${found[0]}")"
exits 1 eval "$rerun --output replayed"
exits 0 handoff replay --reference --output sound "${found[0]}"

# A baseline may name what was found, or a case that has the same cause.
echo interop.vk-vk.buffer.opaque_fd.exports_are_new,Fail >known.csv
for baseline in first/failures.csv known.csv; do
    rm -rf again
    exits 0 handoff explore "${broken[@]}" --seed 1 --scripts 40 --baseline "$baseline" --output again
    holds '"verdict":"expected_failure"' again/results.jsonl
done
# Only a name that can match nothing gets a warning.
echo typo.case,Fail | cat first/failures.csv - >typo.csv
for command in 'report first' 'explore --reference --scripts 1 --output warned'; do
    eval "handoff $command --baseline typo.csv" 2>warnings >/dev/null || true
    equal "$(sed -n 's/.*no case is named //p' warnings)" typo.case
done

# Ctrl-C, again and again, as soon as there is a finding.
set -m
handoff explore "${broken[@]}" --seed 2 --output stopped >stopped.log &
until compgen -G 'stopped/*.script' >/dev/null || ! kill -0 $!; do
    sleep 0.05
done
kill -INT %%
while kill -INT $! 2>/dev/null; do :; done
exits 130 wait $!
set +m
holds 'results in stopped' stopped.log
exits 1 handoff report first stopped --html page.html
holds '1 cause'

# The program goes away after the probe, as when a build replaces it.
cat >twice <<'END'
#!/bin/sh
mkdir first_start 2>/dev/null || mkdir second_start 2>/dev/null || exit 127
exec "$@"
END
chmod +x twice
exits 2 handoff explore --reference --wrap "$PWD/twice" --seed 1 --scripts 1000 --jobs 1 --output futile
holds 'Stopped early: 20 scripts in a row'

exits 2 handoff explore --output first
holds 'first/ already holds results: name another folder'
exits 2 handoff explore --seconds 0
exits 77 env OCL_ICD_VENDORS=/nonexistent VK_DRIVER_FILES=/nonexistent handoff explore --output none
holds 'Nothing was shown'
