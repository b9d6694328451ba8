//! Changes to a native database that need no replacement.

use serde_json::{Value, json};

use super::{Kind, read_endpoints, send, standalone};
use crate::api::{Input, tags};
use crate::cloudformation::StackResource;
use crate::cloudformation::resources::native::NativeHandler;
use crate::services::opensearch::BY_NATIVE_HANDLER;

const VERSION: &str = "EngineVersion";
const MEMBER_GROUP: &str = "DBInstanceParameterGroupName";

/// Sends the properties that differ between the two templates. One that is dropped keeps its live value.
pub(in crate::cloudformation::resources) async fn update(
    native: NativeHandler<'_>,
    kind: Kind,
    resource: &mut StackResource,
    old: &StackResource,
    id: &str,
) -> Result<(), String> {
    let [mut before, mut after] = [native.properties(old)?, native.properties(resource)?];
    if let Some(live) = kind.tags(&mut native.0.world.cloud().account, id) {
        let dropped = tags::read(Input(&before), "Tags");
        live.retain(|key, _| !dropped.contains_key(key));
        live.extend(tags::read(Input(&after), "Tags"));
    }
    kind.translate(&mut before, resource);
    kind.translate(&mut after, resource);
    let version = after[VERSION].as_str().map(str::to_owned);
    let fields = after.as_object().into_iter().flatten();
    let changed = fields.filter(|(name, value)| before[name] != **value && !["Tags", VERSION].contains(&name.as_str()));
    let mut change: Value = changed.map(|(name, value)| (name, value.clone())).collect();
    let send = async |action, parameters| send(native, kind, id, action, parameters).await;

    if kind == Kind::Domain {
        // A rollback asks for the old version too, which strands the stack.
        let live = native.0.world.cloud().account.domains.get(id).map(|domain| domain.version.to_string());
        if before[VERSION] != after[VERSION] && version.is_some() && version != live {
            send("UpgradeDomain", json!({ "TargetVersion": version })).await?;
        }
        if change == json!({}) {
            return Ok(());
        }
        change[BY_NATIVE_HANDLER] = true.into();
        return send("UpdateDomainConfig", change).await;
    }
    // RDS's handlers leave the version alone in a rollback.
    if before[VERSION] != after[VERSION] && version.is_some() && !native.is_rolling_back() {
        change[VERSION] = version.into();
        change["AllowMajorVersionUpgrade"] = true.into();
    } else if let Some(fields) = change.as_object_mut() {
        fields.remove(MEMBER_GROUP);
    }
    if kind == Kind::Standalone {
        let live = native.0.world.cloud().account.rds.find_standalone(id).cloned().map_err(|error| error.message)?;
        standalone::translate_change(&mut change, [&before, &after], &live, native.is_rolling_back());
        standalone::converge(native, id, [&before, &after], change).await?;
        read_endpoints(native, kind, resource, id);
        return Ok(());
    }
    change["ApplyImmediately"] = true.into();
    send(if kind == Kind::Cluster { "ModifyDBCluster" } else { "ModifyDBInstance" }, change).await
}
