/**
 * Runs MapReduce jobs in this JVM, on all cores, in place of Hadoop's local runner.
 *
 * <pre>
 * Provider -> Tracker -> RunningJob -> Tasks
 *
 * MapAttempt -> Collector -+------------------------+-> Howdah's shuffle -> Consumer -> ReduceAttempt
 *                          +-> grouped -> combiner -+
 * </pre>
 *
 * <p>{@code Collector} and {@code Consumer} are Hadoop's two plug-ins for the shuffle. A job whose order of keys only
 * Java knows gets Hadoop's own pair instead. The other end of each {@code Link} is in {@code crates/jvm/src/shuffle}.
 *
 * <p>The attempts do what Hadoop's tasks do, with Hadoop's contexts and committers. They leave out the accounting that
 * those do for each record, under a lock that all tasks of a JVM share. {@code JobClasses} keeps their static fields
 * apart.
 */
package howdah.runner;
