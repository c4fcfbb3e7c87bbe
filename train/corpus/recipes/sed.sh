# shellcheck shell=sh disable=SC2034,SC2154
# A stream editor: regular expressions by automaton and by backtracking.
package='sed'
executable=sed/sed
shares=gnulib
configure() { ./configure --disable-nls --disable-acl --without-selinux --with-included-regex; }
build() { make SUBDIRS=; }
input() { generate text 9000000 >listing; }
workload() {
    LC_ALL=C exec "$1" -E 's/([a-z_]+)->([a-z_]+)/\2.\1/g; /^ *}/d; y/abc/xyz/; s/[0-9]+/<&>/' listing
}
