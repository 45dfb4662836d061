//! One table, in the many ways that people, Windows and spreadsheets save it.

use howdah_fs::codec::Codec;
use howdah_store::Family;

use crate::Site;

const CLEAN: &str = "id,name,city\n1,Noor,Leeds\n2,Pavel,Brno\n";
const TABLE: &str = "1 cf:city=Leeds | 1 cf:name=Noor | 2 cf:city=Brno | 2 cf:name=Pavel";

fn forms() -> Vec<Vec<u8>> {
    let wide = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{CLEAN}").encode_utf16().flat_map(bytes).collect();
    let texts = [
        CLEAN.into(),
        CLEAN.trim_end().into(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        format!("\u{feff}{CLEAN}"),
        format!("\n \n{}\x1a", CLEAN.replace('\n', "\n\n")),
        format!(",,\n{CLEAN},,\n , ,\n"),
        format!("People,,\nas of May\n\n{CLEAN}"),
        format!("# exported by hand, with care, in May, at night\n{CLEAN}"),
        format!("sep=,\r\n{CLEAN}"),
        "\u{feff}id,name,city\n1,Noor,Leeds\n\u{feff}id,name,city\n2,Pavel,Brno\n".into(),
        CLEAN.replace("id,name,city", "id, name , city"),
        "\u{feff}\"id\",\"name\",\"city\"\n\"1\",\"Noor\",\"Leeds\"\n\"\",\"\",\"\"\n\"2\",\"Pavel\",\"Brno\"\n".into(),
    ];
    texts.into_iter().map(String::into_bytes).chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)]).collect()
}

#[test]
fn both_loaders_give_the_clean_file_s_table() {
    for form in forms() {
        for separator in *b",;\t|" {
            let text: Vec<u8> = form.iter().map(|&byte| if byte == b',' { separator } else { byte }).collect();
            let shown = text.escape_ascii();
            let site = Site::new(&text);
            site.load("").unwrap_or_else(|error| panic!("{shown}: {error}"));
            assert_eq!(site.table(), TABLE, "{shown}");

            let site = Site::new(&text).with_table([Family::new("cf")], &[]);
            let quoting = if text.contains(&b'"') { "quoting=csv" } else { "" };
            let options = format!("columns=KEY,cf:name,cf:city separator=\\x{separator:02x} {quoting}");
            site.importtsv(&options).unwrap_or_else(|error| panic!("{shown}: {error}"));
            assert_eq!(site.table(), TABLE, "{shown}");
        }
    }
}

#[test]
fn load_also_takes_spare_columns_json_and_no_header() {
    let cases = [
        (CLEAN.replace('\n', ",,\n"), ""),
        ("name,ID,city\nNoor,1,Leeds\nPavel,2,Brno\n".into(), ""),
        ("name,Nr,city\nNoor,1,Leeds\nPavel,2,Brno\n".into(), "--key nr"),
        (CLEAN.replace(',', ", "), r"--separator ,\040"),
        ("1,Noor,x,Leeds\n2,Pavel,y,Brno\n".into(), "--columns id,name,_,city"),
        ("Nr,Vorname,Ort\n1,Noor,Leeds\n2,Pavel,Brno\n".into(), "--columns id,name,city --header"),
        (CLEAN.into(), "--columns id,cf:name,city"),
        (CLEAN.replace(',', "::"), "--separator ::"),
        ("\u{feff}{\"id\":1,\"name\":\"No\\u006fr\",\"city\":\"Leeds\"}\r\n\r\n{\"city\":\"Brno\",\"x\":null,\"name\":\"Pavel\",\"id\":\"2\"}".into(), ""),
    ];
    for (text, options) in cases {
        let site = Site::new(&text);
        site.load(options).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(site.table(), TABLE, "{text}");
    }
}

#[test]
fn each_file_has_its_own_header_separator_and_codec() {
    let site = Site::new("id,name\n1,Noor\n");
    let mut packed = Vec::new();
    Codec::Gzip.compress(b"city;id;name\nBrno;2;Pavel\n", &mut packed).unwrap();
    site.file("/b.csv.gz", packed);
    site.file("/c.jsonl", r#"{"city": "Leeds", "id": 1}"#);
    site.file("/d", "");
    site.load("/b.csv.gz /c.jsonl /d").unwrap();
    assert_eq!(site.table(), TABLE);
}

#[test]
fn values_keep_their_bytes() {
    let cases: [(&[u8], &str, &str); 7] = [
        (b"id,a,b\n007,\"x,\"\"y\"\"\r\nz\",5\" nail\n", "", r#"007 cf:a=x,"y"\x0D\x0Az | 007 cf:b=5" nail"#),
        (b"id;price\nk;1,50\n", "", "k cf:price=1,50"),
        (b"id\tf:a\tTime: start\nk\tcaf\xe9\t\n", "", r"k cf:Time: start= | k f:a=caf\xE9"),
        (b"a,b,c,t\nx,y,,7\n", "--key b,a --timestamp t --skip-empty", "y|x cf:a=x@7 | y|x cf:b=y@7"),
        (
            br#"{"k":"r","n":1.50,"big":12345678901234567890123,"o":{"a":[true]}}"#,
            "--timestamp 5",
            r#"r cf:big=12345678901234567890123@5 | r cf:n=1.50@5 | r cf:o={"a":[true]}@5"#,
        ),
        (b":key,:timestamp,f:a,f:\\x00\n\\x3Dr,9,,\"\"\ns,8,\\x5C\\n,\n", "", r"=r f:\x00=@9 | s f:a=\x5C\x5Cn@8"),
        (br#"{":key":"\\xFF",":timestamp":3,"f:":"\\x00"}"#, "", r"\xFF f:=\x00@3"),
    ];
    for (text, options, table) in cases {
        let site = Site::new(text);
        site.load(options).unwrap();
        assert_eq!(site.table(), table);
    }
}

#[test]
fn a_first_line_that_only_resembles_the_names_is_data() {
    for (text, columns, table) in [
        ("r\ta\tb\n", "KEY,f:a,f:b", "r f:a=a | r f:b=b"),
        ("r\t10\t20\n", "KEY,f:10,f:20", "r f:10=10 | r f:20=20"),
        ("r\tname\tLeeds\n", "KEY,f:name,f:city", "r f:city=Leeds | r f:name=name"),
        ("id\ta\tb\nr\t1\n", "KEY,f:a,f:b", "r f:a=1"),
    ] {
        let site = Site::new(text).with_table([Family::new("f")], &[]);
        site.importtsv(&format!("columns={columns}")).unwrap();
        assert_eq!(site.table(), table);
    }
}
