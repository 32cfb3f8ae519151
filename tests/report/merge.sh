#!/usr/bin/env bash
# Merging and comparing folders, which are all cut from the sample of format 1.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/lib.sh"

# shard FOLDER START LINES [SED]: shard START of 2, with these lines of the sample.
shard() {
    mkdir "$1"
    sed -n "1p; $3p; \$p" "$fixture/results.jsonl" | sed "${4-}
        1s/\"fraction\":1,\"fraction_start\":1,\"planned\":11/\"fraction\":2,\"fraction_start\":$2,\"planned\":2/" \
        >"$1/results.jsonl"
}

edited() {
    mkdir "$1"
    sed "$2" "$fixture/results.jsonl" >"$1/results.jsonl"
}

exits 1 handoff report "$fixture"
holds '11 results in 1.4 s, emulated: 3 pass, 2 fail, 1 crash, 1 timeout, 2 skip, 1 warn, 1 inconclusive'
holds '4 unexpected'
holds 'FAIL interop.vk-cl.image.opaque_fd.one_way [emulated]'
lacks $'\e'

shard one 1 '3p; 5'
shard two 2 11,12
exits 0 handoff report two one
holds '4 results'
exits 1 handoff report one --html page.html --junit junit.xml
for file in printed page.html junit.xml; do
    holds 'shard 2 of 2 is missing' "$file"
done
exits 2 handoff report one two one
holds 'one and one both hold shard 1 of 2'

mkdir shards
cp -r one two shards
ln -s two shards/latest
exits 0 handoff report shards
holds '4 results'
exits 1 handoff diff shards "$fixture"
holds '7 only after, 4 unchanged'

shard overlapping 2 '3p; 12'
exits 2 handoff report one overlapping
holds 'interop.vk-cl.buffer.opaque_fd.one_way has two results'
shard real 2 11,12 's/"emulated":true/"emulated":false/'
exits 2 handoff report one real
holds 'cannot merge real with one: they differ in --reference'
shard newer_driver 2 11,12 '1s/"driver":"1.0"/"driver":"1.1"/'
exits 2 handoff report one newer_driver
holds 'they differ in the device or its driver'
shard no_vulkan 2 11,12 '1s/,{"api":"vulkan"[^}]*}//'
exits 2 handoff report one no_vulkan
holds 'they differ in the drivers that load'

shard torn 2 11,12
truncate -s -200 torn/results.jsonl
exits 1 handoff report one torn
holds 'the run in torn did not finish: it holds 1 of 2 results'

edited future '1s/"format":1/"format":2/'
exits 2 handoff report future
holds 'results of format 2 need a newer handoff'
exits 2 handoff report absent
holds 'cannot read absent/results.jsonl'
exits 2 handoff report one two --html /dev/full
holds 'No space left on device'
exits 2 handoff report one two --junit two/../one/results.jsonl
exits 0 handoff report one two
exits 2 handoff report one two --html both --junit ./both
holds '--html and --junit both name ./both'
holds '<html' both

exits 0 handoff diff "$fixture" "$fixture"
holds '11 unchanged'
edited later '2s/"fail"/"pass"/; 2s/"failure"/"ok"/; 3s/"pass"/"crash"/; 3s/"ok"/"failure"/
    7s/"inconclusive"/"skip"/; 11s/payload"/renamed"/; 12s/"pass"/"skip"/'
exits 1 handoff diff "$fixture" later
holds '1 now failing, 1 no longer passing, 1 now passing, 1 changed, 1 only before, 1 only after, 6 unchanged'
holds 'interop.vk-cl.buffer.opaque_fd.one_way  pass -> crash'
holds 'svm.fill  pass -> skip'
holds 'emulated'
lacks $'\e'

edited repeated '12{p; s/"repeat":0/"repeat":1/; s/"pass"/"fail"/; s/"ok"/"failure"/}'
exits 1 handoff diff "$fixture" repeated
holds '1 now failing, 10 unchanged'
