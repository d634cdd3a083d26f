#!/usr/bin/env bash
# Installs the committed package in empty folders, from a tarball and from git, and runs the samples of the docs.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export MESHKIND_CACHE="$work/cache"

install_in_empty_folder() {
  cd "$(mktemp -d "$work/user-XXXX")"
  npm init --yes >/dev/null
  npm install --silent "$1"
}

sample() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/\`\`\`/d;p}" "$repository/$2"
}

install_in_empty_folder "git+file://$repository"
npx --no-install meshkind demo demo --quiet >/dev/null
npx --no-install meshkind classify demo/shapes.meshkind demo/unseen/chair.stl --json --quiet | grep '"label":"chair","unknown":false' >/dev/null

# The README's library example must give the right label, and strict TypeScript must accept it and the browser's.
sample js README.md | tee example.mts >example.mjs
node example.mjs | grep '^chair ' >/dev/null
sample ts docs/browser.md >page.mts
cp "$repository/test/fixtures/strict-user.mts" .
for file in example.mts page.mts strict-user.mts; do
  "$repository/node_modules/.bin/tsc" --noEmit --strict --exactOptionalPropertyTypes --noUncheckedIndexedAccess \
    --module nodenext --target es2022 "$file"
done

# The browser example must bundle, with the large readers as files of their own.
cp -r node_modules/meshkind/examples/browser classifier
"$repository/node_modules/.bin/vite" build classifier --logLevel warn
ls classifier/dist/assets/occt-*.js classifier/dist/assets/occt-*.wasm >/dev/null

# Without the runtime, a compact network must classify, and training one must name the command that the docs run.
npx --no-install meshkind classify "$repository/test/fixtures/aad-cnn-1.meshkind" demo/unseen/chair.stl --quiet >/dev/null
if refusal=$(npx --no-install meshkind train demo/shapes -o net.meshkind --method aad-cnn --bins 32x8 --quiet 2>&1); then
  echo 'the network runtime was installed without being asked for' >&2
  exit 1
fi
sample sh docs/aad-cnn.md | grep -Fx "${refusal##*Add it with: }" >/dev/null
echo 'installed from git: trains, classifies and bundles'

install_in_empty_folder "$work/$(cd "$repository" && npm pack --silent --pack-destination "$work" | tail -n 1)"
# `npm test` may have put Redis there.
PATH="$PATH:$repository/node_modules/.cache/programs/bin" node "$repository/scripts/run-samples.js"
echo 'installed from a tarball: the samples run'

# The same install, on a later Node. `.ci/run` supplies one.
if [ -n "${LATER_NODE:-}" ]; then
  PATH="$LATER_NODE:$PATH:$repository/node_modules/.cache/programs/bin" "$LATER_NODE/node" "$repository/scripts/run-samples.js"
  echo "on Node $("$LATER_NODE/node" --version): the samples run"
fi
