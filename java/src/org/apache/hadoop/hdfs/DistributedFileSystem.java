package org.apache.hadoop.hdfs;

import howdah.fs.Embedded;

/** The embedded namespace under the name that programs give in {@code fs.hdfs.impl}, and cast to. */
public class DistributedFileSystem extends Embedded {}
