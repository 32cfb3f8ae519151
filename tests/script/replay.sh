#!/usr/bin/env bash
# A user prints a case, edits it and runs it again.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"

replay() {
    rm -rf out
    handoff replay --reference --output out "$@"
}

handoff script --reference interop.vk-cl.buffer.opaque_fd.one_way.producer_exports >case.script
sed 's/size=64K/size=4100/; s/expect frame by=kernel/expect frame by=map/' case.script >"It's mine.script"
sed 's/\r$//; s/$/ \r/; s/=/ = /g; 1s/^/\xef\xbb\xbf/' case.script | tr '[:lower:]' '[:upper:]' >windows.txt
exits 0 replay case.script "It's mine.script" windows.txt "$source_dir/tests/script/format-1.script"
holds '4 pass'
holds '"script.it_s_mine"' out/results.jsonl

exits 1 replay --fault cl_import_shares_nothing "It's mine.script"
holds 'read frame (by map)'
rerun=$(sed -n 's/^ *rerun  *//p' printed | sed -n 1p)
exits 1 eval "$rerun --output again"
holds script.it_s_mine
exits 1 handoff report again --html page.html --junit junit.xml

# The levels of a 3D image halve its depth too.
printf '%s\n' 'handoff-script 1' 'process producer vulkan' 'process consumer vulkan' \
    'image cube shape=3d extent=3x2x5 format=rgba8_unorm tiling=optimal level=2 handle=opaque_fd exporter=consumer' \
    'producer write cube by=kernel' 'producer expect cube by=copy' >levels.script
# The export comes after the wait, and so is of the permanent payload.
printf '%s\n' 'handoff-script 1' 'process p vulkan' 'p create ready kind=semaphore exports=opaque_fd' \
    'p minus-one fd' 'p reimport fd into=ready' 'p wait ready' 'p export ready as=fd2' >restored.script
# Each binary signal follows a wait that another process has met.
printf '%s\n' 'handoff-script 1' 'process p vulkan' 'process q vulkan' 'timeline count handle=opaque_fd exporter=q' \
    'q host-signal count@2' 'p wait count' 'p create ready kind=semaphore exports=sync_fd' 'p signal ready' \
    'p export ready as=fd' 'p create next kind=semaphore' 'p wait count' 'p signal next' 'p wait next' >met.script
# The export takes the signal, though it has executed.
printf '%s\n' 'handoff-script 1' 'process p vulkan' 'p create ready kind=semaphore exports=sync_fd' \
    'p signal ready' 'p finish' 'p export ready as=fd' 'p signal ready' >taken.script
# An import takes a timeline back to a lower value.
printf '%s\n' 'handoff-script 1' 'process p vulkan' 'p create count kind=timeline' 'p signal count@5' 'p finish' \
    'p create new kind=timeline exports=opaque_fd' 'p export new as=fd' 'p reimport fd into=count' \
    'p signal count@1' >rewound.script
# No semaphore orders this acquire after the release.
printf '%s\n' 'handoff-script 1' 'process producer vulkan barrier=2 masks=narrow' 'process consumer vulkan' \
    'buffer frame size=4 handle=opaque_fd exporter=producer' 'producer write frame by=copy' \
    'producer release frame' 'producer acquire frame' 'producer expect frame by=copy' >reacquired.script
# Only the other process waits between this release and acquire.
printf '%s\n' 'handoff-script 1' 'process producer vulkan barrier=2 masks=narrow' 'process consumer vulkan' \
    'buffer frame size=4 handle=opaque_fd exporter=producer' 'fence ready handle=opaque_fd exporter=producer' \
    'producer write frame by=copy' 'producer release frame' 'producer signal ready' 'consumer wait ready' \
    'consumer acquire frame' 'consumer release frame' 'consumer finish' 'producer acquire frame' \
    'producer expect frame by=copy' >returned.script
exits 0 handoff replay --reference --validate --require '*' --output valid \
    {levels,restored,met,taken,rewound,reacquired,returned}.script

# A script that breaks a rule starts nothing, and so cannot blame a driver.
grep -v 'producer finish' case.script >unordered.script
exits 2 replay --wrap 'touch started;' case.script unordered.script
holds "unordered.script:$(grep -n 'consumer acquire' unordered.script | cut -d: -f1): consumer acquires"
holds U-13
[[ ! -e out && ! -e started ]] || fail "an invalid script started a run"

sed 's/^handoff-script 1/handoff-script 2/' case.script >future.script
exits 2 replay future.script
holds 'future.script:1: the script is of format 2'
iconv -t UTF-16 case.script >wide.script
exits 2 replay wide.script
holds UTF-16
grep -E '^(handoff-script|process)' case.script >idle.script
exits 2 replay idle.script
holds 'do nothing'
exits 2 replay /dev/zero
holds 'at most 8 MiB'
exits 2 replay absent.script
holds 'cannot read absent.script'
mkdir other
cp case.script other
exits 2 replay case.script other/case.script
holds 'both be reported as script.case'
exits 2 handoff script svm.fill.nothing
holds 'there is no case'
exits 2 handoff script "$(handoff list 'api.*' | sed -n 1p)"
holds 'has no script'

# The end of one signal does not show that of another in its list.
cat >listed.script <<'END'
handoff-script 1
process producer opencl
process consumer vulkan
producer create first kind=semaphore exports=sync_fd
semaphore second handle=opaque_fd exporter=consumer
producer stall 4ms
producer signal first second
producer export first as=fd
producer send fd to=consumer
consumer poll fd
producer expect-state second
END
exits 0 handoff replay --reference --repeat 30 --output listed listed.script
exits 1 handoff replay --reference --fault cl_signal_first_only --output lost listed.script
holds 'with a payload of 0'
