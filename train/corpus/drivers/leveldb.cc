// Uses the parts of the database directly, because the whole starts a thread of its own.
#include "input.h"

#include <db/memtable.h>
#include <helpers/memenv/memenv.h>
#include <leveldb/cache.h>
#include <leveldb/env.h>
#include <leveldb/filter_policy.h>
#include <leveldb/table.h>
#include <leveldb/table_builder.h>

#include <cstring>
#include <memory>
#include <vector>

using namespace leveldb;

static void check(const Status &status)
{
    if (!status.ok())
        exit(1);
}

static uint64_t write_table(const Options &options, MemTable *memory)
{
    WritableFile *file;
    check(options.env->NewWritableFile("table", &file));
    TableBuilder builder(options, file);
    const std::unique_ptr<Iterator> entry(memory->NewIterator());
    for (entry->SeekToFirst(); entry->Valid(); entry->Next())
        builder.Add(entry->key(), entry->value());
    check(builder.Finish());
    delete file;
    return builder.FileSize();
}

int main()
{
    size_t length;
    std::vector<Slice> lines;
    for (char *line = strtok(read_input(&length), "\n"); line; line = strtok(nullptr, "\n"))
        lines.emplace_back(line + strspn(line, " "));

    const InternalKeyComparator order(BytewiseComparator());
    MemTable *const memory = new MemTable(order);
    for (size_t i = 1; i < lines.size(); i++)
        memory->Add(i, kTypeValue, lines[i - 1], lines[i]);

    Options options;
    options.env = NewMemEnv(Env::Default());
    options.comparator = &order;
    options.compression = kNoCompression;
    options.filter_policy = NewBloomFilterPolicy(10);
    options.block_cache = NewLRUCache(1 << 20);
    const uint64_t size = write_table(options, memory);

    RandomAccessFile *file;
    Table *table;
    check(options.env->NewRandomAccessFile("table", &file));
    check(Table::Open(options, file, size, &table));
    ReadOptions reading;
    reading.verify_checksums = true;
    const std::unique_ptr<Iterator> entry(table->NewIterator(reading));
    uint64_t hash = size;
    for (const Slice &line : lines) {
        entry->Seek(LookupKey(line, lines.size()).internal_key());
        for (int i = 0; i < 4 && entry->Valid(); i++, entry->Next())
            hash = hash * 31 + entry->value().size();
        check(entry->status());
    }
    printf("%ju\n", static_cast<uintmax_t>(hash));
}
