#!/usr/bin/env bash
# Installs the committed package in empty folders, from a tarball and from git, and uses it as the README says.
set -euo pipefail
repository=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export MESHKIND_CACHE="$work/cache"

tarball=$(cd "$repository" && npm pack --silent --pack-destination "$work" | tail -n 1)
for source in "$work/$tarball" "git+file://$repository"; do
  cd "$(mktemp -d "$work/user-XXXX")"
  npm init --yes >/dev/null
  npm install --silent "$source"
  npx --no-install meshkind demo demo --quiet >/dev/null
  npx --no-install meshkind train demo/shapes -o shapes.meshkind --quiet >/dev/null
  npx --no-install meshkind classify shapes.meshkind demo/unseen/chair.stl --json --quiet | grep '"label":"chair","unknown":false' >/dev/null

  # The README's library example, which strict TypeScript must accept too.
  sed -n '/^```js$/,/^```$/{/```/d;p}' "$repository/README.md" | tee example.mts >example.mjs
  node example.mjs | grep '^chair ' >/dev/null
  "$repository/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 example.mts

  # The browser entry's types, and its example, which must bundle with the large readers as files of their own.
  sed -n '/^```ts$/,/^```$/{/```/d;p}' "$repository/docs/browser.md" >page.mts
  "$repository/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 page.mts
  cp -r node_modules/meshkind/examples/browser classifier
  "$repository/node_modules/.bin/vite" build classifier --logLevel warn
  ls classifier/dist/assets/occt-*.js classifier/dist/assets/occt-*.wasm >/dev/null
  echo "installed from $source: trains, classifies and bundles"
done

# Without the runtime, a compact network must classify.
npx --no-install meshkind classify "$repository/test/fixtures/aad-cnn-1.meshkind" demo/unseen/chair.stl --quiet >/dev/null

# Training one must name a command that adds it.
network=(npx --no-install meshkind train demo/shapes -o net.meshkind --method aad-cnn --bins 32x8 --epochs 1 --quiet)
if refusal=$("${network[@]}" 2>&1); then
  echo 'the network runtime was installed without being asked for' >&2
  exit 1
fi
bash -c "${refusal##*Add it with: } --silent"
"${network[@]}" >/dev/null
echo 'aad-cnn trains once the command that it prints has run'
