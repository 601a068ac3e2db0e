#!/usr/bin/env bash
# Builds build-release/nearmiss-VERSION-linux-ARCH.tar.gz and its checksum. `./dev release` installs
# what this needs and runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

build="build-release"
[[ -f $build/build.ninja ]] ||
  meson setup "$build" --prefix=/ --bindir=bin --mandir=share/man --strip \
    -Dportable=true -Dtests=disabled
meson compile -C "$build"

version=$("$build/cmd/nearmiss" --version)
name=nearmiss-${version##* }-linux-$(uname -m)
stage=$PWD/$build/$name
rm -rf "$stage"
meson install -C "$build" --no-rebuild --quiet --destdir "$stage"

# The libraries that are linked in come with their own terms.
docs=$stage/share/doc/nearmiss
install -D -m 644 LICENSE "$docs/LICENSE"
for package in libarchive-dev libbz2-dev libcli11-dev libfmt-dev liblzma-dev libpugixml-dev \
  libre2-dev libspdlog-dev libtomlplusplus-dev libutf8proc-dev \
  libfast-float-dev libzstd-dev nettle-dev nlohmann-json3-dev rapidjson-dev zlib1g-dev; do
  install -D -m 644 "/usr/share/doc/$package/copyright" "$docs/third-party/${package%-dev}"
done

program=$stage/bin/nearmiss
needed=$(objdump -p "$program" | awk '$1 == "NEEDED" { print $2 }')
if grep -Ev '^(libc|libm|libcurl|ld-linux[^.]*)\.so' <<<"$needed" >&2; then
  echo "release: the program needs the libraries above, which a target may lack" >&2
  exit 1
fi
glibc=$(objdump -p "$program" | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)

cd "$build"
tar --sort=name --owner=0 --group=0 --numeric-owner -czf "$name.tar.gz" "$name"
sha256sum "$name.tar.gz" >"$name.tar.gz.sha256"
echo "$build/$name.tar.gz: $(wc -c <"$name.tar.gz") bytes; needs glibc ${glibc#GLIBC_} and libcurl"
