#!/bin/sh
# `mlcc tune` on trees that are configured for the plain compiler, with slow builds and runs, and with
# --stages and --allow; and what it says when it cannot start or nothing wins.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

gcc=$(command -v gcc)

# follow_advice BUILD PROGRAM: from clean, the printed command and then BUILD give the tuned program.
follow_advice() {
    cp "$2" "$top/tuned"
    find . -name '*.o' -delete
    sh -ec "$(reported .use_plan)"
    sh -ec "$1"
    cmp "$2" "$top/tuned"
}

(
    claim 'a CMake tree keeps its configuration and its ccache, and one command makes it use the plan'
    needs cmake ninja ccache
    project
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' 'add_executable(app main.c kernel.c rare.c)' >CMakeLists.txt
    cmake -G Ninja -B build -DCMAKE_C_FLAGS=-O2 -DCMAKE_C_COMPILER_LAUNCHER=ccache
    ninja -C build
    configuration=$(cat build/CMakeCache.txt build/build.ninja | cksum)
    tune --stages pgo,lto --build 'ninja -C build' --run build/app
    won
    is "$(cat build/CMakeCache.txt build/build.ninja | cksum)" "$configuration"
    ninja -C build | grep 'no work to do'
    is "$(reported .use_plan)" "cmake -DCMAKE_C_COMPILER_LAUNCHER='mlcc;ccache' -DCMAKE_C_LINKER_LAUNCHER=mlcc build"
    follow_advice 'ninja -C build' build/app
)
(
    claim 'so does a Meson tree that names its compiler by a full path'
    needs meson ninja
    project
    printf '%s\n' "project('app', 'c')" "executable('app', 'main.c', 'kernel.c', 'rare.c')" >meson.build
    CC=$gcc CFLAGS=-O2 meson setup --buildtype=plain build
    tune --stages pgo --build 'cd build && ninja' --run build/app
    won
    not grep mlcc build/build.ninja
    follow_advice true build/app
)
(
    claim 'mlcc exec catches a compiler by name, by path or in a script, and passes the status on'
    unroll_all
    printf 'all:\n\t%s\n' "$gcc -O2 -c loops.c -o by_path.o" >Makefile
    mlcc exec make
    mlcc exec gcc -O2 -c loops.c -o by_name.o
    mlcc exec perl -e "exec qw($gcc -O2 -c loops.c -o by_script.o)"
    is "$(count compiles) $(count passed_through.nested)" '3 0'
    mlcc -O2 -c loops.c
    for way in path name script; do cmp loops.o by_$way.o; done
    is "$(status_of mlcc exec sh -c 'exit 7') $(status_of mlcc exec ./missing)" '7 127'
)
(
    claim 'a slow build gets one candidate with a profile and LTO, and a long workload fewer pairs'
    project
    SIMULATOR_BUILD_SECONDS=70 budget=300 tune --lto 2>"$top/err"
    won
    is "$(stage pgo) $(stage lto) $(reported .builds)" 'kept kept 4'
    has "$top/err" 'too small for a search'
    budget=120 tune --run './app 2000000'
    won
    is "$(reported '.pairs <= 4')" true
)
(
    claim 'with no budget, one is fitted to the build and announced; --stages runs only what it names'
    project
    SIMULATOR_BUILD_SECONDS=70 mlcc tune --json --build make --run './app 200000' --stages profile,lto >"$top/report" 2>"$top/err"
    won
    has "$top/err" "the budget is $(reported '.budget / 60') min, as a build takes 70.0 s"
    is "$(reported '.budget > 900 and ([.stages[] | select(.builds > 0).name] == ["baseline", "pgo", "lto"])')" true
    is "$(reported '.functions_seen | .counted and .run < .all and .run > 0')" true
    # What never ran is not made small.
    is "$(code_of rare.o describe | grep -c idiv)" 0
)
(
    claim 'the processor stage tries its options, and a plan that needs a newer processor says so'
    grep -qw avx2 /proc/cpuinfo || skip 'this processor has no AVX2'
    project
    # Only the wider instruction set is faster.
    slower="./app; objdump -d app | grep -q vpaddb || '$top/plain/app' >/dev/null"
    MLCC_CPU=skylake budget=40 tune --build 'make CFLAGS=-O3' --run "$slower" --stages processor --allow march=x86-64-v3
    won
    is "$(reported '.requires') $(reported '.stages[] | select(.name == "processor") | "\(.note) \(.builds)"')" 'x86-64-v3 -march=x86-64-v3 5'
    grep -x 'requires = x86-64-v3' mlcc.plan
    cloned 'make CC=mlcc CFLAGS=-O3' app
    mlcc report -o - | grep 'require a processor with x86-64-v3'
)
(
    claim 'every obstacle is reported at once'
    project
    refused '4 things stand in the way' --build 'make CFLAGS=-g' --run false --run './app; date +%N' --run './app 1'
    for cure in 'add -O2' 'must exit with 0' '--metric REGEX' 'larger input'; do has "$top/err" "$cure"; done
)
(
    claim 'when nothing wins, the cause is told apart, with what to do next'
    needs_perf
    project
    cause() {
        tune --build 'make CFLAGS=-O3' "$@" >/dev/null
        reported '"\(.cause): \(.advice)"'
    }
    cause --stages pgo | grep '^no gain: .*--lto'
    cause --stages pgo --run "./app; '$top/plain/app' >/dev/null" | grep '^outside: Only [12].%'
    SIMULATOR_NOISE=0.5 cause --stages pgo | grep '^noise: .*--budget 60s'
    budget=8 cause | grep '^budget: .*--budget'
)
finish
