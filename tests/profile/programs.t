#!/bin/sh
# mlcc profile on programs and builds that counters would otherwise break.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
with_each_compiler
use_real_time

# An empty project whose Makefile links main.o and these files, and has the rules on stdin too.
start_project() {
    mkdir "$top/project"
    cd "$top/project"
    # shellcheck disable=SC2016 # for make
    printf 'CFLAGS = -O2\napp: main.o %s\n\t$(CC) $(CFLAGS) -o $@ $^\n' "$*" >Makefile
    cat >>Makefile
    echo 'volatile int n; int main(void) { while (n < 99) n++; return 0; }' >main.c
}

has_counts() {
    cut -f 2 mlcc.profile/branches.txt | grep -qx "$1" || fail "$1 has no counts"
}

for threads in '' --threads; do
    (
        claim "calls that were jumps stay jumps, so an interpreter keeps within its stack${threads:+, also with atomic counters}"
        start_project
        cat >main.c <<'END'
typedef int step(unsigned long left, int state);
extern step *steps[3];
static int done(unsigned long left, int state) { return state + (int)left; }
static int even(unsigned long left, int state) { return left ? steps[1](left - 1, state ^ 3) : steps[2](0, state); }
static int odd(unsigned long left, int state) {
    switch (left % 5) {
    case 0: return steps[0](left, state + 1);
    case 1: return steps[left & 1](left - 1, state - 1);
    }
    return steps[0](left - 1, state);
}
step *steps[3] = {even, odd, done};
extern void (*again)(unsigned long);
static void count_down(unsigned long left) { if (left) again(left - 1); }
void (*again)(unsigned long) = count_down;
int main(void) { again(4000000); return steps[0](4000000, 0) == 12345; }
END
        profile $threads
        is "$(reported '[.warnings, .functions_run] | tojson')" '[[],5]'
        grep -q '	count_down	[0-9a-f]*	[0-9e]* 40e5 ' mlcc.profile/branches.txt
        ./app
    )
