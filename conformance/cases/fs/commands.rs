//! Each command's options, output and refusals.

use crate::check_fs;
use crate::rig::input::{bzip2, deflate, gzip, numbered};
use crate::rig::script::Script;

fn put_tree(s: &mut Script) {
    s.file("t/a", "one\n");
    s.file("t/Big", numbered("", 30_000));
    s.file("t/_SUCCESS", "");
    s.file("t/.hidden", "h");
    s.file("t/sub/é.txt", "deep\n");
    s.fs("-put t $D");
}

#[test]
fn reading() {
    check_fs("fs/reading", |s| {
        put_tree(s);
        s.file("z/a.gz", gzip("zipped\n"));
        s.file("z/b", gzip("no extension\n"));
        s.file("z/c.bz2", bzip2("packed\n"));
        s.file("z/d.deflate", deflate("deflated\n"));
        let header =
            "SEQ\x06\x19org.apache.hadoop.io.Text\x20org.apache.hadoop.io.IntWritable\0\0\0\0\0\0SSSSSSSSSSSSSSSS";
        s.file("z/e.seq", format!("{header}\0\0\0\x06\0\0\0\x02\x01k\0\0\x01\0"));
        s.fs(r#"
            -moveFromLocal z $D
            -text $D/z/* $D/t/a $D/t/_SUCCESS $D/t
            -ls $D/t $D/t/sub/ $D/nope $D/t/a $D/*.csv
            -ls -R -h $D/t
            -ls -d $D/t/{sub,a}
            -ls -S -C $D/t
            -ls -S -r -C $D/t
            -ls -C -r $D/t/sub/..
            -ls -C $L/t t/nope
            -ls -C hdfs://$D/t/s*
            -cat $D/t/\\a $D/t/sub $D/nope $L/t/a
            -head $D/t/a
            -tail $D/t/a
            -tail $D/t/sub
            -head $D/t/a $D/t/a
            -du $D/t $D/t/a
            -du -s -h -v $D/t
            -dus $D/t
            -lsr $D/t/sub
            -count $D/t $D/t/a $D/nope
            -count -q -v -h $D/t
            -count -u -v $D/t
            -stat '%n|%b|%F|%r|%o|%a|%A|%g|%%|%q|%' $D/t/a $D/t/sub
            -stat $D/t/a
            -stat %n
            -find $D/t
            -find $D/t -iname 'b*' -print0
            -find $D/t -name '*.txt' -a -print -print
            -find $D/t -type f
            -test -e $D/nope
            -test -e $D/nope*
            -test -z $D/t/sub
            -test -s $D/t/*
            -test -w $D/t/a
            -test $D/t
            -test -e -d $D/t
            -ls -z
            -list
            ls
            -mkdir
            -cat ''
            -rm -r $L/t
        "#);
    });
}

#[test]
fn writing() {
    check_fs("fs/writing", |s| {
        s.file("a", "one\n");
        s.file("b c", "two");
        s.file("d/e/f", "three\n");
        s.piped("piped\n", "-put - $D/new/folder/in");
        s.piped("again\n", "-put - $D/new/folder/in");
        s.piped("more\n", "-appendToFile - $D/new/folder/in");
        s.fs("
            -put a nope $D
            -put b%20c $D/escaped
            -put a $D/a
            -put -f -d -t 2 b%20c $D/a
            -put a $D/no/such
            -put a $D/no/
            -put a d $D/a
            -put d $D/d
            -put d $D/d
            -put d $D/d
            -put -f d $D/a
            -put a $D/*
            -appendToFile a a $D/made/here
            -appendToFile a - $D/a
            -cp $D/d $D/d/e
            -cp $D/d $D
            -cp $D/a $D/a
            -cp -f $D/a $D/a
            -cp $D/a $L/copied
            -cp $L/d $D/from-local
            -mv $D/d $D/d/e
            -mv $D/a $D/escaped
            -mv $D/a $D
            -mv $D/a $L/moved
            -mv $D/{a,escaped} $D/made
            -mv $L/copied $L/d
            -get $D/made
            -get $D/made/* d
            -get $D/made/a d
            -get -f $D/made/here a
            -get $D/made no/such
            -getmerge -nl $D/made $D/new/folder merged/all
            -getmerge $D/nope never
            -moveFromLocal d $D
            -moveFromLocal made $D/moved
            -mkdir $D/made $D/x/y $D/made/a $D/made/a/b
            -mkdir -p $D/x/y $D/made/a $D/made/a/b
            -rmdir $D/x $D/x/y $D/made/a
            -rmdir --ignore-fail-on-non-empty $D/made
            -touchz $D/x/z $D/x/z $D/made/a $D/x $D/no/z
            -truncate -w 0 $D/made/a $D/x
            -truncate 99 $D/made/here
            -truncate x $D/made/here
            -rm $D/x $D/nope $D/nope*
            -rm -f $D/nope $D/nope*
            -rmr $D/from-local
            -D fs.trash.interval=60 -rm -r $D/x
            -ls -R .Trash/Current$D
            -D fs.trash.interval=60 -rm -r .Trash/Current$D
            -ls -R -C $D
            -cat $D/new/folder/in $D/made/*
        ");
    });
}

#[test]
fn attributes() {
    check_fs("fs/attributes", |s| {
        s.file("t/a", "one\n");
        s.file("t/sub/b", "two\n");
        s.fs("-put t $D");
        let modes = "600 1777 755 +755 0 8 2755 u+x g+X,o-r a=r +t o-t,u=rwx u+x,u-w -w =rX o= u+s ug+w,";
        for mode in modes.split(' ') {
            s.fs(&format!("-chmod -R {mode} $D/t/sub\n-stat %a,%A $D/t/sub $D/t/sub/b"));
        }
        s.fs("
            -chown -R etl:analysts $D/t/sub
            -chown :staff $D/t/a
            -chown 'a b' $D/t/a
            -chown : $D/t/a
            -chgrp a:b $D/t/a
            -chgrp ops $D/nope
            -put t/a $D/t/sub/inherits
            -mkdir -p $D/t/sub/so/does
            -setrep 3 $D/t/sub
            -setrep -w 1 $D/t/a
            -setrep 0 $D/t/a
            -setrep x $D/t/a
            -D dfs.replication=2 -D dfs.blocksize=1m -D fs.permissions.umask-mode=077 -put t $D/private
            -stat %o,%r $D/private/a
            -touch -t 20200304:050607 $D/t/a $D/t/sub/b $D/t/new
            -touch -a -t 20200101:000000 $D/t/a
            -touch -c $D/t/never
            -touch -t soon $D/t/a
            -stat %x,%y,%Y $D/t/a
            -cp -p $D/t/sub/b $D/kept
            -cp -pt $D/t/sub/b $D/times
            -cp $D/t/sub/b $D/plain
            -mv $D/t/sub $D/moved
            -ls -R $D
            -ls -t -C $D/t
            -du $D
        ");
    });
}
