//! How a live database stands to its spec, whether or not an update could close the gap.

use super::{compare, versions};
use crate::model::{Activity, Unanswered, Value, tags};
use crate::planning::{Draft, Kind, Mode, Situation};
use crate::properties::Difference;

#[derive(Clone, Debug)]
pub struct Audit {
    pub activity: Activity,
    /// The declared values that the live database does not have.
    pub differences: Vec<Difference>,
}

pub fn audit<K: Kind>(situation: &Situation<'_, K>, live: &K::Live) -> Result<Audit, Unanswered> {
    let situation = &Situation { request: &K::complete(situation.request, live), ..*situation };
    let (spec, database) = (&situation.request.spec, K::database(live));
    // A claim asks the same question: does the database agree with the template as it stands?
    let context = situation.meeting(spec, spec, Mode::Claim);
    let mut draft = Draft::default();
    if let Some(wanted) = spec.version().filter(|wanted| !database.version.satisfies(wanted)) {
        draft.differences.push(versions::difference(&context, &database.version, wanted));
    }
    compare(&context, live, &mut draft)?;
    K::claim_parts(&context, live, &mut draft)?;
    for (key, wanted) in tags::merged(&situation.request.stack_tags, &spec.tags()) {
        let live = database.tags.get(&key);
        if live != Some(&wanted) && !tags::is_reserved(&key) {
            draft.differences.push(Difference::new(format!("Tags[{key}]"), live.cloned().map(Value::from), wanted));
        }
    }
    Ok(Audit { activity: K::activity(&context, live), differences: draft.differences })
}
