//! Templates as people save them give `check` and `plan` the clean file's result.

use holdfast_template::Template;
use serde_json::Value;

use crate::run::holdfast;
use crate::shop::example;

/// File names and contents, the clean one first. Every line keeps its number.
pub(crate) fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf_16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(unit).collect()
    };
    vec![
        ("clean.yaml", text.into()),
        ("crlf.yml", text.replace('\n', "\r\n").into()),
        ("cr.yml", text.replace('\n', "\r").into()),
        ("marked.template", format!("\u{feff}{text}").into()),
        ("powershell.txt", utf_16(u16::to_le_bytes)),
        ("big-endian", utf_16(u16::to_be_bytes)),
        ("commented.json", text.replace("Resources:\n", "Resources: # 注文のデータベース\n").into()),
        ("anchored.yaml", text.replacen("Properties:\n", "Properties: &first\n", 1).into()),
    ]
}

/// The sorted values under `keys` of each item of a list in the output. JSON has another order and other lines.
fn digest(arguments: &[&str], list: &str, keys: &[&str]) -> (Option<i32>, Vec<String>) {
    let run = holdfast(&[arguments, &["--format", "json"]].concat());
    let report: Value = run.stdout.parse().unwrap_or_else(|_| panic!("{arguments:?}: {}", run.stderr));
    let items = report[list].as_array().unwrap().iter();
    let mut items: Vec<_> = items.map(|item| keys.iter().map(|key| item[key].to_string()).collect()).collect();
    items.sort();
    (run.status, items)
}

#[test]
fn every_form_gives_the_result_of_the_clean_file() {
    let directory = tempfile::tempdir().unwrap();
    for name in ["elasticsearch-to-opensearch", "native-replacement", "patch-upgrade", "refused-edit"] {
        let old = format!("examples/{name}/1-before.yaml");
        let clean = example(&format!("{name}/2-after"));
        let tabbed = format!("{:#}", Template::parse(&clean).unwrap().root().to_json()).replace("  ", "\t");
        let results = forms(&clean).into_iter().chain([("tabs.yaml", tabbed.into())]).map(|(file, bytes)| {
            let path = directory.path().join(file);
            std::fs::write(&path, bytes).unwrap();
            let new = path.to_str().unwrap();
            let planned =
                digest(&["plan", new, "--from", &old], "resources", &["verdict", "changes", "steps", "reasons"]);
            (file, planned, digest(&["check", new], "findings", &["rule", "message"]))
        });
        let results: Vec<_> = results.collect();
        for (file, planned, checked) in &results {
            assert!(!planned.1.is_empty());
            assert_eq!((planned, checked), (&results[0].1, &results[0].2), "{name}, {file}");
        }
    }
}
