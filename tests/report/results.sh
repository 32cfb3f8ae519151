# shellcheck shell=bash
# Makes up folders of results, for tests that are built on lib.sh.

# results FOLDER: each line of the input is NAME STATUS [CAUSE [REPEAT]], and a cause is
# KIND.RULE.ANYTHING. A name's length decides which case is the simplest.
results() {
    mkdir -p "$1"
    # shellcheck disable=SC2154 # lib.sh sets it
    jq -cRn --slurpfile sample "$fixture/results.jsonl" '
        [inputs | split(" ") as [$name, $status, $cause, $repeat]
         | {type: "case", $name, $status, reason: "", seconds: 0, emulated: false,
            repeat: ($repeat // 0 | tonumber), rules: ["CL-SEM-01"]}
           + if ($cause // "-") == "-" then {} else ($cause | split(".")) as [$kind, $rule]
             | {$cause, broke: $rule, failure: {$kind}, source: "cases/made_up.c:7",
                reason: "the reason of \($name)", rerun: "handoff run \($name)"} end] as $cases
        | $sample[0] + {emulated: false, planned: ($cases | length), devices: []},
          $cases[], {type: "end"}' >"$1/results.jsonl"
}