done
(
    claim "an ifunc's resolver in a library, and what it calls, run before the counters exist"
    start_project "$top/project/libpick.so" <<'END'
%/libpick.so: pick.c
	$(CC) $(CFLAGS) -fPIC -shared -Wl,-z,now -o $@ $<
END
    cat >pick.c <<'END'
static int twice(int x) { return 2 * x; }
static int thrice(int x) { return 3 * x; }
static volatile int wanted = 2;
__attribute__((noinline)) static int level(void) { return wanted; }
static int (*resolve(void))(int) { return level() == 2 ? twice : thrice; }
__attribute__((visibility("hidden"), ifunc("resolve"))) int scale(int);
int scaled(int x) { return scale(x) + 1; }
END
    echo 'int scaled(int); int main(void) { return scaled(4) != 9; }' >main.c
    profile
    is "$(reported '.warnings | length')" 0
    has_counts twice
)
(
    claim 'a library with counters imports no way to exit that it lacked, and one that exits still does'
    start_project <<'END'
main.o: | quiet.so leaver
%.so: %.c
	$(CC) -O2 -fPIC -shared -Wl,-z,defs -o $@ $<
	test $@ = leaves.so || ! nm -u $@ | grep -v __cxa_atexit | grep exit
leaver: leaver.o leaves.so
	$(CC) -o $@ leaver.o ./leaves.so
END
    echo 'int quiet(int x) { return x > 2 ? x : 7; }' >quiet.c
    printf '%s\n' '#include <stdio.h>' '#include <stdlib.h>' 'void leave(int n) { if (n > 0) printf("bye"), exit(3); }' >leaves.c
    echo 'void leave(int); int main(int argc, char **argv) { leave(argc); return !argv; }' >leaver.c
    profile --run './app && { ./leaver >said; test $? = 3; }'
    is "$(cat said) $(reported '.warnings | length')" 'bye 0'
    has_counts leave
)
(
    claim 'a build that does not miss a removed object is built with the profile, and as before after a failure'
    mkdir "$top/project"
    cd "$top/project"
    # shellcheck disable=SC2016 # for make
    printf '%s\n' 'CFLAGS = -O2' .SECONDARY: 'app: objects.txt; $(CC) -o $@ `cat $<`' 'objects.txt: main.o; echo $^ >$@' >Makefile
    echo 'volatile int n; int main(void) { while (n < 99) n++; return 0; }' >main.c
    is "$(status_of mlcc profile --build make --run true)" 1
    make
    ./app
    profile --run ./app
    has_counts main
    not grep -q -e __gcov -e __llvm_prf app main.o
    mlcc check
)
(
    claim 'a helper with no C library gets no counters, and the cure for its other sources works'
    [ "$(uname -m)" = x86_64 ] || skip 'this is not x86-64'
    start_project <<'END'
main.o: | bare linked
bare: start.o
	$(CC) -nostdlib -static -o $@ $^
linked: start.o $(MORE)
	ld -o $@ $^
END
    echo '__attribute__((noreturn)) void _start(void) { for (;;) __asm__ volatile("syscall" :: "a"(231), "D"(0)); }' >start.c
    echo 'int part(int x) { return x > 2 ? x : 7; }' >part.c
    profile --run './app && ./bare && ./linked'
    is "$(reported '.warnings | length')" 1
    reported '.warnings[0]' | grep 'start.c is not profiled: it defines _start'
    # Clang's counters need no library.
    is_gcc || exit 0
    is "$(status_of mlcc profile --build 'make MORE=part.o' --run ./app)" 1
    has "$top/err" "under 'exclude'"
    has "$top/err" part.o
    echo 'exclude = part.c' >mlcc.conf
    mlcc profile --build 'make MORE=part.o' --run ./app
)
(
    claim "the profile runtimes' own variables and a '%' in the store's path lose no counts unseen"
    start_project
    GCOV_PREFIX=$top/elsewhere GCOV_PREFIX_STRIP=1 LLVM_PROFILE_FILE=$top/elsewhere/file profile
    has_counts main
    [ ! -e "$top/elsewhere" ] || fail 'counts were written elsewhere'
    is "$(MLCC_DIR=$top/100%pure status_of mlcc profile --build make --run ./app)" 1
    has "$top/err" "take the '%' in"
)
(
    claim 'code that the build links without building it again is named, and --clean brings it in'
    start_project <<'END'
main.o: stamp
stamp:
	$(CC) $(CFLAGS) -c part.c && ar rc libpart.a part.o && touch stamp
END
    sed -i '3s/$/ -L . -lpart/' Makefile
    echo 'int part(int x) { return x > 2 ? x : 0; }' >part.c
    echo 'int part(int); int main(int argc, char **argv) { return part(argc) + !argv; }' >main.c
    make
    profile
    reported '.warnings[]' | grep 'linked libpart.a without building that again.*--clean'
    profile --clean 'rm -f stamp app *.[oa]'
    is "$(reported '.warnings | length')" 0
    has_counts part
    is "$(status_of mlcc profile --build make --clean 'rm -f stamp app *.[oa]' --run true)" 1
    ./app
)
(
    only gcc
    claim "a project's own PGO is named, before any build if the command shows it, and before any run"
    start_project
    is "$(status_of mlcc profile --build 'touch built; make CFLAGS=-fprofile-use=old' --run ./app)" 1
    has "$top/err" 'a profile of its own, with -fprofile-use'
    [ ! -e built ] || fail 'it has built'
    sed -i '1s/$/ -fprofile-use -w/' Makefile
    is "$(status_of mlcc profile --build make --run 'touch ran')" 1
    has "$top/err" 'a profile of its own, with -fprofile-use'
    [ ! -e ran ] || fail 'it has run the workload'
)
finish
