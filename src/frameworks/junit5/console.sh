# shellcheck shell=sh
# For a project with no Maven or Gradle. JUnit is among its own jars, or else the system's.
jars=$(find . -name '.?*' -prune -o -name '*.jar' -print | sort | tr '\n' :)
case $jars in
    *junit-platform-console*) ;;
    *)
        for name in junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-platform-commons \
            junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting \
            junit-vintage-engine junit4 hamcrest opentest4j apiguardian-api picocli univocity-parsers \
            opentest4j-reporting-events opentest4j-reporting-schema; do
            jars=$jars/usr/share/java/$name.jar:
        done
        ;;
esac
classes=$HARNESS_FILES/classes

compile() {
    find . -name '.?*' -prune -o -name '*.java' -print | sed 's|^\./||; s|.*|"&"|' > "$HARNESS_FILES/sources"
    javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -nowarn -proc:none -cp "$jars" -d "$classes" "@$HARNESS_FILES/sources"
}

run_tests() {
    # From version 6 on, the launcher must be told to `execute`, which it did not know before 1.10.
    case $jars in *junit-platform-console*-[6-9].*) set -- execute ;; esac
    java -ea -XX:+UseSerialGC -cp "$jars$classes:src/main/resources:src/test/resources" \
        org.junit.platform.console.ConsoleLauncher "$@" --scan-classpath "$classes" --include-classname '.*' --details none
}
