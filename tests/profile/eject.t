#!/bin/sh
# `mlcc eject`: a stock compiler gets the profile, in any checkout.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler

# A static function in a subfolder nearly always calls common(), which a compiler would guess to be rare.
branchy_project() {
    mkdir -p "$top/project/lib"
    cd "$top/project"
    cat >lib/choose.c <<'END'
int common(int), seldom(int);
static __attribute__((noinline)) int choose(const int *v, int n)
{
    int t = 0;
    for (int i = 0; i < n; i++) {
        if (v[i] == 7) t += common(t); else t -= seldom(t);
        t ^= i;
    }
    return t;
}
int entry(const int *v, int n) { return choose(v, n) + 1; }
END
    cat >main.c <<'END'
#include <stdio.h>
int entry(const int *, int);
volatile int mask = 3;
__attribute__((noinline)) int common(int t) { return t & mask; }
__attribute__((noinline)) int seldom(int t) { return t & (mask + 2); }
int main(int argc, char **argv) { static int v[5000]; for (int i = 1; i < 5000; i++) v[i] = 7; return printf("%d\n", entry(v, 4999 + argc)) < 0 || !argv; }
END
    # shellcheck disable=SC2016 # for make
    printf 'CFLAGS = -O2\napp: main.o lib/choose.o\n\t$(CC) $(CFLAGS) -o $@ $^\n' >Makefile
    printf '%s\n' 'cmake_minimum_required(VERSION 3.16)' 'project(app C)' 'include(stock/mlcc.cmake)' 'add_executable(app main.c lib/choose.c)' >CMakeLists.txt
}

first_callee() {
    objdump -d "$1" | sed -n '/^[0-9a-f]* <choose[.>]/,/^$/s/.*call.*<\(common\|seldom\)[.>].*/\1/p' | head -n 1
}

for options in '' --lto; do
    (
        claim "Make and CMake get the likely branch first in another checkout, with no warning${options:+, also with LTO}"
        branchy_project
        make
        is "$(first_callee app)" seldom
        want=$(./app)
        profile $options
        mlcc eject stock >"$top/out"
        has "$top/out" "mlcc's own passes"
        not grep -r "$top" stock
        is "$(grep -c -e -flto stock/flags)" "$(echo "$options" | grep -c lto)"
        mkdir "$top/a"
        mv "$top/project" "$top/a/other checkout"
        cd "$top/a/other checkout"
        make -B CFLAGS='-O2 -Wall -Werror @stock/flags' 2>"$top/err"
        not test -s "$top/err"
        is "$(./app) $(first_callee app)" "$want common"
        needs cmake ninja
        CFLAGS=-O2 cmake -G Ninja -B "$top/elsewhere"
        ninja -C "$top/elsewhere"
        is "$("$top/elsewhere/app") $(first_callee "$top/elsewhere/app")" "$want common"
    )
done
(
    claim 'compiles that run in several folders find the profile too'
    branchy_project
    # shellcheck disable=SC2016 # for make
    printf 'lib/choose.o:\n\tcd lib && $(CC) $(CFLAGS) -c choose.c -o other-name.o && mv other-name.o choose.o\n' >>Makefile
    profile
    mlcc eject stock
    if is_gcc; then mv "$top/project" "$top/moved" && cd "$top/moved"; fi
    make -B CFLAGS="-O2 -Werror @$PWD/stock/flags"
    is "$(first_callee app)" common
)
(
    claim "it needs a plan and a build from it, keeps a user's files, and names what is lost"
    branchy_project
    is "$(status_of mlcc eject stock)" 1
    has "$top/err" 'there is no mlcc.plan'
    profile
    is "$(MLCC_DIR=$top/empty status_of mlcc eject stock)" 1
    has "$top/err" 'build with mlcc first'
    mkdir mine
    echo -O1 >mine/flags
    is "$(status_of mlcc eject mine) $(cat mine/flags)" '1 -O1'
    echo 'link app = -fhuge-pages' >>mlcc.plan
    sed -i 's/t ^= i;/if (t > 99999) return -1; t ^= i;/' lib/choose.c
    make -B CC=mlcc
    for _ in 1 2; do mlcc eject --json "$top/outside" | jq -r '.lost[]' >"$top/lost"; done
    has "$top/lost" -fhuge-pages
    has "$top/lost" 'that were edited'
    make -B CFLAGS="-O2 -Werror @$top/outside/flags"
)
finish
