# shellcheck shell=sh disable=SC2034,SC2154
# JSON parsed, copied, compared and printed: a tree of linked lists.
package=cjson
executable=driver
configure() { add_driver; }
build() { link driver.c cJSON.c; }
input() { generate json 4000 >records; }
workload() { exec "$1" <records; }
