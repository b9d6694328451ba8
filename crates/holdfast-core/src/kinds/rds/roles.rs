//! The IAM roles that a database uses to reach other services.

use super::RdsKind;
use crate::model::{Settings, Value};
use crate::planning::{Context, Draft};

#[derive(Clone)]
pub(crate) struct Role {
    pub arn: String,
    pub feature: Option<String>,
}

/// The attached roles that must go, and the wanted ones that must come.
pub(crate) fn changes(wanted: &[Value], attached: &[Value]) -> (Vec<Role>, Vec<Role>) {
    let (wanted, attached) = (roles_in(wanted), roles_in(attached));
    let leaving = attached.iter().filter(|role| !wanted.iter().any(|wanted| role.meets(wanted)));
    let coming = wanted.iter().filter(|wanted| !attached.iter().any(|role| role.meets(wanted)));
    (leaving.cloned().collect(), coming.cloned().collect())
}

impl Role {
    fn meets(&self, wanted: &Self) -> bool {
        self.arn == wanted.arn && (wanted.feature.is_none() || self.feature == wanted.feature)
    }
}

fn roles_in(list: &[Value]) -> Vec<Role> {
    let role = |entry: &Settings| Some(Role { arn: entry.exposed("RoleArn")?, feature: entry.exposed("FeatureName") });
    list.iter().filter_map(Value::as_object).filter_map(role).collect()
}

/// RDS accepts any role, and only later shows that it cannot use one. `key` is that of the call which adds it.
pub(crate) fn check_added<K: RdsKind>(context: &Context<'_, K>, invalid_role: &str, key: &str, draft: &mut Draft) {
    if context.journal.has_written(key) {
        draft.fail(format!("RDS shows the role {invalid_role} as INVALID. Check that it trusts rds.amazonaws.com."));
    }
}
