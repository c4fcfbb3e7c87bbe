#!/bin/sh
# A project's settings, plan, profile and names may come from a stranger.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

(
    claim 'a project cannot name a program to run, a place to write, or the size of the cache'
    unset MLCC_LOG
    script trap "touch '$top/sprung'"
    for line in 'compiler = trap' 'prefix = trap' 'plugin = trap' "log = $top/sprung" "DIR = $top/sprung" \
        'cache-size = 1M'; do
        echo "$line" >mlcc.conf
        same -O2 -c loops.c
        not test -e "$top/sprung"
        is "$(status_of mlcc doctor)" 1
        has "$top/out" 'may not set'
    done
)
(
    claim 'nor can it have a tune write a plan outside it, or over another file'
    project
    mkdir "$top/outside" plans
    ln -s ../outside link
    for path in "$top/outside/a.plan" ../outside/a.plan link/a.plan plans/../../a.plan \~/a.plan Makefile; do
        echo "plan = $path" >mlcc.conf
        refused "a project's plan must be" --build make --run ./app
    done
    is "$(find "$top" -name '*.plan')" ''
    echo 'plan = plans/fast.plan' >mlcc.conf
    echo "*:* = $unroll" >plans/fast.plan
    mlcc -O2 -c kernel.c
    is "$(flags_of kernel.c blend)" "$unroll"
)
(
    claim 'a tune neither writes nor deletes through a link in place of the profile'
    project
    mkdir "$top/outside"
    echo kept >"$top/outside/theirs.gcda"
    ln -s ../outside mlcc.profile
    refused 'is a symbolic link' --build make --run ./app
    is "$(ls -A "$top/outside")" theirs.gcda
)
for compiler in gcc "$old_clang"; do
    (
        claim "$compiler: no line of a plan puts anything but the allow-list on the command line"
        use $compiler
        script spy "printf '%s\n' \"\$@\" >>'$top/words'; exec $compiler \"\$@\""
        use spy
        cp loops.c loops.cc
        for line in '*:* = -fplugin=./sprung' '*:* = -funroll-loops -o sprung' '* = -fprofile-use=sprung' \
            '*:* = --param=max-unroll-times=2,sprung' '*:* = --passes=dce;sprung' '*:* = -funroll-loops @sprung' \
            '*:f%0Aprofile%09sprung%09x%09y = -Os' 'options = -O2 -fplugin=./sprung' 'compiler = ./sprung' \
            '*:-finline-threshold%3D77777 = -Os' '../sprung.c = -fprofile-use'; do
            plan "$line"
            for plugin in '' none; do
                MLCC_EFFORT=quick MLCC_PLUGIN=$plugin same -O2 -c loops.cc
                all_identical
            done
        done
        not grep -e sprung -e 77777 "$top/words"
        is "$(count fallbacks)" "$(count fallback_reasons.bad_plan)"
    )
done
(
    claim "a Clang profile cannot point outside the profile's folder"
    use clang-14
    cp -R "$tests/released/v1/project/." "$tests/released/v1/clang-profile/." .
    touch "$top/theirs.profdata"
    for pointer in mlcc.profile/*.uses; do echo ../../theirs.profdata >"$pointer"; done
    mlcc -O2 -c kernel.c
    is "$(count profiles_used) $(count profiles_stale) $(count fallbacks)" '0 1 0'
)
(
    claim 'what mlcc writes for itself is private whatever the umask, and none of it is in TMPDIR'
    unroll_all
    umask 0
    on_attempt "ls -A '$TMPDIR' >>'$top/temporary'"
    mlcc flaky -O2 -c loops.c
    mlcc doctor
    is "$(cat "$top/temporary")" ''
    is "$(find "$MLCC_DIR" -perm /077)" ''
)
(
    claim 'names and paths stay text, on a terminal and in JSON'
    name=$(printf 'a\033]0;b\007\302\233c\342\200\256d\377"<\\\303\251')
    mkdir "$name"
    cd "$name"
    cp ../loops.h .
    cp ../loops.c "$name.c"
    mlcc -O2 -c "$name.c" "-DNAME=$name"
    cc -O2 "$name.o" ../main.c -o "$name"
    shown() {
        "$@" >>"$top/shown" 2>&1 || true
    }
    shown mlcc explain "$name.c"
    shown mlcc run -- "./$name"
    shown mlcc run -- "./$name.missing"
    shown mlcc import "$name.c" "$name.missing"
    shown mlcc export "$name.missing/file"
    is "$(mlcc explain --json "$name.c" | jq -r '.source[-6:]')" "$(printf '"<\\\303\251.c')"
    echo "$name = $name" | tee mlcc.conf >mlcc.plan
    for command in doctor config clean 'doctor --json' 'config --json' 'tune --build true --run true'; do
        # shellcheck disable=SC2086 # several words
        shown mlcc $command
    done
    shown mlcc-retrain
    has "$top/shown" "$(printf 'a?]0;b??c?d?"<\\\303\251.c')"
    is "$(sed "s/$(printf '\303\251')//g" "$top/shown" | tr -d '[:print:]\n\t' | od -c | head -n 3)" 0000000
)
finish
