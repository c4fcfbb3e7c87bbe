# shellcheck shell=sh disable=SC2034,SC2154
# A C compiler: preprocessing, parsing and code generation in one pass.
package=tcc
executable=tcc
unpack() { tar -xf "$(upstream_tarball "$package")" --no-same-owner; }
configure() { ./configure --cc="$CC" --extra-cflags="$CFLAGS"; }
build() {
    CPPFLAGS='-I. -DONE_SOURCE=0 -DTCC_TARGET_X86_64' LDLIBS='-ldl -pthread' link tcc.c libtcc.c \
        tccpp.c tccgen.c tccelf.c tccasm.c tccrun.c x86_64-gen.c x86_64-link.c i386-asm.c
}
input() {
    generate yaml 24000 | awk 'BEGIN {
            print "#define MIX(a, b) ((a) * 31 + ((b) >> 3))"
            print "struct pair { int x; long y; const char *s; };"
        }
        $1 == "-" { n = $3 }
        $1 == "name:" { name = $2 }
        $1 == "place:" {
            print "int " name n "(struct pair *p, int n) { int sum = " n "; p->s = \"" name "\";"
            print "  for (int i = 0; i < n; i++) if (p[i].x > " $3 + 0 ") sum = MIX(sum, p[i].y);"
            print "  return sum; }"
        }' >functions.c
}
workload() { "$1" -nostdinc -c functions.c -o $$.o && cat $$.o && rm $$.o; }
