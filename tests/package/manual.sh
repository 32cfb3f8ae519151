#!/usr/bin/env bash
# The man page and the completion keep up with the program.
# shellcheck source=tests/report/lib.sh
source "$(dirname "$0")/../report/lib.sh"

sed 's/\\-/-/g' "$source_dir/packaging/handoff.1.in" >manual
for command in $(handoff --help | awk '/^  [a-z]/ { print $1 }'); do
    grep -qE "^\.B[IR]? \"?$command\b" manual || fail "the man page lacks the command $command"
done
for flag in $({ handoff run --help; handoff report --help; } | awk '/^  --/ { print $1 }'); do
    holds "$flag" manual
done

# shellcheck source=packaging/completion.bash
source "$source_dir/packaging/completion.bash"
completions() {
    COMP_WORDS=(handoff "$@") COMP_CWORD=$#
    _handoff handoff "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}
equal "$(completions repo)" report
equal "$(completions run --fract)" '--fraction --fraction-start'
equal "$(completions run --isolate inter)" interop.
equal "$(completions list interop.vk)" 'interop.vk-cl. interop.vk-vk.'
equal "$(completions list --rules CL-ID)" 'CL-ID-01 CL-ID-02'
equal "$(completions reproduce inter)" interop.
equal "$(completions run --handle s)" sync_fd
equal "$(completions doctor --consumer-)" '--consumer-device --consumer-wrap --consumer-program'
equal "$(completions bench --producer-wrap sha256s)" sha256sum
equal "$(completions run --output inter)" ''
equal "$(completions run --fault cl_import_is_s)" cl_import_is_snapshot
