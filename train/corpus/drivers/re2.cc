#include "input.h"

#include <re2/re2.h>

int main()
{
    static const char *const patterns[] = {
        R"((\w+)->(\w+) != NULL)",
        R"((?i)((?:GET|PTR)[a-z_]*)\(([a-z_]+), \d+\))",
        R"(/\* (.*?) before (.*) \*/)",
        R"((?m)^ *([a-z_]+) = (\w+)\[i\])",
        R"(([a-m][^ ]{3}[n-z]).{2,9}(val|len);)",
    };
    size_t length;
    const char *const text = read_input(&length);
    for (const char *pattern : patterns) {
        const RE2 expression(pattern);
        if (!expression.ok())
            return 1;
        re2::StringPiece rest(text, length);
        re2::StringPiece first;
        re2::StringPiece second;
        size_t matches = 0;
        size_t hash = 0;
        for (; RE2::FindAndConsume(&rest, expression, &first, &second); matches++)
            hash = hash * 31 + (first.data() - text) + second.size();
        printf("%zu %zu\n", matches, hash);
    }
}
