//! Leaves out of a call what OpenSearch Service would reject, though the template may declare it.

use super::{Context, Live};
use crate::model::{Settings, Unanswered, Value};
use crate::planning::Draft;
use crate::properties::{Changes, Property, Shape};

const VOLUME: &str = "EBSOptions";
const VOLUME_TYPE: &str = "EBSOptions.VolumeType";
/// Each setting of a volume's performance, and the types that have it.
const PERFORMANCE: [(&str, &[&str]); 2] = [("Iops", &["gp3", "io1"]), ("Throughput", &["gp3"])];
const IDENTITY_CENTER: &str = "IdentityCenterOptions";

/// What the creating call takes, and the changes that must follow it.
pub(super) fn of_creation(context: &Context<'_>, draft: &mut Draft) -> Result<(Settings, Changes), Unanswered> {
    let (declared, properties) = (&context.spec.settings, &context.spec.resource_type.properties);
    let mut settings = without_switched_off(declared, properties, &Settings::new()).resolved(context.facts, draft)?;
    if let Some(volume_type) = declared.text(VOLUME_TYPE) {
        fit_volume(&mut settings, declared, volume_type);
    }
    // Versions without cold storage reject any mention of it.
    if declared.boolean("ClusterConfig.ColdStorageOptions.Enabled") == Some(false) {
        edit(&mut settings, "ClusterConfig", |nodes| drop(nodes.remove("ColdStorageOptions")));
    }
    // Every new domain has an off-peak window.
    edit(&mut settings, "OffPeakWindowOptions", |window| window.insert("Enabled", true));

    // In the creating call, these end in an internal error.
    let later = Settings::new().with(IDENTITY_CENTER, settings.remove(IDENTITY_CENTER));
    let changes = context.comparison(properties, &later, &later, &Settings::new()).run(&mut Draft::default())?;
    Ok((settings, changes))
}

/// The changes that can be sent. A difference that the domain has no place for is dropped.
pub(super) fn of_change(context: &Context<'_>, live: &Live, mut changes: Changes, draft: &mut Draft) -> Changes {
    let (declared, properties) = (&context.spec.settings, &context.spec.resource_type.properties);
    changes.payload = without_switched_off(&changes.payload, properties, &Settings::new());
    let Some(volume_type) = declared.text(VOLUME_TYPE).or(live.database.settings.text(VOLUME_TYPE)) else {
        return changes;
    };
    fit_volume(&mut changes.payload, declared, volume_type);
    for (key, _) in PERFORMANCE.iter().filter(|(_, types)| !types.contains(&volume_type)) {
        let path = format!("{VOLUME}.{key}");
        if changes.differences.iter().any(|difference| difference.path == path) {
            draft.note(format!("{path} has no effect on a {volume_type} volume."));
        }
        changes.differences.retain(|difference| difference.path != path);
        draft.differences.retain(|difference| difference.path != path);
    }
    if !changes.differences.iter().any(|difference| difference.path.starts_with(VOLUME)) {
        changes.payload.remove(VOLUME);
    }
    changes
}

/// A volume is sent with the declared performance that its type has, and no other.
fn fit_volume(payload: &mut Settings, declared: &Settings, volume_type: &str) {
    edit(payload, VOLUME, |volume| {
        let has_volume = volume.boolean("EBSEnabled") != Some(false);
        for (key, types) in PERFORMANCE {
            match declared.get(&format!("{VOLUME}.{key}")).filter(|_| has_volume && types.contains(&volume_type)) {
                Some(value) => volume.insert(key, value.clone()),
                None => drop(volume.remove(key)),
            }
        }
    });
}

/// Changes the object under `key`, if there is one.
fn edit(settings: &mut Settings, key: &str, change: impl FnOnce(&mut Settings)) {
    if let Some(mut object) = settings.object(key).cloned() {
        change(&mut object);
        settings.insert(key, object);
    }
}

/// Without the values whose switch is `false`, in their own object or in its `parent`. An omitted switch may be on.
fn without_switched_off(settings: &Settings, properties: &[Property], parent: &Settings) -> Settings {
    let is_off = |switch| settings.boolean(switch).or(parent.boolean(switch)) == Some(false);
    let kept = properties.iter().filter(|property| !property.switch.is_some_and(is_off));
    kept.filter_map(|property| Some((property.key, within(settings.entry(property.key)?, &property.shape, settings))))
        .collect()
}

fn within(value: &Value, shape: &Shape, parent: &Settings) -> Value {
    match (value, shape) {
        (Value::Object(object), Shape::Object(properties)) => without_switched_off(object, properties, parent).into(),
        (Value::List(items), Shape::OpenSet(item)) => items.iter().map(|each| within(each, item, parent)).collect(),
        _ => value.clone(),
    }
}
