#!/usr/bin/env bash
# Puts the jars of JMH into a folder, with Maven, for the tests and the benchmarks.
set -euo pipefail

folder=$(realpath -m "$1")
[[ ! -f $folder/jmh-core-1.37.jar ]] || exit 0
mkdir -p "$folder/project"
cat >"$folder/project/pom.xml" <<'END'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>benchpair</groupId><artifactId>jmh</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-annprocess</artifactId><version>1.37</version>
  </dependency></dependencies>
</project>
END
mvn --quiet --batch-mode --file "$folder/project" dependency:copy-dependencies "-DoutputDirectory=$folder" >&2
