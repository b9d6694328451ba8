//! CloudFormation returns a template, and may return a parameter's value, with `?` for each character outside ASCII.
//!
//! So a match with returned text does not prove that the originals are equal: 東京 and 大阪 both come back as `??`.

use holdfast_template::{Draft, Inputs, MASK, Node, Template};

/// The text as CloudFormation would return it.
pub(crate) fn as_returned(text: &str) -> String {
    text.replace(|character: char| !character.is_ascii(), "?")
}

/// Whether text that CloudFormation returned may have lost a character.
pub(crate) fn may_have_lost(returned: &str) -> bool {
    returned.contains('?')
}

/// Whether the text cannot be told from other text once CloudFormation has returned it.
pub(crate) fn is_lossy(text: &str) -> bool {
    may_have_lost(&as_returned(text))
}

/// Whether `returned` may be what CloudFormation made of `text`.
pub(crate) fn may_be(returned: &str, text: &str) -> bool {
    as_returned(returned) == as_returned(text)
}

/// Makes a parameter unknown, by masking it like a `NoEcho` parameter. Removing it would bring back its default.
pub(crate) fn forget(inputs: &mut Inputs, name: &str) {
    inputs.parameters.insert(name.into(), MASK.into());
    inputs.secrets.insert(name.into());
}

/// Repairs the `returned` template with text from `model`, wherever the two match apart from lost characters.
/// Any other `?` stays.
pub(crate) fn restore(returned: &Template, model: &Template) -> Template {
    let mut draft = returned.draft();
    restore_node(&mut draft, Some(model.root()));
    returned.rewrite(&draft).unwrap_or_else(|_| returned.clone())
}

fn restore_node(draft: &mut Draft, model: Option<&Node>) {
    if let Some(text) = draft.as_text().filter(|text| is_lossy(text)) {
        let original = model.and_then(Node::as_text).filter(|original| may_be(text, original));
        return draft.replace(Draft::text(original.map_or_else(|| as_returned(text), Into::into)));
    }
    // Each item or entry of the model is used once, so that texts which come back alike pair up in their order.
    let mut items = Vec::from_iter(model.and_then(Node::as_list).unwrap_or_default());
    let mut entries = Vec::from_iter(model.into_iter().flat_map(Node::entries));
    for (index, child) in draft.children_mut().enumerate() {
        let counterpart = if child.key().is_empty() {
            let twin = items.iter().position(|item| is_alike(child.value(), item)).map(|at| items.remove(at));
            twin.or_else(|| model?.as_list()?.get(index))
        } else if !is_lossy(child.key()) {
            model.and_then(|model| model.get(child.key()))
        } else {
            let entry = entries.iter().position(|it| may_be(child.key(), it.key())).map(|at| entries.remove(at));
            entry.inspect(|entry| child.rename(entry.key())).map(|entry| entry.value())
        };
        restore_node(child.value_mut(), counterpart);
    }
}

/// Whether an item of a list equals the model's item, apart from lost characters.
fn is_alike(draft: &Draft, model: &Node) -> bool {
    match (draft.as_text(), model.as_list()) {
        (Some(text), _) => model.as_text().is_some_and(|original| may_be(text, original)),
        (None, Some(items)) => {
            draft.children().count() == items.len() && draft.children().zip(items).all(|(a, b)| is_alike(a.value(), b))
        }
        (None, None) => {
            model.is_map() && draft.children().all(|it| model.get(it.key()).is_some_and(|b| is_alike(it.value(), b)))
        }
    }
}

#[cfg(test)]
mod tests {
    use holdfast_aws::stacks::parse_returned;
    use serde_json::json;

    use super::*;

    #[test]
    fn lost_text_is_taken_from_the_model_wherever_it_fits() {
        let deployed = "Resources: {}
Metadata:
  Tags: [{ Key: 部署, Value: 東京 }, { Key: site, Value: 大阪 }]
  Names: { 本番: é, 開発: 'why?' }
  Note: |
    café
    ouvert
  Gone: né";
        let edited = deployed.replace("Tags: [", "Tags: [{ Key: new, Value: 京都 }, ").replace("né", "nés");
        let returned = parse_returned(&as_returned(deployed)).unwrap();
        assert_eq!(
            restore(&returned, &Template::parse(&edited).unwrap()).root().to_json()["Metadata"],
            json!({
                "Tags": [{ "Key": "部署", "Value": "東京" }, { "Key": "site", "Value": "大阪" }],
                "Names": { "本番": "é", "開発": "why?" },
                "Note": "café\nouvert\n",
                "Gone": "n?",
            })
        );
    }
}
