#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the autograder's image.
set -euo pipefail
export PATH="/autograder/node/bin:$PATH"

cd /autograder/source/workbook
try_node="import { expectSupportedNode } from './tools/launch/install.js'; expectSupportedNode();"
if ! node --input-type=module -e "$try_node" 2> /dev/null; then
  apt-get update
  apt-get install -y ca-certificates curl xz-utils bubblewrap
  releases=https://nodejs.org/dist/latest-v22.x
  processor=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  mkdir -p /autograder/node
  pushd /autograder/node
  curl -fsSL "$releases/SHASUMS256.txt" | grep "linux-$processor.tar.xz" > checksum
  archive=$(awk '{ print $2 }' checksum)
  curl -fsSLO "$releases/$archive"
  sha256sum --check checksum
  tar -xf "$archive" --strip-components 1
  popd
fi

node tools/launch/prepare.js

# A student's code may run as another user. It needs to read Node and the packages, and to change nothing.
chmod -R go=rX /autograder/source
if [ -d /autograder/node ]; then chmod -R go=rX /autograder/node; fi
