package howdah.runner;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** The threads that run one phase of a job. */
final class Workers {
  /** How often the job's thread looks whether the job has been stopped. A phase's end wakes it at once. */
  private static final long LOOK_MILLIS = 50;

  /** How long the tasks of a stopped job have to end. Users' code may never return. */
  private static final long GRACE_MILLIS = 1000;

  private Workers() {}

  /** Runs the tasks with the numbers below {@code count}, in order, until all are done or the job stops. */
  static void run(RunningJob job, int count, int threads, IntConsumer task) throws InterruptedException {
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          try {
            for (int number; !job.isStopping() && (number = next.getAndIncrement()) < count; ) {
              task.accept(number);
            }
          } catch (Throwable failure) {
            job.fail("Job " + job.id + " failed", failure);
          }
        };
    List<Thread> workers = new ArrayList<>();
    while (workers.size() < Math.min(count, Math.max(1, threads))) {
      Thread worker = new Thread(work, job.id + " worker " + workers.size());
      worker.setDaemon(true);
      worker.start();
      workers.add(worker);
    }
    for (Thread worker : workers) {
      while (worker.isAlive() && !job.isStopping()) {
        worker.join(LOOK_MILLIS);
      }
    }
    workers.forEach(Thread::interrupt);
    long deadline = System.currentTimeMillis() + GRACE_MILLIS;
    for (Thread worker : workers) {
      worker.join(Math.max(1, deadline - System.currentTimeMillis()));
    }
  }
}
