# shellcheck shell=sh
# Builds every C and C++ source of the project into one program of tests.
set -e
find . -name '.?*' -prune -o -type f \( -name '*.c' -o -name '*.cc' -o -name '*.cpp' -o -name '*.cxx' \) -print |
    sed 's|^\./||' | sort > "$HARNESS_FILES/sources"
count=0
while IFS= read -r source; do
    # A source that another includes is compiled there.
    if grep -rqE --exclude-dir='.?*' "^ *# *include *\"(.*/)?${source##*/}\"" .; then continue; fi
    count=$((count + 1))
    main=unused_main_$count
    if grep -q RUN_ALL_TESTS "$source"; then main=main; fi
    case $source in
        *.c) set -- cc ;;
        *) set -- c++ -std=gnu++17 ;;
    esac
    "$@" -I. -Iinclude -Isrc -Dmain=$main -c "$source" -o "$HARNESS_FILES/$count.o"
done < "$HARNESS_FILES/sources"
set -- -lgtest_main -lgtest
if grep -rq --exclude-dir='.?*' 'gmock/gmock.h' .; then set -- -lgmock "$@"; fi
c++ -o "$HARNESS_FILES/tests" "$HARNESS_FILES"/*.o "$@" -pthread
