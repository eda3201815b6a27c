package rows;

import org.openjdk.jmh.annotations.Benchmark;

public class Rows {
  static final int EXTRA = Integer.parseInt(System.getenv("EXTRA"));
  static volatile byte[] kept;

  static void load() {
    for (int i = 0; i < 4; i++) kept = new byte[64];
  }

  static void parseRow() {
    for (int i = 0; i < EXTRA; i++) kept = new byte[64];
  }

  @Benchmark
  public void rows() {
    load();
    parseRow();
  }
}
