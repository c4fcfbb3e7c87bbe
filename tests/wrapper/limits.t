#!/bin/sh
# Odd and very large sources.
. "$(dirname "$0")/../lib.sh"
with_each_compiler

# nested DEPTH: a function whose brackets go that deep.
nested() {
    echo 'int deep(int x) { return' && yes '(1 +' | head -n $(($1 - 1))
    echo x && yes ')' | head -n $(($1 - 1)) && echo '; }'
}

(
    claim 'empty files, NUL bytes, huge tables and long expressions are no trouble'
    unroll_all
    : >empty.c
    printf 'int a;\0 /* \0 */ int f(void) { return 1; }\n' >nul.c
    { echo 'int table[] = {' && seq -f '%g,' 200000 && echo '};' && cat loops.c; } >table.c
    { echo 'int chain(int x) { return' && yes '1 +' | head -n 2000 && echo 'x; }'; } >chain.c
    for source in empty nul chain table; do
        same -O2 -c $source.c
    done
    changed table.o sum
    is "$(count compiles) $(count fallbacks)" '4 0'
)
(
    claim 'brackets may nest 1,000 deep, and past that the file is compiled plainly and counted'
    unroll_all
    is_gcc || set -- -fbracket-depth=2000
    { cat loops.c && nested 1000; } >deep.c
    same -O2 "$@" -c deep.c
    changed deep.o sum
    { cat loops.c && nested 1001; } >deep.c
    passes too_large -O2 "$@" -c deep.c
    has "$MLCC_LOG" 'nest over 1000 deep'
)
(
    claim 'so is one with over 50,000 functions, which mlcc neither probes nor parses'
    unroll_all
    script spy "echo \"\$*\" >>'$top/calls'; case \$* in *-c\ many*) ;; *) exec $REAL_CC \"\$@\" ;; esac"
    for suffix in c cc; do
        seq -f 'static inline void f%g(void) {}' 50001 >many.$suffix
        mlcc spy -O2 -c many.$suffix
        is "$(grep -c -e "-c many.$suffix\$" "$top/calls")" 1
    done
    is "$(count passed_through.too_large) $(count function_misses)" '2 0'
    has "$MLCC_LOG" 'over 50000 functions'
)
(
    only gcc
    claim 'and one of over 128 MiB, before or after preprocessing'
    unroll_all
    script idle "case \$* in *-E*loops.c) head -c 134217729 /dev/zero ;; *-c\ lo*) ;; *) exec gcc \"\$@\" ;; esac"
    truncate -s 134217729 long.c
    mlcc idle -O2 -c long.c
    mlcc idle -O2 -c loops.c
    is "$(count passed_through.too_large)" 2
    is "$(grep -c 'over 128 MiB' "$MLCC_LOG")" 2
)
(
    claim 'a type whose name doubles with each level of nesting takes no longer than its symbol'
    unroll_all
    {
        echo 'template <class A, class B> struct Pair; typedef char Level0;'
        seq 60 | awk '{ printf "typedef Pair<Level%d, Level%d> Level%d;\n", $1 - 1, $1 - 1, $1 }'
        echo 'int total(Level60 *, const int *v, int n) { int t = 0; while (n-- > 0) t += *v++; return t; }'
    } >nested.cc
    # Spelling that name out would take centuries, so this limit is no race.
    timeout 600 mlc++ -O2 -c nested.cc
    is "$(count functions_changed)" 1
)
finish
