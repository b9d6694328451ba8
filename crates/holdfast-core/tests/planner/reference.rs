use std::fs;
use std::path::Path;

#[test]
fn the_property_reference_is_up_to_date() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/properties.md");
    let page = holdfast_core::property::reference_page();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "docs/properties.md is stale; run with UPDATE_DOCS=1");
}
