//! The result of comparing declared properties with live ones.

use std::fmt;

use crate::model::{Settings, Value, path};

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// As the template spells it, such as `EBSOptions.VolumeSize`.
    pub path: String,
    /// `None` if AWS shows no value.
    pub live: Option<Value>,
    pub wanted: Value,
    pub interrupts: bool,
}

/// What can be changed in place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// What to send: the values that differ, and those that AWS wants beside them. Secrets are resolved.
    pub payload: Settings,
    pub differences: Vec<Difference>,
    /// The call must not start what is queued for the maintenance window. These changes take effect without that.
    pub spares_queue: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty()
    }

    pub fn interrupts(&self) -> bool {
        self.differences.iter().any(|difference| difference.interrupts)
    }

    /// Takes out a top-level property that needs a call of its own.
    pub(crate) fn take(&mut self, key: &str) -> Option<Value> {
        let count = self.differences.len();
        self.differences.retain(|difference| !difference.concerns(key));
        self.payload.remove(key).filter(|_| self.differences.len() < count)
    }

    /// Moves a top-level property into changes of its own.
    pub(crate) fn split_off(&mut self, key: &str) -> Self {
        self.split_off_all(&[key])
    }

    pub(crate) fn split_off_all(&mut self, keys: &[&str]) -> Self {
        let moves = |difference: &&Difference| keys.iter().any(|key| difference.concerns(key));
        let differences = self.differences.iter().filter(moves).cloned().collect();
        let payload = keys.iter().fold(Settings::new(), |payload, key| payload.with(key, self.take(key)));
        Self { payload, differences, spares_queue: self.spares_queue }
    }
}

impl Difference {
    pub(crate) fn new(path: impl Into<String>, live: Option<Value>, wanted: impl Into<Value>) -> Self {
        Self { path: path.into(), live, wanted: wanted.into(), interrupts: false }
    }

    pub(crate) fn concerns(&self, key: &str) -> bool {
        path::last(&self.path) == key
    }

    /// `live 7, template 9`
    pub(crate) fn values(&self) -> String {
        match (&self.live, &self.wanted) {
            (_, Value::Secret(_)) => "values hidden".into(),
            (Some(live), wanted) => format!("live {live}, template {wanted}"),
            (None, wanted) => format!("live none, template {wanted}"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path, self.values())
    }
}

/// `BackupRetentionPeriod to 9, Port to 5433`
impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrase = |Difference { path, wanted, .. }: &Difference| format!("{} to {wanted}", path::within_item(path));
        f.write_str(&self.differences.iter().map(phrase).collect::<Vec<_>>().join(", "))
    }
}
