<?xml version="1.0" encoding="UTF-8"?>
<!-- What the JVM reads before the user's hbase-site.xml. -->
<configuration>
  <property><name>hbase.client.userprovider.class</name><value>howdah.Tables</value></property>
  <!-- It means "not set", and unlike HBase's default it still does after a configuration is copied. -->
  <property><name>hbase.zookeeper.quorum</name><value>embedded.invalid</value></property>
</configuration>
