#!/bin/sh
# `mlcc tune` with Clang, and on C++.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../tuning.sh"

# Clang vectorises the project by itself, but not around a call to another file. LTO then wins by far.
(
    claim 'with Clang, a tune makes a profile, and its plan gives the same program in a clone'
    use "$old_clang"
    project
    sed -n '/^static unsigned char mix/,/^}/{s/^static //;p;}' kernel.c >>rare.c
    sed -i '/^static unsigned char mix/,/^}/{/^static/!d;s/^static \(.*\)/\1;/;}' kernel.c
    tune --lto
    won
    is "$(stage lto)" kept
    is "$(reported '.stages[] | select(.name == "pgo" or .name == "lto") | .speedup > 0' | xargs)" 'true true'
    has mlcc.plan "compiler = $old_clang"
    cloned 'make CC=mlcc' app
)
for clang in "$old_clang" clang-19; do
    (
        claim "a plan's profile and LTO hold for $clang at any path"
        use $clang
        project
        MLCC_DIR=$top/trial profile --lto
        ./app >expected
        make clean
        make CC=mlcc 2>errors
        is "$(cat errors)$(./app)" "$(cat expected)"
        is "$(count profiles_used)" 3
        objcopy --dump-section .mlcc.lto=section kernel.o copy.o
        bitcode=$(grep -abo "$(printf 'BC\300\336')" section | sed 's/:.*//; q')
        tail -c +$((bitcode + 1)) section | $clang -S -emit-llvm -x ir - -o kernel.ll
        is "$(grep -c '^define.*@weigh(.*!prof' kernel.ll)" 1
        cloned 'make CC=mlcc' app
    )
done
(
    claim 'an inline C++ function is tuned once for all units, under its own name'
    project
    rm kernel.c
    sed -i 's/^\(void blend\|unsigned total\).*//' app.h
    cat >>app.h <<'END'
template <typename T> __attribute__((noinline)) void blend(T *to, const T *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = (to[i] ^ 0x5A) + from[i];
}
unsigned total(const unsigned char *bytes, int count);
END
    cat >kernel.cc <<'END'
#include "app.h"
unsigned total(const unsigned char *bytes, int count)
{
    static unsigned char sums[4096];
    blend(sums, bytes, count);
    return sums[count / 2];
}
END
    for name in main rare; do mv $name.c $name.cc; done
    # shellcheck disable=SC2016 # for make
    sed -i 's/CFLAGS/CXXFLAGS/; s/$(CC)/$(CXX)/' Makefile
    tune --no-pgo
    won
    name='blend<unsigned char>(unsigned char*, unsigned char const*, int)'
    is "$(reported '.functions[0].name')" "$name"
    is "$(grep -cF "$name" mlcc.plan)" 1
    has mlcc.plan "*:$name = "
    for unit in main kernel; do is "$(explained $unit.cc "$name" .origin)" plan; done
    cloned 'make CXX=mlc++' app
    mlcc run -- ./app 2>profile
    has profile 'blend<unsigned char>'
    sed -i '/^    for (int i/d; s/to\[i\] = (to.*/{ while (count > 9 \&\& from[--count] != 3) to[count - 1] -= from[count] >> 2; if (*to > 5) return; }/' app.h
    make CXX=mlc++
    mlcc doctor >advice
    grep 'changed since they were tuned' advice >stale
    has stale "*:$name"
)
finish
