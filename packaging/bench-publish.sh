#!/bin/sh
# In the release tarball: starts bench-publish with the libraries that it brings.
set -eu
own=$(dirname "$(readlink -f "$0")")/../lib/benchpair
# Each distribution keeps its certificate authorities elsewhere.
for file in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem; do
  if [ -z "${SSL_CERT_FILE:-}" ] && [ -r "$file" ]; then export SSL_CERT_FILE="$file"; fi
done
exec "$own/loader" --library-path "$own" "$own/bench-publish" "$@"
