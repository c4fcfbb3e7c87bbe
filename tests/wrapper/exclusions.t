#!/bin/sh
# Excluded code keeps the plain compiler's instructions, however a compile reaches it.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

# secret/pick.h has the code to exclude, and user.c has a function that inlines it, one that calls
# it, and one that has nothing to do with it.
write_sources() {
    mkdir secret
    cat >secret/pick.h <<'END'
static inline int pick(const int *v, int n) { int t = 0; for (int i = 0; i < n; i++) t += v[i] ^ 5; return t; }
__attribute__((noinline)) int apart(const int *v, int n) { int t = 0; for (int i = 0; i < n; i++) t += v[i] & 9; return t; }
END
    cat >user.c <<'END'
#include <pick.h>
int inlines(const int *v, int n) { return pick(v, n) + 1; }
int calls(const int *v, int n) { int t = apart(v, 4); for (int i = 0; i < n; i++) t += v[i] | 3; return t; }
int other(const int *v, int n) { int t = 0; for (int i = 0; i < n; i++) t += v[i] * 7; return t; }
END
    unroll_all
}

# only_excluded_code_is_kept [OPTION...]
only_excluded_code_is_kept() {
    [ $# -gt 0 ] || set -- -Isecret user.c
    same -O2 -c -o user.o "$@"
    kept user.o apart
    kept user.o inlines
    changed user.o calls
    changed user.o other
}

nothing_is_kept() {
    same -O2 -Isecret -c user.c
    changed user.o apart
    changed user.o inlines
}

(
    claim 'an included file is excluded by the setting, at any effort, cold and warm'
    write_sources
    nothing_is_kept
    echo 'exclude = secret/' >mlcc.conf
    for MLCC_EFFORT in standard standard quick; do
        export MLCC_EFFORT
        only_excluded_code_is_kept
    done
    rm mlcc.conf
    nothing_is_kept
)
(
    claim 'a folder that is a symbolic link is excluded, by whichever path the build reaches it'
    mkdir -p ../outside vendor/pick-1.2
    cp loops.c loops.h vendor/pick-1.2
    cp loops.c loops.h ../outside
    ln -s vendor/pick-1.2 pick
    ln -s ../outside away
    echo 'exclude = pick/ away/' >mlcc.conf
    for source in pick/loops.c "$PWD/pick/loops.c" vendor/pick-1.2/loops.c away/loops.c; do mlcc -O2 -c "$source"; done
    for folder in pick away; do (cd $folder && mlcc -O2 -c loops.c); done
    is "$(count passed_through.excluded) $(count compiles)" '6 0'
    echo '#include "pick/loops.c"' >included.c
    rm mlcc.conf
    plan "*:* = $unroll" 'pick/loops.c:sum = none'
    for source in pick/loops.c included.c; do
        same -O2 -c $source -o out.o
        kept out.o sum
        changed out.o scale
    done
)
(
    claim 'explain says why, and no debug information is added'
    write_sources
    export MLCC_EXCLUDE=secret
    mlcc -O2 -Isecret -c user.c
    is "$(explained user.c apart .reason)" 'it is excluded'
    is "$(explained user.c inlines .reason)" 'excluded code could be inlined into it'
    readelf -S user.o >sections
    not grep -q debug sections
)
(
    claim 'or by a comment, also as a system header, with a prefix map, or in C++'
    write_sources
    sed -i '1i /* mlcc:disable */' secret/pick.h
    only_excluded_code_is_kept -isystem secret user.c
    only_excluded_code_is_kept -g -I"$ran/secret" -ffile-prefix-map="$ran/secret=/elsewhere" user.c
    printf 'extern "C" {\n#include "user.c"\n}\n' >unity.cc
    only_excluded_code_is_kept -Isecret unity.cc
)
(
    claim 'or by the settings of its own folder, when they appear'
    write_sources
    nothing_is_kept
    for setting in 'exclude = *.h' 'disable = true'; do
        echo "$setting" >secret/mlcc.conf
        only_excluded_code_is_kept
    done
)
(
    claim 'or by a line of the plan, for the file or for its functions'
    write_sources
    for lines in 'secret/pick.h:* = none' 'secret/pick.h:pick = none;secret/pick.h:apart = none' \
        'user.c:pick = none;*:apart = none'; do
        echo "*:* = $unroll;$lines" | tr ';' '\n' >mlcc.plan
        only_excluded_code_is_kept
    done
)
(
    claim 'a symbolic link or a #line directive leads to the excluded file too'
    write_sources
    export MLCC_EXCLUDE=secret/
    mkdir links
    ln -s ../secret/pick.h links
    only_excluded_code_is_kept -Ilinks user.c
    { echo '#line 1 "secret/pick.h"' && cat secret/pick.h && echo '#line 2 "user.c"' && sed 1d user.c; } >all.c
    only_excluded_code_is_kept all.c
    sed -i '1i #line 1 "pick.template"' secret/pick.h
    only_excluded_code_is_kept
)
(
    claim 'another file of the same name is not excluded'
    write_sources
    export MLCC_EXCLUDE=secret/
    mkdir open
    tail -n 1 user.c >open/pick.h
    sed -i '$c #include "open/pick.h"' user.c
    only_excluded_code_is_kept
)
(
    claim 'it is kept where it is inlined through a pointer, or included inside a function'
    write_sources
    export MLCC_EXCLUDE=secret/
    echo 'for (int i = 0; i < n; i++) t += v[i] ^ 6;' >secret/round.inc
    cat >>user.c <<'END'
static int apply(int (*f)(const int *, int), const int *v, int n) { return f(v, n) - 1; }
int indirect(const int *v, int n) { return apply(pick, v, n); }
int pasted(const int *v, int n) { int t = 0;
#include <round.inc>
return t; }
END
    only_excluded_code_is_kept
    kept user.o indirect
    kept user.o pasted
)
(
    claim 'a file with excluded code gets no decision as a whole, but declarations cost it nothing'
    write_sources
    export MLCC_EXCLUDE=secret/
    plan "*:* = $unroll" '* = -flto'
    only_excluded_code_is_kept
    only_excluded_code_is_kept
    is "$(count fallbacks) $(count unit_hits)" '0 1'
    sed -i '2s/ {.*/;/' secret/pick.h
    sed -i /inlines/d user.c
    mlcc -O2 -Isecret -c user.c
    is "$(mlcc explain --json user.c | jq -r '.flags | join(" ")')" -flto
)
(
    claim 'without the plugin, a source that includes an excluded file is left alone'
    write_sources
    export MLCC_PLUGIN=none
    nothing_is_kept
    MLCC_EXCLUDE=secret/ same -O2 -Isecret -c user.c
    all_identical
)
(
    claim "it is kept where the user's own LTO inlines it"
    unroll_all
    echo 'int pick(const int *v, int n) { int t = 0; for (int i = 0; i < n; i++) t += v[i] ^ 5; return t; }' >pick.c
    cat >user.c <<'END'
int pick(const int *v, int n);
__attribute__((noinline, used)) int inlines(const int *v, int n) { int t = pick(v, n); for (int i = 0; i < n; i++) t += v[i] | 3; return t; }
__attribute__((noinline, used)) int other(const int *v, int n) { int t = 0; for (int i = 0; i < n; i++) t += v[i] * 7; return t; }
int main(void) { return 0; }
END
    for compiler in cc mlcc; do
        export MLCC_EXCLUDE=pick.c
        $compiler -O2 -flto -c pick.c
        $compiler -O2 -flto -c user.c
        mkdir "$top/$compiler"
        $compiler -O2 -flto pick.o user.o -o "$top/$compiler/app"
    done
    mv "$top/cc" "$top/plain"
    mv "$top/mlcc" "$top/wrapped"
    kept app inlines
    changed app other
    is "$(count passed_through.excluded)" 1
)
finish
