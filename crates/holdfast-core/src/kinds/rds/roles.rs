//! The IAM roles that a database uses to reach other services.

use crate::model::{Settings, Value};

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
