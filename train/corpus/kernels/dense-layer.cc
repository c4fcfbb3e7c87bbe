// The layers of a small neural network, whose weights are vectors of vectors.
#include "kernel.h"

#include <cmath>
#include <vector>

namespace
{

enum { LAYERS = 3, ROUNDS = 1700 };

using Vector = std::vector<float>;

struct Layer {
    std::vector<Vector> weights;
    Vector biases;

    void apply(const Vector &in, Vector &out) const
    {
        for (size_t unit = 0; unit < weights.size(); unit++) {
            float sum = biases[unit];
            for (size_t k = 0; k < in.size(); k++)
                sum += weights[unit][k] * in[k];
            out[unit] = std::tanh(sum);
        }
    }
};

Vector random_vector(int size, double scale)
{
    Vector vector(size);
    for (float &element : vector)
        element = static_cast<float>(scale * random_real());
    return vector;
}

} // namespace

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int width = at_run_time(230);
    std::vector<Layer> layers(LAYERS);
    for (Layer &layer : layers) {
        layer.biases = random_vector(width, 1);
        for (int unit = 0; unit < width; unit++)
            layer.weights.push_back(random_vector(width, 0.2));
    }
    Vector in = random_vector(width, 1);
    Vector out(width);
    for (int round = 0; round < ROUNDS; round++) {
        for (const Layer &layer : layers) {
            layer.apply(in, out);
            in.swap(out);
        }
    }
    print_checksum(in.data(), width, sizeof(float));
}
