#!/bin/sh
# Gradescope runs this once, to build its image. Keep the languages that the course allows.
set -eu
apt-get update
apt-get install -y g++ python3 default-jdk-headless
chmod +x /autograder/source/harness
/autograder/source/harness doctor
