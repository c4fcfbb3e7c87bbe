/* Entry points of Mbed TLS, for tests/bench/secrets.sh. */
#include "routines.h"

#include <mbedtls/base64.h>
#include <mbedtls/bignum.h>
#include <mbedtls/chachapoly.h>
#include <mbedtls/constant_time.h>
#include <mbedtls/sha512.h>

#define BYTES(words) ((unsigned char *)(words))

ROUTINE(compare_bytes)
{
    out[0] = (unsigned)mbedtls_ct_memcmp(x, y, n);
}

ROUTINE(base64)
{
    size_t length;
    mbedtls_base64_encode(BYTES(out), 256, &length, BYTES(x), n);
}

ROUTINE(chacha_poly)
{
    mbedtls_chachapoly_context context;
    mbedtls_chachapoly_init(&context);
    mbedtls_chachapoly_setkey(&context, BYTES(x));
    mbedtls_chachapoly_encrypt_and_tag(&context, n, BYTES(y), BYTES(y), 8, BYTES(y), BYTES(out),
                                       BYTES(out + 32));
    mbedtls_chachapoly_free(&context);
}

ROUTINE(sha512)
{
    mbedtls_sha512_ret(BYTES(x), 3 * n, BYTES(out), 0);
}

ROUTINE(numbers)
{
    mbedtls_mpi a;
    mbedtls_mpi b;
    mbedtls_mpi_init(&a);
    mbedtls_mpi_init(&b);
    mbedtls_mpi_read_binary(&a, BYTES(y), n);
    mbedtls_mpi_read_binary(&b, BYTES(y + 32), n);
    mbedtls_mpi_safe_cond_swap(&a, &b, x[0] & 1);
    mbedtls_mpi_safe_cond_assign(&a, &b, x[1] & 1);
    mbedtls_mpi_lt_mpi_ct(&a, &b, out);
    mbedtls_mpi_free(&a);
    mbedtls_mpi_free(&b);
}
