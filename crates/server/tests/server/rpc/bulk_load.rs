//! Which files a client may have loaded.

use std::fs;
use std::os::unix::fs::symlink;

use howdah_client::protocol::*;
use howdah_fs::Namespace;
use howdah_hfile::{Writer, WriterOptions};
use howdah_store::Batch;

use super::{Caller, frame, region};
use crate::served::Served;

fn load(caller: &mut Caller, path: &str) -> Result<BulkLoadResponse, Exception> {
    let files = vec![FamilyPath { family: "f".into(), path: path.into() }];
    let request = BulkLoadRequest { region: region(), files, ..BulkLoadRequest::default() };
    caller.call(&frame(0, "BulkLoadHFile", &request, &[])).map(|(response, _)| response)
}

#[test]
fn only_files_of_the_embedded_namespace_are_taken() {
    let served = Served::new(|_| {});
    let (mut caller, namespace) = (Caller::new(&served), Namespace::of(&served.home).unwrap());
    namespace.ensure().unwrap();
    let (inside, outside) = (namespace.files().local().unwrap(), served.home.path().join("private"));
    let mut writer = Writer::new(Vec::new(), &WriterOptions::default()).unwrap();
    writer.append(&Batch::new().put(b"a", b"f", b"q", Some(1), b"v").cells().unwrap().next().unwrap()).unwrap();
    fs::write(&outside, writer.finish().unwrap().0).unwrap();
    symlink(&outside, inside.join("link")).unwrap();

    let climb = "/..".repeat(inside.components().count());
    let [inside_text, outside_text] = [&inside, &outside].map(|path| path.display().to_string());
    let paths = [
        format!("file:{outside_text}"),
        format!("{inside_text}{climb}{outside_text}"),
        format!("hdfs://{climb}{outside_text}"),
        format!("{inside_text}/link"),
        "hdfs:///link".into(),
        "hdfs:///".into(),
        "hdfs:///missing".into(),
    ];
    for path in paths {
        assert_eq!(load(&mut caller, &path).unwrap_err().class, class::ACCESS_DENIED, "{path}");
    }
    fs::write(inside.join("text"), "no HFile").unwrap();
    assert!(load(&mut caller, "hdfs:///text").unwrap_err().is_final && inside.join("text").exists());
    assert_eq!(caller.value("a"), None);

    fs::copy(&outside, inside.join("cells")).unwrap();
    assert!(load(&mut caller, "hdfs:///cells").unwrap().is_loaded && !inside.join("cells").exists());
    assert_eq!(caller.value("a").unwrap(), b"v");
}
