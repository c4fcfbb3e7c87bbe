#!/bin/sh
# Settings and plans, as people write them.
. "$(dirname "$0")/../lib.sh"

setting() {
    mlcc config --json | jq -r ".settings.$1 | .value + \" \" + .origin"
}

(
    claim 'the environment beats the project, the project the user, and the user the system'
    export MLCC_SYSTEM_CONF="$top/system.conf"
    user=$HOME/.config/mlcc/mlcc.conf
    is "$(setting effort)" 'standard default'
    echo 'exclude = system' >"$MLCC_SYSTEM_CONF"
    is "$(setting exclude)" "system $MLCC_SYSTEM_CONF:1"
    mkdir -p "${user%/*}" deep/down
    echo 'exclude = user' >"$user"
    is "$(setting exclude)" "user $user:1"
    printf '# comment\n\nexclude = project\n' >mlcc.conf
    is "$(cd deep/down && setting exclude)" "project $PWD/mlcc.conf:3"
    is "$(MLCC_EXCLUDE=variable setting exclude)" 'variable MLCC_EXCLUDE'
)
(
    claim 'the project'"'"'s file is found from the source, not from the build folder'
    echo 'disable = yes' >mlcc.conf
    mkdir ../out
    cd ../out
    mlcc -O2 -c ../work/loops.c
    is "$(count passed_through.disabled)" 1
)
(
    claim 'a mistake in the settings means a silent plain compile, and doctor names it'
    unroll_all
    for case in "efort = quick|did you mean 'effort'?" 'effort = fast|one of: quick standard' \
        "just words|expected 'key = value'" 'timeout = soon|a whole number' 'recache = 2|true or false'; do
        printf '\n%s\n' "${case%|*}" >mlcc.conf
        same -O2 -c loops.c
        all_identical
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'mlcc.conf:2: '
        has "$top/out" "${case#*|}"
        is "$(status_of mlcc config)" 1
    done
    is "$(count fallback_reasons.bad_settings)" 5
)
(
    claim 'the most specific line of a plan wins, and none leaves a function alone'
    plan '*:* = -fweb' 'loops.c:* = -funroll-loops' 'loops.c:scale = none'
    mlcc -O2 -c loops.c main.c
    is "$(flags_of loops.c sum)" -funroll-loops
    is "$(flags_of main.c main)" -fweb
    is "$(explained loops.c scale '[.origin, .flags] | @json')" '["plan",[]]'
)
(
    claim 'a plan for another compiler is ignored, and explain says so'
    plan 'compiler = gcc-1.0.0-vax' '*:* = -fno-ivopts -fno-tree-ter'
    mlcc -O2 -c loops.c
    not test "$(explained loops.c sum .origin)" = plan
    mlcc explain loops.c >report
    has report 'it is for gcc-1.0.0-vax'
)
(
    claim 'a bad plan is refused with its line, and the compile is plain'
    for case in "*:* = -ffast-math|'-ffast-math' is not on the allow-list" \
        "*:* = -funrol-loops|did you mean '-funroll-loops'?" 'version = 3|up to version 2' 'sum = -fweb|FILE:FUNCTION'; do
        plan "*:sum = $unroll" "${case%|*}"
        same -O2 -c loops.c
        all_identical
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'mlcc.plan:2: '
        has "$top/out" "${case#*|}"
    done
    is "$(count fallback_reasons.bad_plan)" 4
)
finish
