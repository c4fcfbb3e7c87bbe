#!/bin/sh
# What is left of a plan after edits and under other options, and what mlcc check says of it.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler

# checked FILTER: builds, and prints that of what `mlcc check` finds.
checked() {
    make -s CC=mlcc CFLAGS="${options:--O2}" >&2
    mlcc check --json | query "$1"
}

stale_names() {
    checked '[.stale[].function] | sort | join(" ")'
}

# A project whose hot function nearly always calls common(), which GCC and Clang would guess to be rare.
branchy_project() {
    project
    cat >>kernel.c <<'END'
int choose(const int *v, int n)
{
    int t = 0;
    for (int i = 0; i < n; i++) {
        if (v[i] == 7) t += common(t); else t -= seldom(t);
        t ^= i;
    }
    return t;
}
END
    echo 'int choose(const int *, int), common(int), seldom(int);' >>app.h
    printf '__attribute__((noinline)) int %s\n' 'common(int t) { return t & 3; }' 'seldom(int t) { return t & 5; }' >>rare.c
    sed -i 's/^    printf("%u.*/    static int v[5000]; for (int i = 1; i < length; i++) v[i] = 7; results[0] += choose(v, length);\n&/' main.c
    profile --run './app 1'
}

# The function that choose() calls first in its code, where the compiler puts the likely path.
first_callee() {
    objdump -d --disassemble=choose app | sed -n 's/.*call.*<\(common\|seldom\)>/\1/p' | head -n 1
}

