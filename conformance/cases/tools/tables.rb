create 'tool_from', {NAME => 'f', VERSIONS => 3, KEEP_DELETED_CELLS => true}, 'g', SPLITS => ['c']
%w[a b c d e].each { |name| create "tool_#{name}", {NAME => 'f', VERSIONS => 3, KEEP_DELETED_CELLS => true}, 'g', 'h' }
put 'tool_from', 'a', 'f:q', 'one', 1000
put 'tool_from', 'a', 'f:q', 'two', 2000
put 'tool_from', 'a', 'f:q', 'three', 3000
put 'tool_from', 'a', 'g:', '', 1000
put 'tool_from', "ab\xFF", 'f:r', "\x00\xFF", 2000
put 'tool_from', 'b', 'g:q', 'in g', 3000
put 'tool_from', 'c', 'f:q', 'deleted', 1000
deleteall 'tool_from', 'c', 'f:q', 1500
put 'tool_from', 'd', 'f:q', 'last', 4000
snapshot 'tool_from', 'tool_snapshot'
put 'tool_from', 'e', 'f:q', 'after the snapshot', 5000
tool 'mapreduce.RowCounter tool_from --expectedCount=5'
tool 'mapreduce.RowCounter tool_from --expectedCount=4'
tool 'mapreduce.RowCounter tool_from --range=,ab\xFF;d, --expectedCount=3'
tool 'mapreduce.RowCounter tool_from --starttime=2000 --endtime=4000 f:q g: --expectedCount=2'
tool 'mapreduce.RowCounter tool_from --range=a'
tool 'mapreduce.RowCounter tool_missing'
tool 'mapreduce.Export -Dhbase.mapreduce.include.deleted.rows=true -Dhbase.export.scanner.batch=2 tool_from WORK/raw 3'
tool 'mapreduce.Export tool_from WORK/raw'
tool 'mapreduce.Import tool_a WORK/raw'
scan 'tool_a', RAW => true, VERSIONS => 3
tool 'mapreduce.Export -Dhbase.mapreduce.scan.column.family=f tool_from WORK/some 2 0 3000 ^^[ad]'
tool 'mapreduce.Import -DHBASE_IMPORTER_RENAME_CFS=f:h -Dimport.bulk.output=WORK/files tool_b WORK/some'
count 'tool_b'
tool 'tool.BulkLoadHFilesTool WORK/files tool_from'
tool 'tool.BulkLoadHFilesTool -Dcreate.table=no WORK/files tool_missing'
tool 'tool.LoadIncrementalHFiles WORK/files tool_b'
scan 'tool_b', VERSIONS => 3
tool 'mapreduce.Import -Dimport.filter.class=org.apache.hadoop.hbase.filter.PrefixFilter -Dimport.filter.args=ab tool_c WORK/raw'
scan 'tool_c'
tool 'mapreduce.CopyTable --new.name=tool_d --families=f,g:h --versions=2 --startrow=a --stoprow=d --all.cells tool_from'
scan 'tool_d', RAW => true, VERSIONS => 3
tool 'mapreduce.CopyTable --new.name=tool_e --snapshot --starttime=3000 tool_snapshot'
scan 'tool_e', VERSIONS => 3
tool 'mapreduce.CopyTable tool_from'
tool 'mapreduce.CopyTable --new.name=tool_missing tool_from'
