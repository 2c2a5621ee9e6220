# What compare needs to build and to be tested; sourced by tools/packages.sh.
BUILD_NEEDS="$BUILD_NEEDS libpango1.0-dev=library:pangocairo"
TEST_NEEDS="$TEST_NEEDS libpango1.0-dev=library:pangocairo poppler-utils=program:pdftotext
  fonts-wqy-microhei=file:/usr/share/fonts/truetype/wqy/wqy-microhei.ttc
  chromium=program:chromium chromium-driver=program:chromedriver python3-selenium=python:selenium"
