<?xml version="1.0"?>
<!-- Defaults for the job runner. The user's own files come after these. -->
<configuration>
  <!-- The client asks the runner in its own JVM whether the job has ended, which costs next to nothing. -->
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>10</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>10</value></property>
</configuration>
