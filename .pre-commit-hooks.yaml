- id: keyaudit-keys
  name: keyaudit keys
  description: Fail on weak, broken or unreadable keys and certificates.
  entry: keyaudit keys
  language: python
  # The keyfiles extra.
  additional_dependencies: ["badkeys>=0.0.21", "cryptography>=45", "gmpy2>=2.2"]
  files: '(?i)(\.(pem|der|crt|cer|csr|pub|key|jwks?|p7b|ppk)|(^|/)(authorized_keys2?|jwks\.json|id_(rsa|dsa|ecdsa|ed25519)))$'
  # Shared primes show only when all files go to one process.
  require_serial: true
