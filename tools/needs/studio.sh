# What studio needs to build and to be tested; sourced by tools/packages.sh.
STUDIO_NEEDS="libmicrohttpd-dev=library:libmicrohttpd libjansson-dev=library:jansson
  libturbojpeg0-dev=library:libturbojpeg"
BUILD_NEEDS="$BUILD_NEEDS $STUDIO_NEEDS"
TEST_NEEDS="$TEST_NEEDS $STUDIO_NEEDS chromium=program:chromium chromium-driver=program:chromedriver
  python3-selenium=python:selenium python3-yaml=python:yaml"
