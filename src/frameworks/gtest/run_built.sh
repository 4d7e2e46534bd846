# shellcheck shell=sh
# Runs each program of tests that the teacher's build made.
find . -name CMakeFiles -prune -o -type f -perm -u+x ! -name '*.so*' -exec grep -lF harness_must_fail {} + | sort |
    while IFS= read -r program; do
        "$program" < /dev/null
        code=$?
        if [ $code -gt 1 ]; then exit $code; fi
    done
