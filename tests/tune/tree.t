#!/bin/sh
# `mlcc tune` and the user's tree: a claim is about one set of sources, and no trial is left behind.
# Most claims are made twice: with a private workspace, and in place, where namespaces are refused.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

# in_mode MODE CLAIM: starts a claim, in a project that is built and up to date.
in_mode() {
    claim "$1: $2"
    launcher=
    if [ "$1" = private ]; then needs_namespaces; else launcher="$build/helpers/deny unshare"; fi
    project
    cp "$top"/plain/*.o .
    cp "$top/plain/app" .
}

# A tune for size, with time for only a few builds.
quick_tune() {
    case " $* " in *' --run '*) ;; *) set -- --run './app 1' "$@" ;; esac
    budget=9 tune --objective size --no-pgo --build "${make:-make}" "$@"
}

# pause_at CONDITION ARGUMENTS...: starts such a tune in the background, and returns once it waits
# at the end of the first build for which the shell condition holds.
pause_at() {
    echo "[ -e '$top/go' ] || ! { $1; } || { echo \$\$ >'$top/paused'
        until [ -e '$top/go' ]; do sleep 0.05; done; }" >"$top/pause"
    shift
    case " $* " in *' --run '*) ;; *) set -- --run './app 1' "$@" ;; esac
    $launcher mlcc tune --json --objective size --no-pgo --budget 9s \
        --build "${make:-make} && sh '$top/pause'" "$@" >"$top/report" 2>"$top/said" &
    tuner=$!
    await "$top/paused"
}

pause_at_first_trial() {
    pause_at "! cmp -s app '$top/plain/app'" "$@"
}

# resume STATUS: lets the tune go on, and checks how it ends.
resume() {
    touch "$top/go"
    status=0
    wait $tuner || status=$?
    cat "$top/said" "$top/report"
    is $status "$1"
}

# Kills the tune, and waits for its watchdog.
kill_tune() {
    kill -KILL $tuner
    flock "$MLCC_DIR"/tunes/*/lock true
}

