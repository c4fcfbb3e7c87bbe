#include "train/learners/scaling.h"

#include <math.h>

/* A feature vector has a signed byte for each feature, which then spans about four standard
 * deviations either way. */
static const double steps_per_deviation = 32;

struct scaler scaler_fit(const struct features *const *functions, size_t count)
{
    struct scaler scaler = {0};
    for (enum feature feature = 0; count > 0 && feature < FEATURE_COUNT; feature++) {
        double sum = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            const double reading = feature_unscaled(functions[i], feature);
            sum += reading;
            squares += reading * reading;
        }
        const double mean = sum / (double)count;
        const double variance = squares / (double)count - mean * mean;
        scaler.centre[feature] = (float)mean;
        scaler.scale[feature] = variance > 1e-9 ? (float)(steps_per_deviation / sqrt(variance)) : 0;
    }
    return scaler;
}
