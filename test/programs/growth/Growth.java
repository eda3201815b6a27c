// small takes a tenth of the time, times the argument.
public class Growth {
  static long sink;

  static void hot(int steps) {
    for (int i = 0; i < steps; i++) sink = sink * sink + 7;
  }

  static void small(int steps) {
    for (int i = 0; i < steps; i++) sink = sink * sink + 5;
  }

  public static void main(String[] arguments) {
    int factor = Integer.parseInt(arguments[0]);
    for (int round = 0; round < 2000; round++) {
      hot(45000);
      small(5000 * factor);
    }
  }
}
