create 'differences', {NAME => 'f', VERSIONS => 3}, SPLITS => ["\x80"]
t = get_table 'differences'
t.get_splits
t.put 'a1', 'f:a:b', 'a colon in the qualifier', 1000
%w[f:a f:b].each { |column| t.put 'a2', column, 'early', 1000 }
[1000, 2000].each { |time| t.put 'a2', 'f:z', time, time }
t.put "a\x00\x9C", 'f:n', "\x00\x00\x00\x00\x00\x00\x00\x07", 1000
t.get 'a1'
t.get 'a2', {VERSIONS => 3}
t.get "a\x00\x9C", {FORMATTER => 'toLong'}
t.scan ROWPREFIXFILTER => 'a', REVERSED => true, LIMIT => 1
t.scan ROWPREFIXFILTER => 'a', STARTROW => 'a2', LIMIT => 1
t.scan LIMIT => 1, 'STARTROWS' => 'a2'
t.count FILTER => "SingleColumnValueFilter('f', 'z', =, 'binary:2000', true, true)"
t.delete 'a1', ''
t.get 'a1'
t.deleteall ROWPREFIXFILTER => 'a'
t.count
