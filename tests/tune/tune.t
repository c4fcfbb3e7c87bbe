#!/bin/sh
# `mlcc tune`: what it finds, reports and leaves behind.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

(
    claim 'a tune writes a plan and a profile that rebuild the same program in a clone'
    project
    tune --lto
    won
    is "$(reported '.low <= .speedup and .speedup <= .high and .size_ratio > 0 and .builds > 5')" true
    is "$(reported '[.stages[].builds] | add + 1')" "$(reported .builds)"
    for name in pgo lto; do
        [ "$(stage $name)" != skipped ] || fail "$name was not tried"
    done
    is "$(./app)" "$("$top/plain/app")"
    make -q || fail 'the tree is not up to date'
    is "$(find . -name '*.gcda' ! -path './mlcc.profile/*')" ''
    cloned 'CC=mlcc make -j 2' app
    [ "$(recorded kind=trial outcome=ok)" -ge 5 ] || fail 'the trials are not in the feedback'
    [ "$(recorded kind=profile)" -ge 1 ] || fail 'no profile is in the feedback'
    is "$(find "$MLCC_DIR/tunes" -type f ! -name lock)" ''
)
(
    claim 'without a profile each hot function gets its own flags, and cold ones get small code'
    project
    make -s
    touch -d 2001-01-01 main.c
    budget=30 tune --no-pgo --check-run './app 7000'
    won
    is "$(stage pgo) $(stage lto) $(stage functions) $(stage prune)" 'skipped skipped kept kept'
    [ ! -e mlcc.profile ] || fail 'there is a profile'
    is "$(date -r main.c +%Y)" 2001
    is "$(reported '.functions[] | select(.name == "blend") | .speedup > 1')" true
    for name in blend total; do
        flags_of kernel.c $name | grep -q vect-cost-model || fail "$name is not vectorised"
    done
    is "$(reported '[.stages[].size_ratio | values] | .[-1] < .[-2]') $(reported '.stages[-1].name')" \
        'true cold code'
    mkdir "$top/data"
    mlcc export "$top/data/all.feedback"
    mlcc-retrain --data "$top/data" --output "$top/model"
    has "$top/model" :blend
)
(
    claim 'a tune keeps the pins and exclusions in the plan, with their comments'
    project
    printf '%s\n' '# Must run in constant time.' 'kernel.c:total = none' 'rare.c:* = none' \
        'main.c:work = -fno-tree-ter # Measured elsewhere.' >mlcc.plan
    tune --no-pgo
    won
    grep -A 1 'constant time' mlcc.plan | grep -qx 'kernel.c:total = none'
    grep -qx 'main.c:work = -fno-tree-ter # Measured elsewhere.' mlcc.plan
    is "$(grep 'rare.c\|:total' mlcc.plan | grep -vc '= none')" 0
    cmp rare.o "$top/plain/rare.o"
    is "$(flags_of kernel.c total),$(flags_of main.c work)" ',-fno-tree-ter'
)
(
    claim 'the size objective makes the code smaller, however short the workload'
    project
    tune --objective size --run './app 1'
    is "$(reported '[.objective, .plan != null, .size_ratio < 0.95] | tojson')" '["size",true,true]'
    is "$(size -A app | awk '$1 == ".text" { print $2 }')" \
        "$(size -A "$top/plain/app" | awk -v by="$(reported .size_ratio)" '$1 == ".text" { printf "%.0f", $2 * by }')"
    flags_of rare.c describe | grep -q -e -Oz
    cloned 'CC=mlcc make' app
)
(
    claim "a second tune replaces its own lines, and keeps those of the project's other programs"
    project
    tune --objective size --run './app 1'
    grep rare.c mlcc.plan >"$top/lines"
    mkdir tool
    sed 's/describe/list/' main.c >tool/tool.c
    sed 's/describe/list/' rare.c >tool/list.c
    sed 's/describe/list/' app.h >tool/app.h
    (cd tool && tune --objective size --run './tool 1' --build 'cc -O2 -pthread tool.c list.c ../kernel.c -o tool')
    grep -q '^tool/list.c:list = ' mlcc.plan
    grep '^rare.c' mlcc.plan | diff - "$top/lines"
    is "$(cut -d = -f 1 mlcc.plan | sort | uniq -d)" ''
)
(
    claim 'a tune tries inline paths for the calls into glibc of a function that took time, and keeps them only if they win'
    project
    sed -i 's/^#include <assert.h>/&\n#include <stdlib.h>\n#include <string.h>/; s/weighing(sum) + /&!strcmp(getenv("HOME"), getenv("TMPDIR")) + /' kernel.c
    MLCC_MODEL=none tune --stages calls
    is "$(stage 'libc calls') $(reported '.stages[] | select(.name == "libc calls") | .builds')" 'dropped 1'
)
(
    claim 'a cap on growth holds'
    project
    tune --max-growth 5%
    size -A app "$top/plain/app" | awk '$1 == ".text" { n[++i] = $2 } END { exit n[1] > 1.05 * n[2] }'
    is "$(reported '[.stages[] | select(.kept and .size_ratio > 1.05)] | length')" 0
)
for strategy in random anneal; do
    (
        claim "the $strategy strategy searches too"
        project
        budget=20 tune --no-pgo --strategy $strategy
        is "$(reported .strategy)" $strategy
        [ "$(recorded kind=trial method=functions)" -ge 2 ] || fail 'it tried nothing'
    )
done
(
    claim 'the neat strategy tries networks for orders, and then for schedules'
    project
    budget=30 tune --no-pgo --strategy neat
    is "$(reported .strategy)" neat
    mlcc export "$top/all.gz"
    gzip -dc "$top/all.gz" >"$top/all"
    has "$top/all" --order-network=
    has "$top/all" --schedule-network=
    is "$(./app)" "$("$top/plain/app")"
)
(
    claim 'several workloads are timed, and a check run is reported apart'
    project
    tune --run ./app --run './app 9000' --check-run './app 7000'
    won
    is "$(reported '[.workloads[] | [.check_run, .speedup > 1]] | tojson')" \
        '[[false,true],[false,true],[true,true]]'
)
(
    claim 'a terminal shows progress, then the verdict, the tables and how to use the plan'
    project
    command script -qec 'mlcc tune --build make --run ./app --budget 15s' /dev/null >"$top/out" ||
        fail "$(cat "$top/out")"
    grep -q '[a-z]: 0:[0-3][0-9] left, [0-9]* builds, best so far [0-9.]* ([0-9.]* to [0-9.]*)' "$top/out"
    for text in 'stage  ' 'function  ' 'Method: ' '95% interval' 'Wrote mlcc.plan' '  mlcc exec make'; do
        has "$top/out" "$text"
    done
    grep -o 'Speed-up\|stage  ' "$top/out" | head -n 1 | grep Speed-up
)
(
    claim 'when nothing wins, a tune says so, writes no plan and leaves the plain build'
    project
    # Every build but the plain one is made to do much more work.
    mlcc tune --build make --budget 15s \
        --run "./app; cmp -s app '$top/plain/app' || '$top/plain/app' 40000 >/dev/null" >"$top/out" 2>"$top/err"
    head -n 1 "$top/out" | grep '^Nothing wins'
    not grep -q ' left, ' "$top/err"
    tree_is_plain
    make -q || fail 'the tree is not up to date'
)
finish
