package org.apache.hadoop.hbase.security;

import org.apache.hadoop.conf.Configuration;

/** What {@code howdah.Tables} needs of HBase's class, so that it compiles without HBase. This one is never run. */
public class UserProvider {
  public void setConf(Configuration conf) {}
}
