#!/usr/bin/env bash
# Each side's workers start as its flags say, and everything that handoff writes names both ends.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"
needs jq xmllint

case=interop.vk-vk.buffer.opaque_fd.one_way.third_exports
mkdir 'other build' 'other build/bin'
cp "$(type -P handoff)" 'other build/bin'
ln -s "$(dirname "$(realpath "$(type -P handoff)")")/../lib" 'other build'
# shellcheck disable=SC2016 # the wrapper expands them
echo 'echo "$2 $4" >>"$1.started"; shift; exec "$@"' >note
ends=(--producer-wrap 'sh note producer' --consumer-wrap "env A='<&>' sh note consumer"
    --consumer-program 'other build/bin/handoff' --consumer-device llvmpipe)

# With the probe, the third process makes three on the producer's end.
exits 0 handoff run $case --jobs 1 --output out "${ends[@]}"
holds "consumer  other build/bin/handoff, under env A='<&>' sh note consumer"
equal "$(grep -c ' vulkan$' producer.started)" 3
equal "$(grep -c "^$(pwd -P)/other build/bin/handoff vulkan$" consumer.started)" 2
lacks 'other build' producer.started
equal "$(jq -c '.devices[]? | select(.api == "vulkan") | [.sides, .wrap, .program]' out/results.jsonl)" \
    '[["producer"],"sh note producer",null]
[["consumer"],"env A='"'<&>'"' sh note consumer","other build/bin/handoff"]'

origin="from other build/bin/handoff, under env A='<&>' sh note consumer"
exits 0 handoff report out --html page.html --junit junit.xml
holds "$origin"
holds 'under sh note producer'
xmllint --xpath 'string(//property[@name="consumer vulkan"]/@value)' junit.xml >text
holds "$origin" text
xmllint --html --xpath 'string(//dl)' page.html >text 2>/dev/null
holds "$origin" text
holds 'under sh note producer' text

# Results of other ends do not mix.
exits 2 handoff run $case --output out --resume --producer-wrap 'sh note producer'
holds 'device, wrap or program'

# The rerun command of a failure starts the same ends.
exits 1 handoff run $case --reference --fault vk_import_shares_nothing --output failed "${ends[@]}"
rm consumer.started
exits 1 bash -c "$(jq -r '.rerun // empty' failed/results.jsonl)"
holds "FAIL $case"
holds 'other build' consumer.started

# Sides that start alike stay one end.
exits 0 handoff devices --producer-wrap env --consumer-wrap env
holds 'workers   this program, under env'
exits 0 handoff devices --reference --consumer-device 1
holds "the producer's OpenCL device and the consumer's OpenCL device have different device UUIDs"

# A side with no driver costs only the cases that need it.
no_opencl=(--producer-wrap "env OCL_ICD_VENDORS=$PWD" --consumer-wrap "env A=b OCL_ICD_VENDORS=$PWD")
exits 0 handoff doctor --json "${no_opencl[@]}"
equal "$(jq -c '[.devices[].sides]' printed)" '[["producer"],["consumer"]]'
equal "$(jq -c '[.routes[] | .memory.handle]' printed)" '[null,null,null,"opaque_fd"]'

rm ./*.started
exits 0 handoff bench --json --duration 1 --producer vulkan --consumer vulkan --handle opaque_fd \
    "${ends[@]}"
equal "$(jq -c '[.devices[] | select(.api == "vulkan") | .sides]' printed)" '[["producer"],["consumer"]]'
(($(grep -c ' vulkan$' consumer.started) > 1)) || fail "bench only probed the consumer's end"
