// The modified Gram-Schmidt process on a vector of vectors, written with standard algorithms.
#include "kernel.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

enum { ROUNDS = 13 };

using Vector = std::vector<double>;

static double dot(const Vector &a, const Vector &b)
{
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void orthogonalise(std::vector<Vector> &basis)
{
    for (auto unit = basis.begin(); unit != basis.end(); ++unit) {
        const double length = std::sqrt(dot(*unit, *unit));
        for (double &x : *unit)
            x /= length;
        for (auto later = unit + 1; later != basis.end(); ++later) {
            const double along = dot(*unit, *later);
            std::transform(later->begin(), later->end(), unit->begin(), later->begin(),
                           [along](double x, double u) { return x - along * u; });
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int dimension = at_run_time(420);
    std::vector<Vector> basis(240, Vector(dimension));
    for (int round = 0; round < ROUNDS; round++) {
        for (Vector &vector : basis)
            std::generate(vector.begin(), vector.end(), random_real);
        orthogonalise(basis);
        print_checksum(basis.back().data(), dimension, sizeof(double));
    }
}
