#!/bin/sh
# C++: templates, overloads, lambdas, and inline functions that several units emit.
# shellcheck disable=SC2154
. "$(dirname "$0")/../lib.sh"

write_sources() {
    cat >grid.h <<'END'
#include <stdexcept>
#include <vector>
namespace geo {
template <typename T> struct Grid {
    std::vector<T> cells;
    __attribute__((noinline)) T sum(int count) const
    {
        T total = 0;
        for (int i = 0; i < count; i++)
            total += cells[i];
        return total;
    }
    bool operator==(const Grid &other) const;
};
void scale(int *to, int count);
void scale(short *to, int count);
int check(const Grid<int> &grid);
}
END
    cat >grid.cc <<'END'
#include "grid.h"
static const char note[] = R"(a } in a "raw" string)";
void geo::scale(int *to, int count) { for (int i = 0; i < count; i++) to[i] *= 3; }
namespace geo {
void scale(short *to, int count) { for (int i = 0; i < count; i++) for (int j = 0; j < i; j++) to[j] *= 3; }
template <> bool Grid<int>::operator==(const Grid &other) const
{
    int differences = 0;
    for (size_t i = 0; i < cells.size(); i++)
        differences += cells[i] != other.cells[i];
    return differences == 0;
}
int check(const Grid<int> &grid)
{
    if (grid.sum(grid.cells.size()) > 1'000)
        throw std::range_error(note);
    return 0;
}
}
END
    cat >app.cpp <<'END'
#include "grid.h"
#include <cstdio>
int main(int count, char **)
{
    geo::Grid<int> narrow{std::vector<int>(400 * count, 2)};
    geo::Grid<long> wide{std::vector<long>(100 * count, 5)};
    auto weigh = [&](int limit) __attribute__((noinline)) {
        int total = 0;
        for (int i = 0; i < limit; i++)
            total += narrow.cells[i] * i;
        return total;
    };
    geo::scale(narrow.cells.data(), 400);
    try {
        geo::check(narrow);
    } catch (const std::exception &error) {
        std::printf("%d %ld %d %s\n", narrow.sum(9 * count), wide.sum(7 * count), weigh(5 * count), error.what());
    }
}
END
}

printed='54 35 60 a } in a "raw" string'
sum_of_ints=_ZNK3geo4GridIiE3sumEi sum_of_longs=_ZNK3geo4GridIlE3sumEi

for compiler in g++ "clang++-${old_clang#*-}" clang++-19; do
    flags='-funroll-loops'
    [ "$compiler" = g++ ] || flags='-fno-vectorize -funroll-count=3'
    (
        claim "$compiler: overloads, operators, instantiations and lambdas have names and features of their own"
        use "$compiler"
        write_sources
        same -O2 -Wall -Wextra -Werror -g grid.cc app.cpp -o app
        is "$("$top/wrapped/app")" "$printed"
        mlcc -O2 -c grid.cc app.cpp
        is "$(explained grid.cc 'geo::scale(int*, int)' '[.line, .features.source.loops] | @csv')" 3,1
        is "$(explained grid.cc 'geo::scale(short*, int)' '[.line, .features.source.loops] | @csv')" 5,2
        is "$(explained grid.cc 'geo::Grid<int>::operator==(geo::Grid<int> const&) const' .line)" 6
        is "$(explained app.cpp 'geo::Grid<long>::sum(int) const' '.size > 0 and .features.ir.ft1_blocks > 0')" true
        mlcc explain --json app.cpp >json
        is "$(jq -c '[.functions[] | select(.name | test("^main::.*operator")) | .line]' json)" '[7]'
        mlcc explain app.cpp >text
        not grep _Z text json
        is "$(count fallbacks)" 0
    )
    (
        claim "$compiler: a plan names one overload or instantiation in full, or all by their stem"
        use "$compiler"
        write_sources
        for effort in standard quick; do
            export MLCC_EFFORT=$effort
            plan "grid.cc:geo::scale(int*, int) = $flags" "*:geo::Grid<long>::sum(int) const = $flags" \
                "grid.cc:geo::Grid::operator== = $flags"
            same -O2 -c grid.cc app.cpp
            changed grid.o _ZN3geo5scaleEPii
            changed grid.o _ZNK3geo4GridIiEeqERKS1_
            kept grid.o _ZN3geo5scaleEPsi
            changed app.o $sum_of_longs
            kept app.o $sum_of_ints
        done
        plan "*:geo::Grid::sum = $flags" "*:$sum_of_longs = none"
        same -O2 -c app.cpp
        changed app.o $sum_of_ints
        kept app.o $sum_of_longs
    )
    (
        claim "$compiler: an inline function gets one treatment in all units, and exceptions still unwind"
        use "$compiler"
        write_sources
        plan "grid.cc:geo::Grid::sum = $flags --passes=stock,dce" "app.cpp:* = -Os"
        same -O2 -c grid.cc app.cpp
        changed app.o $sum_of_ints
        is "$(code_of "$top/wrapped/app.o" $sum_of_ints)" "$(code_of "$top/wrapped/grid.o" $sum_of_ints)"
        "$compiler" "$top"/wrapped/*.o -o app
        is "$(./app)" "$printed"
    )
done
(
    claim "mlc++ wraps c++, and the model's decision for an inline function is the same in all units"
    write_sources
    mlc++ -O2 -c grid.cc
    mlc++ -O2 -c app.cpp
    name='geo::Grid<int>::sum(int) const'
    is "$(explained app.cpp "$name" '[.hash, .flags, .reason]')" "$(explained grid.cc "$name" '[.hash, .flags, .reason]')"
    is "$(explained app.cpp "$name" '.features.source.loops')" 1
    mlc++ grid.o app.o -o app
    is "$(./app)" "$printed"
)
(
    claim 'an edit to one overload leaves the decision of the other in the cache'
    write_sources
    mlc++ -O2 -c grid.cc
    sed -i 's/to\[j\] \*= 3/to[j] *= 5/' grid.cc
    mlc++ -O2 -c grid.cc
    is "$(explained grid.cc 'geo::scale(int*, int)' .cached) $(explained grid.cc 'geo::scale(short*, int)' .cached)" 'true false'
)
finish
