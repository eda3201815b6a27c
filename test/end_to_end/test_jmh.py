"""A real run of JMH, whose jars are in the folder that BENCHPAIR_TEST_JMH names."""

import os
from pathlib import Path

import pytest

from support import QUICK_JVM, analysis, bench_run, endpoints, run, write

JARS = os.environ.get("BENCHPAIR_TEST_JMH")
SOURCE = """package sample;
import java.nio.file.*;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.IterationParams;
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@Warmup(iterations = 3, time = 70, timeUnit = TimeUnit.MILLISECONDS)
public class Bench {
  @Param({"same", "slow"}) public String kind;
  int steps;
  @Setup(Level.Iteration) public void prepare(IterationParams iteration) throws Exception {
    steps = kind.equals("slow") ? Integer.parseInt(System.getenv("STEPS")) : 1000;
    Files.writeString(Path.of(System.getenv("LOG")), iteration.getType() + " " + iteration.getCount() + "\\n",
                      StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
  @Benchmark public long spin() { long x = 3; for (int i = 0; i < steps; i++) x = x * x + i; return x; }
  @Benchmark public void filteredOut() { throw new Error(); }
}
"""


@pytest.mark.skipif(not JARS, reason="BENCHPAIR_TEST_JMH is not set")
def test_each_parameter_is_a_benchmark_and_both_sides_run_at_once_after_the_authors_warm_up(monkeypatch):
    monkeypatch.setenv("LOG", str(Path("../log").resolve()))
    # JMH's lock, which the second side must not mind, is in the temporary folder.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", f"-Djava.io.tmpdir={os.environ['TMPDIR']} {QUICK_JVM}")
    run("javac", "-cp", f"{JARS}/*", "-d", "out", write("Bench.java", SOURCE))
    command = f"java -cp '{JARS}/*:out' org.openjdk.jmh.Main spin -i 2 -r 50ms"
    bench_run(f"STEPS=1000 {command}", f"STEPS=30000 {command}", "--measure=jmh", "--trials=1", "--runs=1",
              "--pairing=lockstep")
    found = endpoints(analysis()["scenarios"][0])
    assert {name: each["estimate"] > 6 for name, each in found.items()} == {
        "sample.Bench.spin avgt kind=same": False, "sample.Bench.spin avgt kind=slow": True}
    iterations = {tuple(line.split()) for line in Path("../log").read_text().splitlines()}
    assert {count for kind, count in iterations if kind == "MEASUREMENT"} == {"2"}
    assert min(int(count) for kind, count in iterations if kind == "WARMUP") >= 3
