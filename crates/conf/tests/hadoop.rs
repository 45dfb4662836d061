//! Replays real Hadoop 3.4.2's answers about options, files, expansion and typed values. See `recorded/Record.java`.
//!
//! A case where Howdah differs on purpose has its answer under "howdah" and the reason under "why".

use std::fs;

use howdah_conf::{Configuration, GenericOptions, Result};
use serde_json::{Value, json};

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap())
}

fn answer(case: &Value) -> Result<Value> {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path().to_str().unwrap();
    for (name, text) in case["files"].as_object().into_iter().flatten() {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text.as_str().unwrap()).unwrap();
    }
    let args: Vec<_> = strings(&case["args"]).map(|arg| arg.replace('@', dir)).collect();
    let mut conf = Configuration::default();
    let rest = GenericOptions::parse(&mut conf, &args)?;
    let mut answer = Vec::new();
    for request in strings(&case["get"]) {
        answer.push(match request.split_once(':') {
            Some(("int", key)) => Some(conf.get_int(key, 7i64)?.to_string()),
            Some(("bool", key)) => Some(format!("{}/{}", conf.get_bool(key, false)?, conf.get_bool(key, true)?)),
            Some(("float", key)) => Some(conf.get_f64(key, 7.0)?.to_string()),
            Some(("size", key)) => conf.get_size(key)?.map(|size| size.to_string()),
            Some(("list", key)) => Some(conf.get_list(key)?.join("|")),
            _ => conf.get(request)?,
        });
    }
    answer.extend(rest.into_iter().map(Some));
    Ok(answer.into_iter().map(|text| text.map(|text| text.replace(dir, "@"))).collect())
}

#[test]
fn answers_are_hadoops() {
    let mut wrong = Vec::new();
    for line in include_str!("recorded/options.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        assert_eq!(case.get("howdah").is_some(), case.get("why").is_some(), "{line}");
        let ours = answer(&case).unwrap_or(json!("error"));
        if ours != *case.get("howdah").unwrap_or(&case["hadoop"]) {
            wrong.push(format!("{line}\n    gave {ours}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
