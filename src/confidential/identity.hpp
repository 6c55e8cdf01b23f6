#pragma once

#include <string>

struct ssl_ctx_st;
struct x509_st;

namespace ruleveil::confidential {

// An owner's Ed25519 key and self-signed certificate. Others trust it by its fingerprint alone, so it names nobody.
class Identity {
 public:
  static Identity generate();
  static Identity read(const std::string& path);
  void write(const std::string& path) const;

  std::string fingerprint() const;
  void present_in(ssl_ctx_st* context) const;

 private:
  explicit Identity(std::string pem) : pem_(std::move(pem)) {}

  std::string pem_;  // the key, then the certificate
};

// "sha256:" and the hash of the certificate in lower-case hexadecimal.
std::string fingerprint_of(const x509_st* certificate);

}  // namespace ruleveil::confidential
