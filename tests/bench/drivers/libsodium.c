/* Entry points of libsodium, for tests/bench/secrets.sh. */
#include "routines.h"

#include <sodium.h>

#define BYTES(words) ((unsigned char *)(words))

ROUTINE(compare_bytes)
{
    out[0] = (unsigned)(sodium_memcmp(x, y, n) + sodium_compare(BYTES(x), BYTES(y), n) +
                        sodium_is_zero(BYTES(x), n) + crypto_verify_32(BYTES(x), BYTES(y)));
}

ROUTINE(encode)
{
    sodium_bin2hex((char *)out, 256, BYTES(x), n);
    sodium_bin2base64((char *)out, 256, BYTES(x), n, sodium_base64_VARIANT_ORIGINAL);
}

ROUTINE(unpad)
{
    size_t length;
    out[0] = (unsigned)sodium_unpad(&length, BYTES(x), n, 16);
}

ROUTINE(secretbox)
{
    crypto_secretbox_easy(BYTES(out), BYTES(y), n, BYTES(y), BYTES(x));
}

ROUTINE(chacha_poly)
{
    crypto_aead_chacha20poly1305_ietf_encrypt(BYTES(out), NULL, BYTES(y), n, NULL, 0, NULL,
                                              BYTES(y), BYTES(x));
}

ROUTINE(blake2b)
{
    crypto_generichash(BYTES(out), 32, BYTES(y), n, BYTES(x), 32);
}

ROUTINE(x25519)
{
    out[32] = (unsigned)crypto_scalarmult(BYTES(out), BYTES(x), BYTES(y));
}

ROUTINE(ed25519)
{
    crypto_sign_seed_keypair(BYTES(out), BYTES(out + 8), BYTES(x));
    crypto_sign_detached(BYTES(out + 32), NULL, BYTES(y), n, BYTES(out + 8));
}
