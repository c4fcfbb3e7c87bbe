#!/bin/sh
# Size on a Cortex-M4, and what else counts as size besides code.
. "$(dirname "$0")/../lib.sh"
. "$(dirname "$0")/../random.sh"

flash_of() {
    size "$@" | awk 'NR > 1 { total += $1 + $2 } END { print total }'
}

(
    claim 'the firmware example runs under qemu, is smaller at each effort, and reports its stack frames'
    needs_plain_build
    needs arm-none-eabi-gcc qemu-system-arm
    mlcc doctor --build-plugin arm-none-eabi-gcc
    cp -R "$tests/../examples" "$top/examples"
    cd "$top/examples/firmware"
    make -s CC=arm-none-eabi-gcc run >want
    has want 'words 5'
    plain=$(flash_of ./*.o)
    before=$plain
    for effort in standard thorough; do
        MLCC_EFFORT=$effort make -s -B run | cmp - want
        test "$(flash_of ./*.o)" -le "$before"
        before=$(flash_of ./*.o)
    done
    test "$before" -lt "$plain"
    is "$(count compiles) $(count per_file) $(count fallbacks)" '10 0 0'
    set -- -mcpu=cortex-m4 -Os -fstack-usage -c ../demo/picture.c
    arm-none-eabi-gcc "$@" -o plain.o
    MLCC_EFFORT=thorough mlcc arm-none-eabi-gcc "$@"
    is "$(explained picture.o picture_blur '"\(.plain_stack) \(.stack)"')" \
        "$(awk '/picture_blur/ { print $2 }' plain.su picture.su | xargs)"
    is "$(mlcc explain --json picture.o | jq -r '"\(.plain_flash) \(.flash)"')" "$(flash_of plain.o) $(flash_of picture.o)"
    mlcc explain picture.o | grep 'Flash: .* Stack frames: '

    needs csmith qemu-arm
    for seed in 21001 21005; do
        is "$seed $(differ $seed arm-none-eabi-gcc size)" "$seed same"
        mlcc explain random.c >>explained
    done
    has explained -freassign-registers
)
for pair in g++:-Os "clang++-${old_clang#*-}:-Oz"; do
    compiler=${pair%:*} level=${pair#*:}
    (
        claim "$compiler $level: for C++, thorough is smaller than plain and no larger than standard, and works"
        needs "$compiler"
        cat >words.cc <<'END'
#include <cstdio>
#include <cstring>
template <typename T, int N> struct table {
    T keys[N];
    int counts[N], used = 0;
    __attribute__((noinline)) int &at(T key) {
        for (int i = 0; i < used; i++) if (keys[i] == key) return counts[i];
        keys[used] = key;
        return counts[used++] = 0;
    }
    __attribute__((noinline)) void sort() {
        for (int i = 1; i < used; i++)
            for (int j = i; j > 0 && counts[j - 1] < counts[j]; j--) {
                T key = keys[j]; keys[j] = keys[j - 1]; keys[j - 1] = key;
                int count = counts[j]; counts[j] = counts[j - 1]; counts[j - 1] = count;
            }
    }
};
struct closing { ~closing() { std::puts("done"); } };
int main(int, char **argv) {
    closing last;
    table<char, 64> letters;
    table<long, 64> lengths;
    for (char **word = argv + 1; *word; word++) {
        lengths.at(std::strlen(*word))++;
        for (const char *at = *word; *at; at++) letters.at(*at)++;
    }
    letters.sort();
    lengths.sort();
    std::printf("%c %ld\n", letters.keys[0], lengths.keys[0]);
}
END
        "$compiler" "$level" -c words.cc -o plain.o
        for effort in standard thorough; do
            MLCC_EFFORT=$effort mlcc "$compiler" "$level" -c words.cc -o $effort.o
        done
        test "$(flash_of thorough.o)" -lt "$(flash_of plain.o)"
        test "$(flash_of thorough.o)" -le "$(flash_of standard.o)"
        test "$(flash_of standard.o)" -le "$(flash_of plain.o)"
        "$compiler" thorough.o -o app
        is "$(./app sees the green tree | xargs)" 'e 4 done'
    )
done
(
    claim 'a jump table counts towards the function that it belongs to, with and without -fpic'
    for n in 6 40; do
        echo "int pick$n(int x) { extern void f(int); switch (x) {"
        for i in $(seq 0 $((n - 1))); do echo "case $i: f(x * $i); return x + $((i * i));"; done
        echo '} return 0; }'
    done >tables.c
    for pair in -fpic:4 -fno-pic:8; do
        gcc -Os "${pair%:*}" -c tables.c
        is "$("$build/helpers/jump_tables" tables.o | xargs)" "pick6 $((6 * ${pair#*:})) pick40 $((40 * ${pair#*:}))"
    done
)
finish
