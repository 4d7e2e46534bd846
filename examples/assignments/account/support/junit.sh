#!/bin/sh
jars=$(printf '%s:' /usr/share/java/junit-jupiter*.jar /usr/share/java/junit-platform*.jar)
exec java -cp "${jars}/usr/share/java/*:classes" org.junit.platform.console.ConsoleLauncher \
    --scan-classpath classes --include-engine junit-jupiter --reports-dir "$1"
