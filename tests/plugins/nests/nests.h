/* What the nests of tests/helpers/nest_program.c and their driver share. Their source is compiled
 * three times, with BUILD defined as plain, decided and traced. */
#ifndef MLCC_TESTS_PLUGINS_NESTS_NESTS_H
#define MLCC_TESTS_PLUGINS_NESTS_NESTS_H

#include <math.h>
#include <stddef.h>

struct shape {
    int rows, columns, scale;
    void *data;
};

struct nest {
    long (*run)(void *const *arrays, void *rows, int n, int m, int s, const struct shape *shape);
    size_t bytes;
    int is_float;
};

/* Notes that a nest touches these bytes, and returns their address. */
void *touch(const void *address, size_t bytes);

#ifdef TRACES
#define AT(place) (*(T *)touch(&(place), sizeof(T)))
#else
#define AT(place) (place)
#endif

#define JOIN(build, name) build##_##name
#define JOINED(build, name) JOIN(build, name)
#define NAMED(name) JOINED(BUILD, name)

#define NEST(number)                                                                               \
    struct shape_##number {                                                                        \
        int rows, columns, scale;                                                                  \
        T *data;                                                                                   \
    };                                                                                             \
    __attribute__((noinline)) long NAMED(number)(T * a, T * b, T * c, T * d, T * *rows, int n,     \
                                                 int m, int s, const struct shape_##number *t);    \
    static long run_##number(void *const *arrays, void *rows, int n, int m, int s,                 \
                             const struct shape *shape)                                            \
    {                                                                                              \
        const struct shape_##number t = {shape->rows, shape->columns, shape->scale, shape->data};  \
        return NAMED(number)(arrays[0], arrays[1], arrays[2], arrays[3], rows, n, m, s, &t);       \
    }                                                                                              \
    long NAMED(number)(T * a, T * b, T * c, T * d, T * *rows, int n, int m, int s,                 \
                       const struct shape_##number *t)

#define ROW(number, type, is_float)                                                                \
    {                                                                                              \
        run_##number, sizeof(type), is_float                                                       \
    }

#endif
