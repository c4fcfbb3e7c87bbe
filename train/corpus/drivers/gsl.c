#include "input.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

enum { N = 220 };

int main(void)
{
    gsl_matrix *const a = gsl_matrix_alloc(N, N);
    gsl_matrix *const b = gsl_matrix_alloc(N, N);
    gsl_matrix *const c = gsl_matrix_alloc(N, N);
    gsl_vector *const values = gsl_vector_alloc(N);
    gsl_eigen_symmv_workspace *const workspace = gsl_eigen_symmv_alloc(N);
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < N * N; i++)
            a->data[i] = next_random() / 4e9 - 0.5;
        gsl_blas_dgemm(CblasNoTrans, CblasTrans, 1, a, a, 0, b);
        gsl_matrix_memcpy(c, b);
        gsl_linalg_cholesky_decomp1(c);
        gsl_linalg_QR_decomp(a, values);
        gsl_eigen_symmv(b, values, c, workspace);
        gsl_sort(c->data, 1, N * N);
        printf("%a %a %a\n", a->data[N], values->data[0], gsl_stats_variance(c->data, 1, N * N));
    }
    return 0;
}
