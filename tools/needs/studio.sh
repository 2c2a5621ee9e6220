# What studio needs to build and to be tested; sourced by tools/packages.sh.
