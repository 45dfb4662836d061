[1_000, 0x1F, 0b101, 010, -3, 1.5, 1e3, 2.5e-7, 1e16, 9e18, 1e19, 0.0001, 123456789012345.6, nil, true, :name]
['a\nb\'\\', "a\tb\e\s\"\101\u00e9\u{1F418}\q", 'a' "b", '#{x}', %w[a b  c], %w(d)]
"x#{1 + 2}y#{"in#{'ner'}"}#{nil}#{[1, 'a']}#{1..2}#{:s}"
[7 / 2, -7 / 2, 7 / -2, -7 % 3, 7 % -3, 2 ** 10, -2 ** 2, 2 ** 3 ** 2, 1 << 40, -9 >> 1, 6 & 3, 6 | 3, 6 ^ 3, 7.0 / 2]
[1 + 2 * 3 - 4, (1 + 2) * 3, 1 < 2, 2 <= 1, 'a' < 'b', 1 == 1.0, 'a' != 'a', [1] == [1], !nil, nil || 3, 1 && nil]
[255.to_s(16), -5.to_s(2), 65.chr.to_s, -4.abs, 3.even?, 0.zero?, 3.to_f, 2.7.to_i, 2.5.round, -2.1.floor, 2.1.ceil, 3.14159.round(2)]
s = 'héllo world'
[s.length, s.bytesize, s.upcase, s.reverse, s[1], s[1, 3], s[-5..-1], s[0...2], s[11], s[11, 1], s[12, 1], s.split]
[s.start_with?('hé'), s.end_with?('x'), s.include?('o w'), ' a '.strip, 'a,b,,c,,'.split(','), '12ab'.to_i, '-3'.to_i, 'x'.to_i]
['7'.rjust(3, '0'), 'é'.ljust(4, 'ab'), 'abc'.rjust(2), 'ab' * 2, 'a' + 'b', ''.empty?, nil.to_s, nil.nil?]
['%03d' % 7, '%-4s|%4s' % ['a', 'b'], '%+d %05d' % [3, -42], '%x %X %o %b' % [255, 255, 8, 5], '%.2f %8.3f %f' % [1.005, 2, 0.5]]
[sprintf('%s%%', 5), format('%.2s', 'abc'), '%d' % 3.7]
a = [3, 1, 2]
[a.first, a.last, a.size, a[-1], a[3], a[1, 5], a[3, 1], a.sort, a.reverse, a.min, a.max, a.sum, a.first(2), a.include?(2)]
[a.join, a.join('-'), [1, [2, [3]]].flatten, [1, 1, 2].uniq, a + [4], [*a, *(1..2)], [].empty?, [65, 66].pack('C*').to_s]
[a.map { |x| x * 2 }, a.select { |x| x.odd? }, a.reject(&:odd?), a.map(&:to_s), a.collect do |x| -x end]
[(1..4).to_a, (1...4).to_a, (4..1).to_a, ('a'..'d').to_a, ('08'..'11').to_a, (1..10).step(4).to_a, (1..9).first(2)]
[3.times.map { |i| i }, 1.upto(3).to_a, 3.downto(1).to_a, 0.step(10, 5).to_a, (1..3).map { |i| "r#{i}" }]
h = {'a' => 1, LIMIT => 2, b: [1.5]}
h['c'] = 3
h['a'] += 10
[h, h.keys, h.values, h[LIMIT], h['z'], h.size, h.key?('c'), h.merge('a' => 0), h.map { |k, v| "#{k}=#{v}" }]
list = []
2.times { |i| list << i; list.push 'x' }
list
%w[a b].each_with_index { |word, i| puts "#{i} #{word}" }
for i in '0'..'1' do for j in 1...3 do puts "#{i}#{j}" end end
[i, j]
(1..5).each do |n|
  next if n == 2
  break unless n < 5
  if n == 1 then puts 'one'
  elsif n == 3
    puts 'three'
  else
    puts n.even? ? 'even' : 'odd'
  end
end
n = 0
n += 1 while n < 3
until n.zero? do n -= 1 end
loop { n += 2; break if n > 4 }
m ||= n
total = 1 +
  2 \
  + m
puts 'a', [1, [2, 3]], 1.0, "b\n"
p 'q'
printf("%s-%d\n", 'a', 1)
import org.apache.hadoop.hbase.util.Bytes; nil
[Bytes.toStringBinary(Bytes.toBytes(258)), Bytes.toStringBinary(Bytes.toBytes(1.5)), Bytes.toLong(Bytes.toBytes(-7))]
[Bytes.toString(Bytes.toBytes('é')), Bytes.toHex('ab'.to_java_bytes), java.lang.Long::MAX_VALUE, Time.at(86400).to_i]
