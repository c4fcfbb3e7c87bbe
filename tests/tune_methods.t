#!/bin/sh
# How `mlcc tune` times a workload, with what the machine and the workload allow.
. "$(dirname "$0")/lib.sh"
. "$(dirname "$0")/tuning.sh"

method() {
    reported '.method | "\(.runs) \(.clock) \(.isolation) \(.sampler) \(.search)"'
}

(
    claim 'an unprivileged user gets paired runs in namespaces, sampled by perf_event_open'
    needs_plain_build
    project
    if [ "$(id -u)" -eq 0 ]; then
        cmake --install "$build" --prefix "$top/prefix"
        PATH=$top/prefix/bin:$PATH
    fi
    needs_namespaces_without_root
    ${launcher:-} mlcc run --json true 2>&1 | grep -q perf_event_open || skip 'perf is refused'
    tune
    won
    is "$(method)" 'paired cpu namespace perf_event_open function'
)
(
    claim 'where perf_event_open is refused, a preloaded timer samples'
    project
    launcher="$build/helpers/deny perf_event_open" tune --no-pgo
    won
    is "$(reported '.method | "\(.sampler) \(.search)"')" 'timer function'
    is "$(reported '[.functions[:2][].name] | sort | join(" ")')" 'blend total'
)
(
    claim 'where namespaces are refused, builds are swapped in place and alternate'
    project
    launcher="$build/helpers/deny unshare" budget=15 tune
    won
    is "$(reported '.method | "\(.runs) \(.isolation): \(.reason)"')" 'alternate swap: namespaces are refused'
    cloned 'CC=mlcc make' app
)
(
    claim 'where both are refused and the program is static, the search is by file'
    slow
    project
    launcher="$build/helpers/deny unshare $build/helpers/deny perf_event_open" budget=20 \
        tune --no-pgo --build 'make LDFLAGS=-static'
    won
    is "$(method)" 'alternate cpu swap none file'
)
(
    claim 'a threaded workload is timed by wall clock'
    slow
    needs_perf
    project
    budget=15 tune --run './app 12000 2'
    won
    is "$(reported '.method | "\(.runs) \(.clock): \(.reason)"')" 'alternate wall: the workload is threaded'
)
(
    claim 'a workload that writes files is still paired, each side with files of its own'
    slow
    needs_namespaces
    project
    tune --run "mkdir scratch && ./app >scratch/x && mv scratch/x result && rmdir scratch && cp result '$top/far'" \
        --output result --output "$top/far"
    won
    is "$(reported .method.runs)" paired
)
(
    claim 'a workload that cannot run twice at once alternates'
    slow
    needs_namespaces
    project
    tune --run "flock -n '$top/lock' ./app"
    won
    is "$(reported '.method | "\(.runs): \(.reason)"')" 'alternate: two copies of the workload cannot run at once'
)
for launcher in '' "$build/helpers/deny unshare"; do
    (
        claim "a workload that goes through make relinks nothing${launcher:+, also without namespaces}"
        project
        printf 'check: app\n\t./app\n' >>Makefile
        budget=15 tune --run 'make check'
        won
    )
done
unset launcher
(
    claim 'a check judges output that varies'
    slow
    project
    tune --run 'date +%N; ./app' --check "grep -qx $("$top/plain/app")"
    won
)
(
    claim 'mlcc run passes streams, arguments and status through'
    is "$(echo in | status_of mlcc run --quiet sh -c "cat; echo \$1 >&2; exit 7" - --json)" 7
    is "$(cat "$top/out") $(cat "$top/err")" 'in --json'
    is "$(status_of mlcc run -- sh -c 'kill -TERM $$')" 143
    is "$(status_of mlcc run -- ./missing)" 127
    has "$top/err" "cannot run './missing'"
    is "$(recorded kind=run outcome=failed)" 2
)
for sampler in perf_event_open timer; do
    (
        claim "mlcc run records the profile, from $sampler, against the decisions that built the program"
        if [ $sampler = timer ]; then launcher="$build/helpers/deny perf_event_open"; else needs_perf; fi
        project
        plan 'kernel.c:blend = -funroll-loops'
        make CC=mlcc
        ${launcher:-} mlcc run --json ./app >"$top/out" 2>"$top/report"
        is "$(cat "$top/out") $(reported .sampler)" "$("$top/plain/app") $sampler"
        blend='.functions[] | select(.name == "blend") | [.file, .origin, .flags, .samples > 0] | tojson'
        is "$(reported "$blend")" '["kernel.c","plan",["-funroll-loops"],true]'
        cat "$MLCC_DIR"/feedback/* | grep -aq 'unit=kernel.c.name=blend.*flags=-funroll-loops.*samples=[1-9]'

        # The same source, built by another compiler command, has no decision on record.
        ${launcher:-} mlcc run --json "$top/plain/app" >"$top/out" 2>"$top/report"
        is "$(reported "$blend")" '[null,null,[],true]'
    )
done
finish
