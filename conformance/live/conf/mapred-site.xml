<?xml version="1.0"?>
<!-- Makes small jobs end sooner, and keeps jobs that run together out of each other's folders. No result depends on it. -->
<configuration>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>50</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>8</value></property>
  <property><name>mapreduce.cluster.local.dir</name><value>${java.io.tmpdir}/local</value></property>
  <property><name>mapreduce.jobtracker.staging.root.dir</name><value>${java.io.tmpdir}/staging</value></property>
</configuration>
