#!/bin/sh
# Another allocator and huge pages: programs that get them go on working, and the others are left alone.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"
identify_once cc c++

mimalloc='-fallocator=mimalloc -fhuge-pages' jemalloc='-fallocator=jemalloc -fhuge-pages'

# link_with FLAGS COMMAND...: links app under that line of a plan.
link_with() {
    echo "link app = $1" >mlcc.plan
    shift
    "$@" -o app 2>"$top/err"
    is "$(cat "$top/err")" ''
}

linked() {
    mlcc explain --json app | jq -r "$1"
}

got() {
    is "$(linked '.flags | join(" ")')" "$1"
}

# withheld REASON: app has no other allocator, and explain says why.
withheld() {
    linked '.flags[]' >"$top/flags"
    not grep allocator "$top/flags"
    linked .reason >"$top/reason"
    has "$top/reason" "$1"
}

needs_huge_pages() {
    grep -q '\[always\]\|\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled || skip 'the kernel has no huge pages'
}

(
    claim 'without consent a link is the plain one, and an unknown word gets the nearest right one'
    cc -O2 -c main.c loops.c
    passes link main.o loops.o -o app
    MLCC_ALLOW=all passes link main.o loops.o -o conftest
    MLCC_ALLOW=all,hugepages same main.o loops.o -o app
    all_identical
    is "$(MLCC_ALLOW=all,hugepages status_of mlcc doctor)" 1
    has "$top/out" "did you mean 'huge-pages'?"
    is "$(status_of mlcc profile --allow alocator --build make --run true)" 2
    has "$top/err" "did you mean 'allocator'?"
)
(
    claim 'new, its handler and its exceptions, threads, fork and dlopen work with each allocator and linker'
    needs ld.gold ld.lld mold
    c++ -O2 -c "$tests/link/busy.cc"
    c++ -O2 -shared -fPIC "$tests/link/plugin.cc" -o plugin.so
    set -- "$mimalloc" "$jemalloc" -fhuge-pages "$mimalloc" "$jemalloc" "$mimalloc" "$jemalloc" "$mimalloc"
    for linker in bfd bfd bfd gold gold lld lld mold; do
        link_with "$1" mlc++ -fuse-ld=$linker busy.o
        got "$1"
        is "$(./app)" "$(echo "$1" | sed 's/.*=\([a-z]*\).*/\1/; s/-f.*/glibc/') works"
        shift
    done
    is "$(linked .library) $(count allocator_links) $(count huge_page_links)" 'libmimalloc.so.2 7 8'
    link_with "$jemalloc" mlcc "$old_clang" busy.o -lstdc++
    is "$(./app) $(linked .library)" 'jemalloc works null'
    readelf -d app >"$top/needed"
    not grep malloc "$top/needed"
)
(
    claim 'C++ code that a C program loads still gets an exception when memory runs out'
    c++ -O2 -shared -fPIC "$tests/link/plugin.cc" -o plugin.so
    echo '#include <dlfcn.h>
        int main(void) { return ((int (*)(void))dlsym(dlopen("./plugin.so", RTLD_NOW), "catches_lack_of_memory"))() != 1; }' >host.c
    link_with "$mimalloc" mlcc -O2 host.c
    got "$mimalloc"
    ./app
)
(
    claim 'static data, small blocks and large blocks are advised with each allocator, and a refusal does no harm'
    needs_huge_pages
    cc -O2 -c "$tests/link/advised.c"
    cc advised.o -o plain
    grep -q '\[always\]' /sys/kernel/mm/transparent_hugepage/enabled || is "$(./plain)" '0 0 0'
    for flags in "$mimalloc" "$jemalloc" -fhuge-pages; do
        link_with "$flags" mlcc advised.o
        is "$(./app)" '1 1 1'
        is "$(./app refuse)" '0 0 0'
    done
    link_with "$jemalloc" mlcc -static advised.o
    is "$(./app)" '1 1 1'
)
(
    claim "a program's own arenas get huge pages with each linker, unless it wraps mmap itself"
    needs_huge_pages
    needs ld.gold ld.lld mold
    grep -q '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled || skip 'every mapping has huge pages'
    cc -O2 -c "$tests/link/arenas.c"
    for linker in bfd gold lld mold; do
        link_with -fhuge-pages mlcc -fuse-ld=$linker -rdynamic arenas.o
        is "$(./app)" '1 1 0'
        nm -D app >exports
        not grep __wrap_ exports
    done
    MLCC_ALLOW=lto mlcc -O2 -D_FILE_OFFSET_BITS=64 -c "$tests/link/arenas.c" -o with_ir.o
    link_with '-flto -fhuge-pages' mlcc with_ir.o
    got '-flto -fhuge-pages'
    is "$(./app)" '1 1 0'
    echo 'void *__real_mmap(void *, long, int, int, int, long);
        void *__wrap_mmap(void *a, long n, int p, int f, int d, long o) { return __real_mmap(a, n, p, f, d, o); }' >own.c
    cc -O2 -c own.c
    ar rcs libown.a own.o
    link_with -fhuge-pages mlcc arenas.o libown.a -Wl,--wrap=mmap
    got -fhuge-pages
    is "$(./app)" '0 0 0'
)
(
    claim 'a program that has its own ways with the heap keeps its allocator'
    echo 'void *malloc(unsigned long); void *volatile kept; int main(void) { kept = malloc(9); return 0; }' >main.c
    cc -O2 -c main.c
    while IFS='|' read -r code options reason; do
        echo "$code" >other.c
        cc -O2 -w -fPIC -c other.c
        ar rcs libother.a other.o
        [ "$options" != ./libother.so ] || cc -shared other.o -o libother.so
        # shellcheck disable=SC2086 # a list of options
        link_with -fallocator=mimalloc mlcc main.o -Wl,--no-as-needed $options
        withheld "$reason"
        # shellcheck disable=SC2086 # a list of options
        cc main.o -Wl,--no-as-needed $options -o plain
        cmp app plain
    done <<'END'
static char heap[99]; void *malloc(unsigned long n) { return heap; }|libother.a|other.o defines malloc
void *__wrap_malloc(unsigned long n) { return __real_malloc(n); }|other.o -Wl,--wrap=malloc|wraps malloc
void f(void) { malloc_trim(0); }|other.o|heap interface: malloc_trim
void f(void) { sbrk(0); }|other.o -s|heap interface: sbrk
void f(void) { mallinfo2(); }|./libother.so|libother.so uses glibc's heap interface: mallinfo2
int unused;|-ljemalloc|another allocator
int unused;|-fsanitize=address|sanitizer
void _ZdlPv(void *p) {}|other.o|its own operator new or delete
void *f(void) { return (void *)dlopen("x", 10); }|other.o|RTLD_DEEPBIND
void *f(int flags) { return (void *)dlopen("x", flags); }|other.o|RTLD_DEEPBIND
END
    echo '{ local: *; };' >hide
    link_with -fallocator=jemalloc mlcc main.o -Wl,--version-script=hide
    withheld 'hides the allocator'
    cc -O2 -fPIC -c main.c
    link_with "$mimalloc" mlcc -shared main.o
    got ''
)
(
    claim 'a machine that lacks the allocator makes the plain link, and check names the package'
    # shellcheck disable=SC2016 # for the script
    script bare 'case $1 in -print-file-name=lib*malloc*) echo "${1#*=}" ;; *) exec cc "$@" ;; esac'
    use bare
    cc -O2 -c main.c loops.c
    echo 'link app = -fallocator=mimalloc' >mlcc.plan
    same main.o loops.o -o app
    all_identical
    is "$(status_of mlcc check)" 1
    has "$top/err" 'install the package libmimalloc-dev'
    mlcc doctor | grep '^warning  allocator.*libmimalloc-dev'
    unset MLCC_COMPILER
    mlcc -O2 main.c loops.c -o app
    got -fallocator=mimalloc
    mlcc check
)
(
    claim 'with consent the model decides, only among what is allowed, and the cache keeps its prediction'
    c++ -O2 -c "$tests/link/busy.cc"
    c++ -O2 -shared -fPIC "$tests/link/plugin.cc" -o plugin.so
    echo 'allow = allocator' >mlcc.conf
    mlc++ busy.o -Wl,-Map=map -o app
    is "$(linked '[.flags, .origin] | @json') $(./app)" '[["-fallocator=mimalloc"],"model"] mimalloc works'
    has map libmimalloc
    cp app first
    mlc++ busy.o -Wl,-Map=map -o app
    cmp app first
    is "$(count link_hits)" 1
    mlcc report -o - | grep -q '<td>app</td><td>-fallocator=mimalloc'
    MLCC_ALLOW=huge-pages,lto mlc++ busy.o -o app
    is "$(linked '.flags | map(select(test("allocator"))) | length') $(./app)" '0 glibc works'
    for setting in MLCC_MODEL=none MLCC_OBJECTIVE=size; do
        env $setting mlc++ busy.o -o app
        got ''
    done
    # The user's own LTO leaves no machine code in the objects.
    mlc++ -O2 -flto -c "$tests/link/busy.cc"
    mlc++ -O2 -flto busy.o -o app
    is "$(./app)" 'mimalloc works'
)
finish
