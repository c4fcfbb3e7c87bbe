#include "input.h"

#include <floatfann.h>

enum { INPUTS = 32, OUTPUTS = 4 };

int main(void)
{
    size_t length;
    const float *const numbers = (float *)read_input(&length);
    const unsigned count = length / sizeof *numbers / INPUTS;
    struct fann_train_data *const data = fann_create_train(count, INPUTS, OUTPUTS);
    for (unsigned i = 0; i < count; i++) {
        for (int j = 0; j < INPUTS; j++)
            data->input[i][j] = numbers[i * INPUTS + j];
        for (int j = 0; j < OUTPUTS; j++)
            data->output[i][j] = data->input[i][j] * data->input[i][j + OUTPUTS] > 0;
    }
    struct fann *const network = fann_create_standard(4, INPUTS, 64, 32, OUTPUTS);
    /* The library's own first weights differ from run to run. */
    for (unsigned i = 0; i < network->total_connections; i++)
        network->weights[i] = next_random() % 1000 / 2000.0F - 0.25F;
    fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC_STEPWISE);
    for (int epoch = 0; epoch < 30; epoch++) {
        fann_set_training_algorithm(network,
                                    epoch < 15 ? FANN_TRAIN_INCREMENTAL : FANN_TRAIN_RPROP);
        printf("%a\n", fann_train_epoch(network, data));
    }
    return 0;
}
