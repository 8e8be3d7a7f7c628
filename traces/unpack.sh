#!/usr/bin/env bash
# Unpacks each trace into a folder under target/traces, and prints that path.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
folder=$(dirname "$here")/target/traces
mkdir -p "$folder"
for archive in "$here"/*.tar.xz; do
  tar -xJf "$archive" -C "$folder"
done
echo "$folder"
