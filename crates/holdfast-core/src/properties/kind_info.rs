//! What is true of every spelling of a kind of database, as data. Each kind declares its own, beside its planner.

use crate::model::name::NameRule;

#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum KindId {
    Cluster,
    Domain,
    Instance,
}

#[derive(Debug)]
pub struct KindInfo {
    pub id: KindId,
    /// What messages call one.
    pub noun: &'static str,
    pub names: NameRule,
    /// Holdfast's types for it, each with the type of AWS's own whose property and attribute names it takes.
    pub twins: &'static [(&'static str, &'static str)],
    /// The path of the KMS key that encrypts the data.
    pub storage_key: &'static str,
    /// Whether a delete can leave a snapshot. If not, the data is either retained or lost.
    pub leaves_snapshot: bool,
    /// Whether clients lose their connections during an upgrade.
    pub upgrade_interrupts: bool,
    pub members: Option<Members>,
}

/// The instances that belong to a database, and are declared inside it.
#[derive(Debug)]
pub struct Members {
    /// What messages call one.
    pub noun: &'static str,
    /// The property that lists them, which also begins the names of their attributes.
    pub property: &'static str,
    /// The type of AWS's own for one of them.
    pub native: &'static str,
    /// The property by which one of that type names its database.
    pub owner_property: &'static str,
    /// What follows `<property>.<Name>.` in the name of an attribute.
    pub attributes: &'static [&'static str],
}

impl KindInfo {
    /// The noun with its article.
    pub fn one(&self) -> String {
        format!("{} {}", if self.noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" }, self.noun)
    }

    /// Whether this is a type of AWS's own for a database of this kind.
    pub fn is_native(&self, type_name: &str) -> bool {
        self.twins.iter().any(|(_, native)| *native == type_name)
    }

    /// Whether a resource of this type, Holdfast's or AWS's own, is a database of this kind.
    pub fn has_type(&self, type_name: &str) -> bool {
        self.twins.iter().any(|(own, native)| [*own, *native].contains(&type_name))
    }
}
