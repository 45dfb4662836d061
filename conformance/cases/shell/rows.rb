import org.apache.hadoop.hbase.util.Bytes; nil
t = create 'rows', {NAME => 'f', VERSIONS => 3}, 'g'
t.put 'n', 'f:long', Bytes.toBytes(-300), 1000
t.put 'n', 'f:int', "\x00\x00\x01\x00", 1000
t.put 'n', 'f:double', Bytes.toBytes(2.5), 1000
t.put 'n', 'f:float', "\x3F\xC0\x00\x00", 1000
t.put 'n', 'f:flag', Bytes.toBytes(true), 1000
t.put 'n', 'g:text', 'naïve', 1000
t.get 'n', 'f:long:toLong', 'f:int:toInt', 'f:double:toDouble', 'f:float:toFloat', 'f:flag:toBoolean', 'g:text:toString'
t.get 'n', ['f:long:toInt', 'f:int:toShort', 'g:text:toHex']
t.get 'n', {COLUMN => 'f:int:c(org.apache.hadoop.hbase.util.Bytes).toInt'}
t.get 'n', 'f:int:toLong'
scan 'rows', {COLUMNS => ['g', 'f:long:toLong'], FORMATTER => 'toString'}
scan 'rows', {COLUMNS => 'g', FORMATTER => 'toHex', CACHE => 5, CACHE_BLOCKS => false}
scan 'rows', {COLUMNS => ['f', 'f:int'], MAXLENGTH => 40}
get 'rows', 'n', {TIMESTAMP => 1000, MAXLENGTH => 12}
[60000, 61001, 253402300800000, 1700000000000000, 9223372036854775806].each { |time| put 'rows', 'time', "g:#{time}", time, time }
get 'rows', 'time'
(1..12).each { |i| put 'rows', 'r%02d' % i, i.even? ? 'f:even' : 'f:odd', i * i, 1000 + i }
count 'rows', 5
t.count INTERVAL => 4, STARTROW => 'r', STOPROW => 's'
scan 'rows', TIMERANGE => [5, 1]
scan 'rows', {STARTROW => 'r11', STOPROW => 's', LIMIT => 0, ATTRIBUTES => {'a' => 'b'}}
import org.apache.hadoop.hbase.filter.CompareFilter; nil
import org.apache.hadoop.hbase.filter.SingleColumnValueFilter; nil
import org.apache.hadoop.hbase.filter.SubstringComparator; nil
java_import 'org.apache.hadoop.hbase.filter.FilterList'; nil
f = SingleColumnValueFilter.new(Bytes.toBytes('f'), Bytes.toBytes('odd'), CompareFilter::CompareOp.valueOf('EQUAL'), SubstringComparator.new('1')); nil
scan 'rows', {FILTER => f, STARTROW => 'r08', STOPROW => 's'}
f.setFilterIfMissing(true); nil
scan 'rows', {FILTER => f}
any = FilterList.new(FilterList::Operator::MUST_PASS_ONE); nil
any.addFilter(f); nil
any.addFilter(org.apache.hadoop.hbase.filter.PrefixFilter.new(Bytes.toBytes('r12'))); nil
scan 'rows', {FILTER => any}
scan 'rows', {ROWPREFIXFILTER => 'r0', LIMIT => 3, FILTER => SingleColumnValueFilter.new(Bytes.toBytes('f'), Bytes.toBytes('even'), CompareFilter::CompareOp::LESS, Bytes.toBytes('3'))}
get 'rows', 'n', {FILTER => org.apache.hadoop.hbase.filter.ColumnPaginationFilter.new(1, 2)}
t.incr 'c', 'g:n', 5
t.incr 'c', 'g'
t.get_counter 'c', 'g:n'
t.append 'c', 'g:log', "a\x00"
t.delete 'r01', 'f:odd'
t.deleteall 'r02'
deleteall 'rows', {ROWPREFIXFILTER => 'r1', CACHE => 2}
t.count
get 'rows', 'n', 'absent:q'
put 'rows', 'n'
