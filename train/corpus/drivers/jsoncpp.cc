#include "input.h"

#include <json/json.h>

int main()
{
    size_t length;
    const char *const text = read_input(&length);
    for (int round = 0; round < 3; round++) {
        Json::Value tree;
        if (!Json::Reader().parse(text, text + length, tree))
            return 1;
        const Json::Value copy = tree;
        const std::string written = Json::FastWriter().write(copy);
        if (round == 0)
            puts(written.c_str());
    }
}
