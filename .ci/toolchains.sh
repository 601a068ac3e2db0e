#!/usr/bin/env bash
# toolchains.sh NAME...: builds the program with other compilers and libraries than the system's, with
# warnings as errors, and runs the end-to-end tests on each. `./dev toolchains` runs this.
set -euo pipefail
cd "$(dirname "$0")/.."

# conda-forge's latest GCC, Meson and libraries. Its spdlog is built against an earlier fmt than its
# latest, so only the headers are taken from it.
configure_newest() {
  local prefix=$build/prefix library
  command -v micromamba >/dev/null || {
    echo "toolchains: 'newest' needs micromamba" >&2
    exit 1
  }
  [[ -d $prefix ]] ||
    micromamba create -y -q -p "$prefix" -c conda-forge gxx meson ninja pkg-config cli11 fast_float \
      fmt libarchive libcurl libutf8proc nlohmann_json pugixml rapidjson re2 tomlplusplus libiconv
  [[ -d $build/spdlog ]] || micromamba create -y -q -p "$build/spdlog" -c conda-forge --no-deps spdlog
  describe spdlog "$(version_in "$build/spdlog/lib/pkgconfig/spdlog.pc")" \
    "-DSPDLOG_FMT_EXTERNAL -I$build/spdlog/include"
  # Their own pkg-config files ask for the development files of every library that they link.
  for library in archive curl; do
    describe "lib$library" "$(version_in "$prefix/lib/pkgconfig/lib$library.pc")" "" "-l$library"
  done
  export PATH=$prefix/bin:$PATH
  PKG_CONFIG_PATH=$build/pkgconfig CXX=g++ \
    CXXFLAGS="-isystem $prefix/include -isystem $prefix/include/utf8cpp" \
    LDFLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib" setup
}

# Clang with libc++, as on macOS. Debian's C++ libraries are built for libstdc++, so RE2 is built
# again from Debian's source, and the others are used as headers.
configure_libcxx() {
  local compiler=(clang++-16 -stdlib=libc++)
  [[ -f $build/re2/obj/libre2.a ]] || {
    fetch_debian_source re2
    make -s -C "$build/re2" -j "$(nproc)" CXX="${compiler[*]}" CXXFLAGS="-O2 -w" REBUILD_TABLES=1 \
      obj/libre2.a
  }
  describe re2 0 "" "$build/re2/obj/libre2.a -pthread"
  describe fmt "$(pkg-config --modversion fmt)" -DFMT_HEADER_ONLY
  describe spdlog "$(pkg-config --modversion spdlog)" -DSPDLOG_FMT_EXTERNAL
  describe tomlplusplus "$(pkg-config --modversion tomlplusplus)" ""
  PKG_CONFIG_PATH=$build/pkgconfig CXX=${compiler[*]} setup
}

# Unpacks a package's source into the build folder, and leaves the system's lists as they are.
fetch_debian_source() (
  mkdir -p "$build"/apt/{lists/partial,sources} && cd "$build/apt"
  # shellcheck disable=SC2016  # These are apt's own placeholders.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u >sources.list
  local options=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/sources"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
  apt-get "${options[@]}" update
  apt-get "${options[@]}" source --download-only "$1"
  rm -rf "${build:?}/$1" && dpkg-source -x "$1"_*.dsc "$build/$1" >/dev/null
)

version_in() { sed -n 's/^Version: *//p' "$1"; }

# describe NAME VERSION CFLAGS [LIBS]: a pkg-config file that takes the place of the library's own.
describe() {
  printf 'Name: %s\nDescription:\nVersion: %s\nCflags: %s\nLibs: %s\n' "$1" "$2" "$3" "${4:-}" \
    >"$build/pkgconfig/$1.pc"
}

setup() {
  [[ -f $build/meson/build.ninja ]] || meson setup "$build/meson" -Dtests=disabled -Dwerror=true
}

for name; do
  build=$PWD/build-${name/++/xx}
  [[ $name =~ ^(newest|libc\+\+)$ ]] || {
    echo "toolchains: '$name' is neither newest nor libc++" >&2
    exit 2
  }
  mkdir -p "$build/pkgconfig"
  (
    "configure_${name/++/xx}"
    ninja -C "$build/meson" -k 0
  )
  NEARMISS=$build/meson/cmd/nearmiss /usr/bin/python3 -B -m pytest -q -p no:cacheprovider \
    -n auto tests/cmd
  echo "toolchains: $name builds and passes"
done
