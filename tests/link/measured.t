#!/bin/sh
# A profile run and a tune decide about links from what they measure, and training learns from that.
# shellcheck disable=SC2154,SC2016,SC2119
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"
identify_once cc

# Two programs: `app` allocates a great deal, and `calm` hardly at all.
allocating_project() {
    rm ./*.[ch]
    echo '#include <stdlib.h>
        void *volatile kept[4096];
        int main(void) { for (int i = 0; i < 6000000; i++) { free(kept[i % 4096]); kept[i % 4096] = malloc(8 + i % 90); } }' >app.c
    echo 'volatile int n; int main(void) { for (int i = 0; i < 20000000; i++) n++; }' >calm.c
    printf '%s\n' 'CFLAGS = -O2' 'all: app calm' 'app: app.o' 'calm: calm.o' >Makefile
}

(
    claim 'a profile run gives the allocator to the program that allocates, and advises it without consent'
    allocating_project
    profile --run './app && ./calm'
    reported .advice | grep '^app made [56][0-9]* allocations.*--allow allocator$'
    not grep '^link' mlcc.plan
    mlcc run ./app 2>&1 | grep 'mlcc profile --allow allocator'
    profile --allow all --run './app && ./calm'
    is "$(reported .advice) $(grep -c '^link' mlcc.plan)" 'null 2'
    grep '^link app = -flto -fallocator=mimalloc -fbind-local @' mlcc.plan
    has mlcc.plan 'requires = libmimalloc.so.2'
    is "$(reported '[.links[] | .library] | sort')" '[null,"libmimalloc.so.2"]'
    mlcc check
    mlcc doctor --json | jq -e '[.checks[] | select(.name == "plan") | .status] == ["ok"]'
    mlcc run --json ./app 2>&1 | jq -e '.advice == null'
    # The plan needs no consent, and consent adds nothing to it.
    cloned 'make CC=mlcc' app calm
    rm calm
    MLCC_ALLOW=all make CC=mlcc
    cmp calm "$top/a/deeper/clone/calm"
)
(
    claim 'counting allocations does not keep a program with a sanitizer from running'
    needs_plain_build
    cc -fsanitize=address -O2 main.c loops.c -o app
    is "$(mlcc run --quiet ./app)" "$(./app)"
)
(
    claim 'a tune first only links, confirms the gain in turn, reports the memory, and teaches the model'
    needs_plain_build
    PATH=$build/fake/bin:$PATH
    project
    export SIMULATOR_ALLOCATOR_GAIN=1.5
    budget=60 tune --allow allocator --stages link
    won
    is "$(reported '[.link.flags, .link.libraries, .stages[1].name, .stages[1].builds]')" \
        '[["-fallocator=mimalloc"],["libmimalloc.so.2"],"link",2]'
    is "$(reported '.alone.speedup == .speedup and .speedup > 1.4 and .link.peak_mb > 0 and .link.peak_mb_before < 8')" true
    grep '^link app = -fallocator=mimalloc @' mlcc.plan
    readelf -d app | grep -q mimalloc
    is "$(recorded kind=relink)" 2
    small_start none
    retrain | jq -r .reason | grep 'the new model for links is no worse'
)
(
    claim 'a tune refuses a choice that takes too much memory, or that gains only beside another run'
    needs_plain_build
    PATH=$build/fake/bin:$PATH
    grep -q '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled || skip 'huge pages are not given on request'
    project
    # With huge pages, each of these bytes costs 2 MB.
    echo 'static volatile char sparse[64 << 20];
        __attribute__((constructor)) static void touch(void) { for (int i = 0; i < 32; i++) sparse[i << 21] = 1; }' >>rare.c
    SIMULATOR_ALLOCATOR_GAIN=1.5 budget=60 tune --allow allocator,huge-pages --stages link
    is "$(reported .link.flags)" '["-fallocator=mimalloc"]'
    reported '.warnings[]' | grep 'fhuge-pages is refused: it raises the peak memory from [0-9] to [67][0-9] MB'
    rm mlcc.plan
    SIMULATOR_ALLOCATOR_GAIN=1.5 SIMULATOR_ONLY_IN_PAIRS=1 budget=60 tune --allow allocator --stages link
    is "$(reported '[.plan, .stages[1].status]')" '[null,"dropped"]'
)
(
    claim 'the model of links does better than never, on programs that it has not seen'
    mlcc-retrain evaluate --objective link --json >"$top/report"
    is "$(reported '.programs > 50 and .model.speedup > 1.03 and .model.memory < .always.memory')" true
)
finish
