/* Entry points of BearSSL, for tests/bench/secrets.sh. */
#include "routines.h"

#include <bearssl.h>

ROUTINE(aes_ct_cbc)
{
    br_aes_ct_cbcenc_keys keys;
    br_aes_ct_cbcenc_init(&keys, x, 32);
    br_aes_ct_cbcenc_run(&keys, out + 32, out, 64);
}

ROUTINE(aes_ct64_ctr)
{
    br_aes_ct64_ctr_keys keys;
    br_aes_ct64_ctr_init(&keys, x, 16);
    br_aes_ct64_ctr_run(&keys, y, 1, out, n);
}

ROUTINE(des_ct)
{
    br_des_ct_cbcenc_keys keys;
    br_des_ct_cbcenc_init(&keys, x, 24);
    br_des_ct_cbcenc_run(&keys, out + 32, out, 64);
}

ROUTINE(chacha_poly)
{
    br_poly1305_ctmul_run(x, y, out, n, y, 8, out + 32, br_chacha20_ct_run, 1);
}

ROUTINE(ghash)
{
    br_ghash_ctmul64(out, x, y, n);
}

ROUTINE(hmac_of_secret_length)
{
    br_hmac_key_context key;
    br_hmac_context context;
    br_hmac_key_init(&key, &br_sha256_vtable, y, 32);
    br_hmac_init(&context, &key, 0);
    br_hmac_outCT(&context, y, x[0] & 127, 0, 128, out);
}

static void multiply(const br_ec_impl *curves, int curve, unsigned *out, const unsigned *x)
{
    curves->mulgen((unsigned char *)out, (const unsigned char *)x, 31, curve);
}

ROUTINE(p256_m31)
{
    multiply(&br_ec_p256_m31, BR_EC_secp256r1, out, x);
}

ROUTINE(prime_i31)
{
    multiply(&br_ec_prime_i31, BR_EC_secp256r1, out, x);
}

ROUTINE(x25519_m31)
{
    multiply(&br_ec_c25519_m31, BR_EC_curve25519, out, x);
}

ROUTINE(x25519_i15)
{
    multiply(&br_ec_c25519_i15, BR_EC_curve25519, out, x);
}
