/** A class that {@code Features} finds only through -libjars. */
public class Helper implements java.util.function.UnaryOperator<String> {
  @Override
  public String apply(String text) {
    return text.toUpperCase();
  }
}
