#!/bin/sh
# A profile that is checked in: merges, compiler caches, and what mlcc says of the latest build.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler

(
    claim 'two branches that each renew the profile merge, and each function finds its counts'
    project
    printf '%s\n' '*.o' app >.gitignore
    git() { command git -c user.name=test -c user.email=test@example.invalid "$@"; }
    renew() { profile && git add . && git commit -q -m "$1"; }
    git init -q -b first .
    renew base
    git branch second
    sed -i 's/^    assert(count > 0);/&\n    if (count == 17) to[0] = 1;/' kernel.c
    renew blend
    git checkout -q second
    sed -i 's/^    unsigned char sum = 0;/&\n    if (count == 19) most = bytes[1];/' kernel.c
    renew total
    git merge -q -m merged first
    make clean
    make CC=mlcc
    is "$(mlcc check --json | query '[.covered, .warnings] | tojson')" '[1,[]]'
)
(
    claim 'check fails after a plain compile, and passes again after one with the plan'
    project
    profile
    for plain in 'CFLAGS=-O0' 'MLCC_DISABLE=1'; do
        make clean
        make CC=mlcc "$plain"
        is "$(status_of mlcc check)" 1
        has "$top/err" 'the latest compile was a plain one'
        make clean
        make CC=mlcc
        mlcc check
    done
    mlcc stats | not grep 'without the plan'
    make clean
    make CC=mlcc CFLAGS=-Os
    mlcc stats | grep 'but without the plan, because it is for the options -O2'
)
(
    only gcc
    claim "check finds the plan from a plain Makefile's build folder"
    project
    mkdir "$top/project/sources" "$top/project/objects"
    mv ./*.[ch] Makefile sources
    cd objects
    printf 'VPATH = ../sources\ninclude ../sources/Makefile\n' >Makefile
    profile
    [ ! -e mlcc.plan ] || fail 'the plan is in the build folder'
    mlcc check
)
(
    claim "one plan serves both compilers, and renewing one's profile leaves the other's"
    if is_gcc; then other=$old_clang; else other=gcc; fi
    needs "$other"
    project
    profile
    cp app "$top/first"
    (export MLCC_COMPILER="$other" && profile && is "$(reported '.warnings | length')" 0)
    cp app "$top/second"
    make -B CC=mlcc
    cmp app "$top/first"
    is "$(mlcc check --json | query '[.covered, .warnings] | tojson')" '[1,[]]'
    profile
    MLCC_COMPILER=$other make -B CC=mlcc
    cmp app "$top/second"
    is "$(mlcc check --json | query .covered) $(count fallbacks)" '1 0'
)
(
    only clang
    claim "the counts of branches carry over to the compiler's next version"
    needs clang-19
    project
    profile
    MLCC_COMPILER=clang-19 make -B CC=mlcc
    is "$(./app 9) $(count fallbacks)" "$("$top/plain/app" 9) 0"
    is "$(mlcc check --json --min 0% | query '.covered > 0.5')" true
)
(
    claim 'check and stats name a link that bypassed mlcc'
    project
    profile --lto
    mlcc check
    "$REAL_CC" -O2 -pthread main.o kernel.o rare.o -o app
    is "$(status_of mlcc check)" 1
    has "$top/err" 'the link of app bypassed mlcc'
    mlcc stats | grep 'the link of app bypassed mlcc'
    rm app
    make CC=mlcc
    cp app installed
    mlcc check
)
(
    claim 'ccache hits with a profile'
    needs ccache
    project
    profile
    export MLCC_PREFIX=ccache CCACHE_DIR="$top/ccache"
    mv kernel.o "$top"
    make CC=mlcc kernel.o
    rm kernel.o
    make CC=mlcc kernel.o
    is "$(ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { print n }')" 1
    cmp kernel.o "$top/kernel.o"
)
(
    claim 'counts from programs that ran elsewhere add up, and damaged or foreign ones change nothing'
    project
    mlcc profile --instrument --build make
    [ ! -e mlcc.plan ] || fail 'there is a plan'
    mkdir "$top/device"
    cp app "$top/device"
    (cd "$top/device" && for run in a:300 a:200 b:700; do env -i MLCC_COUNTS="${run%:*}" ./app "${run#*:}"; done)
    mlcc profile --build make --from "$top/device/a" "$top/device/b"
    grep -q '	blend	[0-9a-f]*	[0-9e]* 12e2 ' mlcc.profile/branches.txt
    not grep -q -e __gcov -e __llvm_prf app
    mlcc check
    cp -R mlcc.profile "$top"
    (
        mkdir "$top/other" && cd "$top/other"
        echo 'int other(void) { return 0; } int main(void) { return other(); }' >other.c
        mlcc profile --instrument --build 'cc -O2 -fPIC other.c -o other'
        MLCC_COUNTS=$top/device/c ./other
    )
    truncate -s -12 "$top"/device/b/*
    for refusal in 'b:truncated or damaged' 'c:from another program' 'd:no folder with counts'; do
        is "$(status_of mlcc profile --build make --from "$top/device/a" --from "$top/device/${refusal%:*}")" 1
        has "$top/err" "${refusal#*:}"
        diff -r mlcc.profile "$top/mlcc.profile"
    done
    is "$(status_of mlcc profile --build make --instrument --run ./app)" 2
)
finish
