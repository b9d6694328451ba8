//! Any bytes are a template or an error. A template evaluates without a panic, and its JSON reads back the same.

#![no_main]

use holdfast_template::{Evaluator, Inputs, Offline, Template};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(template) = Template::from_bytes(bytes) else { return };
    let evaluator = Evaluator::new(&template, &Inputs::default());
    for resource in template.resources() {
        assert!(template.source().get(resource.span().range()).is_some());
        drop((evaluator.exists(resource), evaluator.dependencies(resource)));
        drop(evaluator.properties(resource, &Offline).map(|properties| properties.to_string()));
    }
    let json = template.root().to_json();
    let again = Template::parse(&json.to_string()).expect("a template's JSON is a template");
    assert_eq!(again.root().to_json(), json);
});
