#include "predict/rules/objective.h"

const char *const objective_names[] = {"speed", "balanced", "size", "compile-time"};
