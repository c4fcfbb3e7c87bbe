/* Writes feedback for the tests.
 *
 *   feedback true|no-shifts|contrary PROGRAM[:SHARES]...   made-up measurements; see
 * unit/synthetic.h feedback seal                                         stdin as one record, with
 * its checksum */
#include "tests/unit/synthetic.h"

#include <stdio.h>

static void add_checksum(struct text *out)
{
    for (int byte; (byte = getchar()) != EOF;)
        text_append(out, &(char){(char)byte}, 1);
    const struct hash checksum = hash_bytes(out->data, out->length - 1);
    text_format(out, "end\t%s\n", hash_to_string(checksum));
}

int main(int argc, char **argv)
{
    const struct strings twists = strings_split("true no-shifts contrary", " ");
    struct text out = {0};
    if (argc == 2 && string_equal(argv[1], "seal"))
        add_checksum(&out);
    for (int i = 2; i < argc; i++) {
        const struct strings names = strings_split(argv[i], ":");
        write_program(names.items[0], names.items[1], (enum twist)strings_index(&twists, argv[1]),
                      &out);
    }
    return fputs(text_string(&out), stdout) == EOF;
}
