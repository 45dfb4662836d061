create_namespace 'ddl', {'owner' => 'ada'}
alter_namespace 'ddl', {METHOD => 'set', 'size' => 3}
describe_namespace 'ddl'
alter_namespace 'ddl', {METHOD => 'unset', NAME => 'owner'}
describe_namespace 'ddl'
list_namespace 'dd'
t = create 'ddl:a', 'f', {NAME => 'g', VERSIONS => '3', MIN_VERSIONS => 1, TTL => '2 DAYS 1 HOUR', BLOCKSIZE => 1500000, KEEP_DELETED_CELLS => true, BLOCKCACHE => false, REPLICATION_SCOPE => 1, CONFIGURATION => {'a.b' => '1'}, METADATA => {'k' => 'v'}}, {NAME => 'h', TTL => 59, BLOCKSIZE => 1024, BLOOMFILTER => 'none', IS_MOB => true}, MAX_FILESIZE => 10737418240, MEMSTORE_FLUSHSIZE => '134217728', READONLY => false, DURABILITY => 'ASYNC_WAL', COMPACTION_ENABLED => false, SPLIT_ENABLED => false, NORMALIZATION_ENABLED => false, METADATA => {'x' => 'y'}, CONFIGURATION => {'c.d' => 'e'}, NUMREGIONS => 3, SPLITALGO => 'DecimalStringSplit'
t.describe
t.get_splits
alter 'ddl:a', {NAME => 'g', TTL => 'FOREVER', MIN_VERSIONS => 0}, {NAME => 'f', TTL => 60}, {'delete' => 'h'}, {METHOD => 'table_att_unset', NAME => ['MAX_FILESIZE', 'x']}, {READONLY => true}
describe 'ddl:a'
put 'ddl:a', 'r', 'g:q', 'v'
alter 'ddl:a', METHOD => 'table_att_unset', NAME => 'absent'
alter 'ddl:a', 'delete' => 'absent'
alter 'ddl:a', METHOD => 'other'
clone_table_schema 'ddl:a', 'ddl:b', false
get_splits 'ddl:b'
create 'ddl:b', 'f'
create 'ddl:c', 'f', NUMREGIONS => 3
create 'ddl:c', 'f', SPLITS => ['']
create 'ddl:c', ['f', 'g'], 'f', SPLITS => (1..3).map { |i| "k#{i}" }
list 'ddl:.*'
list 'ddl'
list_namespace_tables 'ddl'
list('ddl:[bc]').each { |name| puts name if exists name }
snapshot 'ddl:c', 'ddl_snapshot', {SKIP_FLUSH => true}; nil
list_table_snapshots 'ddl:c', 'ddl.*'
delete_snapshot 'ddl_snapshot'
delete_snapshot 'ddl_snapshot'
truncate_preserve 'ddl:c'
get_splits 'ddl:c'
drop 'ddl:b'
disable 'ddl:b'
disable 'ddl:b'
is_disabled 'ddl:b'
drop 'ddl:b'
describe 'ddl:b'
disable 'ddl:b'
drop 'ddl:b'
is_enabled 'ddl:b'
exists 'ddl:b'
drop_all 'ddl:z.*'
get 'ddl:b', 'r'
scan 'ddl:b'
