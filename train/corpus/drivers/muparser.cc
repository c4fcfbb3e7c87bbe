#include "input.h"

#include <muParser.h>

static std::string formula(int depth)
{
    static const char *const operators[] = {"+", "-", "*"};
    if (depth == 0)
        return next_random() % 2 ? "x" : std::to_string(next_random() % 9);
    const std::string left = formula(depth - 1);
    const std::string right = formula(depth - 1);
    return (next_random() % 4 ? "(" : "abs(") + left + operators[next_random() % 3] + right + ")";
}

int main()
{
    double x = 0;
    double sum = 0;
    mu::Parser parser;
    parser.DefineVar("x", &x);
    for (int i = 0; i < 5000; i++) {
        parser.SetExpr(formula(4));
        for (int step = 0; step < 200; step++) {
            x = step / 200.0;
            sum += parser.Eval();
        }
    }
    printf("%.6g\n", sum);
}
