<?xml version="1.0" encoding="UTF-8"?>
<!-- What the JVM reads before the user's core-site.xml. -->
<configuration>
  <property><name>fs.file.impl</name><value>howdah.fs.Disk</value></property>
  <property><name>fs.hdfs.impl</name><value>org.apache.hadoop.hdfs.DistributedFileSystem</value></property>
  <property><name>fs.AbstractFileSystem.hdfs.impl</name><value>howdah.fs.EmbeddedContext</value></property>
  <property><name>io.file.buffer.size</name><value>65536</value></property>
  <property><name>hbase.client.userprovider.class</name><value>howdah.Tables</value></property>
</configuration>
