/* A feedback bundle: as a file, compressed or not, and as the body of a record with a right
 * checksum. */
#include "cache/bundles/record_file.h"
#include "cache/bundles/validate.h"
#include "tests/fuzz/fuzz.h"

static void visit(const struct record *record, const char *bytes, size_t length, void *problems)
{
    (void)bytes, (void)length;
    if (!record_is_valid(record, "bundle", problems))
        return;
    record_options_level(record_string(record, "options"));
    struct text first = {0};
    struct text second = {0};
    struct record again;
    record_write(record, &first);
    REQUIRE(record_parse(first.data, first.length, &again));
    REQUIRE(hash_equal(record_key(&again), record_key(record)));
    record_write(&again, &second);
    REQUIRE(string_equal(first.data, second.data));
}

static bool visit_and_keep(const struct record *record, const char *bytes, size_t length,
                           void *problems)
{
    visit(record, bytes, length, problems);
    return true;
}

static void fuzz(struct text *input)
{
    struct strings problems = {0};
    record_file_stream(as_file(input), visit_and_keep, &problems, &problems);
    const char *const end = strstr(input->data, "\nend\t");
    const size_t body = end ? (size_t)(end - input->data) : input->length;
    struct text with_checksum = {0};
    text_append(&with_checksum, input->data, body);
    text_format(&with_checksum, "\nend\t%s\n", hash_to_string(hash_bytes(input->data, body)));
    record_scan(&with_checksum, "bundle", visit, &problems, &problems);
}
