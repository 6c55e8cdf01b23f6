#pragma once

#include <gmpxx.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ruleveil/itemset.hpp"

// Paillier's additive encryption (1999), with the generator N + 1. Threads may share every object here.
namespace ruleveil::confidential {

using Ciphertext = mpz_class;

inline constexpr Count least_key_bits = 2048;
inline constexpr Count most_key_bits = 4096;

// From the system's generator, below 2^bits.
mpz_class random_bits(Count bits);

// Little-endian, padded to `size` bytes if it is shorter.
std::string bytes_of(const mpz_class& number, std::size_t size = 0);
mpz_class number_of(std::string_view bytes);

class PublicKey {
 public:
  explicit PublicKey(const mpz_class& modulus) : modulus_(modulus), square_(modulus * modulus) {}

  const mpz_class& modulus() const { return modulus_; }
  Count bits() const { return Count(mpz_sizeinbase(modulus_.get_mpz_t(), 2)); }

  // With fresh, uniform randomness: adding the result to a sum also hides which ciphertexts went into that.
  Ciphertext encrypt(const mpz_class& plain) const;
  // Adds to the plaintext. The number 1 is an empty sum.
  void add(Ciphertext& sum, const Ciphertext& term) const;
  // Multiplies the plaintext by 2^places.
  void shift(Ciphertext& value, Count places) const;

  std::size_t ciphertext_bytes() const { return std::size_t(2 * bits() + 7) / 8; }
  std::string serialize(std::span<const Ciphertext> values) const;
  // Nothing unless the bytes are `count` numbers below N^2 and coprime to N.
  std::optional<std::vector<Ciphertext>> parse(std::string_view bytes, std::size_t count) const;

 private:
  mpz_class modulus_;
  mpz_class square_;
};

class PrivateKey {
 public:
  PrivateKey(const mpz_class& first_prime, const mpz_class& second_prime);
  static PrivateKey generate(Count bits);

  const PublicKey& public_key() const { return public_key_; }
  const mpz_class& prime(int which) const { return primes_[which]; }
  mpz_class decrypt(const Ciphertext& value) const;

 private:
  std::vector<mpz_class> primes_;
  std::vector<mpz_class> cofactor_inverses_;  // of the other prime, modulo this one
  PublicKey public_key_;
};

// Encrypts many values for the holder of the primes. Its masks are powers of one random N-th power, as Damgård, Jurik
// and Nielsen propose, but with exponents of full length, which needs no assumption beyond Paillier's own. Each is
// put together from tables, modulo the square of either prime.
class BulkEncryptor {
 public:
  explicit BulkEncryptor(const PrivateKey& key);
  std::vector<Ciphertext> encrypt(std::span<const mpz_class> plains) const;

 private:
  struct Half {
    mpz_class order;                             // p - 1
    mpz_class square;                            // p^2
    std::vector<std::vector<mpz_class>> powers;  // the base to the power of byte * 256^place, by place and byte

    mpz_class power(const mpz_class& exponent) const;
  };

  PublicKey public_key_;
  std::vector<Half> halves_;
  mpz_class second_inverse_;  // of the second square, modulo the first
};

// Counts side by side in one plaintext.
struct Slots {
  Count width = 0;  // in bits
  Count count = 0;

  Slots(const PublicKey& key, Count slot_bits) : width(slot_bits), count((key.bits() - 1) / slot_bits) {}
  // Nothing if the slot holds more than `most`.
  std::optional<Count> read(const mpz_class& plain, Count slot, Count most) const;
};

}  // namespace ruleveil::confidential
