#!/bin/sh
# How `mlcc tune` times a workload, with what the machine and the workload allow.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
one_stage=yes

method() {
    reported '.method | "\(.runs) \(.clock) \(.isolation) \(.sampler) \(.search)"'
}

hottest() {
    reported '[.hotspots[:2][].name] | sort | join(" ")'
}

(
    claim 'an unprivileged user gets paired runs in namespaces, sampled by perf_event_open'
    needs_plain_build
    project
    install_for_another_user "$build"
    needs_namespaces_without_root
    ${launcher:-} mlcc run --json true 2>&1 | grep -q perf_event_open || skip 'perf is refused'
    budget=10 tune
    is "$(method)" 'paired cpu namespace perf_event_open function'
    is "$(hottest)" 'blend total'
)
(
    claim 'where perf_event_open is refused, a preloaded timer samples'
    project
    use_real_time
    launcher="$build/helpers/deny perf_event_open" budget=10 tune --no-pgo
    is "$(reported '.method | "\(.sampler) \(.search)"')" 'timer function'
    is "$(hottest)" 'blend total'
)
(
    claim 'where namespaces are refused, builds are swapped in place and alternate'
    project
    launcher="$build/helpers/deny unshare" tune
    won
    is "$(reported '.method | "\(.runs) \(.isolation): \(.reason)"')" 'alternate swap: namespaces are refused'
    cloned 'CC=mlcc make' app
)
(
    claim 'where both are refused and the program is static, the search is by file'
    project
    launcher="$build/helpers/deny unshare $build/helpers/deny perf_event_open" tune --no-pgo --build 'make LDFLAGS=-static'
    won
    is "$(method)" 'alternate cpu swap none file'
)
(
    claim 'a threaded workload is paired by CPU time, unless that changes on one core or --clock says otherwise'
    needs_perf
    needs_namespaces
    project
    how='.method | "\(.runs) \(.clock): \(.reason)"'
    tune --stages defaults --run './app 12000 2'
    won
    is "$(reported "$how")" 'paired cpu: null'
    # As if its threads spun while they waited for each other.
    # shellcheck disable=SC2016 # for the workload's shell
    spins='./app 12000 2; [ -z "$SIMULATOR_SECOND" ] || ./app 12000 2 >/dev/null'
    tune --stages defaults --run "$spins"
    is "$(reported "$how")" 'alternate wall: the workload is threaded, and its CPU time changes when it shares one core'
    tune --stages defaults --run "$spins" --clock cpu
    is "$(reported .method.clock)" cpu
    tune --stages defaults --clock wall
    is "$(reported "$how")" 'alternate wall: --clock wall was given'
)
(
    claim 'with a second core, pairs run during the builds, and a wrong candidate is still caught'
    needs_namespaces
    project
    SIMULATOR_CORES=2 budget=30 tune --stages functions --run "./app; if [ -e '$top/building' ]; then : >'$top/overlapped'; fi" \
        --build ": >'$top/building'; make; sleep 0.2; rm '$top/building'"
    won
    is "$(reported .method.overlapped)" true
    [ -e "$top/overlapped" ] || fail 'no run met a build'
    rm mlcc.plan
    SIMULATOR_CORES=2 budget=25 tune --stages functions --run "./app; cmp -s app '$top/plain/app' || echo wrong"
    is "$(reported '[.plan, .failures > 0] | tojson')" '[null,true]'
)
(
    claim 'under LTO, the trials of the search by function only link, and the result is built whole'
    project
    sed -i 's/^\(void blend\|unsigned total\)/__attribute__((noinline)) &/' app.h
    script counting "case \" \$* \" in *' -c '*kernel.c*) ! grep -qs '^hot' /dev/fd/\$MLCC_JOB_FD || : >'$top/compiled' ;; esac; exec gcc \"\$@\""
    CC=counting tune --stages functions --build 'make CFLAGS="-O2 -flto"'
    won
    is "$(reported '.warnings | length') $(reported '.speedup > 2')" '0 true'
    [ ! -e "$top/compiled" ] || fail 'a trial compiled the hot source'
    CC='mlcc counting' cloned 'make CFLAGS="-O2 -flto"'
    is "$(text_size "$top/a/deeper/clone/app")" "$(text_size app)"
)
(
    claim 'a workload that writes files is still paired, each side with files of its own'
    needs_namespaces
    project
    tune --run "mkdir scratch && ./app >scratch/x && mv scratch/x result && rmdir scratch && cp result '$top/far'" \
        --output result --output "$top/far"
    won
    is "$(reported .method.runs)" paired
)
(
    claim 'a workload that cannot run twice at once alternates'
    needs_namespaces
    project
    # shellcheck disable=SC2016 # for the workload's shell
    tune --run '[ -z "$SIMULATOR_SECOND" ] && ./app'
    won
    is "$(reported '.method | "\(.runs): \(.reason)"')" 'alternate: two copies of the workload cannot run at once'
)
for launcher in '' "$build/helpers/deny unshare"; do
    (
        claim "a workload that goes through make relinks nothing${launcher:+, also without namespaces}"
        project
        printf 'check: app\n\t./app\n' >>Makefile
        tune --run 'make check'
        won
    )
done
unset launcher
(
    claim 'a check judges output that varies'
    project
    tune --run 'date +%N; ./app' --check "grep -qx $("$top/plain/app" 120)"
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
(
    claim 'mlcc run does not take the main of another program, which was compiled and linked in one step'
    echo 'int main(void) { for (volatile int i = 0; i < 100000000; i++) {} }' | tee first.c second.c >third.c
    mlcc -O2 first.c -o third-app
    mlcc -O2 second.c -o first-app
    cc -O2 third.c -o second-app
    for pair in third-app:first.c first-app:second.c second-app:null; do
        mlcc run --json "./${pair%:*}" 2>"$top/report"
        is "$(reported '.functions[] | select(.name == "main") | .file')" "${pair#*:}"
    done
)
finish
