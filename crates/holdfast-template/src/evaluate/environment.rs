//! What a template alone cannot tell.

use crate::Value;

/// The stack and the account around a template.
///
/// Each method answers `Ok(None)` for what it does not know, which becomes an unknown. An `Err` fails the evaluation
/// with that message, at the line that asked.
pub trait Environment {
    /// What `Ref` (no attribute) or `Fn::GetAtt` gives for a resource that the template declares.
    fn resource(&self, _logical_id: &str, _attribute: Option<&str>) -> Result<Option<Value>, String> {
        Ok(None)
    }

    /// The value of another stack's export.
    fn import(&self, _name: &str) -> Result<Option<Value>, String> {
        Ok(None)
    }

    /// The availability zones of a region. An empty name is the stack's own region.
    fn availability_zones(&self, _region: &str) -> Result<Option<Vec<String>>, String> {
        Ok(None)
    }
}

/// The environment that knows nothing.
#[derive(Clone, Copy, Debug)]
pub struct Offline;

impl Environment for Offline {}
