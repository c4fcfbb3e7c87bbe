#include "input.h"

#include <yaml-cpp/yaml.h>

int main()
{
    size_t length;
    const YAML::Node records = YAML::Load(read_input(&length));
    size_t letters = 0;
    for (const auto &record : records)
        letters += record["name"].Scalar().size();
    printf("%s\n%zu\n", YAML::Dump(records).c_str(), letters);
}
