# shellcheck shell=sh disable=SC2034,SC2154
# A key-value store's skip list, sorted tables, Bloom filters and cache, in C++ and all in memory.
package=leveldb
executable=driver
configure() { add_driver; }
build() {
    CPPFLAGS='-I. -Iinclude -DNDEBUG -DLEVELDB_PLATFORM_POSIX -DLEVELDB_HAS_PORT_CONFIG_H=0' \
        LINKER=$CXX LDLIBS=-pthread link driver.cc db/dbformat.cc db/memtable.cc \
        helpers/memenv/memenv.cc table/block.cc table/block_builder.cc table/filter_block.cc \
        table/format.cc table/iterator.cc table/table.cc table/table_builder.cc \
        table/two_level_iterator.cc util/arena.cc util/bloom.cc util/cache.cc util/coding.cc \
        util/comparator.cc util/crc32c.cc util/env.cc util/env_posix.cc util/filter_policy.cc \
        util/hash.cc util/logging.cc util/options.cc util/status.cc
}
input() { generate text 2400000 >listing; }
workload() { exec "$1" <listing; }