(
    claim 'an edit costs only the function that it changes'
    project
    profile
    code_of kernel.o blend >"$top/before"
    sed -i 's/sum \* 3/sum > 9 ? sum : 3 * sum/; $a int added(int n) { return n ? 5 : n; }' kernel.c
    sed -i 's/% 7 ==/% 5 !=/' rare.c
    is "$(status_of mlcc check)" 1
    has "$top/err" 'has been edited since its last compile'
    is "$(checked '.covered > 0.99 and .reason == null and ([.stale[].function] - ["weigh"] == [])')" true
    is "$(code_of kernel.o blend)" "$(cat "$top/before")"
    is "$(count fallbacks)" 0
)
(
    claim 'an edited function keeps the probabilities of its other branches, but not of a reversed one'
    branchy_project
    is "$(first_callee)" common
    sed -i 's/t ^= i;/if (t > 99999) return -1; t ^= i;/' kernel.c
    is "$(stale_names) $(first_callee)" 'choose common'
    checked '.stale[0].why' | grep 'still apply'
    sed -i 's/v\[i\] == 7/v[i] != 7/' kernel.c
    is "$(stale_names) $(first_callee)" 'choose seldom'
)
(
    claim 'a function keeps its counts when it moves to another file, or is compiled in a unity source'
    branchy_project
    code_of kernel.o choose >"$top/before"
    { echo '#include "app.h"' && sed -n '/^int choose/,$p' kernel.c; } >moved.c
    sed -i '/^int choose/,$d' kernel.c
    sed -i 's/^app: /&moved.o /' Makefile
    is "$(checked .covered)" 1
    is "$(code_of moved.o choose)" "$(cat "$top/before")"
    needs cmake ninja
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' 'add_executable(app main.c kernel.c moved.c rare.c)' >CMakeLists.txt
    export MLCC_DIR="$top/empty"
    CC=mlcc CFLAGS=-O2 cmake -G Ninja -B "$top/elsewhere" -DCMAKE_UNITY_BUILD=ON
    ninja -C "$top/elsewhere"
    is "$(count profiles_used)" 1
    (cd "$top/elsewhere" && mlcc check --min 90%)
)
(
    claim 'check lists what went stale by its share, and fails below the minimum'
    project
    profile
    sed -i 's/blend/merge/' ./*.[ch]
    is "$(checked '.stale[0] | "\(.file) \(.function) \(.share > 0.2)"')" 'kernel.c blend true'
    is "$(status_of mlcc check)" 1
    has "$top/out" 'kernel.c:blend: it was rewritten, removed or renamed'
    has "$top/err" 'the minimum is 80%'
    mlcc check --min 10%
    is "$(status_of mlcc check --min 0.8)" 2
)
(
    claim 'a plan holds under harmless options and another patch release, and check says when it is ignored'
    project
    profile --build 'make "CFLAGS=-O2 -fno-math-errno -fwrapv"'
    sed -i 's/^\(compiler = [a-z]*-[0-9]*\)\.[0-9]*/\1.99/' mlcc.plan
    for options in '-fwrapv -O1 -fno-math-errno -O2 -fstack-protector-strong -fdiagnostics-color' '-O3 -fwrapv'; do
        make clean
        is "$(checked '.covered > 0.9')" true
    done
    make clean
    options=-Os
    checked .reason | grep 'the plan is ignored: it is for the options -O2'
    is "$(status_of mlcc check --min 0%)" 1
    sed -i 's/^compiler = [a-z]*-/&9/' mlcc.plan
    make clean
    options=-O2
    is "$(checked .covered)" 1
    sed -i 's/^\(compiler = .*\)-x86_64-/\1-riscv64-/' mlcc.plan
    make clean
    checked .reason | grep 'the plan is ignored: it is for .*riscv64'
    rm mlcc.plan
    is "$(status_of mlcc check)" 1
    has "$top/err" 'has no plan'
)
(
    claim 'a damaged, foreign or missing profile is named by check and doctor, and never fails a build'
    project
    profile
    mv mlcc.profile "$top/sound"
    for trouble in "sed -i '/blend/s/\t/\t1/3' mlcc.profile/counts.txt:1 damaged line" 'echo rubbish >mlcc.profile/counts.txt:is damaged' \
        "sed -i '1s/for .*/for gcc-9/' mlcc.profile/*.txt:is for gcc-9" 'rm -r mlcc.profile:is missing'; do
        rm -rf mlcc.profile
        cp -R "$top/sound" mlcc.profile
        eval "${trouble%:*}"
        make -B CC=mlcc CFLAGS='-O2 -Wall -Werror' 2>"$top/err"
        not test -s "$top/err"
        is "$(./app) $(count fallbacks)" "$("$top/plain/app") 0"
        status_of mlcc check
        has "$top/err" "${trouble##*:}"
        status_of mlcc doctor
        has "$top/out" "${trouble##*:}"
    done
)
(
    only gcc
    claim "tuned flags last through small edits and a move, and new or rewritten code gets the model's"
    project
    budget=30 tune --no-pgo
    tuned=$(flags_of kernel.c blend)
    grep '^kernel.c:blend = .* [0-9]*% ' mlcc.plan
    is "$(checked .covered)" 1
    sed -i 's/0x5A/0x3C/; s/count > 0/count >= 0/' kernel.c
    echo 'void scale(int *restrict v, const int *w, int n) { for (int i = 0; i < n; i++) v[i] = w[i] * 3 + 1; }' >>kernel.c
    is "$(checked .covered) $(flags_of kernel.c blend)" "1 $tuned"
    is "$(explained kernel.c scale '.origin | IN("rule", "model")') $(explained rare.c fill .origin)" 'true plan'
    mv kernel.c core.c
    sed -i 's/kernel/core/' Makefile
    is "$(checked .covered) $(flags_of core.c blend)" "1 $tuned"
    mv core.c kernel.c
    sed -i 's/core/kernel/' Makefile
    sed -i '/^void blend/,/^}/c void blend(unsigned char *p, const unsigned char *q, int n) { const unsigned char *end = q + n; while (q != end) { *p = (*p ^ 60) + *q; ++p, ++q; } }' kernel.c
    is "$(stale_names) $(explained kernel.c blend '(.origin | IN("rule", "model")) and .stale')" 'blend true'
)
(
    only gcc
    claim 'a refresh searches only what went stale, and renews the profile'
    project
    is "$(status_of mlcc tune --refresh --build make --run ./app)" 1
    has "$top/err" 'tune without --refresh'
    budget=30 tune --no-pgo
    grep '^kernel.c:total' mlcc.plan | sed 's/ @.*//' >"$top/before"
    budget=30 tune --refresh
    won
    is "$(stage refresh) $(stage functions)" 'kept skipped'
    sed -i '/^void blend/,/^}/c void blend(unsigned char *p, const unsigned char *q, int n) { const unsigned char *end = q + n; while (q != end) { *p = (*p ^ 90) + *q; ++p, ++q; } }' kernel.c
    budget=30 tune --refresh
    won
    is "$(reported '[.functions[].name] | join(" ")') $(checked .covered)" 'blend 1'
    has mlcc.plan "$(cat "$top/before")"
    profile
    sed -i 's/total/sum_up/' ./*.[ch]
    is "$(checked '.covered < 0.9')" true
    budget=30 tune --refresh
    has mlcc.profile/branches.txt sum_up
    is "$(checked .covered)" 1
)
finish
