//! Tells the rollback's own Update from the Update that is being rolled back. Neither is marked.

use holdfast_aws::{Aws, Error, stacks};
use serde_json::Value as Json;

use crate::event::Event;
use crate::vault;

/// During a rollback the template is the old one again. The rollback's own Update has properties that match it, and
/// the Update that is being rolled back has *old* properties that do. `None` if the template cannot tell.
pub(crate) async fn is_the_rollback(aws: &Aws, event: &Event) -> Result<Option<bool>, Error> {
    let compared = async {
        let declarations = stacks::declarations(aws, &event.stack_id).await?;
        let Ok(Some(declared)) = declarations.get(&event.logical_id) else { return Ok(None) };
        let whole = vault::reveal(aws, event).await?.unwrap_or_else(|| event.clone());
        let (template, new, old) = (Some(&declared.literals), Some(&whole.properties), Some(&whole.old_properties));
        Ok(Some(favours(template, new, old)).filter(|is_new| *is_new != favours(template, old, new)))
    };
    compared.await.or_else(|error: Error| if error.is_transient() { Err(error) } else { Ok(None) })
}

/// Whether somewhere `this` is what the template says and `that` is not. `None` is a value that is left out.
fn favours(template: Option<&Json>, this: Option<&Json>, that: Option<&Json>) -> bool {
    let has_length = |side: Option<&Json>, length| side.and_then(Json::as_array).is_some_and(|it| it.len() == length);
    match template {
        _ if this == that => false,
        Some(Json::Object(declared)) => {
            let mut given = [this, that].into_iter().flatten().filter_map(Json::as_object).flat_map(|it| it.keys());
            let under = |key: &String| {
                favours(declared.get(key), this.and_then(|it| it.get(key)), that.and_then(|it| it.get(key)))
            };
            given.any(under)
        }
        // An item that is not known may be left out, and then neither lengths nor positions tell anything.
        Some(Json::Array(items)) if !items.contains(&Json::Null) && has_length(this, items.len()) => {
            let at = |(index, item)| {
                favours(Some(item), this.and_then(|it| it.get(index)), that.and_then(|it| it.get(index)))
            };
            !has_length(that, items.len()) || items.iter().enumerate().any(at)
        }
        Some(Json::Null | Json::Array(_)) => false,
        Some(_) | None => this == template,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_known_part_of_the_template_is_evidence_and_no_unknown_part_is() {
        let restored = json!({"Port": "1", "Group": "g", "Members": [{"Class": "small", "Group": "m"}]});
        let template = json!({"Port": "1", "Group": null, "Members": [{"Class": "small", "Group": null}]});
        for (name, value, tells) in [
            ("Port", json!("2"), true),
            ("Added", json!("x"), true),
            ("Members", json!([]), true),
            ("Members", json!([{"Class": "large", "Group": "m"}]), true),
            ("Members", json!([{"Class": "small", "Group": "n"}]), false),
            ("Group", json!("h"), false),
        ] {
            let mut failed = restored.clone();
            failed[name] = value;
            assert_eq!(favours(Some(&template), Some(&restored), Some(&failed)), tells, "{failed}");
            assert!(!favours(Some(&template), Some(&failed), Some(&restored)), "{failed}");
        }
    }
}
