# shellcheck shell=sh disable=SC2034,SC2154
# Dense linear algebra, sorting and statistics.
package=gsl
executable=driver
configure() { ./configure --disable-shared && make -C gsl && add_driver; }
build() {
    CPPFLAGS='-I. -DHAVE_CONFIG_H' CFLAGS="$CFLAGS -ffunction-sections" LDLIBS=-Wl,--gc-sections \
        link driver.c blas/blas.c cblas/d*.c cblas/idamax.c cblas/xerbla.c err/error.c err/stream.c \
        block/init.c vector/init.c vector/view.c vector/subvector.c vector/swap.c matrix/init.c \
        matrix/rowcol.c matrix/submatrix.c matrix/copy.c matrix/matrix.c vector/vector.c \
        matrix/swap.c matrix/view.c matrix/getset.c vector/oper.c vector/copy.c \
        linalg/householder.c linalg/qr.c linalg/symmtd.c linalg/cholesky.c eigen/symmv.c \
        sort/sortvec.c statistics/mean.c statistics/variance.c sys/hypot.c sys/coerce.c sys/minmax.c
}
workload() { exec "$1"; }
