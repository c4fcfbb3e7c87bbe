# shellcheck shell=sh disable=SC2034,SC2154
# Regular expressions matched by automata, in C++.
package=re2
executable=driver
# Debian's tarball lacks the generated tables. The patterns need Unicode's only for ASCII letters.
configure() {
    add_driver
    perl re2/make_perl_groups.pl >re2/perl_groups.cc
    cat >ascii_tables.cc <<'END'
#include "re2/unicode_casefold.h"
#include "re2/unicode_groups.h"
namespace re2 {
const CaseFold unicode_casefold[] = {{'A', 'Z', 32}, {'a', 'z', -32}};
const CaseFold unicode_tolower[] = {{'A', 'Z', 32}};
const UGroup unicode_groups[1] = {};
const int num_unicode_casefold = 2, num_unicode_tolower = 1, num_unicode_groups = 0;
}
END
}
# With __AVX2__ it would search for prefixes with intrinsics.
build() {
    CPPFLAGS='-I. -DNDEBUG -U__AVX2__' LINKER=$CXX LDLIBS=-pthread link driver.cc re2/bitstate.cc \
        re2/compile.cc re2/dfa.cc re2/nfa.cc re2/onepass.cc re2/parse.cc re2/perl_groups.cc \
        re2/prog.cc re2/re2.cc re2/regexp.cc re2/simplify.cc re2/stringpiece.cc re2/tostring.cc \
        ascii_tables.cc util/rune.cc util/strutil.cc
}
input() { generate text 10000000 >listing; }
workload() { exec "$1" <listing; }
