#include "confidential/paillier.hpp"

#include <algorithm>

#include "core/secure_random.hpp"
#include "parallel/threads.hpp"

namespace ruleveil::confidential {
namespace {

// A random number this much longer than a modulus is as good as uniform once reduced.
constexpr Count spare_bits = 128;

// Never negative, unlike the remainder.
mpz_class reduced(mpz_class value, const mpz_class& modulus) {
  mpz_mod(value.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return value;
}

mpz_class inverse(mpz_class value, const mpz_class& modulus) {
  mpz_invert(value.get_mpz_t(), value.get_mpz_t(), modulus.get_mpz_t());
  return value;
}

mpz_class raised(mpz_class base, const mpz_class& exponent, const mpz_class& modulus) {
  mpz_powm(base.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return base;
}

// The top two bits are set, so that a product of two has all their bits.
mpz_class random_prime(Count bits) {
  constexpr int rounds = 40;
  for (;;) {
    mpz_class candidate = random_bits(bits) | (mpz_class(3) << (bits - 2)) | 1;
    if (mpz_probab_prime_p(candidate.get_mpz_t(), rounds) != 0) return candidate;
  }
}

}  // namespace

mpz_class random_bits(Count bits) {
  SecureRandom random;
  std::vector<std::uint64_t> words((bits + 63) / 64);
  for (std::uint64_t& word : words) word = random.next();
  return number_of({reinterpret_cast<const char*>(words.data()), 8 * words.size()}) >> (64 * words.size() - bits);
}

std::string bytes_of(const mpz_class& number, std::size_t size) {
  std::string bytes(std::max(size, mpz_sizeinbase(number.get_mpz_t(), 256)), '\0');
  mpz_export(bytes.data(), nullptr, -1, 1, 0, 0, number.get_mpz_t());
  return bytes;
}

mpz_class number_of(std::string_view bytes) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), bytes.size(), -1, 1, 0, 0, bytes.data());
  return number;
}

Ciphertext PublicKey::encrypt(const mpz_class& plain) const {
  mpz_class root;
  while (gcd(root, modulus_) != 1) root = random_bits(bits() + spare_bits) % modulus_;
  return (1 + plain * modulus_) * raised(root, modulus_, square_) % square_;
}

void PublicKey::add(Ciphertext& sum, const Ciphertext& term) const {
  sum *= term;
  sum %= square_;
}

void PublicKey::shift(Ciphertext& value, Count places) const {
  for (Count place = 0; place < places; ++place) add(value, value);
}

std::string PublicKey::serialize(std::span<const Ciphertext> values) const {
  std::string bytes;
  for (const Ciphertext& value : values) bytes += bytes_of(value, ciphertext_bytes());
  return bytes;
}

std::optional<std::vector<Ciphertext>> PublicKey::parse(std::string_view bytes, std::size_t count) const {
  if (bytes.size() != count * ciphertext_bytes()) return std::nullopt;
  std::vector<Ciphertext> values(count);
  mpz_class product = 1;  // coprime to N if all values are
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = number_of(bytes.substr(index * ciphertext_bytes(), ciphertext_bytes()));
    if (values[index] >= square_) return std::nullopt;
    product = product * values[index] % modulus_;
  }
  if (gcd(product, modulus_) != 1) return std::nullopt;
  return values;
}

PrivateKey::PrivateKey(const mpz_class& first_prime, const mpz_class& second_prime)
    : primes_{first_prime, second_prime},
      cofactor_inverses_{inverse(second_prime, first_prime), inverse(first_prime, second_prime)},
      public_key_(first_prime * second_prime) {}

PrivateKey PrivateKey::generate(Count bits) { return {random_prime(bits / 2), random_prime(bits / 2)}; }

// Modulo p^2, the power p - 1 removes the mask and leaves 1 - x * q * p.
mpz_class PrivateKey::decrypt(const Ciphertext& value) const {
  std::vector<mpz_class> parts(2);
  for (int half = 0; half < 2; ++half) {
    const mpz_class& prime = primes_[half];
    const mpz_class order = prime - 1;
    const mpz_class square = prime * prime;
    mpz_class power;
    mpz_powm_sec(power.get_mpz_t(), value.get_mpz_t(), order.get_mpz_t(), square.get_mpz_t());
    parts[half] = reduced((1 - power) / prime * cofactor_inverses_[half], prime);
  }
  return parts[1] + primes_[1] * reduced((parts[0] - parts[1]) * cofactor_inverses_[0], primes_[0]);
}

BulkEncryptor::BulkEncryptor(const PrivateKey& key) : public_key_(key.public_key()), halves_(2) {
  const Ciphertext base = public_key_.encrypt(0);
  parallel_for(2, [&](Count which, int) {
    Half& half = halves_[which];
    half.order = key.prime(int(which)) - 1;
    half.square = key.prime(int(which)) * key.prime(int(which));
    half.powers.resize(bytes_of(half.order).size());
    mpz_class step = base % half.square;
    for (std::vector<mpz_class>& place : half.powers) {
      place.emplace_back(1);
      while (place.size() < 256) place.emplace_back(mpz_class(place.back() * step) % half.square);
      step = place.back() * step % half.square;
    }
  });
  second_inverse_ = inverse(halves_[1].square, halves_[0].square);
}

mpz_class BulkEncryptor::Half::power(const mpz_class& exponent) const {
  const std::string digits = bytes_of(exponent % order, powers.size());
  mpz_class result = 1;
  mpz_class product;
  for (std::size_t place = 0; place < powers.size(); ++place) {
    product = result * powers[place][static_cast<unsigned char>(digits[place])];
    result = product % square;
  }
  return result;
}

std::vector<Ciphertext> BulkEncryptor::encrypt(std::span<const mpz_class> plains) const {
  std::vector<Ciphertext> values(plains.size());
  parallel_for(Count(plains.size()), [&](Count index, int) {
    const mpz_class exponent = random_bits(public_key_.bits() + spare_bits);
    const mpz_class first = halves_[0].power(exponent);
    const mpz_class second = halves_[1].power(exponent);
    values[index] = second + halves_[1].square * reduced((first - second) * second_inverse_, halves_[0].square);
    public_key_.add(values[index], 1 + plains[index] * public_key_.modulus());
  });
  return values;
}

std::optional<Count> Slots::read(const mpz_class& plain, Count slot, Count most) const {
  const mpz_class value = (plain >> (slot * width)) % (mpz_class(1) << width);
  if (value > most) return std::nullopt;
  return value.get_si();
}

}  // namespace ruleveil::confidential
