// Lloyd's k-means on points of a dimension that is a template argument.
#include "kernel.h"

#include <array>
#include <limits>
#include <vector>

enum { ROUNDS = 94 };

template <size_t D> using Point = std::array<float, D>;

template <size_t D> float squared_distance(const Point<D> &a, const Point<D> &b)
{
    float sum = 0;
    for (size_t d = 0; d < D; d++)
        sum += (a[d] - b[d]) * (a[d] - b[d]);
    return sum;
}

template <size_t D> size_t nearest(const std::vector<Point<D>> &centres, const Point<D> &point)
{
    size_t best = 0;
    float least = std::numeric_limits<float>::max();
    for (size_t i = 0; i < centres.size(); i++) {
        const float distance = squared_distance(centres[i], point);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return best;
}

template <size_t D>
void move_centres(std::vector<Point<D>> &centres, const std::vector<Point<D>> &points)
{
    std::vector<Point<D>> sums(centres.size());
    std::vector<int> members(centres.size());
    for (const Point<D> &point : points) {
        const size_t cluster = nearest(centres, point);
        members[cluster]++;
        for (size_t d = 0; d < D; d++)
            sums[cluster][d] += point[d];
    }
    for (size_t i = 0; i < centres.size(); i++)
        if (members[i] > 0)
            for (size_t d = 0; d < D; d++)
                centres[i][d] = sums[i][d] / static_cast<float>(members[i]);
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int clusters = at_run_time(24);
    std::vector<Point<6>> points(30000);
    for (auto &point : points)
        for (float &coordinate : point)
            coordinate = static_cast<float>(random_real());
    std::vector<Point<6>> centres(points.begin(), points.begin() + clusters);
    for (int round = 0; round < ROUNDS; round++)
        move_centres(centres, points);
    print_checksum(centres.data(), clusters, sizeof centres[0]);
}
