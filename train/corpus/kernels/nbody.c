/* Gravity between all pairs in an array of structures, with short loops over the three axes. */
#include "kernel.h"

#include <math.h>

enum { BODIES = 300, ROUNDS = 490 };

struct body {
    double place[3], velocity[3], mass;
};

static void attract(struct body *a, struct body *b, double dt)
{
    double apart[3];
    double squared = 0.01; /* softens close encounters */
    for (int axis = 0; axis < 3; axis++) {
        apart[axis] = b->place[axis] - a->place[axis];
        squared += apart[axis] * apart[axis];
    }
    const double pull = dt / (squared * sqrt(squared));
    for (int axis = 0; axis < 3; axis++) {
        a->velocity[axis] += apart[axis] * b->mass * pull;
        b->velocity[axis] -= apart[axis] * a->mass * pull;
    }
}

void advance(struct body *bodies, int count, double dt)
{
    for (int i = 0; i < count; i++)
        for (int j = i + 1; j < count; j++)
            attract(&bodies[i], &bodies[j], dt);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            bodies[i].place[axis] += dt * bodies[i].velocity[axis];
}

int main(int argc, char **argv)
{
    static struct body bodies[BODIES];
    random_seed(argc, argv);
    for (int i = 0; i < BODIES; i++) {
        for (int axis = 0; axis < 3; axis++)
            bodies[i].place[axis] = random_real();
        bodies[i].mass = (2 + random_real()) / BODIES;
    }
    for (int round = 0; round < ROUNDS; round++)
        advance(bodies, BODIES, 0.002);
    print_checksum(bodies, BODIES, sizeof *bodies);
    return 0;
}
