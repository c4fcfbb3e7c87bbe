#!/bin/sh
# `mlcc tune` when the request, the project, a candidate or the machine lets it down.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

# A workload that runs a command when it meets the third build that is not the plain one, once.
at_third_build() {
    echo "cmp -s app '$top/plain/app' || cksum <app >>'$top/seen'
        if [ \$(sort -u '$top/seen' | wc -l) -ge 3 ] && mkdir '$top/once' 2>/dev/null; then $1; fi
        exec ./app"
    : >"$top/seen"
}

(
    claim 'a malformed request names the option'
    for request in '--run x:--build' '--build x:--run' '--max-growth lots:percentage' \
        '--strategy best:anneal' '--objective fast:speed or size' '--budget soon:duration' \
        '--metric (1):--higher or --lower' '--higher:needs --metric' '--metric 1 --lower:no group' \
        '--metric ( --lower:parenthesis' '--clock sun:cpu or wall' '--stages pgo,fast:inlining' \
        '--stages pgo --no-pgo:forbids' '--allow march=native:x86-64-v3' '--ready x:needs --serve'; do
        case $request in --run\ * | --build*) rest= ;; *) rest='--build x --run x' ;; esac
        # shellcheck disable=SC2086 # lists of words
        is "$(status_of mlcc tune $rest ${request%:*})" 2
        has "$top/err" "${request#*:}"
    done
)
(
    claim 'a build that fails, or gives mlcc nothing to do, is told the cause and the cure'
    project
    refused 'No rule to make target' --build 'make nothing' --run ./app
    refused 'never called mlcc' --build "env -u LD_PRELOAD make CC=$(command -v gcc)" --run ./app
    has "$top/err" 'make CC=mlcc'
    refused 'add -O2 to CFLAGS' --build 'make CFLAGS=-g' --run ./app
    refused 'links no program' --build 'make kernel.o' --run ./app
    (MLCC_PLUGIN=none refused "needs mlcc's plugin" --build make --run ./app)
    echo 'kernel.c:blend = -ffast-math' >mlcc.plan
    refused "mlcc.plan:1: '-ffast-math' is not on the allow-list" --build make --run ./app
)
(
    claim 'a workload that fails, varies, is too short or runs something else is told so'
    project
    refused 'fails on the plain build: sh exited with status 3: oops' --build make --run 'echo oops >&2; exit 3'
    refused '--check CMD' --build make --run './app; date +%N'
    refused "wrote something else to '$PWD/log'" --build make --run './app; date +%N >log' --output log
    refused "no workload writes '$PWD/other'" --build make --run ./app --output other
    refused 'the check failed' --build make --run ./app --check false
    refused 'too short to time' --build make --run './app 1'
    SIMULATOR_BUILD_SECONDS=70 refused 'the budget is too small' --build make --run ./app
    tree_is_plain
    needs_perf
    refused 'spends no time in a program or library that the build made' --build make --run "'$top/plain/app'"
)
for fault in 'kill -SEGV $$:failed' 'sleep 600:timed_out' 'echo wrong:wrong_output'; do
    (
        claim "a candidate that does '${fault%:*}' is recorded and never chosen"
        project
        tune --no-pgo --run "cmp -s app '$top/plain/app' || ${fault%:*}; ./app"
        is "$(reported '[.plan, .failures > 0, .speedup] | tojson')" '[null,true,1]'
        [ "$(recorded kind=trial "outcome=${fault#*:}")" -ge 1 ] || fail 'it is not in the feedback'
        tree_is_plain
    )
done
(
    claim 'a candidate that is wrong only on a check run is never chosen'
    project
    tune --check-run "cmp -s app '$top/plain/app' || echo wrong"
    is "$(reported '[.plan, .failures > 0] | tojson')" '[null,true]'
    tree_is_plain
)
(
    claim 'a stage whose build fails is dropped, and the others go on'
    project
    script fragile 'case " $* " in *" -flto=auto "*) exit 1 ;; esac; exec gcc "$@"'
    CC=fragile tune --lto
    won
    is "$(stage lto)" dropped
    not grep -q flto mlcc.plan
)
for signal in INT TERM KILL; do
    (
        claim "after SIG$signal the tree holds no trial, and a rerun resumes"
        project
        make
        workload=$(at_third_build "kill -$signal \$(cat '$top/pid'); sleep 60")
        # The pipe stays open until the watchdog of a killed tune has finished too.
        perl -e '$SIG{INT} = "DEFAULT"; open my $f, ">", shift; print $f $$; close $f; exec @ARGV' \
            "$top/pid" mlcc tune --build make --run "$workload" --budget 15s 2>&1 | cat >"$top/err"
        [ -d "$top/once" ] || fail "it was not interrupted: $(cat "$top/err")"
        [ $signal = KILL ] || has "$top/err" 'interrupted. The tree holds no trial'
        tree_is_plain
        make -q || fail 'the tree is not up to date'
        [ "$(recorded kind=trial)" -ge 1 ] || fail 'its trials are not in the feedback'
        tune --run "$workload"
        won
        is "$(reported '.resumed > 8')" true
        cloned 'CC=mlcc make' app
    )
done
(
    claim 'a kill in the middle of a build ends its compilers, and a second tune is refused meanwhile'
    project
    make
    on_attempt "echo \$\$ >'$top/compiler'; sleep 60"
    CC=flaky mlcc tune --build 'make -j 2' --run ./app --no-pgo --budget 15s &
    tuner=$!
    await "$top/compiler"
    refused 'another tune is running' --build make --run ./app
    kill -KILL $tuner
    flock "$MLCC_DIR"/tunes/*/lock true
    compiler=$(cat "$top/compiler")
    is "$(grep -lsa . "/proc/$compiler/cmdline")" ''
    tree_is_plain
)
(
    claim 'a full disk stops a tune cleanly, and a rerun with room resumes'
    needs_namespaces
    project
    mkdir "$top/disk"
    at_third_build "cat /dev/zero >'$top/disk/filler' 2>/dev/null" >"$top/workload"
    cat >"$top/steps" <<END
mount -t tmpfs -o size=16m none '$top/disk' && cp -R . '$top/disk/project' && cd '$top/disk/project' || exit
export MLCC_DIR='$top/disk/store'
mlcc tune --build make --run "sh '$top/workload'" --budget 15s 2>'$top/err' && exit 1
cp -R . '$top/stopped'
rm '$top/disk/filler'
mlcc tune --build make --run "sh '$top/workload'" --budget 15s --json >'$top/report'
END
    unshare -Urm sh "$top/steps"
    grep -q 'disk is full\|No space left' "$top/err"
    is "$(reported '.plan != null and .resumed > 8 and .failures == 0')" true
    cd "$top/stopped"
    for file in app main.o kernel.o rare.o; do
        [ ! -e $file ] || cmp $file "$top/plain/$file"
    done
)
finish
