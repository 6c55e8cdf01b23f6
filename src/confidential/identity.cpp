#include "confidential/identity.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <memory>

#include "io/sealed_file.hpp"

namespace ruleveil::confidential {
namespace {

constexpr SealedFormat owner_key_format{"owner key"};

using Buffer = std::unique_ptr<BIO, decltype(&BIO_free)>;
using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;
using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;

void check(bool succeeded) {
  if (succeeded) return;
  std::array<char, 256> cause{};
  ERR_error_string_n(ERR_get_error(), cause.data(), cause.size());
  throw machine_error(fmt::format("OpenSSL cannot handle the owner's key: {}", cause.data()));
}

Buffer buffer_over(const std::string& text) { return {BIO_new_mem_buf(text.data(), int(text.size())), BIO_free}; }

// Without it, OpenSSL would ask on the terminal for the password of a text that claims to be encrypted.
int no_password(char* /*password*/, int /*room*/, int /*writing*/, void* /*context*/) { return -1; }

Certificate certificate_in(const std::string& pem) {
  return {PEM_read_bio_X509(buffer_over(pem).get(), nullptr, no_password, nullptr), X509_free};
}

Key key_in(const std::string& pem) {
  return {PEM_read_bio_PrivateKey(buffer_over(pem).get(), nullptr, no_password, nullptr), EVP_PKEY_free};
}

Certificate self_signed(EVP_PKEY* key) {
  Certificate certificate(X509_new(), X509_free);
  X509* fields = certificate.get();
  check(fields != nullptr);
  X509_NAME* name = X509_get_subject_name(fields);
  const auto* common_name = reinterpret_cast<const unsigned char*>("ruleveil owner");
  check(X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, common_name, -1, -1, 0) == 1 &&
        X509_set_issuer_name(fields, name) == 1 && ASN1_INTEGER_set(X509_get_serialNumber(fields), 1) == 1 &&
        X509_gmtime_adj(X509_getm_notBefore(fields), 0) != nullptr &&
        ASN1_TIME_set_string(X509_getm_notAfter(fields), "99991231235959Z") == 1 &&  // RFC 5280's "no expiry"
        X509_set_pubkey(fields, key) == 1 && X509_sign(fields, key, nullptr) > 0);
  return certificate;
}

}  // namespace

Identity Identity::generate() {
  const Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free);
  const Buffer buffer(BIO_new(BIO_s_mem()), BIO_free);
  check(key && buffer &&
        PEM_write_bio_PrivateKey(buffer.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1 &&
        PEM_write_bio_X509(buffer.get(), self_signed(key.get()).get()) == 1);
  char* text = nullptr;
  const auto length = std::size_t(BIO_get_mem_data(buffer.get(), &text));
  return Identity({text, length});
}

Identity Identity::read(const std::string& path) {
  std::string pem = read_sealed(Communicator(), path, owner_key_format);
  const Certificate certificate = certificate_in(pem);
  const Key key = key_in(pem);
  if (!certificate || !key || X509_check_private_key(certificate.get(), key.get()) != 1) {
    throw input_error(path + " holds no key with its certificate; restore it from a copy, or run `joint keygen`");
  }
  return Identity(std::move(pem));
}

void Identity::write(const std::string& path) const { write_sealed(Communicator(), path, owner_key_format, pem_); }

std::string Identity::fingerprint() const { return fingerprint_of(certificate_in(pem_).get()); }

void Identity::present_in(SSL_CTX* context) const {
  check(SSL_CTX_use_certificate(context, certificate_in(pem_).get()) == 1 &&
        SSL_CTX_use_PrivateKey(context, key_in(pem_).get()) == 1);
}

std::string fingerprint_of(const X509* certificate) {
  std::array<unsigned char, 32> hash{};
  check(X509_digest(certificate, EVP_sha256(), hash.data(), nullptr) == 1);
  std::string text = "sha256:";
  for (const unsigned char byte : hash) text += fmt::format("{:02x}", byte);
  return text;
}

}  // namespace ruleveil::confidential
