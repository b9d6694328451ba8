//! Any properties are read without a panic, with their versions, names, policies and references to secrets, and
//! concealing their passwords can be undone.

#![no_main]

use holdfast_core::ResourceType;
use holdfast_core::property::conceal;
use holdfast_template::{Node, Template};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(template) = Template::from_bytes(bytes) else { return };
    for declared in template.resources().filter_map(|resource| resource.properties()).map(Node::to_json) {
        for resource_type in ResourceType::all() {
            let mut stored = declared.clone();
            conceal(&resource_type.properties, &mut stored).restore(&mut stored);
            assert_eq!(resource_type.parse(&stored).settings, resource_type.parse(&declared).settings);
        }
    }
});
