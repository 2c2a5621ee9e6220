# Sourced by the launcher, the tests and CI: what they need, and the Debian package that has it.
# A need is PACKAGE=KIND:NAME, where the kind is program, library, python or file.

PYTHON=${PYTHON:-/usr/bin/python3}
BUILD_NEEDS="gcc=program:cc libc6-dev=file:/usr/include/stdio.h meson=program:meson
  ninja-build=program:ninja pkgconf=program:pkg-config libyaml-dev=library:yaml-0.1
  libtiff-dev=library:libtiff-4 libpng-dev=library:libpng libdeflate-dev=library:libdeflate
  libzstd-dev=library:libzstd libxxhash-dev=library:libxxhash libavcodec-dev=library:libavcodec
  libavformat-dev=library:libavformat libswscale-dev=library:libswscale
  libcairo2-dev=library:cairo libassimp-dev=library:assimp libopenexr-dev=library:OpenEXR
  libpango1.0-dev=library:pangocairo libmicrohttpd-dev=library:libmicrohttpd
  libjansson-dev=library:jansson libturbojpeg0-dev=library:libturbojpeg"
OPTIONAL_NEEDS="g++=program:c++ libopenvdb-dev=file:/usr/include/openvdb libtbb-dev=library:tbb
  libboost-dev=file:/usr/include/boost/any.hpp"
TEST_NEEDS="$BUILD_NEEDS $OPTIONAL_NEEDS libcmocka-dev=library:cmocka ffmpeg=program:ffprobe
  python3-pytest=python:pytest python3-pytest-xdist=python:xdist
  python3-numpy=python:numpy python3-pil=python:PIL
  python3-tifffile=python:tifffile openimageio-tools=program:oiiotool
  python3-openvdb=python:pyopenvdb python3-jsonschema=python:jsonschema python3-yaml=python:yaml
  poppler-utils=program:pdftotext fonts-wqy-microhei=file:/usr/share/fonts/truetype/wqy/wqy-microhei.ttc
  chromium=program:chromium chromium-driver=program:chromedriver python3-selenium=python:selenium"

have() {
  case $1 in
  program:*) command -v "${1#*:}" ;;
  library:*) pkg-config --exists "${1#*:}" ;;
  python:*) "$PYTHON" -c "import ${1#*:}" ;;
  file:*) test -e "${1#*:}" ;;
  esac >/dev/null 2>&1
}

# require_packages NEEDS install|check
require_packages() {
  missing=
  for need in $1; do have "${need#*=}" || missing="$missing ${need%%=*}"; done
  [ -n "$missing" ] || return 0
  if [ "$2" != install ]; then
    echo "These Debian packages are missing:$missing" >&2
    echo "Run the same command with --setup first, as in '$0 --setup', to install them." >&2
    exit 1
  fi
  [ "$(id -u)" = 0 ] && as_root= || as_root=sudo
  $as_root apt-get update -qq >&2
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >&2
}
