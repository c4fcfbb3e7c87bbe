// The covariance of a table's columns, with a small matrix class over std::vector.
#include "kernel.h"

#include <vector>

namespace
{

enum { ROUNDS = 15 };

class Matrix
{
  public:
    Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), cells_(rows * columns)
    {
    }
    size_t rows() const
    {
        return rows_;
    }
    size_t columns() const
    {
        return columns_;
    }
    double &operator()(size_t row, size_t column)
    {
        return cells_[row * columns_ + column];
    }
    double operator()(size_t row, size_t column) const
    {
        return cells_[row * columns_ + column];
    }

  private:
    size_t rows_, columns_;
    std::vector<double> cells_;
};

std::vector<double> column_means(const Matrix &table)
{
    std::vector<double> means(table.columns());
    for (size_t row = 0; row < table.rows(); row++)
        for (size_t column = 0; column < table.columns(); column++)
            means[column] += table(row, column);
    for (double &mean : means)
        mean /= static_cast<double>(table.rows());
    return means;
}

Matrix covariance(const Matrix &table)
{
    const std::vector<double> means = column_means(table);
    Matrix result(table.columns(), table.columns());
    for (size_t i = 0; i < table.columns(); i++) {
        for (size_t j = 0; j <= i; j++) {
            double sum = 0;
            for (size_t row = 0; row < table.rows(); row++)
                sum += (table(row, i) - means[i]) * (table(row, j) - means[j]);
            result(i, j) = result(j, i) = sum / static_cast<double>(table.rows() - 1);
        }
    }
    return result;
}

} // namespace

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int columns = at_run_time(210);
    Matrix table(at_run_time(500), columns);
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t row = 0; row < table.rows(); row++)
            for (size_t column = 0; column < table.columns(); column++)
                table(row, column) += random_real();
        Matrix result = covariance(table);
        print_checksum(&result(0, 0), columns * columns, sizeof(double));
    }
}