# Prints a process's number and those of all below it.
family_of() {
    echo "$1"
    # shellcheck disable=SC2013 # a list of words
    for child in $(cat "/proc/$1"/task/*/children); do
        family_of "$child"
    done
}

# Kills the tune, its watchdog and its build at one stroke, as a crash of the machine would.
crash() {
    [ -e "/proc/$tuner/task/$tuner/children" ] || { kill_tune && skip 'the kernel lists no children'; }
    processes=$(family_of $tuner)
    # shellcheck disable=SC2086 # a list of words
    kill -STOP $processes 2>/dev/null || true
    # shellcheck disable=SC2086
    kill -KILL $processes 2>/dev/null || true
    flock "$MLCC_DIR"/tunes/*/lock true
}

# Names, times and contents.
listing() {
    find . -name state -prune -o -type f -printf '%p %T@ ' -exec cksum {} ';' | sort
}

# Makes main.c a generated file that is out of date: when made again, the program prints NEW.
stale_main() {
    # shellcheck disable=SC2016 # make expands these
    printf 'main.c: main.in\n\tcp $< $@\n' >>Makefile
    sed 's/"%u/"NEW %u/' main.c >main.in
    touch -d 2001-01-01 main.c
}

is_running() {
    grep -q . "/proc/$1/cmdline" 2>/dev/null
}

for mode in private 'in place'; do
    (
        in_mode "$mode" 'a stale generated source is made before the plain build, and no process of a build or run is left'
        stale_main
        escape="setsid env -i sh -c 'echo \$\$ >>$top/pids; exec sleep 300' >/dev/null 2>&1 &"
        make="$escape make" quick_tune --run "$escape ./app 1 | grep NEW"
        is "$(reported '[.workspace, .plan != null, .changed] | tojson')" "[\"$mode\",true,[]]"
        ./app 1 | grep NEW
        make -q
        [ -s "$top/pids" ] || fail 'no process was started'
        while read -r pid; do
            not is_running "$pid"
        done <"$top/pids"
        is "$(find "$MLCC_DIR/tunes" -type f ! -name lock) $(find "$MLCC_DIR" -name undo)" ' '
    )
    (
        in_mode "$mode" 'a kill in the plain build leaves every time as it was, and ends the build'
        stale_main
        before=$(date -r kernel.c +%s.%N)
        pause_at "[ \$(date -r kernel.c +%s.%N) != $before ]"
        kill_tune
        not is_running "$(cat "$top/paused")"
        is "$(date -r kernel.c +%s.%N)" "$before"
        make
        ./app 1 | grep NEW
    )
    (
        in_mode "$mode" 'after an interruption, no file made from the program keeps a trial'
        # shellcheck disable=SC2016 # make expands these
        printf 'all: app.gz app.sum\napp.gz: app\n\tgzip -nc $< >$@\napp.sum: app\n\tcksum <$< >$@\n' >>Makefile
        make all
        make='make all' pause_at_first_trial
        echo 'my notes' >notes
        kill -TERM $tuner
        resume 143
        tree_is_plain
        gzip -dc app.gz | cmp - app
        make all
        is "$(cat app.sum) $(cat notes)" "$(cksum <app) my notes"
    )
    (
        in_mode "$mode" 'a second tune is refused from any folder of the tree, with any state folder'
        mkdir below
        pause_at_first_trial
        refusal() {
            cd "$1" && ! MLCC_DIR=$top/other$2 mlcc tune --build "$3" --run true 2>"$top/refusal$2"
        }
        ln -s project "$top/link"
        mkdir "$top/beside"
        (refusal below 1 'make -C ..') &
        one=$!
        (refusal "$top/link" 2 make) &
        two=$!
        (refusal "$top/beside" 3 'make -C ../project')
        wait $one $two
        for which in 1 2 3; do
            has "$top/refusal$which" 'another tune is running'
        done
        kill_tune
        tree_is_plain
    )
    (
        in_mode "$mode" 'a header outside the tree that changes stops the tune'
        mkdir "$top/include"
        echo 'enum { EXTRA };' >"$top/include/extra.h"
        echo "#include \"$top/include/extra.h\"" >>rare.c
        pause_at_first_trial
        echo 'enum { EXTRA = 1 };' >"$top/include/extra.h"
        resume 1
        has "$top/said" "'$top/include/extra.h' changed during the tune"
        tree_is_plain
    )
    (
        in_mode "$mode" 'a line that is added to the plan meanwhile is kept, and is what the verdict measures'
        pause_at_first_trial
        printf '%s\n' '# Leave this alone.' 'rare.c:* = none' >mlcc.plan
        resume 0
        grep -A 1 'Leave this alone' mlcc.plan | grep -qxF 'rare.c:* = none'
        is "$(grep '^rare.c' mlcc.plan | grep -vc '= none')" 0
        cmp rare.o "$top/plain/rare.o"
        is "$(text_size app)" "$(text_size "$top/plain/app" | awk -v by="$(reported .size_ratio)" '{ printf "%.0f", $1 * by }')"
    )
done
(
    in_mode private 'the tree is untouched until the last build, and an edit reaches only that one'
    export MLCC_DIR="$PWD/state"
    git init -q .
    git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m first
    before=$(listing)
    make='git log -1 && make' pause_at_first_trial --run "./app 1 | tee -a written >>'$top/printed'"
    is "$(listing)" "$before"
    sed -i 's/"%u/"NEW %u/' main.c
    resume 0
    not grep NEW "$top/printed"
    ./app 1 | grep NEW
    [ ! -e written ] || fail 'the workload wrote in the tree'
    is "$(reported '.changed | join(" ")')" "$PWD/main.c"
    has "$top/said" 'The figures are for the sources as they were when it began'
    git fsck
    [ "$(recorded kind=trial)" -ge 1 ] || fail 'the trials are not in the feedback'
)
(
    in_mode private 'an unprivileged user gets a copy too, which a kill removes'
    needs_plain_build
    install_for_another_user "$build/fake"
    export MLCC_DIR="$PWD/state"
    mkdir locked
    echo data >locked/file
    chmod a-w locked
    needs_namespaces_without_root
    before=$(listing)
    pause_at_first_trial
    is "$(listing)" "$before"
    kill_tune
    not is_running "$(cat "$top/paused")"
    is "$(listing) $(find state -name workspace -o -name undo)" "$before "
)
(
    in_mode private 'a source that is renamed meanwhile does not fail the last build'
    pause_at_first_trial
    mv rare.c seldom.c
    sed -i s/rare/seldom/ Makefile
    resume 0
    is "$(reported '.changed | join(" ")')" "$PWD/Makefile $PWD/rare.c"
    make -q
)
(
    in_mode private 'a folder that the build turns out to write in is copied too'
    mkdir "$top/scripts"
    cd "$top/scripts"
    echo "make -B -C '$top/project'" >build
    make='sh build' pause_at "! cmp -s '$top/project/app' '$top/plain/app'" --run "../project/app 1"
    cd "$top/project"
    tree_is_plain
    kill_tune
    tree_is_plain
)
(
    in_mode private 'a command that enters a folder and comes back does not take in the folder above'
    mkdir "$top/projects" "$top/projects/other"
    mv "$top/project" "$top/projects"
    cd "$top/projects/project"
    make='mkdir -p out && cd out && cd .. && make' pause_at_first_trial
    (cd ../other && refused 'never called mlcc' --build true --run true)
    kill -TERM $tuner
    resume 143
)
(
    in_mode private 'a tree that is too large to copy is tuned in place'
    truncate -s 5G sparse
    quick_tune 2>"$top/said"
    is "$(reported '[.workspace, .plan != null] | tojson')" '["in place",true]'
    has "$top/said" 'too large to copy'
)
(
    in_mode private 'after a kill in the last build, the next build follows the plan'
    # This pauses before the last build has compiled anything.
    make='[ -e mlcc.plan ] || make' pause_at '[ -e mlcc.plan ]'
    kill_tune
    make CC=mlcc
    [ "$(text_size app)" -lt "$(text_size "$top/plain/app")" ] || fail 'the program is the plain one'
)
(
    in_mode private 'a workload that fails in the copy is tuned in place'
    # A hard link cannot cross from one mount to another.
    quick_tune --run "ln -f app '$top/linked' && ./app 1" 2>"$top/said"
    is "$(reported '[.workspace, .plan != null] | tojson')" '["in place",true]'
    has "$top/said" 'a private copy could not be used'
)
(
    in_mode private 'a header that every build rewrites is no reason to stop'
    echo '#include "stamp.h"' >>rare.c
    make='date "+/* %N */" >stamp.h && make' quick_tune 2>"$top/said"
    is "$(reported '[.plan != null, .changed] | tojson')" '[true,[]]'
    has "$top/said" "every build rewrites '$PWD/stamp.h'"
)
for edited in kernel.c Makefile; do
    (
        in_mode 'in place' "an edit to $edited stops the tune, and is not lost"
        pause_at_first_trial
        sed -i 's/0x5A/0x5B/; s/-O2/-O2 -DEDITED/' $edited
        resume 1
        has "$top/said" "'$PWD/$edited' changed during the tune"
        grep -q '0x5B\|EDITED' $edited
        tree_is_plain
        [ $edited = Makefile ] || not make -q kernel.o
    )
done
(
    in_mode 'in place' 'a source that joins the build stops the tune'
    # shellcheck disable=SC2016 # make expands these
    echo 'app: $(patsubst %.c,%.o,$(wildcard *.c))' >>Makefile
    pause_at "[ -e '$top/built' ] || ! touch '$top/built'"
    echo 'int added(void) { return 1; }' >added.c
    resume 1
    has "$top/said" "'$PWD/added.c'"
)
(
    in_mode 'in place' 'a program that the tune linked with its symbols is stripped by the next build'
    echo 'LDFLAGS = -s' >>Makefile
    pause_at_first_trial
    kill_tune
    make
    not sh -c 'nm app | grep main'
)
for call in 'mlcc stats' 'mlcc -c -o /dev/null rare.c'; do
    (
        in_mode 'in place' "after a crash, '$call' repairs the tree"
        pause_at_first_trial
        $call
        not cmp -s app "$top/plain/app"
        crash
        not cmp -s app "$top/plain/app"
        $call
        tree_is_plain
        make -q
        is "$(find "$MLCC_DIR" -name undo -o -name plain -o -name builds)" ''
    )
done
(
    in_mode 'in place' 'a repair does not overwrite what was built after the crash'
    pause_at_first_trial
    crash
    touch -d '1 hour ago' "$MLCC_DIR"/undo/*
    sed -i 's/"%u/"NEW %u/' main.c
    make
    mlcc stats
    ./app 1 | grep NEW
    make
    cmp rare.o "$top/plain/rare.o"
    cmp kernel.o "$top/plain/kernel.o"
)
(
    in_mode private 'a plan that is a link is written through, and keeps its comments and its mode'
    mkdir plans
    printf '%s\n' '# Reviewed.' 'rare.c:* = none # constant time' >plans/release.plan
    chmod 640 plans/release.plan
    ln -s plans/release.plan mlcc.plan
    quick_tune
    test -L mlcc.plan
    is "$(stat -c %a plans/release.plan)" 640
    has plans/release.plan '# Reviewed.'
    has plans/release.plan 'rare.c:* = none # constant time'
    has plans/release.plan ' @'
    mv plans/release.plan "$top/elsewhere.plan"
    ln -sf "$top/elsewhere.plan" mlcc.plan
    refused link --build make --run './app 1'
)
(
    in_mode private 'in a chroot, a tune finds its installation and works in a copy'
    mkdir "$top/root"
    # shellcheck disable=SC2016 # for the script
    script in_chroot 'mount --rbind / "$1" && root=$1 && shift && exec chroot "$root" env -C "$PWD" "$@"'
    PATH=$PATH:/usr/sbin launcher="unshare -Urm in_chroot $top/root"
    quick_tune 2>"$top/said"
    not grep 'in the tree itself' "$top/said"
    is "$(stage baseline)" kept
)
(
    in_mode private "root without the right to mount still writes to another user's tree"
    launcher='setpriv --bounding-set -sys_admin'
    [ "$(id -u)" -eq 0 ] || skip 'it needs root'
    $launcher unshare -Urm true || skip 'user namespaces are refused'
    chown -R 65534:65534 .
    quick_tune
    is "$(reported '[.workspace, .plan != null] | tojson')" '["private",true]'
)
finish
